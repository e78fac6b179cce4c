"""Round numbers in place of people's own scores."""

import math
from dataclasses import replace
from fractions import Fraction

from ..tally import Scores
from .rule import Cut

FEWEST_WITH_SCORE_FIGURES = 5  # a smaller group's mean or threshold is nearly someone's score


def roundest(low: float, high: float) -> float:
    """The number with the fewest digits above `low` and up to `high`; of several, the highest."""
    if not low < high:
        return high
    coarsest = math.floor(math.log10(max(abs(low), abs(high)))) + 1
    for exponent in range(coarsest, coarsest - 17, -1):
        step = Fraction(10) ** exponent
        # 0.3 is a little under three tenths, and must still count as that.
        nearest = round(Fraction(high) / step)
        for value in (float(nearest * step), float((nearest - 1) * step)):
            if low < value <= high:
                return value
    return high


def rounded(cut: Cut, scores: Scores, everyone: Scores) -> Cut:
    """A cut at a round number that decides alike for these scores."""
    values, (least, most) = scores.values, everyone.values[[0, -1]]
    if not len(values):
        return cut
    # Beyond these people's scores, it goes to the end of everyone's.
    reach = (most - least) / 10 or abs(most) / 10 or 1
    place = int(values.searchsorted(cut.bound, "right"))
    below = float(values[place - 1] if place else least - reach)
    above = float(values[place] if place < len(values) else most + reach)
    if cut.inclusive:
        return replace(cut, threshold=roundest(below, above if place else float(least)))
    return replace(cut, threshold=0.0 - roundest(-above, -below if place < len(values) else -most))
