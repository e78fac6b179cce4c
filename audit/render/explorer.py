"""The counts that the explorer in the HTML looks up."""

from typing import Any

from ..analyses.tradeoffs.rows import Path, Step
from ..metrics import rates
from ..metrics.definitions import METRICS, Share
from ..settings.command import command_of
from ..settings.options import Options
from ..verdicts.table import GroupTable
from ..words import folded
from .plots.bars import bar_heights, bar_width
from .plots.style import PALETTE, group_colours
from .view import View

_SHOWN = ("positive_rate", "accuracy", "false_positive_rate", "false_negative_rate")
# What makes or judges the audited rule, and so has no place in the command for another.
_OF_THE_AUDITED_RULE = (
    "cutoff", "decision", "selected", "stage", "flagged", "capacity", "rules", "fit_on", "previous",
    "gate", "strategy", "no_worse_off", "review_decision", "review_reasons", "date", "auditor",
    "purpose", "data_source", "distribution_date", "logo", "templates", "challengers",
)  # fmt: skip


def explorer_data(view: View) -> dict[str, Any] | None:
    record, sweep, bars = view.record, view.record.sweep, view.record.histogram
    if not (sweep and sweep.groups and bars):
        return None
    by, weight = record.vary_by, view.settings.shrinkage
    shared = next((rules[0] for name in view.strategies if (rules := view.rules[name])), None)
    colours, references = group_colours(view, by), _references(view, sweep)
    many = len(view.known_groups(by)) > len(PALETTE)
    share = rates.favourable(view.settings.flag_means)
    steps = sweep.steps[:: -1 if view.scale.lower_is_positive else 1]  # as the scores rise
    weights = (
        [step for step in record.shrinkage_path.steps if step.cells]
        if record.shrinkage_path
        else []
    )
    used = 0.2 if isinstance(weight, str) else weight
    return {
        "groups": [
            {
                "name": name,
                "colour": PALETTE[place % len(PALETTE)] if many else colours[name],
                "bars": bar_heights(bars, bars.people[name]) if name in bars.people else [],
                "small": view.group[by, name].small,
                "reference": name in references,
            }
            for place, name in enumerate(sweep.groups)
        ],
        "of": len(view.known_groups(by)),
        "edges": bars.edges,
        "width": bar_width(bars),
        "spacing": bars.spacing,
        "metrics": [
            {"label": view.words.heading(name), **_cells(METRICS[name].shares[0])}
            for name in _SHOWN
            if name in view.metrics
        ],
        "favourable": _cells(share) if references else None,
        "cutoff": {
            "steps": [step.model_dump() for step in steps],
            "start": _start(view, steps, shared.strategy) if shared else len(steps) // 2,
            "command": _command(view, *_OF_THE_AUDITED_RULE),
        },
        "shrinkage": record.shrinkage_path
        and {
            "steps": [step.model_dump() for step in weights],
            "start": min(range(len(weights)), key=lambda at: abs(weights[at].setting - used)),
            "command": _command(view, "shrinkage", *_OF_THE_AUDITED_RULE) + " --strategy varying",
        },
    }


def _cells(share: Share) -> dict[str, tuple[int, ...]]:
    return {"numerator": share.numerator, "denominator": share.denominator}


def _references(view: View, sweep: Path) -> list[str]:
    """The groups of which the best-treated is the reference. None, unless all of them are here."""
    by, withheld = view.record.vary_by, view.record.withheld
    table = GroupTable.overall(view, view.lead, by)
    if (
        not view.settings.flag_means
        or len(table.labels) < 2
        or (withheld and by in withheld.people)
    ):
        return []
    names = [name for name, may in zip(table.labels, table.may_be_reference, strict=True) if may]
    if set(view.columns_of[by]) <= set(view.settings.reference) and table.reference is not None:
        names = [table.labels[table.reference]]
    return names if set(names) <= set(sweep.groups) else []


def _command(view: View, *without: str) -> str:
    changes = {name: Options.model_fields[name].default for name in without}
    changes["lower_is_positive"] = view.scale.lower_is_positive
    changes["standard"] = [each for each in view.settings.standard if isinstance(each, str)]
    settings = view.settings.model_copy(update=changes)
    read = list(map(folded, settings.columns))
    kept = {
        option: {
            name: own for name, own in getattr(settings, option).items() if folded(name) in read
        }
        for option in ("recode", "label")
    }
    settings = settings.model_copy(update=kept)
    return f"{command_of(view.record.data.name, settings)} --out reports/tried"


def _start(view: View, steps: list[Step], strategy: str) -> int:
    """The stop that flags as many as the strategy does."""
    counts = view.counts[strategy, None, None]
    flagged = sum((counts.weights or counts.people)[1::2])
    return min(range(len(steps)), key=lambda at: abs(sum(steps[at].cells[0][1::2]) - flagged))
