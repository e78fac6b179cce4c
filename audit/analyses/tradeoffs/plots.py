"""What moves with the cut-off and with the shrinkage, and the frontier."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ...record import Lookup
from ...render.plots import style
from ...render.plots.style import ACCENT, DASHES, INK, MUTED, plotted
from .rows import Path


def path_series(audit: Lookup, path: Path) -> dict[str, list[float | None]]:
    """The figures along a path that are defined somewhere, by their names."""
    series = {
        audit.performance.capitalize(): [step.performance for step in path.steps],
        f"Spread in {audit.words.metric(path.metric)}, points": [
            step.spread for step in path.steps
        ],
        "Lowest impact ratio": [step.lowest_ratio for step in path.steps],
    }
    return {name: values for name, values in series.items() if any(v is not None for v in values)}


def _along(audit: Lookup, path: Path, across: str, marks: Sequence[tuple[float, str]]) -> Figure:
    series = path_series(audit, path)
    entries = [
        (Line2D([], [], color=INK, ls=dash, lw=1), label)
        for (_, label), dash in zip(marks, DASHES[1:], strict=False)
    ]
    top = 0.25 + (style.legend_rows([label for _, label in entries])[1] if entries else 0)
    figure, panels = style.grid(
        len(series),
        1 if style.on_a_phone() else len(series),
        0.85,
        left=0.45,
        top=top,
        gap=(0.6, 0.7),
    )
    for axes, (name, values) in zip(panels, series.items(), strict=True):
        axes.plot([step.setting for step in path.steps], np.array(values, float), color=ACCENT)
        for (position, _), dash in zip(marks, DASHES[1:], strict=False):
            axes.axvline(position, color=INK, ls=dash, lw=1)
        axes.set(title=name, xlabel=across)
        axes.grid(axis="y")
        style.as_number(axes.xaxis, 5)
        if name.startswith("Lowest"):
            axes.set(ylim=(0, 1.03), yticks=[0, 0.4, 0.8, 1])
        elif name.startswith("Spread"):
            axes.set_ylim(bottom=0)
            style.as_percent(axes.yaxis, sign="")
        else:
            _at_least_ten_points(axes)
            style.as_percent(axes.yaxis)
    if entries:
        style.add_legend(figure, entries)
    return figure


def _at_least_ten_points(axes: Axes) -> None:
    """A tight scale would make a change of one point look large."""
    low, high = axes.get_ylim()
    extra = max(0.1 - (high - low), 0) / 2
    axes.set_ylim(max(low - extra, 0), min(high + extra, 1.005))


@plotted
def sweep(audit: Lookup, path: Path) -> tuple[Figure, str]:
    shared = [name for name in audit.distinct if audit.has_one_threshold(name)]
    marks = [(audit.rules[name][0].threshold, audit.strategies[name].label) for name in shared]
    figure = _along(audit, path, "Cut-off", marks)
    if audit.record.histogram and audit.record.histogram.spacing == "logarithmic":
        for axes in figure.axes:
            axes.set_xscale("log")
            style.as_number(axes.xaxis, 4)
    return (
        figure,
        "Performance and disparity at each cut-off. The appendix has the numbers.",
    )


@plotted
def shrinkage(audit: Lookup, path: Path) -> tuple[Figure, str]:
    used = sorted({rule.shrinkage for rule in audit.rules["varying"] if rule.shrinkage is not None})
    stated = audit.settings.shrinkage
    if not isinstance(stated, str):
        marks = [(stated, f"Weight used: {stated:g}")]
    elif len(used) == 1:
        marks = [(used[0], f"Weight used: {used[0]:.2f}")]
    else:
        marks = [
            (used[0], f"Lowest weight used: {used[0]:.2f}"),
            (used[-1], f"Highest: {used[-1]:.2f}"),
        ]
    figure = _along(audit, path, "Weight on the overall threshold", marks)
    return (
        figure,
        "Performance and disparity at each shrinkage. The appendix has the numbers.",
    )


@plotted
def frontier(audit: Lookup) -> tuple[Figure, str]:
    attribute = audit.record.vary_by
    places = {
        name: (audit.spread[name, attribute, "accuracy"].value or 0, audit.value(name, "accuracy"))
        for name in audit.distinct
    }
    spreads = [point.spread for point in audit.record.frontier]
    accuracies = [point.accuracy for point in audit.record.frontier]
    widest = 1.08 * max(spreads[-1], *(spread for spread, _ in places.values()), 0.01)
    looks: dict[str, dict[str, Any]] = {
        name: {"color": INK, "ms": 5.5, **style.strategy_marker(audit, name)} for name in places
    }
    entries = [(Line2D([], [], color=ACCENT), "Best possible in this sample")]
    entries += [(Line2D([], [], **looks[name]), audit.strategies[name].label) for name in places]
    top = 0.05 + style.legend_rows([label for _, label in entries])[1]
    figure, (axes,) = style.grid(1, 1, 1.3, left=0.62, top=top)
    axes.step([*spreads, widest], [*accuracies, accuracies[-1]], where="post", color=ACCENT)
    for name, place in places.items():
        axes.plot(*place, clip_on=False, **looks[name])
    # The far low end of the frontier is of no use to anyone, and would flatten the rest.
    lowest = min(accuracy for _, accuracy in places.values())
    floor = max(min(accuracies[0], lowest), lowest - 0.06)
    axes.set(xlim=(0, widest), ylim=(floor - 0.01, max(accuracies[-1], lowest) + 0.015))
    axes.set_xlabel("Spread in accuracy, points")
    axes.set_ylabel("Overall accuracy", color=MUTED)
    axes.grid(axis="y")
    style.as_percent(axes.xaxis, 8, sign="")
    style.as_percent(axes.yaxis)
    style.add_legend(figure, entries)
    return figure, (
        f"The best overall accuracy at each spread in accuracy by {audit.label(attribute)}, with "
        "each rule placed below or on it. The appendix has the numbers."
    )
