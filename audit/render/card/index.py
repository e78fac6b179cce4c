"""A card's figures as a result of Hugging Face's `model-index`.

The index has no field for a subgroup, and its library gives all results on one data set the
same `dataset.args`. So each metric carries its group itself, in its name and its `args`.
"""

import re
from collections.abc import Iterator
from typing import Any

from ...analyses.results.rows import MetricValue, Spread
from ...analyses.selection.rows import Impact
from ...metrics.definitions import in_prose
from ...metrics.tasks import cut_name
from ...rows import Compared, Group
from .view import CardView

OURS = "fairness-audit"  # as `dataset.config`; it survives a rewrite by Hugging Face's library

_TASKS = {
    None: "binary-classification",
    "multiclass": "multi-class-classification",
    "regression": "tabular-regression",
}


def index_result(view: CardView) -> dict[str, Any]:
    name = view.record.data.name or "Evaluation data"
    return {
        "task": {"type": _TASKS["multiclass" if view.settings.tiers else view.settings.task]},
        "dataset": {
            "type": re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-") or "evaluation-data",
            "name": name,
            "args": {
                "strategy": view.lead,
                "confidence": view.settings.confidence,
                "hypothetical": view.is_hypothetical,
            },
            "config": OURS,
        },
        "metrics": list(_metrics(view)),
    }


def _metrics(view: CardView) -> Iterator[dict[str, Any]]:
    yield from _of_group(view, view.group[None, None])
    for attribute, groups in view.listed.items():
        for group in groups:
            yield from _of_group(view, group)
        for metric in view.metrics:
            spread = view.spread[view.lead, attribute, metric]
            name = f"Spread in {in_prose(metric)} by {attribute}{view.only_shown(attribute)}"
            args = {"attribute": attribute, "beyond_chance": spread.beyond_chance}
            yield from _entry(f"{metric}_spread", name, spread.value, spread, args)


def _of_group(view: CardView, group: Group) -> Iterator[dict[str, Any]]:
    whose, args = "", {}
    if group.group is not None:
        whose = f" ({group.attribute}: {group.group})"
        args = {"attribute": group.attribute, "group": group.group}
    for metric in view.measured:
        row = view.metric(view.lead, metric, group.attribute, group.group)
        yield from _entry(metric, view.definitions[metric].label + whose, row.value, row, args)
    if impact := view.ratios.get((group.attribute, group.group)):
        args = args | {"reference": impact.reference}
        yield from _entry("impact_ratio", f"Impact ratio{whose}", impact.ratio, impact, args)
    for cut in range(2, len(view.settings.tiers)) if view.lead == "current" else ():
        placed = view.words.decisions[cut_name(cut)]
        for own in view.tier_rates[group.attribute, None, cut]:
            if own.group == group.group and own.reference:
                name, against = f"Impact ratio, {placed}{whose}", {"reference": own.reference}
                yield from _entry(
                    f"impact_ratio_{cut_name(cut)}", name, own.ratio, own, args | against
                )


def _entry(
    kind: str,
    name: str,
    value: float | None,
    row: MetricValue | Spread | Impact | Compared,
    args: dict[str, Any],
) -> Iterator[dict[str, Any]]:
    """Nothing for an undefined value, as the index must have a number."""
    if value is not None:
        ends = {end: at for end, at in (("low", row.low), ("high", row.high)) if at is not None}
        yield {"type": kind, "name": name, "value": value, "args": args | ends}
