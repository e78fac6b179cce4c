"""Stored counts as arrays."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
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
