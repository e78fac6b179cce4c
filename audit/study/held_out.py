"""Cross-fitting: each person is judged by a rule that was fitted without them."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..arrays import Floats
from ..fit import CannotFit, NoRule, Problem, Rule, find_strategy
from ..progress import tell
from ..tally.folds import FOLDS, folds
from ..tally.rows import masses_by


def cross_fitted(
    problem: Problem, rules: Mapping[str, Rule], strategies: Sequence[str]
) -> dict[str, tuple[Floats, Floats]]:
    """Each segment's flagged mass and its whole, for the strategies that every fold could fit."""
    tally, settings = problem.tally, problem.settings
    bounds = [cut.bound for rule in rules.values() for cut in rule.cuts]
    sums = {strategy: np.zeros((2, *tally.mass.shape)) for strategy in strategies}
    keep = np.array(bounds if len(bounds) <= 200 else [])
    for number, (fitted, judged) in enumerate(folds(tally, settings.seed, keep), 1):
        tell(f"Measuring: fold {number} of {FOLDS}")
        own = Problem(fitted, settings)
        for strategy in list(sums):
            try:
                if not fitted.mass.any():
                    raise CannotFit
                rule = find_strategy(strategy, settings).fit(own)
            except (CannotFit, NoRule):
                del sums[strategy]
                continue
            above = judged.score > rule.segment_bounds(tally)[judged.segment]
            sides = masses_by(2 * judged.segment + above, 2 * len(tally.scores), judged.mass)
            sums[strategy] += sides[1::2], sides[1::2] + sides[::2]
    return {strategy: (flagged, mass) for strategy, (flagged, mass) in sums.items()}
