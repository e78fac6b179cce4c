"""Small charts of figures through the periods."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ...periods.measures import measure_of
from ...record.over_time import History, Reading
from . import style
from .style import ACCENT, DASHES, FAINT, MARKERS, MUTED, PALETTE, plotted, wrapped

_MOST_WITH_BARS = 12  # periods; past that, intervals are bands
_HIGHEST_RATIO = 2.0
_NARROWEST = 0.12  # an axis that is any closer makes noise look like news


@dataclass(frozen=True)
class Panel:
    metric: str
    title: str
    lines: Mapping[str, Mapping[str, Reading]]  # by name, then by period


@plotted
def panels(
    history: History, shown: Sequence[Panel], order: Sequence[str], part: str, alt: str
) -> tuple[Figure, str]:
    """`order` has every line that could be drawn, so that each keeps its colour throughout."""
    names = [name for name in order if any(name in panel.lines for panel in shown)]
    looks = {
        name: {"color": PALETTE[i], "marker": MARKERS[i], "linestyle": DASHES[i % len(DASHES)]}
        for i, name in enumerate(order if len(order) <= len(PALETTE) else names)
    }
    entries: list[tuple[Artist, str]] = [
        (Line2D([], [], **looks[name]), text)
        for name, text in zip(names, style.told_apart(names, 34, 2), strict=True)
    ]
    if part == "overall":
        entries, looks[names[0]]["color"] = [], ACCENT
    if any(period.incomplete for period in history.periods):
        entries.append((Patch(color=FAINT, alpha=0.6), "Outcomes look incomplete"))
    legend = style.legend_rows([label for _, label in entries])[1] if entries else 0
    columns = 4 if len(shown) == 4 else min(len(shown), 3) or 1
    columns = min(columns, 2) if style.on_a_phone() else columns
    figure, grid = style.grid(
        max(len(shown), 1),
        columns,
        1.1,
        top=0.27 + legend,
        left=0.45,
        gap=(0.52, 0.66),
    )
    ticks = 6
    if columns > 1:
        ticks = 3 if columns == 4 or style.on_a_phone() else 4
    for axes, panel in zip(grid, shown, strict=False):
        for place, name in enumerate(names):
            offset = (place - (len(names) - 1) / 2) * min(0.09, 0.45 / len(names))
            _draw(axes, history, panel, panel.lines.get(name, {}), offset, looks[name])
        _frame(axes, history, panel, ticks=ticks, in_points=part == "spreads")
    for axes in grid[len(shown) :]:
        axes.remove()
    if entries:
        style.add_legend(figure, entries)
    return figure, f"{alt}, with intervals. The table that follows has the numbers."


def _draw(
    axes: Axes,
    history: History,
    panel: Panel,
    readings: Mapping[str, Reading],
    offset: float,
    appearance: dict[str, Any],
) -> None:
    rows = [readings.get(period.label) for period in history.periods]
    value, low, high = np.array(
        [(row.value, row.low, row.high) if row else (None,) * 3 for row in rows], float
    ).T
    many = len(rows) > _MOST_WITH_BARS
    x = np.arange(len(rows)) + (0 if many else offset)
    runs = _runs(history, panel.metric, rows)
    # A NaN between two runs breaks the line.
    cuts = [index for index in range(1, len(runs)) if runs[index] != runs[index - 1]]
    across, middle, below, above = (np.insert(a * 1.0, cuts, np.nan) for a in (x, value, low, high))
    beside = np.pad(np.isfinite(middle + below), 1)
    alone = ~(beside[:-2] | beside[2:]) if many else np.ones(len(middle), bool)
    colour = appearance["color"]
    if many:
        axes.fill_between(across, below, above, color=colour, alpha=0.13, linewidth=0)
    bars = np.column_stack([below, above, np.full(len(below), np.nan)])[alone].ravel()
    axes.plot(np.repeat(across[alone], 3), bars, color=colour, lw=0.7, alpha=0.75)
    axes.plot(
        across, middle, **appearance, lw=1.1, markersize=2 if many else 3, markevery=alone.tolist()
    )


def _runs(history: History, metric: str, rows: Sequence[Reading | None]) -> list[object]:
    """Equal for neighbouring periods that a line may join."""
    if history.kind == "comparison":
        return list(range(len(rows)))
    measure = measure_of(metric)
    return [
        (
            period.rule_series if measure.needs_rule else period.series,
            measure.needs_outcomes and bool(period.incomplete),
        )
        for period in history.periods
    ]


def _frame(axes: Axes, history: History, panel: Panel, *, ticks: int, in_points: bool) -> None:
    periods = history.periods
    start, end = axes.get_ylim()
    if panel.metric == "impact_ratio":
        values = (row.value or 0 for line in panel.lines.values() for row in line.values())
        axes.axhline(0.8, color=MUTED, lw=0.7, linestyle=DASHES[1])
        axes.set_ylim(max(min(start, 0.75), 0), min(end, max(_HIGHEST_RATIO, 1.1 * max(values))))
    metric = history.definitions.get(panel.metric)
    if panel.metric in ("impact_ratio", "mean_score") or (metric and not metric.is_share):
        style.as_number(axes.yaxis, 4)
    else:
        room = max(min(_NARROWEST, end) - (end - start), 0) / 2
        start, end = start - room, end + room
        axes.set_ylim(max(start, -0.02 * end), min(end, 1.03))
        style.as_percent(axes.yaxis, 4, "" if in_points else "%")
    for index, period in enumerate(periods):
        if period.skewed or (period.incomplete and measure_of(panel.metric).needs_outcomes):
            axes.axvspan(index - 0.5, index + 0.5, color=FAINT, alpha=0.6, linewidth=0, zorder=0)
    step = math.ceil(len(periods) / ticks)
    places = range((len(periods) - 1) % step, len(periods), step)
    width = 7 if len(places) > 2 else 14
    labels = [periods[place].label for place in places]
    axes.set_xticks(places, [_tick(label, width) for label in labels], fontsize=7.5)
    axes.set_xlim(-0.5, len(periods) - 0.5)
    axes.set_title(wrapped(panel.title, 60 if ticks > 4 else 26, 1))
    axes.grid(axis="y")


def _tick(label: str, width: int) -> str:
    """A label on two short lines, which tell "2026 Q1" or "2026-03-31" at a glance."""
    if label[:4].isdecimal() and len(label) > 5 and not label[4].isalnum():
        return f"{label[:4]}\n{wrapped(label[5:], width, 1)}"
    return wrapped(label, width, 2)
