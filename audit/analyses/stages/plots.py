"""The funnel: the share of each group that is still in after each step."""

from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure

from ...render.plots import style
from ...render.plots.style import DASHES, MARKERS, plotted
from ...words import listed, percent


@plotted
def funnel(
    steps: Sequence[str], shares: Mapping[str, Sequence[float]], colours: Mapping[str | None, str]
) -> tuple[Figure, str]:
    labels = style.told_apart(list(shares), 24, 2)
    _, legend = style.legend_rows(labels)
    width = max(round((30 if style.on_a_phone() else 80) / (len(steps) + 1)), 6)
    ticks = ["Start", *(style.wrapped(step, width, 2) for step in steps)]
    figure, (axes,) = style.grid(1, 1, 1.9, top=legend + 0.1, right=0.5)
    entries = []
    for place, (label, (name, own)) in enumerate(zip(labels, shares.items(), strict=True)):
        (line,) = axes.plot(
            [1, *own],
            color=colours.get(name, style.MUTED),
            linestyle=DASHES[place % len(DASHES)],
            marker=MARKERS[place % len(MARKERS)],
            clip_on=False,
        )
        entries.append((line, label))
    axes.set(ylim=(0, 1), xlim=(-0.1, len(steps) + 0.1))
    axes.set_xticks(range(len(ticks)), ticks)
    axes.grid(axis="y")
    style.as_percent(axes.yaxis)
    style.add_legend(figure, entries)
    told = (f"{name}: {listed(map(percent, own), 12)}" for name, own in shares.items())
    return figure, f"The share still in after {listed(steps, 12)}. {'; '.join(told)}."
