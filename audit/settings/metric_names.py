"""What users, scikit-learn and Fairlearn call a metric, and the limits that can be set on it."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from ..metrics.definitions import METRICS, SCORE_METRICS, Metric
from ..metrics.further import FURTHER
from ..metrics.tasks import MEAN, OF_TASKS, Task, metrics_of
from ..metrics.tolerances import IMPACT_RATIO, tolerances
from . import values
from .own import OwnMetric, name_of
from .values import one_of

_OURS = {
    "recall": "sensitivity",
    "true_positive_rate": "sensitivity",
    "true_negative_rate": "specificity",
    "precision": "ppv",
    "selection_rate": "positive_rate",
    "demographic_parity": "positive_rate",
    "equal_opportunity": "sensitivity",
    "roc_auc": "auc",
    "calibration_slope": "slope",
    "matthews_corrcoef": "mcc",
}


_OF_TASKS = {
    "mae": "mean_absolute_error",
    "rmse": "root_mean_squared_error",
    "f1_macro": "macro_f1",
    "mean_prediction": "mean",
    "mean_amount": "mean",
}
_ALWAYS_KNOWN = (*METRICS, "f1", "mcc")
# Groups differ in these two wherever the outcome is more common in one.
PRIMARY_METRICS = tuple(
    name
    for name in (*_ALWAYS_KNOWN, *SCORE_METRICS)
    if name not in ("prevalence", "average_precision")
)
Added = Sequence[str | OwnMetric]


def definitions_of(added: Added) -> dict[str, Metric]:
    further = (FURTHER.get(each) if isinstance(each, str) else each.metric for each in added)
    return METRICS | {metric.name: metric for metric in further if metric}


def of_task(typed: str, task: Task, *, ratios: bool = False) -> str:
    """Our name for one of its metrics."""
    names = list(metrics_of(task))
    plain = re.sub("|".join(_OF_TASKS), lambda found: _OF_TASKS[found[0]], typed.strip().lower())
    valid = [*names, *(f"{name}_ratio" for name in names if ratios)]
    return metric_named(typed if typed in valid else plain, valid)


def names_of_limits(metrics: Collection[str]) -> list[str]:
    return [*metrics, IMPACT_RATIO, *(f"{name}_ratio" for name in metrics)]


def stated_tolerances(value: Any, added: Added, task: Task | None) -> dict[str, float]:
    definitions = (
        metrics_of(task) if task else definitions_of([*_ALWAYS_KNOWN, *added]) | SCORE_METRICS
    )

    def known(name: str) -> str:
        if task:
            return of_task(name, task, ratios=True)
        return _among_all(name, names_of_limits(definitions), names_of_limits(FURTHER))

    stated = values.pairs(value, "accuracy=0.05", values.number, known)
    as_typed = (
        value
        if isinstance(value, Mapping)
        else dict(str(pair).split("=", 1) for pair in values.many(value))
    )
    in_per_cent = {known(name.strip()) for name, bound in as_typed.items() if "%" in str(bound)}
    named = {known(name): bound for name, bound in stated.items()}
    for name, bound, metric, is_ratio in tolerances(named, definitions):
        own = (FURTHER | definitions)[metric]
        if is_ratio and own.bounds[0] < 0 and metric != MEAN:
            raise ValueError(
                f"{metric} can be negative, so a ratio of it means nothing. Bound its spread, as "
                f"in {metric}=0.1"
            )
        if is_ratio and not 0 < bound <= 1:
            raise ValueError(
                f"{name} is the lowest group's value over the highest's, so its bound lies above "
                f"0 and up to 1, as in {name}=0.8, but got {bound:g}"
            )
        if name in in_per_cent and not (own.is_share or is_ratio or metric == "calibration"):
            raise ValueError(f"{metric} is no share, so give its limit in its own units, with no %")
        if own.is_share:
            values.fraction(f"{bound:g}")
        elif not 0 <= bound <= (widest := own.bounds[1] - own.bounds[0]):
            raise ValueError(f"a spread in {metric} lies from 0 to {widest:g}, but got {bound:g}")
    return named


def primary_metric(value: Any, added: Added, task: Task | None) -> str:
    typed = getattr(value, "__name__", value)
    if task:
        return of_task(typed, task)
    own = [name for name in map(name_of, added) if name not in METRICS]
    name = _among_all(typed, list(dict.fromkeys([*PRIMARY_METRICS, IMPACT_RATIO, *own])), FURTHER)
    return "positive_rate" if name == IMPACT_RATIO else name


def _among_all(typed: str, usual: Collection[str], further: Collection[str]) -> str:
    """A library's function is added to the audit only where none of the usual ones is meant."""
    try:
        return metric_named(typed, usual)
    except ValueError:
        if typed in further:
            return typed
        if typed in OF_TASKS:
            task = "multiclass" if OF_TASKS[typed].is_share else "regression"
            raise ValueError(f"{typed} is a metric of --task {task}") from None
        raise


def metric_named(typed: str, valid: Collection[str]) -> str:
    """Our name for a metric or its ratio: `recall_score_ratio` is `sensitivity_ratio`."""
    if typed in valid:
        return typed
    plain = str(typed).strip().lower().replace("-", "_")
    if re.match("equali[sz]ed_odds", plain):
        raise ValueError(f"{typed} is two metrics. Name sensitivity and false_positive_rate")
    parts = re.fullmatch(r"(.*?)(?:_score)?(?:_difference|(_ratio))?", plain, re.DOTALL)
    assert parts
    ours = _OURS.get(parts[1], parts[1]) + (parts[2] or "")
    return ours if ours in valid and plain not in valid else one_of(typed, valid)
