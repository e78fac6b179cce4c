"""A pooled, monotone map from scores to the chance of the outcome."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import isotonic_regression

from ..arrays import Floats
from ..metrics.cells import NO, YES
from ..metrics.rates import SLACK
from ..tally import Tally
from .rule import Cut


@dataclass(frozen=True)
class Calibration:
    starts: Floats  # the lowest score of each step
    chances: Floats
    highest_score: float

    @classmethod
    def fit(cls, tally: Tally) -> "Calibration":
        negatives, positives = tally.by_outcome[NO], tally.by_outcome[YES]
        # The fit can only step up at a positive's score, so the scores between are pooled first.
        starts = np.unique(np.concatenate([negatives.values[:1], positives.values]))
        ends = np.append(starts, np.inf)
        no, yes = (
            np.diff(scores.weight_of_first(scores.values.searchsorted(ends)))
            for scores in (negatives, positives)
        )
        fitted = isotonic_regression(yes / (yes + no), weights=yes + no)
        steps = fitted.blocks[:-1]
        return cls(starts[steps], fitted.x[steps], float(tally.everyone.values[-1]))

    def above(self, chance: float) -> Cut:
        """The cut that flags the scores whose calibrated chance is above this one."""
        step = self.chances.searchsorted(chance + SLACK, "right")
        if step == len(self.starts):
            return Cut(self.highest_score)
        return Cut(float(self.starts[step]), inclusive=True)
