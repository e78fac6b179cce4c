"""The one module that calls Fairlearn: MetricFrames over weighted cells."""

import itertools
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from fairlearn.metrics import MetricFrame

from ..arrays import Floats
from ..progress import tell
from . import rates
from .cells import WEIGHT
from .definitions import Metric

__all__ = ["MetricFrame", "metric_frame", "metric_tables", "metric_values"]

Key = TypeVar("Key")


def metric_values(counts: Floats, metrics: Sequence[Metric]) -> Floats:
    """For counts of any shape, each group's metrics along the last axis. NaN is undefined."""
    weights = counts[..., WEIGHT].reshape(-1, 1, counts.shape[-2])
    return _side_by_side(weights, metrics).reshape(*counts.shape[:-2], len(metrics))


def metric_tables(
    tables: Mapping[Key, Floats],
    metrics: Sequence[Metric],
    groups_of: Callable[[Key], Hashable] = lambda key: key,
) -> dict[Key, Floats]:
    """`metric_values` for several tables. Those with one `groups_of` count the same groups."""
    if not tables:
        return {}
    alike: dict[Hashable, list[Key]] = {}
    for key in tables:
        alike.setdefault(groups_of(key), []).append(key)
    places: dict[Key, tuple[slice, int]] = {}
    end = 0
    for keys in alike.values():
        start, end = end, end + len(tables[keys[0]])
        places |= {key: (slice(start, end), side) for side, key in enumerate(keys)}
    weights = np.zeros((end, max(map(len, alike.values())), next(iter(tables.values())).shape[-2]))
    for key, table in tables.items():
        weights[places[key]] = table[..., WEIGHT]
    values = _side_by_side(weights, metrics)
    return {key: values[places[key]] for key in tables}


def _side_by_side(weights: Floats, metrics: Sequence[Metric]) -> Floats:
    """From (groups, rules, cells) to (groups, rules, metrics).

    A frame is costly to set up, and costs as much again for each group and each function. So there
    is one frame, with one function, and each of its rows has a weight under every rule.
    """
    values = np.full((*weights.shape[:2], len(metrics)), np.nan)
    if not (peopled := weights.any(axis=(1, 2))).any():
        return values
    distinct, own = np.unique(weights[peopled], axis=0, return_inverse=True)
    of_cells = _all_at_once(metrics, weights.shape[2])

    calls = itertools.count()

    def every_metric(y_true: Any, y_pred: Any, sample_weight: Any) -> Floats:
        if (done := next(calls)) and not done % 500:
            tell(f"Measuring: {done:,} of {len(distinct):,} groups")
        cells = np.zeros(weights.shape[:0:-1])
        np.add.at(cells, 2 * y_true + y_pred, sample_weight)
        return of_cells(cells.T)

    frame = _frame({"all": every_metric}, distinct.swapaxes(1, 2), np.arange(len(distinct)))
    values[peopled] = np.stack(frame.by_group["all"])[own.ravel()]
    return values


def _all_at_once(metrics: Sequence[Metric], width: int) -> Callable[[Floats], Floats]:
    """From (rules, cells) to (rules, metrics). Fairlearn's own functions turn 0/0 into 0."""
    shares = [share for metric in metrics for share in metric.shares]
    parts = np.zeros((2, width, len(shares)))
    for place, share in enumerate(shares):
        parts[0, share.numerator, place] = parts[1, share.denominator, place] = 1
    of_shares = [place for place, metric in enumerate(metrics) if metric.shares]
    each = np.array([len(metrics[place].shares) for place in of_shares], int)
    starts = each.cumsum() - each
    others = [(place, metric) for place, metric in enumerate(metrics) if not metric.shares]

    def of_cells(cells: Floats) -> Floats:
        values = np.full((len(cells), len(metrics)), np.nan)
        if shares:
            values[:, of_shares] = np.add.reduceat(rates.divide(*cells @ parts), starts, 1) / each
        for place, metric in others:
            peopled = cells.any(axis=1)
            values[peopled, place] = rates.rate(metric, cells[peopled, :, None].repeat(3, axis=2))
        return values

    return of_cells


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
        of_cells = _all_at_once([metric], weights.shape[1])

        def measure(y_true: Any, y_pred: Any, sample_weight: Any) -> float:
            cells: Any = np.bincount(2 * y_true + y_pred, sample_weight, weights.shape[1])
            # Only the call for everyone gets every row. People in no group's row count there too.
            return float(of_cells(overall if len(y_true) == rows else cells[None]).item())

        return measure

    frame = _frame({m.name: function(m) for m in metrics}, weights, np.array(labels, object))
    frame.by_group.index.name = attribute  # set afterwards, as "y_pred" would be refused
    return frame


def _frame(functions: dict[str, Callable[..., Any]], weights: Floats, groups: Any) -> MetricFrame:
    """A row for each group and cell, with the cell's people as its weight."""
    row, cell = np.nonzero(weights.reshape(*weights.shape[:2], -1).any(axis=2))
    if len(row) == 1:  # Fairlearn squeezes a single row to a scalar; a weightless twin prevents it
        row, cell = np.repeat(row, 2), np.append(cell, cell ^ 1)
    each = weights[row, cell] if weights.ndim == 2 else np.fromiter(weights[row, cell], object)
    return MetricFrame(
        metrics=functions,
        y_true=cell // 2,
        y_pred=cell % 2,
        sensitive_features={"group": groups[row]},
        sample_params={name: {"sample_weight": each} for name in functions},
    )
