"""How far apart the groups are under two models."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...arrays import Codes, Floats
from ...metrics import rates
from ...metrics.cells import PEOPLE
from ...stats.paired import Difference, PairedMeans, PairedShares, margins_of
from ...study.disparity import Disparity, least_material, measure_of
from ...study.selection import named_reference
from ...study.study import Study
from .pairs import Pairing

_FEWEST = 10  # people, for a change in a small group to be tested


@dataclass(frozen=True)
class Apart:
    """Each pair of groups under two models, as a ratio or a gap in which higher is more even."""

    study: Study
    attribute: str
    joint: Floats
    metric: str | None = None  # None: the disparity that the audit follows
    stratum: str | None = None
    regressed: "Apart | None" = None  # of a probable attribute, whose own counts are weighted
    cut: int | None = None  # between tiers, where it is not the one that is followed
    label: str | None = None  # the class whose recall it is

    @classmethod
    def of(cls, pairing: Pairing, attribute: str, metric: str | None = None) -> "Apart":
        others = (
            cls(pairing.study, attribute, own, metric)
            for own in pairing.probable.get(attribute, [])[1:]
        )
        return cls(
            pairing.study, attribute, pairing.joint[attribute], metric, None, next(others, None)
        )

    @property
    def measure(self) -> str:
        return self.metric or measure_of(self.study)

    @cached_property
    def _disparity(self) -> Disparity:
        study = self.study
        reference = named_reference(study.settings, study.attribute(self.attribute))
        return Disparity(
            study, np.stack(margins_of(self.joint)[::-1], axis=1), reference, self.metric
        )

    @cached_property
    def pairs(self) -> tuple[Any, Any]:
        return self._disparity.pairs

    @cached_property
    def change(self) -> Difference:
        return self.change_of(*self.pairs)

    def change_of(self, low: Codes, high: Codes) -> Difference:
        if self.study.main_metric.average:
            return PairedMeans(self.joint, self.study.unit_size).gap(low, high)
        if means := self.study.settings.favours:
            return PairedShares.of(rates.favourable(means), self.joint).ratio(low, high)
        return PairedShares.of(self.study.metrics[self.measure].shares[0], self.joint).gap(
            low, high
        )

    @property
    def pairs_with_a_small_group(self) -> tuple[Codes, Codes]:
        """Which `pairs` leaves out. Each is held against the largest group."""
        people = rates.total(margins_of(self.joint)[0], mass=PEOPLE)
        small = np.setdiff1d(np.flatnonzero(people >= _FEWEST), self.pairs[0])
        largest = np.full(len(small), people.argmax())
        if self.study.settings.favours:
            return small, largest
        return np.append(small, largest), np.append(largest, small)

    @cached_property
    def is_defined(self) -> bool:
        return bool(np.isfinite(self.change.value[self.pairs[0] != self.pairs[1]]).any())

    @cached_property
    def disparities(self) -> Any:
        """After, and before."""
        if self.study.main_metric.average:
            return 0 - np.fmin.reduce(
                [self.change.after, self.change.before], axis=1, initial=np.nan
            )
        return self._disparity.value

    @cached_property
    def gain(self) -> float:
        if not self.is_defined:
            return np.nan
        return float(np.subtract(*self.disparities)) * (1 if self.study.settings.favours else -1)

    @property
    def is_material(self) -> bool:
        least = self.is_defined and least_material(self.study, self.disparities[1])
        return bool(self.gain >= least - rates.SLACK)

    @property
    def is_more_lopsided(self) -> bool:
        return bool(self._disparity.more_lopsided[0])

    def of_worst(self, alpha: float, *, after: bool = False) -> tuple[float, float]:
        """The interval of the change for the pair that is furthest apart, before or after."""
        if not self.is_defined:
            return np.nan, np.nan
        values = self.change.after if after else self.change.before
        worst = np.where(np.isfinite(self.change.value), values, np.inf).argmin()
        low, high = self.change.interval(alpha)
        return low[worst], high[worst]

    def strictly(self, alpha: float) -> float:
        """The worst pair was picked from the data, and any other could have been."""
        return alpha / max(int(np.count_nonzero(self.pairs[0] != self.pairs[1])), 1)

    def sign(self, alpha: float) -> int:
        if self.regressed and not self.regressed.gain * self.gain > 0:
            return 0
        if self.gain > 0 and self.of_worst(self.strictly(alpha))[0] > 0:
            return 1
        return -int(self.gain < 0 and self.of_worst(self.strictly(alpha), after=True)[1] < 0)
