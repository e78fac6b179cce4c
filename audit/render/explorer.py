"""The counts that the explorer in the HTML looks up."""

from typing import Any

from ..metrics.definitions import METRICS
from .plots.bars import bar_heights, bar_width
from .plots.style import group_colours
from .view import View

_SHOWN = ("positive_rate", "accuracy", "false_positive_rate", "false_negative_rate")


def explorer_data(view: View) -> dict[str, Any] | None:
    record = view.record
    if not (record.sweep and record.sweep.groups and record.histogram):
        return None
    colours = group_colours(view, record.vary_by)
    shared = next((rules[0] for name in view.strategies if (rules := view.rules[name])), None)
    heights = {
        name: bar_heights(record.histogram, own) for name, own in record.histogram.people.items()
    }
    weight = view.settings.shrinkage
    return {
        "groups": [
            {"name": name, "colour": colours[name], "bars": heights.get(name, [])}
            for name in record.sweep.groups
        ],
        "edges": record.histogram.edges,
        "width": bar_width(record.histogram),
        "spacing": record.histogram.spacing,
        "metrics": [
            {"label": METRICS[name].label, **vars(METRICS[name].shares[0])}
            for name in _SHOWN
            if name in view.metrics
        ],
        "cutoff": {
            "steps": [
                step.model_dump() for step in sorted(record.sweep.steps, key=lambda s: s.setting)
            ],
            "start": _start(view, shared.strategy) if shared else None,
        },
        "shrinkage": record.shrinkage_path
        and {
            "steps": [step.model_dump() for step in record.shrinkage_path.steps if step.cells],
            "start": 0.2 if isinstance(weight, str) else weight,
        },
    }


def _start(view: View, strategy: str) -> float:
    """The cut-off that flags as many as the strategy does."""
    assert view.record.sweep
    counts = view.counts[strategy, None, None]
    flagged = sum((counts.weights or counts.people)[1::2])
    return min(view.record.sweep.steps, key=lambda s: abs(sum(s.cells[0][1::2]) - flagged)).setting
