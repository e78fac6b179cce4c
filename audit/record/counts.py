"""Stored counts as arrays."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..metrics.cells import FLAGGED_NOT_KNOWN, FURTHER, UNFLAGGED_NOT_KNOWN
from ..rows import Counts


def cells_of(rows: Sequence[Counts]) -> Floats:
    """Stored counts as the array that they were made from."""
    masses = [[c.people, c.weights or c.people, c.weight_squares or c.people] for c in rows]
    return np.array(masses, float).reshape(-1, 3, 6).swapaxes(1, 2)


def with_products(rows: Sequence[Counts]) -> Floats:
    """As `cells_of`, with what cluster-robust intervals need, where any row has that."""
    if not any(row.products for row in rows):
        return cells_of(rows)
    products = np.array([row.products or np.zeros((6, 6)) for row in rows])
    return np.concatenate([cells_of(rows), products], axis=-1)


def with_further(rows: Sequence[Counts], width: int = 0) -> Floats:
    """As `cells_of`, with the cells of tiers, classes or amounts; at least so many of them."""
    width = max([width, *(len(row.further[0]) for row in rows if row.further)])
    further = np.zeros((len(rows), 3, width))
    for own, row in zip(further, rows, strict=True):
        if row.further:
            own[:, : len(row.further[0])] = row.further
    return np.concatenate([cells_of(rows), further.swapaxes(1, 2)], axis=1)


def at_cut(counts: Floats, cut: int) -> Floats:
    """Counts of tiers as six cells, in which to be flagged is to be in one of so many best."""
    cells, tiers = np.zeros((*counts.shape[:-2], FURTHER, 3)), counts[..., FURTHER:, :]
    cells[..., FLAGGED_NOT_KNOWN, :] = tiers[..., :cut, :].sum(axis=-2)
    cells[..., UNFLAGGED_NOT_KNOWN, :] = tiers[..., cut:, :].sum(axis=-2)
    return cells
