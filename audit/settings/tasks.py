"""--task and --tiers: how they are typed, and what they cannot go with."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..errors import flag
from ..metrics.tasks import Task, metrics_of
from ..words import folded, listed
from . import values

MOST_TIERS = 20
_OF_THRESHOLDS = (
    "cutoff", "vary_by", "shrinkage", "prevalence", "calibrate", "capacity", "no_worse_off",
    "fit_on", "rules", "lower_is_positive",
)  # fmt: skip
_OF_YES_OR_NO = (
    "positive", "flagged", "selected", "stage", "tiers", "cost_fp", "cost_fn", "explore",
    "decision_name", "outcome_name",
)  # fmt: skip
_ON_SELECTION = ("uniform-guidelines", "nyc-ll144", "section-1557")


def task_named(value: Any) -> str | None:
    task = values.one_of(value, ("multiclass", "regression", "binary"))
    return None if task == "binary" else task


def tiers_named(value: Any) -> list[str]:
    tiers = [str(tier).strip() for tier in values.many(value)]
    if len(tiers) == 1:
        tiers = [tier.strip() for tier in tiers[0].split(",")]
    distinct = set(map(folded, filter(None, tiers)))
    if tiers and not (1 < len(tiers) == len(distinct) <= MOST_TIERS):
        raise ValueError(f"expected 2 to {MOST_TIERS} different tiers, the best first, as in A,B,C")
    return tiers


def kind_of(task: str | None, outcome: object) -> Task | None:
    if task == "regression":
        return "regression" if outcome else "amounts"
    return "multiclass" if task else None


def refusals(stated: Mapping[str, Any]) -> Iterator[str]:
    """`stated` holds the settings that are not at their defaults."""
    models = [stated, *map(dict, stated.get("challengers", ()))]
    if task := kind_of(stated.get("task"), stated.get("outcome")):
        yield from _of_a_task(task, stated, models)
    elif stated.get("tiers"):
        if not all(model.get("decision") for model in models):
            yield "--tiers needs each model's tier, in a column named with --decision"
        if stated.get("flag_means") == "harm":
            yield "--tiers runs from the best for a person to the worst, so leave out --flag-means"
        if "flagged" in stated and "stage" not in stated:
            yield "--tiers audits every cut between tiers, so leave out --flagged"


def _of_a_task(task: Task, stated: Mapping[str, Any], models: list[Any]) -> Iterator[str]:
    named = f"--task {stated['task']}"
    needed, other = ("decision", "score") if task == "multiclass" else ("score", "decision")
    what = "classes" if task == "multiclass" else "amounts"
    if any(model.get(other) or not model.get(needed) for model in models):
        yield f"{named} takes its {what} from {flag(needed)}, and has no use for {flag(other)}"
    if task == "multiclass" and "outcome" not in stated:
        yield f"{named} needs the true class, in --outcome. For ranked classes, give --tiers"
    if task == "multiclass" and "flag_means" in stated:
        yield f"{named} calls no class good or bad, so leave out --flag-means, or give --tiers"
    thresholds = [flag(name) for name in _OF_THRESHOLDS if name in stated]
    thresholds += ["--strategy"] * any(own != "current" for own in stated.get("strategy", ()))
    gate = stated.get("gate", "current")
    if gate not in ("current", *(model["name"] for model in models[1:])):
        thresholds.append(f"--gate {gate}")
    if thresholds:
        yield f"Thresholds apply to yes or no alone, so {named} cannot take {listed(thresholds)}"
    others = [flag(name) for name in _OF_YES_OR_NO if name in stated]
    others += [f"--standard {own}" for own in stated.get("standard", ()) if own in _ON_SELECTION]
    if others:
        yield f"{named} has no yes or no to decide, so it cannot take {listed(others)}"
    if any(own not in list(metrics_of(task)) for own in stated.get("metric", ())):
        yield f"{named} gives {listed(metrics_of(task))}, and --metric can add no others"
