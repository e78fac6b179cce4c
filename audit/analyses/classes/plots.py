"""Each class's recall, a mark for each group."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ...render.plots import style
from ...render.plots.style import INK, MARKERS, plotted
from .rows import ClassRate


@plotted
def recalls(
    labels: Sequence[str],
    by_group: Mapping[str, Mapping[str, ClassRate]],
    colours: Mapping[str | None, str],
) -> tuple[Figure, str]:
    names = style.told_apart(labels, 16 if style.on_a_phone() else 30, 1)
    groups = style.told_apart(list(by_group), 30, 1)
    figure, (axes,) = style.grid(
        1,
        1,
        (0.1 + 0.06 * len(groups)) * len(names),
        top=style.legend_rows(groups)[1] + 0.04,
        bottom=0.24,
        left=style.margin_for(names),
        right=0.25,
    )
    entries = []
    for place, (group, rows) in enumerate(by_group.items()):
        own = [rows.get(label) for label in labels]
        value, low, high = np.array(
            [(r.recall, r.recall_low, r.recall_high) if r else (None,) * 3 for r in own], float
        ).T
        y = np.arange(len(labels)) + (place - (len(groups) - 1) / 2) * 0.72 / len(groups)
        look: dict[str, Any] = {
            "color": colours[group],
            "marker": MARKERS[place],
            "linestyle": "none",
        }
        axes.hlines(y, low, high, color=colours[group], lw=0.9)
        axes.plot(value, y, clip_on=False, **look)
        entries.append((Line2D([], [], **look), groups[place]))
    axes.set(xlim=np.clip(axes.get_xlim(), 0, 1), ylim=(len(names) - 0.5, -0.5))
    axes.set_yticks(range(len(names)), names, color=INK)
    axes.grid(axis="x")
    style.as_percent(axes.xaxis, 6)
    style.add_legend(figure, entries)
    return (
        figure,
        "Each class's recall by group, with intervals. The table that follows has its numbers.",
    )
