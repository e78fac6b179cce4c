"""Performance against disparity: each model's curve over its cut-offs, with its rule marked."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ...metrics.definitions import Metric
from ...render.plots import style
from ...render.plots.style import DASHES, INK, MARKERS, MUTED, PALETTE, plotted
from ...words import ratio
from .rows import ModelRun, Point


@plotted
def trade_off(
    runs: Sequence[ModelRun],
    names: Sequence[str],
    across: str,
    upward: str,
    limit: float | None,
    unit: Metric,
    *,
    in_use: bool,
) -> tuple[Figure, str]:
    """Without outcomes, the share flagged stands in for performance."""
    field = "share" if runs[0].performance is None else "performance"
    by_ratio = runs[0].measure == "impact_ratio"

    def place(own: ModelRun | Point) -> tuple[float, float]:
        x, y = getattr(own, field), own.disparity
        return np.nan if x is None else x, np.nan if y is None else y

    labels = style.told_apart(names, 22, 1)
    labels[0] += " (in use)" * in_use
    _, legend = style.legend_rows(labels)
    figure, (axes,) = style.grid(1, 1, 1.65, top=legend + 0.05, left=0.6)
    entries = []
    for at, (run, label) in enumerate(zip(runs, labels, strict=True)):
        colour = PALETTE[(at - 1) % len(PALETTE)] if at else INK
        look: dict[str, Any] = {
            "color": colour,
            "linestyle": DASHES[at % len(DASHES)],
            "lw": 1.3 if len(runs) < 5 else 0.8,
        }
        if run.curve:
            axes.plot(*zip(*map(place, run.curve), strict=True), alpha=0.75, **look)
        mark: dict[str, Any] = {
            "marker": MARKERS[at % len(MARKERS)],
            "ms": 7,
            "mec": "white",
            "zorder": 4 if at else 5,
        }
        look["linestyle"] = look["linestyle"] if run.curve else ""
        (handle,) = axes.plot(*place(run), **look, **mark)
        entries.append((handle, label))
    # Near either end of a curve almost everyone is treated alike, and no one would choose that.
    own = np.array([place(run) for run in runs])
    swept = np.array([*own, *(place(p) for run in runs for p in run.curve)])
    left = np.nanmin(own[:, 0]) - max(0.04, np.ptp(own[np.isfinite(own[:, 0]), 0]) / 2)
    near = swept[swept[:, 0] >= left] if field == "performance" else swept
    ends = np.array([np.nanmin(near, axis=0), np.nanmax(near, axis=0)])
    if limit is not None:
        axes.axhline(limit, color=MUTED, lw=0.8, ls=DASHES[1])
        ends[:, 1] = min(ends[0, 1], limit), max(ends[1, 1], limit)
    room = np.maximum(0.07 * (ends[1] - ends[0]), 0.003 * (own[0, 0] if unit.average else 1) or 1)
    (x_low, y_low), (x_high, y_high) = ends[0] - room, ends[1] + room
    axes.set(
        xlim=(x_low, x_high),
        ylim=(y_low, y_high),
        xlabel=across,
        ylabel=style.wrapped(upward, 26, 2),
    )
    axes.grid(axis="y")
    scale = style.as_percent if unit.is_share else style.as_number
    scale(axes.xaxis, 4 if style.on_a_phone() else 7)
    if by_ratio or unit.average:
        style.as_number(axes.yaxis, 5)
    else:
        style.as_percent(axes.yaxis, 5, "")
    style.add_legend(figure, entries)
    told = (
        f"{name}: {unit.shown(x)} and {(ratio if by_ratio else unit.figure)(y)}"
        for name, (x, y) in zip(names, own, strict=True)
        if np.isfinite(x + y)
    )
    return figure, f"{across} and {upward.lower()} of each model. {'; '.join(told)}."
