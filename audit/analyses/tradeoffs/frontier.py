"""The best overall accuracy that thresholds by group can reach at each accuracy spread."""

import numpy as np

from ...arrays import Floats
from ...metrics import rates
from ...metrics.cells import CORRECT, KNOWN
from ...study.study import Study
from .rows import FrontierPoint

_MOST_POINTS = 200


def frontier(study: Study) -> list[FrontierPoint]:
    problem = study.problem
    options = [c.counts for c in problem.own_candidates[0].values()]
    options = [counts for counts in options if not np.isnan(rates.rate("accuracy", counts[0]))]
    if len(options) < 2:
        return []
    spreads, correct = _best_under_each_ceiling(options)
    # The overall threshold serves people of unknown group, who are outside the spread.
    sweep = problem.sweep
    unknown = rates.total(sweep.overall.counts - sweep.by_group.sum(axis=0), CORRECT).max()
    accuracy = (correct + unknown) / rates.total(sweep.overall.counts[0], KNOWN)

    order = np.lexsort((-accuracy, spreads.round(12)))
    best_so_far = np.maximum.accumulate(accuracy[order])
    kept = order[np.diff(best_so_far, prepend=-1) > rates.SLACK]
    if len(kept) > _MOST_POINTS:
        kept = kept[np.linspace(0, len(kept) - 1, _MOST_POINTS).round().astype(int)]
    return [FrontierPoint(spread=spreads[i], accuracy=min(accuracy[i], 1)) for i in kept]


def _best_under_each_ceiling(options: list[Floats]) -> tuple[Floats, Floats]:
    """Under a ceiling on accuracy, each group takes its highest accuracy at or below it.

    Raising the ceiling through every attainable value visits every point of the frontier.
    """
    levels, gains, following = [], [], []
    for counts in options:
        correct = np.unique(rates.total(counts, CORRECT))
        levels.append(correct / rates.total(counts[0], KNOWN))
        gains.append(np.diff(correct, prepend=0))
        following.append(np.append(levels[-1][1:], np.inf))
    level, gain, superseded_at = map(np.concatenate, (levels, gains, following))
    order = np.argsort(level)
    ceilings = np.unique(level[level >= max(own[0] for own in levels)])
    correct = gain[order].cumsum()[level[order].searchsorted(ceilings, "right") - 1]
    # The worst group holds the lowest level that is not yet superseded.
    still_held = np.maximum.accumulate(superseded_at[order]).searchsorted(ceilings, "right")
    return ceilings - level[order][still_held], correct
