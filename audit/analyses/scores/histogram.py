"""Bars for the figure of scores."""

from typing import Literal

import numpy as np

from ...arrays import Floats
from ...fit.rounding import FEWEST_WITH_SCORE_FIGURES
from ...metrics import rates
from ...metrics.cells import PEOPLE, WEIGHT
from ...study.steps import FEWEST_A_STEP, MOST_GROUPS, joined_bars
from ...study.study import Study
from ...tally import Scores
from ...words import UNKNOWN
from .rows import Histogram


def histogram(study: Study) -> Histogram | None:
    tally, groups = study.drawn, study.problem.groups
    if not tally.has_scores or tally.everyone.total[PEOPLE] < FEWEST_A_STEP:
        return None
    edges, spacing, clipped = _edges(tally.everyone, tally.direction)
    width = np.median(np.diff(np.log(edges) if spacing == "logarithmic" else edges))
    edges = edges[
        joined_bars(_bars(tally.everyone, edges, tally.direction)[:, PEOPLE], FEWEST_A_STEP)
    ]
    bars = np.zeros((len(groups.labels) + 1, len(edges) - 1))
    for code, scores in zip(groups.codes, tally.scores, strict=True):
        bars[code] += _bars(scores, edges, tally.direction)[:, WEIGHT]
    sizes = rates.total(tally.sizes(groups), mass=PEOPLE)
    shown = np.sort(np.argsort(-sizes, kind="stable")[:MOST_GROUPS])
    labels = [*groups.labels, UNKNOWN]
    return Histogram(
        edges=edges.tolist(),
        spacing=spacing,
        clipped=clipped,
        people={
            labels[g]: bars[g].tolist() for g in shown if sizes[g] >= FEWEST_WITH_SCORE_FIGURES
        },
        everyone=bars.sum(axis=0).tolist(),
        width=rates.stable(width),
    )


def _bars(scores: Scores, edges: Floats, direction: int) -> Floats:
    """A bar holds its lower edge, on the user's scale. The end bars are open."""
    inner = np.nextafter(edges[1:-1], -np.inf) if direction > 0 else -edges[-2:0:-1]
    above = scores.above(np.concatenate([[-np.inf], inner, [np.inf]]))
    return (above[:-1] - above[1:])[::direction]


def _edges(
    everyone: Scores, direction: int
) -> tuple[Floats, Literal["even", "logarithmic", "steps"], bool]:
    # On a scale of steps, the edges are all but the scores themselves, so many must share each.
    if everyone.distinct_count <= min(50, everyone.total[PEOPLE] / FEWEST_WITH_SCORE_FIGURES):
        values = np.unique(everyone.values * direction)
        step = np.diff(values).min() if len(values) > 1 else abs(values[0]) / 10 or 0.1
        steps = (values - values[0]) / step
        if steps[-1] <= 100 and np.allclose(steps, steps.round()):  # a scale, such as deciles
            return values[0] + step * (np.arange(round(steps[-1]) + 2) - 0.5), "steps", False
    shares = np.array([0, 0.002, 0.5, 0.998, 1])
    least, low, median, high, most = np.sort(
        everyone.at_weight(shares * everyone.total[WEIGHT]) * direction
    )
    bars = int(np.clip(np.sqrt(everyone.total[PEOPLE]) * 1.5, 10, 40))
    if least >= 0 and 0 < median < high / 20:
        start = max(least, low / 10, median / 1e4)
        edges = _round_logarithmic_edges(start, most, bars)
        return edges, "logarithmic", bool(edges[0] > least)
    clipped = bool(high > low and most - least > 3 * (high - low))
    return _round_edges(*((low, high) if clipped else (least, most)), bars), "even", clipped


def _round_edges(low: float, high: float, bars: int) -> Floats:
    """Bars of a round width, so that whole-number scores fill them evenly."""
    rough = (high - low) / bars or abs(high) / 10 or 0.1
    widths = np.array([1, 2, 5, 10]) * 10.0 ** np.floor(np.log10(rough))
    width = widths[abs(np.log(widths / rough)).argmin()]
    edges = np.arange(np.floor(low / width), np.ceil(high / width) + 1 + (low == high)) * width
    return np.array([float(f"{edge:.15g}") for edge in edges])


def _round_logarithmic_edges(low: float, high: float, bars: int) -> Floats:
    decades = np.log10([low, high])
    each = float(np.clip(bars // np.ptp(decades), 1, 10))
    powers = np.arange(np.floor(decades[0] * each), np.ceil(decades[1] * each) + 1) / each
    return np.array([float(f"{10**power:.2g}") for power in powers])
