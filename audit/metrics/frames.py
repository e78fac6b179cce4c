"""The one module that calls Fairlearn: MetricFrames over weighted cells."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from fairlearn.metrics import MetricFrame

from ..arrays import Floats
from . import rates
from .cells import WEIGHT
from .definitions import Metric

__all__ = ["MetricFrame", "metric_frame", "metric_tables", "metric_values"]

Key = TypeVar("Key")


def metric_values(counts: Floats, metrics: Sequence[Metric]) -> Floats:
    """For counts of any shape, each group's metrics along the last axis. NaN is undefined.

    A frame is costly to set up, and costs as much again for each group and each function. So
    there is one frame, with one function, and groups with the same cells are measured once.
    """
    width = counts.shape[-2]
    weights = counts[..., WEIGHT].reshape(-1, width)
    values = np.full((len(weights), len(metrics)), np.nan)
    if (peopled := weights.any(axis=1)).any():
        distinct, own = np.unique(weights[peopled], axis=0, return_inverse=True)

        def every_metric(y_true: Any, y_pred: Any, sample_weight: Any) -> Floats:
            cells = _cells(y_true, y_pred, sample_weight, width)
            return np.array([_value(metric, cells) for metric in metrics])

        frame = _frame({"all": every_metric}, distinct, np.arange(len(distinct)))
        values[peopled] = np.stack(frame.by_group["all"])[own.ravel()]
    return values.reshape(*counts.shape[:-2], len(metrics))


def metric_tables(tables: Mapping[Key, Floats], metrics: Sequence[Metric]) -> dict[Key, Floats]:
    """`metric_values` for several tables of groups at once."""
    if not tables:
        return {}
    values = metric_values(np.concatenate(list(tables.values())), metrics)
    ends = np.cumsum([len(table) for table in tables.values()])
    return dict(zip(tables, np.split(values, ends), strict=False))


def metric_frame(
    weights: Floats,
    overall: Floats,
    metrics: Sequence[Metric],
    attribute: str,
    labels: Sequence[str],
) -> MetricFrame:
    """A frame for users, with a row for each known group under its own name."""
    rows = np.count_nonzero(weights) if len(labels) > 1 else None

    def function(metric: Metric) -> Callable[..., float]:
        def measure(y_true: Any, y_pred: Any, sample_weight: Any) -> float:
            # Only the call for everyone gets every row. People in no group's row count there too.
            if len(y_true) == rows:
                return _value(metric, overall[0].tolist())
            return _value(metric, _cells(y_true, y_pred, sample_weight, weights.shape[1]))

        return measure

    frame = _frame({m.name: function(m) for m in metrics}, weights, np.array(labels, object))
    frame.by_group.index.name = attribute  # set afterwards, as "y_pred" would be refused
    return frame


def _frame(functions: dict[str, Callable[..., Any]], weights: Floats, groups: Any) -> MetricFrame:
    """A row for each group and cell, with the cell's people as its weight."""
    row, cell = np.nonzero(weights)
    if len(row) == 1:  # Fairlearn squeezes a single row to a scalar; a weightless twin prevents it
        row, cell = np.repeat(row, 2), np.append(cell, cell ^ 1)
    return MetricFrame(
        metrics=functions,
        y_true=cell // 2,
        y_pred=cell % 2,
        sensitive_features={"group": groups[row]},
        sample_params={name: {"sample_weight": weights[row, cell]} for name in functions},
    )


def _cells(y_true: Any, y_pred: Any, sample_weight: Any, width: int) -> list[float]:
    return list(np.bincount(2 * y_true + y_pred, sample_weight, width).tolist())


def _value(metric: Metric, cells: list[float]) -> float:
    """Fairlearn's and scikit-learn's own functions turn 0/0 into 0; this gives NaN."""
    if not metric.shares:
        return float(rates.rate(metric, np.repeat(cells, 3).reshape(-1, 3)))
    shares = [
        sum(cells[i] for i in share.numerator)
        / (sum(cells[i] for i in share.denominator) or math.nan)
        for share in metric.shares
    ]
    return sum(shares) / len(shares)
