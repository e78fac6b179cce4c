"""Means of scores that cannot be subtracted from each other to give one person's."""

from typing import Any

import numpy as np

from ..arrays import Floats
from ..fit.rounding import FEWEST_WITH_SCORE_FIGURES
from ..metrics.cells import PEOPLE, WEIGHT
from ..people import Grouping
from ..tally import Tally

_BLUR = 2  # standard deviations of the scores, by which a sum of them is left uncertain


def published_moments(tally: Tally, by: Grouping | None = None) -> Floats:
    """Each group's mean score, its standard deviation, and the step that both are rounded to.

    They are undefined for a tiny group. They are exact unless the group holds a tiny set of people
    who share all their groups and their outcome: its sum would follow from the others' means. The
    step is then still well under the mean's standard error.
    """
    codes = by.codes if by else np.zeros(len(tally.scores), int)
    people, weights = (np.bincount(codes, tally.mass[:, mass]) for mass in (PEOPLE, WEIGHT))
    exposed = np.zeros(len(people))
    np.maximum.at(exposed, codes, _exposed_weights(tally))
    step = round_step(_BLUR * np.sqrt(tally.moments()[0, 1]) * exposed / weights)
    means, variances = tally.moments(by).T
    moments = np.column_stack([to_step(means, step), to_step(np.sqrt(variances), step), step])
    return np.where(people[:, None] < FEWEST_WITH_SCORE_FIGURES, np.nan, moments)


def _exposed_weights(tally: Tally) -> Floats:
    """For each segment of a tiny set, the weight of one of its people; zero for the others."""
    columns = [each.codes for each in tally.attributes.values() if len(each.columns) == 1]
    sets = np.unique(np.column_stack([*columns, tally.outcome]), axis=0, return_inverse=True)[1]
    sizes = np.bincount(sets.ravel(), tally.mass[:, PEOPLE])[sets.ravel()]
    return (sizes < FEWEST_WITH_SCORE_FIGURES) * tally.mass[:, WEIGHT] / tally.mass[:, PEOPLE]


def round_step(least: Any) -> Any:
    """The first of 1, 2, 5, 10 and so on that is no smaller. Zero stays zero."""
    power = 10.0 ** np.floor(np.log10(np.where(least > 0, least, 1)))
    return (
        np.select([least <= 0, *(least <= n * power for n in (1, 2, 5))], [0, 1, 2, 5], 10) * power
    )


def to_step(values: Any, step: Any) -> Any:
    step = round_step(step * (1 - 1e-9))
    return np.where(step > 0, np.round(values / np.where(step > 0, step, 1)) * step, values)
