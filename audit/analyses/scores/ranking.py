"""How well the scores rank: the areas under the ROC and the precision–recall curves."""

import numpy as np

from ...arrays import Codes
from ...metrics import rates
from ...metrics.cells import SQUARES, WEIGHT
from ...stats.intervals import wilson
from ...tally import Scores


def ranking(negatives: Scores, positives: Scores, alpha: float) -> dict[str, float | None]:
    """By the fields of `Quality`."""
    below = negatives.values.searchsorted(positives.values)
    precision = _average_precision(negatives, positives, below), rates.kish(positives.total)
    figures: dict[str, float | None] = {}
    for name, (value, size) in (
        ("auc", _auc(negatives, positives, below)),
        ("average_precision", precision),
    ):
        low, high = map(rates.stable, wilson(value, size, alpha))
        figures |= {name: value, f"{name}_low": low, f"{name}_high": high}
    return figures


def _average_precision(negatives: Scores, positives: Scores, below: Codes) -> float:
    """The mean precision at each positive's own score, as scikit-learn takes it."""
    passed = np.arange(len(below))
    if positives.distinct_count < len(below):
        passed = positives.values.searchsorted(positives.values)
    right = positives.total[WEIGHT] - positives.weight_of_first(passed)
    wrong = negatives.total[WEIGHT] - negatives.weight_of_first(below)
    precisions = np.nan_to_num(rates.divide(right, right + np.maximum(wrong, 0)), nan=1)
    return min(rates.stable(positives.weighted(precisions).sum() / positives.total[WEIGHT]) or 0, 1)


def _auc(negatives: Scores, positives: Scores, below: Codes) -> tuple[float, float]:
    """The exact AUC, and the sample size at which a proportion has its DeLong variance."""
    up_to = below.copy()
    tied = np.flatnonzero(negatives.values.take(below, mode="clip") == positives.values)
    up_to[tied] = negatives.values.searchsorted(positives.values[tied], "right")
    beaten = (negatives.weight_of_first(below) + negatives.weight_of_first(up_to)) / 2
    area = positives.weighted(beaten).sum() / negatives.total[WEIGHT] / positives.total[WEIGHT]

    # A positive fails to beat the negatives from `up_to` on, and half fails from `below` on.
    weights = None if positives.mass is None else positives.mass[:, WEIGHT]
    entries = len(negatives.values) + 1
    unbeaten = (
        np.bincount(below, weights, entries) + np.bincount(up_to, weights, entries)
    ).cumsum()
    placements = (
        (positives, beaten / negatives.total[WEIGHT]),
        (negatives, 1 - unbeaten[:-1] / (2 * positives.total[WEIGHT])),
    )
    variance, sizes = 0.0, []
    for scores, placement in placements:
        placement -= area
        squares = scores.weighted(np.square(placement, out=placement), SQUARES).sum()
        sizes.append(rates.kish(scores.total))
        variance += squares / scores.total[WEIGHT] ** 2 * sizes[-1] / max(sizes[-1] - 1, 1)
    # A tiny class, or perfect separation, shows no variance; the smaller class then sets the size.
    if variance < 1e-20 or min(sizes) < 5:
        return float(np.clip(area, 0, 1)), float(min(sizes))
    return float(area), float(area * (1 - area) / variance)
