"""One sort of a model's scores, and the cuts at any share that follow from it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...arrays import Codes, Floats
from ...metrics.cells import WEIGHT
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
    def has_ties(self) -> bool:
        return bool((self.values[1:] == self.values[:-1]).any())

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

    def band_of_each(self, shares: Floats) -> Codes:
        starts = np.union1d(0, self._ties_at(shares)[0])
        return np.asarray(self.values[starts].searchsorted(self.score, "right") - 1)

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
