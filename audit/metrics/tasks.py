"""Beyond yes or no: the further cells of each task, and its metrics.

tiers       a cell for each tier, the best first
multiclass  see `classes`. In the six cells, an outcome is known, and flagged means right.
regression  the sums of 1, the error, its size, its square and its fourth power
amounts     the sums of 1, the amount and its square
"""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from ..words import quoted
from .cells import EVERYONE, FURTHER
from .definitions import METRICS, Average, Metric, Shape, Share, label_of

Task = Literal["multiclass", "regression", "amounts"]
ONES = FURTHER
FEWEST_WITH_AMOUNTS = 5  # the mean of fewer people is too close to each one's own amount
MEAN, MEAN_ERROR = "mean", "mean_error"
_ANY, _NOT_NEGATIVE = (-math.inf, math.inf), (0, math.inf)


# Settings name these metrics, and are checked before NumPy is loaded.
def _of_classes(function: str, cells: Any) -> Any:
    from . import classes

    return getattr(classes, function)(cells)


def _mean(average: Average, further: Any) -> Any:
    from .rates import divide

    mean = divide(further[..., average.total - FURTHER], further[..., ONES - FURTHER])
    return abs(mean) ** 0.5 if average.is_root else mean


def _of_amounts(name: str, meaning: str, average: Average, **others: Any) -> Metric:
    return Metric(
        name, label_of(name), meaning, of_further=partial(_mean, average), average=average, **others
    )


_METRICS: dict[Task, list[Metric]] = {
    "multiclass": [
        replace(METRICS["accuracy"], meaning="The share of people who were given the right class."),
        Metric(
            "balanced_accuracy",
            "Balanced accuracy",
            "The mean recall over the classes that a group has, so that each counts alike.",
            better="higher",
            of_further=partial(_of_classes, "balanced_accuracy"),
            sizes=partial(_of_classes, "size_behind_balanced_accuracy"),
            searchable=False,
        ),
        Metric(
            "macro_f1",
            "Macro F1",
            "The mean F1 over the classes that a group has. It is high only where both recall and "
            "precision are.",
            better="higher",
            of_further=partial(_of_classes, "macro_f1"),
            sizes=partial(_of_classes, "size_behind_macro_f1"),
            searchable=False,
        ),
    ],
    "regression": [
        _of_amounts(
            "mean_absolute_error",
            "How far a prediction is from the outcome, on average, in the outcome's units.",
            Average(ONES + 2, ONES + 3),
            better="lower",
            headline=True,
            bounds=_NOT_NEGATIVE,
        ),
        _of_amounts(
            "root_mean_squared_error",
            "An average of the errors in which large ones count for more.",
            Average(ONES + 3, ONES + 4, is_root=True),
            better="lower",
            bounds=_NOT_NEGATIVE,
        ),
        _of_amounts(
            MEAN_ERROR,
            "The prediction less the outcome, on average. Above zero, predictions run high.",
            Average(ONES + 1, ONES + 3),
            bounds=_ANY,
        ),
    ],
    "amounts": [
        _of_amounts(
            MEAN,
            "The average amount, in its own units.",
            Average(ONES + 1, ONES + 2),
            headline=True,
            of_everyone=True,
            bounds=_ANY,
        )
    ],
}
OF_TASKS = {metric.name: metric for own in _METRICS.values() for metric in own}


def metrics_of(
    task: Task | None, meaning: str | None = None, shapes: Mapping[str, Shape] | None = None
) -> dict[str, Metric]:
    """The first is the one that a report leads with."""
    if task is None:
        return METRICS
    found = {metric.name: metric for metric in _METRICS[task]}
    if MEAN in found and meaning:
        found[MEAN] = replace(found[MEAN], better="higher" if meaning == "benefit" else "lower")
    for name, shape in (shapes or {}).items():
        if name in found and (average := found[name].average):
            found[name] = replace(found[name], average=replace(average, shape=shape))
    return found


def terms_of(task: Task, given: Any, actual: Any) -> list[Any]:
    """What each person adds to the cells of an amount, after the first."""
    if task == "amounts":
        return [given, given * given]
    squared = (error := given - actual) * error
    return [error, abs(error), squared, squared * squared]


def recall_name(label: str) -> str:
    """Of one class, as a metric."""
    return f"recall of {quoted(label)}"


def cut_name(cut: int) -> str:
    """The metric of being in one of so many best tiers."""
    return "positive_rate" if cut == 1 else f"best_{cut}_tiers"


def is_a_cut(name: str) -> bool:
    return bool(re.fullmatch(r"best_\d+_tiers", name))


def cuts_of(tiers: Sequence[str]) -> dict[str, Metric]:
    """Those below the best tier. Everyone is in the last one or above."""
    return {
        cut_name(cut): Metric(
            cut_name(cut),
            "",
            "The share of people who are in this tier, or in a better one.",
            (Share(tuple(range(FURTHER, FURTHER + cut)), EVERYONE, "no people"),),
            better="higher",
            headline=True,
        )
        for cut in range(2, len(tiers))
    }
