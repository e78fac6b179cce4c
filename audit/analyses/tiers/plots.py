"""Each group's people, stacked by tier."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ...render.plots import style
from ...render.plots.style import ACCENT, INK, plotted
from ...words import listed, percent


@plotted
def stacked(shares: Mapping[str, Sequence[float]], tiers: Sequence[str]) -> tuple[Figure, str]:
    narrow = style.on_a_phone()
    names = style.told_apart(list(shares), 16 if narrow else 34, 1)
    labels = style.told_apart(tiers, 24, 1)
    top = style.legend_rows(labels)[1] + 0.04
    figure, (axes,) = style.grid(
        1, 1, 0.24 * len(names), top=top, bottom=0.24, left=style.margin_for(names), right=0.25
    )
    widths = np.array(list(shares.values()))
    # One hue from dark to light, as tiers have an order.
    strengths = np.linspace(1, 0.12, len(tiers))
    colours = [1 - strength * (1 - np.array(to_rgb(ACCENT))) for strength in strengths]
    for own, start, colour, strength in zip(
        widths.T, (widths.cumsum(axis=1) - widths).T, colours, strengths, strict=True
    ):
        axes.barh(range(len(names)), own, 0.76, start, color=colour, edgecolor="white", lw=0.6)
        for row in np.flatnonzero(own > (0.12 if narrow else 0.055)).tolist():
            ink = "white" if strength > 0.6 else INK
            axes.text(
                start[row] + own[row] / 2,
                row,
                f"{own[row]:.0%}",
                color=ink,
                ha="center",
                va="center",
            )
    axes.set(xlim=(0, 1), ylim=(len(names) - 0.5, -0.5))
    axes.set_yticks(range(len(names)), names, color=INK)
    style.as_percent(axes.xaxis, 5)
    style.add_legend(
        figure, [(Patch(color=c), label) for c, label in zip(colours, labels, strict=True)]
    )
    told = "; ".join(f"{name}: {listed(map(percent, own), 20)}" for name, own in shares.items())
    return figure, f"The share in each tier, the best first. {told}."
