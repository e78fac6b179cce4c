"""What a cluster-robust variance of any share needs, from each person's weight in each cell."""

import numpy as np

from ..arrays import Bools, Floats
from ..metrics import rates
from ..metrics.cells import WEIGHT
from .tally import Tally

_FEWEST = 40  # effective people; with fewer, the variance runs low, so the products are zero


def products_of(tally: Tally, flags: Bools, attribute: str | None, groups: int) -> Floats:
    rows = tally.rows
    assert rows is not None and rows.mass is not None
    cluster, group = rows.clusters(tally.attributes[attribute] if attribute else None)
    cell = 2 * tally.outcome[rows.segment] + flags
    each = np.bincount(6 * cluster + cell, rows.mass[:, WEIGHT], 6 * len(group)).reshape(-1, 6)
    ends = group.searchsorted(np.arange(1, groups))
    products = np.array([own.T @ own for own in np.split(each, ends)])
    persons = rates.divide(np.bincount(group, each.sum(axis=1)) ** 2, products.sum(axis=(1, 2)))
    for_few = np.where(persons >= _FEWEST, 1 + 4 / persons, 0)  # about as Student's t widens it
    return np.asarray((products * for_few[:, None, None]).astype(np.float32), float)
