"""How sure a function of a group's four cells is."""

import numpy as np

from ..arrays import Floats
from ..metrics import rates
from ..metrics.cells import SQUARES, WEIGHT
from ..metrics.definitions import Metric

_Z, _LEVEL = 1.959964, 0.95
_FARTHEST = 0.85  # of the way to the end of the range: about as far as one event's bound goes


def size_of(metric: Metric, counts: Floats) -> Floats:
    """The people among whom a plain proportion would be as sure as the metric is in its range.

    With that, its intervals and tests are those of any rate. Each cell in turn is moved to its own
    bounds, and the effects add in quadrature (Zou and Donner). Slopes alone would be too sure
    where a cell is nearly empty.
    """
    assert metric.function
    cells, (low, high) = rates.four_cells(metric, counts), metric.bounds
    weights, whole = cells[..., WEIGHT], cells.sum(axis=-2, keepdims=True)
    # One person's weight. A cell that happens to hold only light ones is no surer for that.
    each = np.fmax(*(rates.divide(m[..., SQUARES], m[..., WEIGHT]) for m in (cells, whole)))
    centre, reach = weights + each * _Z**2 / 2, _Z * np.sqrt(each * (weights + each * _Z**2 / 4))
    moved = np.where(weights > 0, centre - reach, 0), centre + reach
    tables = [np.where(np.eye(4), end[..., None, :], weights[..., None, :]) for end in moved]
    with np.errstate(all="ignore"):
        share = (metric.function(weights) - low) / (high - low)
        effects = (metric.function(np.array(tables)) - low) / (high - low) - share[..., None]
        sizes = [
            rates.wilson_size(share, share + side * _reach(side * effects, room), _LEVEL)
            for side, room in ((-1, share), (1, 1 - share))
        ]
    # A side that cannot move gives no size.
    size = np.fmin(*(np.where((own > 0) & np.isfinite(own), own, np.nan) for own in sizes))
    return np.asarray(np.where(size > 0, size.clip(max=1e15), rates.kish(whole[..., 0, :])))


def _reach(effects: Floats, room: Floats) -> Floats:
    """To one side, from each cell's larger effect there."""
    together = np.linalg.norm(np.nan_to_num(effects).max(axis=0).clip(0), axis=-1)
    return np.asarray(np.minimum(together, _FARTHEST * room))
