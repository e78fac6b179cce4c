"""Every stratum's lowest impact ratio in one picture, the worst first."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...render.plots import style
from ...render.plots.style import ACCENT, DASHES, INK, MUTED, PALETTE, plotted
from ...words import listed, ratio

_MOST_NAMED = 24  # beyond that, they stand side by side and only those with a clear gap are named
_MOST_ANNOTATED, _TOP = 4, 1.6


class Point(NamedTuple):
    stratum: str
    group: str
    ratio: float
    low: float
    high: float
    clear: bool


@plotted
def forest(points: Sequence[Point], limit: float, called: str) -> tuple[Figure, str]:
    figure = _in_rows(points, limit) if len(points) <= _MOST_NAMED else _side_by_side(points, limit)
    told = listed((f"{p.stratum} {ratio(p.ratio)} ({p.group})" for p in points), 12)
    return figure, f"The impact ratio of the worst-off group in each {called}: {told}."


def _mark(axes: Axes, points: Sequence[Point], *, upright: bool) -> None:
    for clear in (False, True):
        places = [at for at, point in enumerate(points) if point.clear == clear]
        own = [points[at] for at in places]
        colour, dense = PALETTE[1] if clear else ACCENT, upright and not clear
        spans = np.ravel([(p.low, p.high, np.nan) for p in own]), np.repeat(places, 3)
        dots = [min(p.ratio, _TOP) for p in own], places
        order = -1 if upright else 1
        axes.plot(
            *spans[::order], color=colour, lw=0.5 if dense else 1.2, alpha=0.35 if dense else 1
        )
        axes.plot(
            *dots[::order],
            "D" if clear else "o",
            color=colour,
            ms=1.8 if dense else 4,
            clip_on=False,
        )


def _in_rows(points: Sequence[Point], limit: float) -> Figure:
    narrow = style.on_a_phone()
    names = style.told_apart([point.stratum for point in points], 16 if narrow else 34, 1)
    groups = [style.wrapped(point.group, 12 if narrow else 34, 1) for point in points]
    margins = {"left": style.margin_for(names), "right": style.margin_for(groups) + 0.3}
    figure, (axes,) = style.grid(
        1, 1, 0.2 * len(points) + 0.1, top=0.08, bottom=0.25, gap=(0, 0), **margins
    )
    _mark(axes, points, upright=False)
    axes.axvline(limit, color=INK, lw=1.1, ls=DASHES[1])
    axes.axvline(1, color=MUTED, lw=0.6)
    top = min(max(1.05, *(point.high for point in points)), _TOP)
    axes.set(xlim=(0, top), ylim=(len(points) - 0.4, -0.6))
    axes.set_yticks(range(len(points)), names)
    style.as_number(axes.xaxis, 4 if narrow else 8)
    for at, (point, group) in enumerate(zip(points, groups, strict=True)):
        axes.annotate(
            f"{ratio(point.ratio)}  {group}",
            (1, at),
            (6, 0),
            axes.get_yaxis_transform(),
            "offset points",
            va="center",
            weight="semibold" if point.clear else "normal",
        )
    return figure


def _side_by_side(points: Sequence[Point], limit: float) -> Figure:
    figure, (axes,) = style.grid(1, 1, 2.0, top=0.1)
    _mark(axes, points, upright=True)
    axes.axhline(limit, color=INK, lw=1.1, ls=DASHES[1])
    axes.set(xlim=(-0.02 * len(points), len(points)), ylim=(0, _TOP), xticks=[])
    axes.set_xlabel(f"All {len(points):,}, the worst first")
    style.as_number(axes.yaxis, 4)
    for at, point in enumerate(p for p in points[:_MOST_ANNOTATED] if p.clear):
        axes.annotate(
            style.wrapped(point.stratum, 30, 1),
            (at, point.high),
            (at + 0.04 * len(points), _TOP - 0.1 - 0.15 * at),
            weight="semibold",
            bbox={"color": "white", "pad": 1},
            arrowprops={"arrowstyle": "-", "color": MUTED, "lw": 0.6, "relpos": (0, 0.5)},
        )
    return figure
