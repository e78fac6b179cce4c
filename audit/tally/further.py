"""The further cells of tiers, classes and amounts, for each segment."""

import numpy as np

from ..arrays import Codes, Floats
from ..errors import AuditError
from ..metrics import classes
from ..metrics.cells import FURTHER
from ..metrics.definitions import Shape
from ..metrics.tasks import Task, metrics_of, terms_of
from ..people import People
from .rows import TalliedRows, masses_by

MOST_CELLS = 3_000_000


def further_cells(rows: TalliedRows, column: str, task: Task | None, tiers: int) -> Floats:
    """(segments, cells, 3), under the model of this column."""
    given, actual = rows.people.given[column], rows.people.actual
    if task is None:
        return rows.sums(given, tiers + 1)[:, :tiers]
    if task == "multiclass":
        return _of_classes(rows, given, actual, len(rows.people.data.classes))
    blank = np.isnan(given if actual is None else given - actual)
    if blank.any():
        return further_cells(rows.among(~blank), column, task, tiers)
    return sums_by(
        rows.segment.astype(np.intp), rows.segments, terms_of(task, given, actual), rows.mass
    )


def _of_classes(rows: TalliedRows, given: Codes, actual: Codes, count: int) -> Floats:
    if rows.segments * count * len(classes.CELLS) > MOST_CELLS:
        raise AuditError(
            f"{count:,} classes in so many groups and strata make over {MOST_CELLS:,} counts. "
            "Audit fewer group columns at a time, or merge classes with --recode."
        )
    # Whoever lacks either class goes to a last one, which is dropped.
    lacking, wrong = (given == count) | (actual == count), given != actual
    true, taken = (
        rows.sums(
            2 * np.where(lacking, count, own).astype(np.int16) + wrong, 2 * count + 2
        ).reshape(-1, count + 1, 2, 3)[:, :count]
        for own in (actual, given)
    )
    return np.concatenate([true, taken[:, :, 1:]], axis=2).reshape(rows.segments, -1, 3)


def sums_by(key: Codes, size: int, terms: list[Floats], mass: Floats | None) -> Floats:
    """(keys, the sum of 1 and then of each term, 3 masses)."""
    if mass is None:
        sums = np.column_stack([np.bincount(key, term, size) for term in (None, *terms)])
        return np.repeat(sums[..., None], 3, axis=-1).astype(float)
    masses = (mass, *(mass * term[:, None] for term in terms))
    return np.stack([masses_by(key, size, each) for each in masses], axis=1)


def shapes_of(people: People, column: str, task: Task) -> dict[str, Shape]:
    """For each metric of an amount. Two digits are enough, and tell of no one."""
    given, actual = people.given[column], people.actual
    weight = people.count if people.weight is None else people.weight
    if actual is not None and not (known := ~np.isnan(actual)).all():
        given, actual, weight = (
            given[known],
            actual[known],
            None if weight is None else weight[known],
        )
    terms, found = terms_of(task, given, actual), {}
    for metric in metrics_of(task).values():
        assert metric.average
        values = terms[metric.average.total - FURTHER - 1]
        mean = np.average(values, weights=weight) if len(values) else 0.0
        apart = values - mean
        squared = apart * apart
        weighted = squared if weight is None else squared * weight
        total = len(values) if weight is None else weight.sum()
        variance, third, fourth = (
            s / (total or 1) for s in (weighted.sum(), weighted @ apart, weighted @ squared)
        )
        deviation, figures = np.sqrt(variance), {}
        if deviation > 1e-9 * abs(mean):
            figures = {"skewness": round(third / deviation**3, 1), "kurtosis": fourth / variance**2}
        if metric.average.is_root and mean:
            mean, deviation = np.sqrt(mean), deviation / (2 * np.sqrt(mean))
        figures["deviation"] = deviation if figures else 0
        rounded = {name: float(f"{value:.2g}") + 0 for name, value in figures.items()}
        step = rounded["deviation"] / 10 or abs(mean) or 1
        found[metric.name] = Shape(mean=float(f"{round(mean / step) * step:.12g}"), **rounded)
    return found
