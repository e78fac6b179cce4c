"""One group against another: how far apart they are at least or at most, and tests of that."""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import fisher_exact
from statsmodels.stats.proportion import proportions_ztest

from ..arrays import Codes, Floats

_TOO_MANY_FOR_FISHER = 2e9  # SciPy overflows, and the z test is as good by then


class Margins(NamedTuple):
    """Each group's value, and how far its interval reaches below and above it."""

    values: Any  # an array, or one group's number
    below: Any
    above: Any

    def take(self, groups: Any) -> "Margins":
        return Margins(*(column[groups] for column in self))

    def times(self, factor: float) -> "Margins":
        return Margins(*(column * factor for column in self))

    def negated(self) -> "Margins":
        return Margins(-self.values, self.above, self.below)

    def widened(self, down: Any, up: Any) -> "Margins":
        return Margins(self.values, self.below + down, self.above + up)


def pair_count(groups: int) -> int:
    return max(groups * (groups - 1) // 2, 1)


def lead(top: Margins, bottom: Margins, side: int) -> Any:
    """Newcombe's lower (−1) or upper (1) bound on the top's value less the bottom's."""
    reaches = (top.above, bottom.below) if side > 0 else (top.below, bottom.above)
    return top.values - bottom.values + side * np.hypot(*reaches)


def widest_lead(top: Margins, bottom: Margins, side: int) -> tuple[Codes, Floats]:
    """For each group at the bottom, the other group with the highest `lead`, and that lead."""
    tops = contenders(top.values, top.above if side > 0 else -top.below)
    leads = lead(top.take(tops[:, None]), bottom, side)
    leads[np.arange(len(tops)), tops] = -np.inf
    return tops[leads.argmax(axis=0)], leads.max(axis=0)


def contenders(first: Floats, second: Floats) -> Codes:
    """Leave out groups that two others match or beat on both counts, to spare the pairs."""
    order = np.lexsort((-second, -first))
    ranked = second[order]
    best_before = np.append(-np.inf, np.maximum.accumulate(ranked)[:-1])
    runner_up = np.maximum.accumulate(np.minimum(ranked, best_before))
    return np.asarray(order[ranked > np.append(-np.inf, runner_up[:-1])])


def cohens_h(one: Any, other: Any) -> Any:
    """The distance between two shares, on a scale that weighs rare and common events alike."""
    return 2 * (np.arcsin(np.sqrt(np.clip(one, 0, 1))) - np.arcsin(np.sqrt(np.clip(other, 0, 1))))


def vouched_size(top: Margins, bottom: Margins) -> Any:
    """Cohen's h once the two values have moved as near each other as their margins allow.

    It is above zero just where the lower bound of `lead` is.
    """
    reach = np.maximum(np.hypot(top.below, bottom.above), 1e-300)
    return cohens_h(top.values - top.below**2 / reach, bottom.values + bottom.above**2 / reach)


def two_by_two(table: Floats) -> tuple[float, float]:
    """The pooled z and Fisher's two-sided p, for two rows of (favoured, not favoured)."""
    sizes = table.sum(axis=1)
    own, other = table[:, 0] / sizes
    differ = not math.isclose(own, other, rel_tol=1e-12)
    z, p_value = proportions_ztest(table[:, 0], sizes) if differ else (0, 1)
    if table.sum() < _TOO_MANY_FOR_FISHER:
        p_value = fisher_exact(table.round().astype(np.int64)).pvalue
    return float(z), float(p_value)
