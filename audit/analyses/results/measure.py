"""Each group's metrics, with their intervals."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats
from ...metrics import rates
from ...metrics.definitions import Metric
from ...stats.intervals import Estimates
from ...study.study import Study
from .rows import MetricValue, Rows
from .spreads import spread_rows


def measure(study: Study) -> Rows:
    return Rows(metrics=list(metric_rows(study)), spreads=list(spread_rows(study)))


def metric_rows(study: Study) -> Iterator[MetricValue]:
    keys = [(*key, label) for key in study.counts for label in study.labels[key[1]]]
    counts = np.concatenate(list(study.counts_for_intervals.values()))
    values = np.concatenate(list(study.values.values()))
    columns = [_column(metric, counts, study.alpha) for metric in study.metrics.values()]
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
    metric: Metric, counts: Floats, alpha: float
) -> list[tuple[float | None, float | None, float, float, str | None]]:
    estimates, parts = Estimates.of(metric, counts), [[None] * len(counts)] * 2
    if len(metric.shares) == 1:
        cells = metric.shares[0].numerator, metric.shares[0].denominator
        parts = [rates.total(counts, own).tolist() for own in cells]
    reasons = np.full(len(counts), None)
    for row in np.flatnonzero(np.isnan(estimates.values)):
        reasons[row] = rates.why_undefined(metric, counts[row])
    low, high = np.clip(estimates.interval(alpha), *metric.bounds).tolist()
    return list(zip(*parts, low, high, reasons, strict=True))
