"""One rate in every subgroup, against what the subgroups found so far would give."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import log_ndtr, rel_entr

from ...arrays import Bools, Codes, Floats
from ...metrics import rates
from ...metrics.cells import SQUARES, WEIGHT
from .family import Described, Family, members_of
from .max_t import MaxT

_FEWEST_COUNTED = 10
_WORTH_A_TEST = 2.5  # standard errors
_CLEARLY_SHARPER = 0.5  # standard errors
_EACH_CONDITION = 2.5  # what a further one must take off the logarithm of the p-value


class Pick(NamedTuple):
    subgroup: int
    z: float
    z_alone: float  # without regard to what was found before
    rank: float  # lower is better
    described: Described
    tried: int = 1  # the descriptions among which its bounds were then sharpened


@dataclass(frozen=True)
class Rate:
    """A share that is worse for people when it is higher."""

    family: Family
    metric: str
    is_complement: bool  # of the metric
    adverse: Bools  # by entry
    counted: Bools
    mass: Floats | None

    @cached_property
    def weight(self) -> Floats:
        return (
            self.counted.astype(float) if self.mass is None else self.counted * self.mass[:, WEIGHT]
        )

    @cached_property
    def _values(self) -> list[Floats]:
        squares = [] if self.mass is None else [self.counted * self.mass[:, SQUARES]]
        return [self.weight * self.adverse, self.weight, *squares]

    @cached_property
    def _sums(self) -> Floats:
        return self.family.sums(self._values)

    @cached_property
    def _totals(self) -> Floats:
        return np.array([own.sum() for own in self._values])

    @property
    def shares(self) -> Floats:
        return np.asarray(rates.divide(self._sums[0], self._sums[1]))

    @property
    def overall(self) -> tuple[float, float]:
        """The share among everyone, and the effective size behind it."""
        hits, weight, squares = self._totals[[0, 1, -1]]
        return hits / weight, weight**2 / squares

    def testable(self, fewest: float) -> Bools:
        inside, outside = self._sums, self._totals[:, None] - self._sums
        least = max(fewest, _FEWEST_COUNTED) - 1e-6
        inner, outer = (rates.divide(own[1] ** 2, own[-1]) >= least for own in (inside, outside))
        return np.asarray(inner & outer)

    def _part_and_inflation(self, weight: Floats, squares: Floats) -> tuple[Floats, Floats]:
        """The latter is the variance of its sum less its part of everyone's, over a plain one's."""
        part = weight / self._totals[1]
        return part, (squares * (1 - part) ** 2 + (self._totals[-1] - squares) * part**2) / weight

    def sharpened(self, pick: Pick, fewest: float) -> Pick:
        """Long descriptions are searched in coarse bands. Each bound is then tried in fine ones."""
        for place, (coarse, _) in enumerate(pick.described):
            if (fine := self.family.finer(coarse)) is coarse:
                continue
            rest = members_of([own for at, own in enumerate(pick.described) if at != place])
            by_level = (
                np.bincount(fine.codes[rest], own[rest], fine.holds.shape[1])
                for own in self._values
            )
            sums = np.array([fine.holds @ own for own in by_level])
            usable = np.flatnonzero(
                rates.divide(sums[1] ** 2, sums[-1]) >= max(fewest, _FEWEST_COUNTED)
            )
            hits, weight, squares = sums[[0, 1, -1]][:, usable]
            part, inflation = self._part_and_inflation(weight, squares)
            z = _signed_root(hits, weight * self.overall[0], weight, inflation, part)
            if z.max(initial=0) > pick.z_alone + _CLEARLY_SHARPER:
                described = pick.described.copy()
                described[place] = fine, int(usable[z.argmax()])
                pick = pick._replace(
                    described=described, z_alone=z.max(), tried=pick.tried * len(z)
                )
        return pick

    def strongest(self, test: MaxT, strata: Codes) -> list[Pick]:
        """The one with the shortest description that does about as well, then the surest."""
        hits, weight, squares = self._sums[[0, 1, -1]][:, test.tested]
        expected = [weight * self.overall[0]]
        if strata.any():  # it must stand out from everyone else, and within what is found already
            usual = rates.divide(*(np.bincount(strata, own) for own in self._values[:2]))
            (within,) = self.family.sums([np.nan_to_num(usual).take(strata) * self.weight])
            expected.append(within[test.tested])
        part, inflation = self._part_and_inflation(weight, squares)
        most = np.maximum.reduce(expected)
        noise = np.sqrt(abs(most * (1 - most / weight) * inflation))
        likely = np.flatnonzero(hits - most > _WORTH_A_TEST * noise + 1e-9 * weight)
        if not len(likely):
            return []
        subgroups = np.flatnonzero(test.tested)[likely]
        each = [
            _signed_root(*(own[likely] for own in (hits, usual, weight, inflation, part)))
            for usual in expected
        ]
        z = np.minimum.reduce(each)
        lengths = self.family.lengths[subgroups]
        bounds = test.log_bound(z, lengths)
        ranks = (bounds + _EACH_CONDITION * lengths).astype(np.float32)  # ties fall alike anywhere
        return [
            Pick(
                int(subgroups[at]),
                z[at],
                each[0][at],
                ranks[at],
                self.family.located(subgroups[at]),
            )
            for at in (ranks.argmin(), bounds.astype(np.float32).argmin())
        ]


def _signed_root(
    hits: Floats, expected: Floats, weight: Floats, inflation: Floats, part: Floats
) -> Any:
    """Of the likelihood ratio, which stays normal far into the tails, less half a person."""
    size = weight * (1 - part) / inflation
    usual = (expected / weight).clip(1e-12, 1 - 1e-12)
    own = np.maximum(hits / weight - 0.5 / size, usual).clip(0, 1)
    # In a large subgroup, the skew of the rest cancels its own.
    rest = (usual - (own - usual) * part / (1 - part)).clip(0, 1)
    deviance = sum(
        people * (rel_entr(share, usual) + rel_entr(1 - share, 1 - usual))
        for people, share in ((size, own), (size * (1 - part) / part, rest))
    )
    return np.sqrt(2 * np.maximum(deviance, 0))


def without_selection(z: float, needed: float) -> float:
    """The mean for which this statistic is the median, among those that pass the threshold."""
    least = max(z - needed, 0)

    def excess(mean: float) -> float:
        return float(log_ndtr(mean - z) - log_ndtr(mean - needed) + np.log(2))

    return least if excess(least) >= 0 else z if excess(z) <= 0 else float(brentq(excess, least, z))
