"""What follows from one sort of a model's scores: DeLong's placements, and cuts at any share."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...arrays import Codes, Floats
from ...metrics import rates
from ...metrics.cells import NO, SQUARES, WEIGHT, YES
from ...stats.paired import Difference
from ...tally.rows import masses_by


class Decided(NamedTuple):
    """People at level 2 are flagged, and so is this part of those at level 1."""

    level: Codes
    part: float = 0.0


@dataclass(frozen=True)
class Ranked:
    score: Floats
    mass: Floats | None

    @cached_property
    def order(self) -> Codes:
        return np.argsort(self.score)

    @cached_property
    def values(self) -> Floats:
        return self.score.take(self.order)

    @cached_property
    def _passed(self) -> Floats | None:
        """The weight before each place."""
        if self.mass is None:
            return None
        return np.append(0, self.mass[:, WEIGHT].take(self.order).cumsum())

    def _ties_at(self, shares: Floats) -> tuple[Codes, Codes, Floats]:
        """Where the score at each share starts and ends, and the weight under that share."""
        passed, size = self._passed, len(self.score)
        under = (1 - shares) * (size if passed is None else passed[-1])
        nudged = under * (1 + 1e-12)
        place = nudged.astype(int) if passed is None else passed.searchsorted(nudged, "right") - 1
        value = self.values[place.clip(0, size - 1)]
        return self.values.searchsorted(value), self.values.searchsorted(value, "right"), under

    def at_share(self, share: float) -> Decided:
        """Exactly that share, with people of tied scores shared out evenly."""
        (start,), (end,), (under,) = self._ties_at(np.array([share]))
        low, high = (start, end) if self._passed is None else self._passed[[start, end]]
        value = self.values[start]
        level = (self.score >= value).view(np.uint8) + (self.score > value).view(np.uint8)
        return Decided(level, float(np.clip(round((high - under) / (high - low), 9), 0, 1)))

    def bands(self, shares: Floats, kind: Codes, kinds: int) -> Floats:
        """The mass of each kind between the cuts nearest these shares, from the lowest score up."""
        starts = np.union1d(0, self._ties_at(shares)[0])
        ranked = np.split(kind.take(self.order), starts[1:])
        masses = (
            [None] * len(starts)
            if self.mass is None
            else np.split(self.mass[self.order], starts[1:])
        )
        return np.array(
            [masses_by(own, kinds, mass) for own, mass in zip(ranked, masses, strict=True)]
        )


@dataclass(frozen=True)
class Classes:
    """One set of people's negatives and positives, by their places among all the entries."""

    places: tuple[Codes, Codes]
    masses: tuple[Floats | None, Floats | None]

    @classmethod
    def of(cls, members: np.ndarray, outcome: Codes, mass: Floats | None) -> "Classes":
        negatives, positives = (np.flatnonzero(members & (outcome == own)) for own in (NO, YES))
        if mass is None:
            return cls((negatives, positives), (None, None))
        return cls((negatives, positives), (mass[negatives], mass[positives]))

    def placements(self, score: Floats) -> list[Floats] | None:
        """For each person, the share of the other class that the score puts in the right order."""
        if not all(map(len, self.places)):
            return None
        values = np.concatenate([score.take(own) for own in self.places])
        order, negatives = np.argsort(values), len(self.places[NO])
        is_positive, values = order >= negatives, values.take(order)
        weights = None
        if self.masses[NO] is not None:
            weights = np.concatenate([m[:, WEIGHT] for m in self.masses if m is not None]).take(
                order
            )
        below = [_passed(own, weights, values) for own in (~is_positive, is_positive)]
        placed = np.empty(len(order))
        placed[order] = np.where(is_positive, below[NO], 1 - below[YES])
        return [placed[:negatives], placed[negatives:]]

    def mean(self, placements: list[Floats]) -> float:
        mass = self.masses[YES]
        return float(np.average(placements[YES], weights=None if mass is None else mass[:, WEIGHT]))

    def difference(self, before: list[Floats] | None, after: list[Floats] | None) -> Difference:
        """DeLong's. A class of a few hides its variance, so gets the most that it could have."""
        if before is None or after is None:
            return Difference(np.nan, np.nan, np.nan)
        areas, variance = (self.mean(before), self.mean(after)), 0.0
        for one, other, mass in zip(before, after, self.masses, strict=True):
            apart = other - one
            apart -= areas[1] - areas[0]
            total = np.full(3, float(len(apart))) if mass is None else mass.sum(axis=0)
            squares = np.einsum("i,i", apart, apart if mass is None else apart * mass[:, SQUARES])
            size = float(rates.kish(total))
            own = squares / total[WEIGHT] ** 2 * size / max(size - 1, 1)
            variance += max(own, 0.25 / size) if size < 5 else own
        return Difference(*areas, np.sqrt(variance))


def _passed(members: np.ndarray, weights: Floats | None, rising: Floats) -> Floats:
    """The share of these members below each place, with half of those who are tied there."""
    passed = members.cumsum(dtype=np.int32) if weights is None else (members * weights).cumsum()
    is_last = np.append(rising[1:] != rising[:-1], True)
    if is_last.all():
        return np.asarray(passed / passed[-1])  # it is read only at the places of the other class
    ends = np.flatnonzero(is_last)
    upto = passed.take(ends) / passed[-1]
    return np.repeat((upto + np.append(0, upto[:-1])) / 2, np.diff(ends, prepend=-1))
