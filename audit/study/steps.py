"""Where a curve may step, so that no step singles anyone out."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..arrays import Floats
from ..fit.rounding import roundest
from ..metrics.cells import PEOPLE
from ..tally import Scores

FEWEST_A_STEP = 11
MOST_GROUPS = 24


def round_cutoffs(everyone: Scores, most: int) -> list[float]:
    """Round numbers that part the people about evenly, from under all scores to over them all."""
    count = int(np.clip(everyone.total[PEOPLE] // FEWEST_A_STEP, 2, most))
    least, highest = everyone.values[[0, -1]].tolist()
    reach = (highest - least) / 20 or abs(highest) / 10 or 1
    marks = np.union1d(everyone.landmarks(count), [least, highest]).tolist()
    ends = [least - reach, *marks, highest + reach]
    return [roundest(low, high) for low, high in pairwise(ends)]


def far_enough(passed: Floats, fewest: int, first: Sequence[int] = ()) -> list[int]:
    """The stops to keep, so that `fewest` people or none lie between any two, in every series.

    `passed` has a row a stop and a column a series. Those in `first` are tried before the rest.
    """
    passed = passed.reshape(len(passed), -1)
    kept, too_near = [], np.zeros(len(passed), bool)
    for stop in dict.fromkeys([*first, *range(len(passed))]):
        if not too_near[stop]:
            kept.append(stop)
            between = abs(passed - passed[stop]).round()
            too_near |= ((between > 0) & (between < fewest)).any(axis=1)
    return sorted(kept)


def joined_bars(people: Floats, fewest: int) -> list[int]:
    """The edges to keep, so that each bar has `fewest` people or none. A column is a series."""
    people = people.reshape(len(people), -1)
    passed = np.vstack([np.zeros_like(people[:1]), people.cumsum(axis=0)])
    return far_enough(passed, fewest, [0, len(people)])
