"""The dot plot of rates by group and strategy."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ...metrics.definitions import METRICS, in_prose
from ...record import Lookup
from ...render.plots import style
from ...render.plots.style import FAINT, INK, Plot, plotted, wrapped
from ...rows import Group
from ...words import listed

_TALLEST_STRIP = 2.3  # inches; a taller figure would leave half a page empty before it


@dataclass(frozen=True)
class DotPlot:
    audit: Lookup
    groups: Sequence[Group]
    strategies: Sequence[str]
    metrics: Sequence[str]

    def whole(self) -> Plot:
        return _draw(self, 0, len(self.groups))

    def strips(self) -> list[Plot]:
        """The plot in parts with the same scales, so that a page can break between them."""
        parts = math.ceil(self.row_height * len(self.groups) / _TALLEST_STRIP)
        rows = math.ceil(len(self.groups) / parts)
        return [_draw(self, start, start + rows) for start in range(0, len(self.groups), rows)]

    @cached_property
    def names(self) -> list[str]:
        marked = [f"{group.group}{' †' * group.small}" for group in self.groups]
        # A very long name loses its middle, as it is the ends that tell names apart.
        return [wrapped(n if len(n) < 100 else f"{n[:48]}…{n[-48:]}", 42) for n in marked]

    @cached_property
    def row_height(self) -> float:
        lines = max(name.count("\n") + 1 for name in self.names)
        return max(0.09 + 0.09 * len(self.strategies), 0.05 + 0.135 * lines)

    def marks(self, strategy: str, metric: str) -> np.ndarray:
        """Each group's value and bounds, NaN where they are undefined."""
        rates = (self.audit.metric(strategy, metric, g.attribute, g.group) for g in self.groups)
        return np.array([(rate.value, rate.low, rate.high) for rate in rates], float)

    def limits(self, metric: str) -> tuple[float, float]:
        marks = np.array([self.marks(strategy, metric) for strategy in self.strategies])
        if np.isnan(marks).all():
            return 0, 1
        low, high = np.nanmin(marks), np.nanmax(marks)
        return max(low - 0.05 * (high - low), 0), min(high + 0.05 * (high - low), 1)


@plotted
def _draw(plot: DotPlot, start: int, end: int) -> tuple[Figure, str]:
    audit, names = plot.audit, plot.names[start:end]
    entries = [
        (Line2D([], [], color=INK, **style.strategy_marker(audit, s)), audit.strategies[s].label)
        for s in plot.strategies
    ]
    has_legend = start == 0 and len(audit.strategies) > 1
    top = 0.24 + (style.legend_rows([label for _, label in entries])[1] if has_legend else 0)
    left = 0.25 + 0.062 * max(len(line) for name in plot.names for line in name.splitlines())
    figure, panels = style.grid(
        1,
        len(plot.metrics),
        plot.row_height * len(names),
        left=left,
        top=top,
        bottom=0.24,
        gap=(0.34, 0),
    )
    for axes, metric in zip(panels, plot.metrics, strict=True):
        _draw_marks(axes, plot, metric, slice(start, end))
        between = np.arange(1, len(names)) - 0.5
        axes.hlines(between, 0, 1, color=FAINT, lw=0.5, transform=axes.get_yaxis_transform())
        axes.set(xlim=plot.limits(metric), ylim=(len(names) - 0.5, -0.5), yticks=[])
        axes.set_title(METRICS[metric].label)
        axes.grid(axis="x")
        style.as_percent(axes.xaxis, 8 if len(panels) == 1 else 4 if left < 2 else 3)
    panels[0].set_yticks(range(len(names)), names, color=INK)
    panels[0].tick_params(axis="y", pad=7)
    if has_legend:
        style.add_legend(figure, entries)
    return figure, (
        f"Dot plot of {listed(map(in_prose, plot.metrics))} by {plot.groups[0].attribute}, with "
        f"intervals{', continued' * (start > 0)}. The table that follows has its numbers."
    )


def _draw_marks(axes: Axes, plot: DotPlot, metric: str, rows: slice) -> None:
    by_group = style.group_colours(plot.audit, plot.groups[0].attribute or "")
    colours = np.array([by_group[group.group] for group in plot.groups[rows]])
    count = len(plot.strategies)
    for place, strategy in enumerate(plot.strategies):
        marks, marker = (
            plot.marks(strategy, metric)[rows],
            style.strategy_marker(plot.audit, strategy),
        )
        for colour in dict.fromkeys(colours):
            y = np.flatnonzero(colours == colour) + (place - (count - 1) / 2) * 0.78 / count
            value, low, high = marks[colours == colour].T
            # One broken line holds all the intervals, which keeps the figure small.
            across = np.column_stack([low, high, np.full(len(y), np.nan)]).ravel()
            axes.plot(across, np.repeat(y, 3), color=colour, lw=1, solid_capstyle="butt")
            axes.plot(value, y, color=colour, clip_on=False, **marker)
