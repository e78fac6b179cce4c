"""Each group's metrics, with their intervals."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats
from ...metrics import rates
from ...metrics.cells import KNOWN
from ...metrics.definitions import METRICS
from ...stats.intervals import Estimates
from ...study.study import Study
from .rows import MetricValue, Rows
from .spreads import spread_rows


def measure(study: Study) -> Rows:
    return Rows(metrics=list(metric_rows(study)), spreads=list(spread_rows(study)))


def metric_rows(study: Study) -> Iterator[MetricValue]:
    keys = [(*key, label) for key in study.counts for label in study.labels[key[1]]]
    counts = np.concatenate(list(study.counts.values()))
    values = np.concatenate(list(study.values.values()))
    columns = [_column(name, counts, study.alpha) for name in study.metrics]
    for row, (strategy, attribute, group) in enumerate(keys):
        for name, value, column in zip(study.metrics, values[row].tolist(), columns, strict=True):
            numerator, denominator, low, high, reason = column[row]
            yield MetricValue(
                strategy=strategy,
                attribute=attribute,
                group=group,
                metric=name,
                value=None if reason else value,
                numerator=numerator,
                denominator=denominator,
                low=None if reason else low,
                high=None if reason else high,
                reason=reason,
            )


def _column(
    name: str, counts: Floats, alpha: float
) -> list[tuple[float | None, float | None, float, float, str | None]]:
    shares = METRICS[name].shares
    reasons = np.full(len(counts), None)
    for share in shares:
        reasons[rates.total(counts, share.denominator) == 0] = share.when_empty
    if METRICS[name].needs_outcomes:
        reasons[rates.total(counts, KNOWN) == 0] = "no known outcomes"
    parts = [
        rates.total(counts, cells).tolist() if len(shares) == 1 else [None] * len(counts)
        for cells in (shares[0].numerator, shares[0].denominator)
    ]
    low, high = Estimates.of(name, counts).interval(alpha)
    return list(
        zip(*parts, low.clip(0, 1).tolist(), high.clip(0, 1).tolist(), reasons, strict=True)
    )
