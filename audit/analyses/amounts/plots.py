"""Each group's distribution, by its percentiles. No one's own extreme is drawn."""

from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure

from ...render.plots import style
from ...render.plots.style import INK, plotted
from ...words import amount
from .rows import Distribution


@plotted
def boxes(
    rows: Sequence[Distribution], colours: Mapping[str | None, str], across: str
) -> tuple[Figure, str]:
    narrow = style.on_a_phone()
    names = style.told_apart([row.group or "" for row in rows], 16 if narrow else 34, 1)
    figure, (axes,) = style.grid(
        1, 1, 0.24 * len(rows), top=0.05, left=style.margin_for(names), right=0.3
    )
    for place, row in enumerate(rows):
        (lowest, lower, upper, highest), colour = row.percentiles, colours[row.group]
        axes.plot([lowest, highest], [place] * 2, color=colour, lw=1.1)
        axes.barh(place, upper - lower, 0.6, lower, color=colour, alpha=0.45, linewidth=0)
        axes.plot([row.median] * 2, [place - 0.3, place + 0.3], color=INK, lw=1.5)
    axes.use_sticky_edges = False
    axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel=style.wrapped(across, 50, 1))
    axes.set_yticks(range(len(rows)), names, color=INK)
    axes.grid(axis="x")
    style.as_number(axes.xaxis, 3 if narrow else 7)
    told = "; ".join(f"{row.group} {amount(row.median)}" for row in rows)
    return figure, f"Each group's distribution. The medians are: {told}."
