"""ROC, precision–recall and net benefit: a curve for each group, with the rules marked."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ...metrics import rates
from ...record import Lookup
from ...render.plots import style
from ...render.plots.style import DASHES, INK, MUTED, plotted
from ...words import listed
from .rows import Curve
from .tables import at_each_chance

# By a figure's name, the metrics across and up.
AXES = {"roc": ("false_positive_rate", "sensitivity"), "precision-recall": ("sensitivity", "ppv")}
_TITLES = {"roc": "ROC curve", "precision-recall": "Precision and recall"}
_MOST_RULES = 3


def _looks(
    audit: Lookup, curves: Sequence[Curve]
) -> tuple[list[dict[str, Any]], list[tuple[Line2D, str]]]:
    colours = style.group_colours(audit, curves[0].attribute or audit.record.vary_by)
    looks = [
        {"color": colours[curve.group], "ls": DASHES[at % len(DASHES)], "lw": 1.2}
        for at, curve in enumerate(curves)
    ]
    names = style.told_apart([curve.group or "Everyone" for curve in curves], 26, 1)
    return looks, [(Line2D([], [], **look), name) for look, name in zip(looks, names, strict=True)]


def _finish(
    axes: Axes, across: str, up: str, as_up: Callable[[Any, int], None] = style.as_percent
) -> None:
    axes.set(xlabel=style.wrapped(across, 48, 1), ylabel=style.wrapped(up, 34, 2))
    style.as_percent(axes.xaxis, 5)
    as_up(axes.yaxis, 5)
    axes.grid(axis="y")


@plotted
def ranking(audit: Lookup, curves: Sequence[Curve], names: Sequence[str]) -> tuple[Figure, str]:
    looks, entries = _looks(audit, curves)
    rules = {name: style.strategy_marker(audit, name) for name in audit.distinct[:_MOST_RULES]}
    entries += [
        (Line2D([], [], color=INK, **own), audit.strategies[name].label)
        for name, own in rules.items()
    ]
    top = style.legend_rows([label for _, label in entries])[1] + 0.25
    columns = 1 if style.on_a_phone() else len(names)
    figure, panels = style.grid(len(names), columns, 1.9, top=top, left=0.65, gap=(0.75, 0.75))
    words = audit.words
    labels = {
        "false_positive_rate": f"{words.heading('false_positive_rate')} (false positive rate)",
        "sensitivity": "Found (sensitivity)",
        "ppv": f"Right, of those {words.decision} (PPV)",
    }
    for axes, name in zip(panels, names, strict=True):
        for curve, look in zip(curves, looks, strict=True):
            hits, alarms = np.array([curve.hits, curve.false_alarms])
            values = {
                "false_positive_rate": rates.divide(alarms, 1 - curve.prevalence),
                "sensitivity": rates.divide(hits, curve.prevalence),
                "ppv": rates.divide(hits, hits + alarms),
            }
            axes.plot(*(values[metric] for metric in AXES[name]), **look)
            for rule, marker in rules.items():
                at = (
                    audit.value(rule, metric, curve.attribute, curve.group) for metric in AXES[name]
                )
                axes.plot(*at, color=look["color"], zorder=4, **marker)
        if name == "roc":
            axes.plot([0, 1], [0, 1], color=MUTED, lw=0.6, ls=DASHES[2])
        axes.set(xlim=(0, 1), ylim=(0, 1.02), title=_TITLES[name])
        _finish(axes, labels[AXES[name][0]], labels[AXES[name][1]])
    style.add_legend(figure, entries)
    subject = listed(_TITLES[name] for name in names)
    return (
        figure,
        f"{subject}, for {_whom(audit, curves)}, with each rule marked. The table has the areas.",
    )


def _whom(audit: Lookup, curves: Sequence[Curve]) -> str:
    return (
        f"each group by {audit.label(curves[0].attribute)}" if curves[0].attribute else "everyone"
    )


@plotted
def net_benefit(audit: Lookup, curves: Sequence[Curve]) -> tuple[Figure, str]:
    looks, entries = _looks(audit, curves)
    of_all: dict[str, Any] = {"lw": 0.7, "alpha": 0.55}
    entries.append((Line2D([], [], color=MUTED, **of_all), f"If all were {audit.decision}"))
    stated = [r.threshold for r in audit.rules[audit.lead] if audit.has_one_threshold(audit.lead)]
    if stated:
        entries.append((Line2D([], [], color=INK, lw=0.9), audit.strategies[audit.lead].label))
    top = style.legend_rows([label for _, label in entries])[1] + 0.05
    figure, (axes,) = style.grid(1, 1, 1.7, top=top, left=0.65)
    highest, ends = max(curve.prevalence for curve in curves), [1.3 * at for at in stated]
    for curve, look in zip(curves, looks, strict=True):
        chances, own = at_each_chance(curve)
        axes.plot(chances, own.value, **look)
        every = np.linspace(0, 0.99, 400)
        axes.plot(
            every,
            own._replace(odds=every / (1 - every)).of_treating_all,
            color=look["color"],
            **of_all,
        )
        ends += [
            1.2 * at for at, value in zip(chances, own.value, strict=True) if value > highest / 30
        ]
    axes.axhline(0, color=MUTED, lw=0.8)
    for threshold in stated:
        axes.axvline(threshold, color=INK, lw=0.9)
    axes.set(xlim=(0, min(max([2 * highest, *ends]), 1)), ylim=(-highest / 5, 1.05 * highest))
    _finish(
        axes,
        "Threshold: the chance that is worth acting on",
        "Net benefit, in 100",
        lambda axis, ticks: style.as_percent(axis, ticks, ""),
    )
    style.add_legend(figure, entries)
    return (
        figure,
        f"Net benefit at each threshold, for {_whom(audit, curves)}. The table has it at the rule.",
    )
