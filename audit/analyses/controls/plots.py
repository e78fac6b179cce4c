"""From the raw gap to what is left, a control at a time."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from ...metrics.definitions import Metric
from ...render.plots import style
from ...render.plots.style import ACCENT, INK, MUTED, PALETTE, plotted
from .rows import Adjusted

_MOST_BARS = 8


@plotted
def breakdown(
    row: Adjusted, parts: Sequence[tuple[str, float]], unit: Metric, across: str
) -> tuple[Figure, str]:
    ordered = sorted(parts, key=lambda part: -abs(part[1]))
    if ordered[_MOST_BARS:]:
        rest = ordered[_MOST_BARS - 1 :]
        ordered[_MOST_BARS - 1 :] = [(f"{len(rest)} more", sum(value for _, value in rest))]
    at = row.raw or 0
    bars = [("Before the controls", 0.0, at, ACCENT)]
    for name, value in ordered:
        bars.append((name, at - value, value, PALETTE[5]))
        at -= value
    bars.append(
        ("Not accounted for" if row.adjusted is None else "Left after them", 0.0, at, PALETTE[1])
    )
    names = style.told_apart([bar[0] for bar in bars], 18 if style.on_a_phone() else 32, 1)
    figure, (axes,) = style.grid(
        1, 1, 0.22 * len(bars), top=0.05, left=style.margin_for(names), right=0.6
    )
    for place, (_, start, width, colour) in enumerate(bars):
        axes.barh(place, width, 0.68, start, color=colour, alpha=0.85)
        axes.annotate(
            unit.figure(width),
            (1, place),
            (34, 0),
            ("axes fraction", "data"),
            "offset points",
            ha="right",
            va="center",
        )
    for place, ends in ((0, (row.raw_low, row.raw_high)), (len(bars) - 1, (row.low, row.high))):
        if ends[0] is not None and ends[1] is not None:
            axes.plot([ends[0], ends[1]], [place] * 2, color=INK, lw=0.9)
    axes.axvline(0, color=MUTED, lw=0.8)
    axes.set_yticks(range(len(bars)), names, color=INK)
    axes.set(
        ylim=(len(bars) - 0.4, -0.6),
        xlabel=style.wrapped(across, 50 if style.on_a_phone() else 90, 1),
    )
    axes.use_sticky_edges = False
    axes.grid(axis="x")
    if unit.is_share:
        style.as_percent(axes.xaxis, 5, "")
    else:
        style.as_number(axes.xaxis, 5)
    figures = "; ".join(f"{name} {unit.figure(width)}" for name, _, width, _ in bars)
    return figure, f"The gap, and what each control accounts for. {figures}."
