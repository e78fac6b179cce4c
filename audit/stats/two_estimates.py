"""One figure in several probable groups, by the weighted and the regression estimate at once."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import ndtri

from ..analyses.probable.rows import Joint
from ..arrays import Bools, Floats
from ..metrics import rates
from .paired import Difference


@dataclass(frozen=True)
class TwoEstimates:
    """The first axis of every figure is the method."""

    groups: list[str]
    people: Floats
    values: Floats
    covariances: Floats

    @classmethod
    def of(cls, row: Joint) -> "TwoEstimates":
        return cls(
            row.groups, *(np.array(own, float) for own in (row.people, row.values, row.covariances))
        )

    def complement(self) -> "TwoEstimates":
        return replace(self, values=1 - self.values)

    def favourable(self, flag_means: str | None) -> "TwoEstimates":
        return self.complement() if flag_means == "harm" else self

    def large(self, fewest: float) -> Bools:
        """Neither small nor under 2% of the people, as long as two such groups remain."""
        large = self.people >= max(fewest, rates.SIZEABLE * self.people.sum())
        return np.asarray(large | ((large.sum() < 2) & (self.people > 0)))

    def best(self, named: str | None, fewest: float) -> int:
        """The named group, or else the highest by the weighted estimate."""
        if named in self.groups:
            return self.groups.index(named)
        weighted = np.nan_to_num(self.values[0], nan=-np.inf)
        return int(np.where(self.large(fewest), weighted, -np.inf).argmax())

    @property
    def errors(self) -> Floats:
        return np.asarray(np.sqrt(self.covariances.diagonal(axis1=1, axis2=2)))

    def gap(self, group: Any, other: Any, times: Any = 1) -> Difference:
        """One group's value less so many times another's."""
        both = self.covariances
        variance = (
            both[:, group, group]
            + times**2 * both[:, other, other]
            - 2 * times * both[:, group, other]
        )
        return Difference(
            times * self.values[:, other], self.values[:, group], np.sqrt(variance.clip(0))
        )

    def ratio(self, group: int, other: int, alpha: float) -> tuple[Floats, Floats, Floats]:
        """With its interval, by the delta method."""
        value = rates.divide(self.values[:, group], self.values[:, other])
        margin = -ndtri(alpha / 2) * rates.divide(
            self.gap(group, other, value).error, self.values[:, other]
        )
        return value.clip(0), (value - margin).clip(0), (value + margin).clip(0)
