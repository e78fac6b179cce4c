"""A user's metric without its function: what records hold of it is all that can be known."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..metrics.cells import WEIGHT
from ..metrics.definitions import Metric
from ..metrics.rates import four_cells, wilson_size
from ..settings.metric_names import Added, definitions_of
from ..settings.own import OwnMetric
from .counts import cells_of
from .record import Record


def remembered(own: OwnMetric, records: Iterable[Record]) -> Metric:
    """It has a value for the cells of the records' groups, and is undefined for any others."""
    known: dict[tuple[float, ...], tuple[float, float]] = {}
    low, high = own.bounds
    for record in (each for each in records if any(map(own.is_same, each.settings.metric))):
        weights = four_cells(own.metric, cells_of(record.counts))[..., WEIGHT].tolist()
        keys = ((c.strategy, c.attribute, c.group) for c in record.counts)
        cells = dict(zip(keys, weights, strict=True))
        for row in (row for row in record.metrics if row.metric == own.name):
            if row.value is not None and row.low is not None and row.high is not None:
                share = min(max((row.value - low) / (high - low), 0), 1)
                bound = ((row.high if share < 0.5 else row.low) - low) / (high - low)
                size = wilson_size(share, bound, record.settings.confidence)
                known[tuple(cells[row.strategy, row.attribute, row.group])] = row.value, size

    def looked_up(weights: Floats) -> Floats:
        rows = (known.get(tuple(each), (math.nan,) * 2) for each in weights.reshape(-1, 4).tolist())
        return np.reshape(list(rows), (*weights.shape[:-1], 2))

    return replace(
        own.metric,
        function=lambda weights: looked_up(weights)[..., 0],
        sizes=lambda counts: looked_up(four_cells(own.metric, counts)[..., WEIGHT])[..., 1],
    )


def definitions_in(added: Added, records: Sequence[Record]) -> dict[str, Metric]:
    absent = (own for own in added if isinstance(own, OwnMetric) and not own.function)
    return definitions_of(added) | {own.name: remembered(own, records) for own in absent}
