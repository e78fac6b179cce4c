"""Page one's picture: a bar for each group, with its interval and the limit."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...words import listed, percent
from . import style
from .style import DASHES, INK, MUTED, plotted

_ROW = 0.2  # inches


class Bar(NamedTuple):
    name: str
    value: float
    low: float
    high: float
    colour: str
    remark: str = ""  # such as "worse off"; a bar with one stands out
    expected: float | None = None


class Bars(NamedTuple):
    """Groups that are compared with each other."""

    title: str
    bars: Sequence[Bar]
    limit: float | None = None
    limit_name: str = "limit"


@plotted
def ranges(
    bands: Sequence[Bars], subject: str, shown: Callable[[float], str] = percent, *, lines: int = 2
) -> tuple[Figure, str]:
    narrow = style.on_a_phone()
    names = [
        style.told_apart([bar.name for bar in band.bars], 17 if narrow else 34, lines)
        for band in bands
    ]
    every = [name for own in names for name in own]
    row = _ROW * (1 + 0.6 * max(name.count("\n") for name in every))
    heading = 0.9 * _ROW / row * (len(bands) > 1)
    starts = np.cumsum([heading] + [len(band.bars) + heading + 0.15 for band in bands])
    rows = starts[-1] - heading - 0.15
    remarks = not narrow and any(bar.remark for band in bands for bar in band.bars)
    margins = {"left": style.margin_for(every), "right": 1.25 if remarks else 0.55}
    figure, (axes,) = style.grid(1, 1, rows * row, top=0.15, bottom=0.22, gap=(0, 0), **margins)
    for band, own, start in zip(bands, names, starts, strict=False):
        _draw(axes, band, own, start, shown, remarks=remarks)
        if heading:
            left = (0.02 - margins["left"]) * 72
            _write(
                axes,
                style.wrapped(band.title, 50, 1),
                0,
                start - 0.5 - heading / 2,
                left,
                color=MUTED,
            )
    bars = [bar for band in bands for bar in band.bars]
    ends = [end for bar in bars for end in (bar.low, bar.high, bar.expected or 0)]
    ends += [band.limit or 0 for band in bands]
    axes.set(xlim=(1.05 * min(*ends, 0), 1.03 * max(ends) or 1), ylim=(rows - 0.4, -0.6), yticks=[])
    axes.grid(axis="x")
    format_axis = style.as_percent if shown(0).endswith("%") else style.as_number
    format_axis(axes.xaxis, 4 if narrow else 7)
    figures = "; ".join(
        f"{band.title}: {listed((f'{bar.name} {shown(bar.value)}' for bar in band.bars), 12)}"
        for band in bands
    )
    return figure, f"Bars of {subject}, with intervals. {figures}."


def _draw(
    axes: Axes,
    band: Bars,
    names: Sequence[str],
    start: float,
    shown: Callable[[float], str],
    *,
    remarks: bool,
) -> None:
    any_marked = any(bar.remark for bar in band.bars)
    places = start + np.arange(len(band.bars))
    for bar, name, y in zip(band.bars, names, places, strict=True):
        weight = "semibold" if bar.remark else "normal"
        strength = 0.85 if bar.remark else 0.3 if any_marked else 0.55
        axes.barh(y, bar.value, 0.66, color=bar.colour, alpha=strength, linewidth=0)
        _write(axes, name, 0, y, -6, ha="right", weight=weight)
        _write(axes, shown(bar.value), 1, y, 33, ha="right", weight=weight)
        if remarks and bar.remark:
            _write(axes, bar.remark, 1, y, 39)
        if bar.expected is not None:
            axes.plot(bar.expected, y, "D", color=INK, markerfacecolor="white", zorder=4)
    across = np.ravel([(bar.low, bar.high, np.nan) for bar in band.bars])
    axes.plot(across, np.repeat(places, 3), color=INK, lw=0.9, marker="|", ms=4, mew=0.9)
    if band.limit is not None:
        axes.plot(
            [band.limit] * 2, [start - 0.55, places[-1] + 0.55], color=INK, lw=1.3, ls=DASHES[1]
        )
        axes.annotate(
            band.limit_name,
            (band.limit, start - 0.6),
            ha="center",
            va="bottom",
            fontsize=7.5,
            annotation_clip=False,
        )


def _write(axes: Axes, text: str, edge: int, y: float, offset: float, **manner: Any) -> None:
    """So many points from the left (0) or right (1) edge."""
    axes.annotate(
        text,
        (edge, y),
        (offset, 0),
        axes.get_yaxis_transform(),
        "offset points",
        va="center",
        annotation_clip=False,
        **manner,
    )
