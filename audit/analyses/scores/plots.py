"""The histogram with its thresholds, and the calibration curves."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ...record import Lookup
from ...record.record import Threshold
from ...render.plots import style
from ...render.plots.bars import bar_heights, bar_width
from ...render.plots.style import DASHES, INK, MARKERS, MOST_OVERLAID, MUTED, plotted
from ...words import listed
from .rows import CalibrationPoint, Histogram


def drawn_rules(audit: Lookup) -> tuple[list[str], str | None]:
    """The strategies whose thresholds the histogram shows: shared ones, and one by group."""
    shared = [name for name in audit.strategies if audit.has_one_threshold(name)]
    main = [
        name for name in shared if name in (audit.lead, "single") and name not in audit.same_as_lead
    ]
    return main or shared[:1], next(filter(audit.varies_by_group, audit.strategies), None)


@plotted
def histogram(audit: Lookup, bars: Histogram) -> tuple[Figure, str]:
    colours = style.group_colours(audit, audit.record.vary_by)
    counted: dict[Any, list[float]] = dict(bars.people) or {None: bars.everyone}
    series = {group: bar_heights(bars, people) for group, people in counted.items()}
    shared, varying = drawn_rules(audit)
    own = {rule.group: rule for rule in audit.rules[varying][1:]} if varying else {}
    overlaid = len(series) <= MOST_OVERLAID
    dashes = {group: DASHES[i] if overlaid else DASHES[1] for i, group in enumerate(series)}

    entries = [
        (
            Line2D([], [], color=INK, ls=dash, lw=1.8),
            f"{audit.strategies[name].label}: {audit.rules[name][0].printed}",
        )
        for name, dash in zip(shared, DASHES[::2], strict=False)
    ]
    if overlaid:
        entries += [
            (
                Line2D([], [], color=colours[group], ls=dashes[group]),
                name + (f": {own[group].printed}" if group in own else ""),
            )
            for group, name in zip(series, _names(series, 32), strict=True)
        ]
    elif own:
        entries.append((Line2D([], [], color=MUTED, ls=DASHES[1]), "The group's own threshold"))
    top = style.legend_rows([label for _, label in entries])[1] if entries else 0.1
    figure, panels = _panels(list(series), overlaid, top, 1.6)
    for axes, (group, people) in zip(panels, series.items(), strict=True):
        axes.stairs(
            people, bars.edges, fill=True, color=colours[group], alpha=0.14 if overlaid else 0.4
        )
        outline = dashes[group] if overlaid else "-"
        axes.stairs(
            people, bars.edges, color=colours[group], ls=outline, lw=1.1 if overlaid else 0.7
        )
        if group in own:
            position = _position(own[group], bars)
            axes.axvline(position, color=colours[group], ls=dashes[group], lw=1.6, zorder=4)
    for axes in dict.fromkeys(panels):
        for name, dash in zip(shared, DASHES[::2], strict=False):
            axes.axvline(_position(audit.rules[name][0], bars), color=INK, ls=dash, lw=1.8)
        _score_axis(axes, bars, 10 if overlaid else 5)
        style.as_number(axes.yaxis, 4 if overlaid else 2, integer=not audit.record.scale.weighted)
        axes.grid(axis="y")
    if not overlaid:
        limits = [axes.get_xlim() for axes in panels]
        for axes in panels:
            axes.set_xlim(np.min(limits), np.max(limits))
    _name_axes(
        figure,
        audit.words.labels.get(audit.settings.score or "", "Score"),
        ("weighted " * audit.record.scale.weighted + audit.record.data.units[1]).capitalize(),
    )
    if entries:
        style.add_legend(figure, entries)
    lines = listed([audit.under(name) for name in [*shared, *filter(None, [varying])]])
    marked = f", with lines at {lines}" if lines else ""
    return (
        figure,
        f"Histogram of scores by {audit.label(audit.record.vary_by)}{marked}. The appendix has "
        "its numbers.",
    )


def _position(rule: Threshold, bars: Histogram) -> float:
    """On a scale of steps, the line goes between the last bar left out and the first flagged."""
    edges = np.array(bars.edges)
    if bars.spacing == "steps":
        edges = np.arange(edges[0], edges[-1] + bar_width(bars) / 2, bar_width(bars))
        tolerance = (edges[1] - edges[0]) * (1e-6 if rule.operator in (">", "<=") else -1e-6)
        return float(edges[((edges[1:] + edges[:-1]) / 2).searchsorted(rule.threshold + tolerance)])
    return max(rule.threshold, edges[0]) if bars.spacing == "logarithmic" else rule.threshold


def _score_axis(axes: Axes, bars: Histogram, ticks: int) -> None:
    ticks = min(ticks, 5) if style.on_a_phone() else ticks
    if bars.spacing == "logarithmic":
        axes.set_xscale("log")
    whole_steps = bars.spacing == "steps" and bar_width(bars) >= 1
    style.as_number(axes.xaxis, ticks, integer=whole_steps)
    axes.margins(x=0.02)


def _panels(
    groups: Sequence[str | None], overlaid: bool, top: float, height: float
) -> tuple[Figure, list[Axes]]:
    """A panel for each group: the same one where they are overlaid."""
    if overlaid:
        figure, panels = style.grid(1, 1, height, left=0.7, top=top + 0.05)
        return figure, panels * len(groups)
    columns = 2 if style.on_a_phone() else 3 if len(groups) <= 9 else 4
    titles = _names(groups, 30 if columns == 3 else 22)
    room = 0.1 + 0.14 * max(title.count("\n") + 1 for title in titles)
    figure, panels = style.grid(
        len(groups),
        columns,
        0.62 if len(groups) <= 12 else 0.5,
        left=0.7,
        top=top + room,
        gap=(0.52, room + 0.24),
    )
    for axes, title in zip(panels, titles, strict=True):
        axes.set_title(title)
    return figure, panels


def _names(groups: Iterable[str | None], width: int) -> list[str]:
    return style.told_apart([group or "Everyone" for group in groups], width)


def _name_axes(figure: Figure, across: str, up: str) -> None:
    figure.supxlabel(
        across, color=MUTED, fontsize="medium", x=0.54, y=0.04 / figure.get_figheight()
    )
    middle = np.mean([axes.get_position().intervaly for axes in figure.axes])
    figure.supylabel(up, color=MUTED, fontsize="medium", x=0.002, y=float(middle))


@plotted
def calibration(
    audit: Lookup, attribute: str, curves: dict[str | None, list[CalibrationPoint]]
) -> tuple[Figure, str]:
    bars = audit.record.histogram
    assert bars
    colours = style.group_colours(audit, attribute)
    overlaid = len(curves) <= MOST_OVERLAID
    looks: dict[str | None, dict[str, Any]] = {
        group: {
            "color": colours[group],
            "marker": MARKERS[i if overlaid else 0],
            "ms": 3.2,
            "lw": 1,
        }
        for i, group in enumerate(curves)
    }
    entries = [
        (Line2D([], [], **looks[g]), name)
        for g, name in zip(curves, _names(curves, 30), strict=True)
        if overlaid
    ]
    if audit.record.scale.probabilities:
        entries.append((Line2D([], [], color=MUTED, ls=DASHES[2], lw=1), "Perfect calibration"))
    top = style.legend_rows([label for _, label in entries])[1] if entries else 0.0
    figure, panels = _panels(list(curves), overlaid, top, 1.35)
    for axes, (group, curve) in zip(panels, curves.items(), strict=True):
        scores = [point.score for point in curve]
        lows, highs = [point.low for point in curve], [point.high for point in curve]
        axes.vlines(scores, lows, highs, color=colours[group], lw=0.8, alpha=0.55)
        axes.plot(scores, [point.observed for point in curve], **looks[group])
    points = [point for curve in curves.values() for point in curve]
    scores = [point.score for point in points if point.score > 0 or bars.spacing != "logarithmic"]
    spaced = np.geomspace if bars.spacing == "logarithmic" else np.linspace
    across = spaced(min(scores, default=1), max(scores, default=1), 30)
    for axes in dict.fromkeys(panels):
        # The diagonal also gives every panel the same range, so it is there even when unseen.
        shown = audit.record.scale.probabilities
        line: dict[str, Any] = {"ls": DASHES[2], "lw": 1} if shown else {"ls": "none"}
        axes.plot(across, across if shown else across * 0, color=MUTED, **line)
        _score_axis(axes, bars, 10 if overlaid else 5)
        axes.set_ylim(0, 1.04 * max(max(point.high for point in points), across[-1] * shown))
        style.as_percent(axes.yaxis, 5 if overlaid else 3)
        axes.grid(axis="y")
    _name_axes(figure, "Mean score in the band", audit.words.heading("prevalence"))
    if entries:
        style.add_legend(figure, entries)
    return figure, (
        f"Share of people who {audit.words.outcome} in each band of scores, by "
        f"{audit.label(attribute)}. The appendix has its numbers."
    )
