"""The dot plot of rates by group and strategy."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ...record import Lookup
from ...render.plots import style
from ...render.plots.style import FAINT, INK, Plot, plotted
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

    @property
    def names(self) -> list[str]:
        marked = [f"{group.group}{' †' * group.small}" for group in self.groups]
        return style.told_apart(marked, 19 if style.on_a_phone() else 42)

    @property
    def row_height(self) -> float:
        lines = max(name.count("\n") + 1 for name in self.names)
        return max(0.09 + 0.09 * len(self.strategies), 0.05 + 0.135 * lines)

    def marks(self, strategy: str, metric: str) -> np.ndarray:
        """Each group's value and bounds, NaN where they are undefined."""
        rates = (self.audit.metric(strategy, metric, g.attribute, g.group) for g in self.groups)
        return np.array([(rate.value, rate.low, rate.high) for rate in rates], float)

    def limits(self, metric: str) -> tuple[float, float]:
        """Small groups stretch no axis."""
        marks = np.array([self.marks(strategy, metric) for strategy in self.strategies])
        large = marks[:, [not group.small for group in self.groups]]
        marks = large if np.isfinite(large).any() else marks
        if np.isnan(marks).all():
            return 0, 1
        least, most = self.audit.definitions[metric].bounds
        low, high = np.nanmin(marks), np.nanmax(marks)
        room = max(0.15 * (high - low), 0.02 * min(most - least, 1))
        return max(low - room, least), min(high + room, most)


@plotted
def _draw(plot: DotPlot, start: int, end: int) -> tuple[Figure, str]:
    audit, names = plot.audit, plot.names[start:end]
    entries = [
        (Line2D([], [], color=INK, **style.strategy_marker(audit, s)), audit.strategies[s].label)
        for s in plot.strategies
    ]
    has_legend = start == 0 and len(audit.strategies) > 1
    top = 0.24 + (style.legend_rows([label for _, label in entries])[1] if has_legend else 0)
    left, stacked = style.margin_for(plot.names), style.on_a_phone()
    figure, panels = style.grid(
        len(plot.metrics),
        1 if stacked else len(plot.metrics),
        plot.row_height * len(names),
        left=left,
        top=top,
        bottom=0.24,
        gap=(0.34, 0.52),
    )
    for axes, metric in zip(panels, plot.metrics, strict=True):
        _draw_marks(axes, plot, metric, slice(start, end))
        between = np.arange(1, len(names)) - 0.5
        axes.hlines(between, 0, 1, color=FAINT, lw=0.5, transform=axes.get_yaxis_transform())
        axes.set(xlim=plot.limits(metric), ylim=(len(names) - 0.5, -0.5), yticks=[])
        title = audit.words.heading(metric)
        if len(title) > 28 and "false_" in metric:
            title = audit.definitions[metric].label
        axes.set_title(style.wrapped(title, 28, 1))
        axes.grid(axis="x")
        scale = style.as_percent if audit.definitions[metric].is_share else style.as_number
        scale(axes.xaxis, 8 if len(panels) == 1 else 4 if left < 2 else 3)
    for axes in panels if stacked else panels[:1]:
        axes.set_yticks(range(len(names)), names, color=INK)
        axes.tick_params(axis="y", pad=7)
    if has_legend:
        style.add_legend(figure, entries)
    return figure, (
        f"Dot plot of {listed(map(audit.words.metric, plot.metrics))} by "
        f"{audit.label(plot.groups[0].attribute)}, with intervals{', continued' * (start > 0)}. "
        "The table that follows has its numbers."
    )


def _draw_marks(axes: Axes, plot: DotPlot, metric: str, rows: slice) -> None:
    by_group = style.group_colours(plot.audit, plot.groups[0].attribute or "")
    colours = np.array([by_group[group.group] for group in plot.groups[rows]])
    count, limits = len(plot.strategies), plot.limits(metric)
    for place, strategy in enumerate(plot.strategies):
        marks = plot.marks(strategy, metric)[rows]
        marker = style.strategy_marker(plot.audit, strategy)
        for colour in dict.fromkeys(colours):
            y = np.flatnonzero(colours == colour) + (place - (count - 1) / 2) * 0.78 / count
            value, low, high = marks[colours == colour].T
            # One broken line holds all the intervals, which keeps the figure small.
            across = np.column_stack([low, high, np.full(len(y), np.nan)]).ravel()
            axes.plot(across, np.repeat(y, 3), color=colour, lw=1, solid_capstyle="butt")
            inside = np.clip(value, *limits) == value
            axes.plot(value[inside], y[inside], color=colour, clip_on=False, **marker)
            for edge, arrow in zip(limits, "<>", strict=True):
                if (beyond := ~inside & (np.clip(value, *limits) == edge)).any():
                    axes.plot([edge] * beyond.sum(), y[beyond], arrow, color=colour, clip_on=False)
