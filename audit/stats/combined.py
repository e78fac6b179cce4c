"""Estimates with cautious margins, and the interval of a sum of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np
from scipy.special import ndtri, stdtrit
from statsmodels.stats.proportion import proportion_confint

from ..arrays import Floats
from ..metrics.cells import PEOPLE, WEIGHT
from ..metrics.rates import divide, size_behind


class Estimate(Protocol):
    @property
    def value(self) -> Floats: ...

    def bounds(self, alpha: Any, rough: bool = False) -> tuple[Floats, Floats]: ...


@dataclass(frozen=True)
class Proportion:
    value: Floats
    size: Floats  # effective
    people: Floats

    @classmethod
    def of(cls, part: Floats, whole: Floats) -> "Proportion":
        value = divide(part[..., WEIGHT], whole[..., WEIGHT]).clip(0, 1)
        return cls(value, size_behind(part, whole), whole[..., PEOPLE])

    def __getitem__(self, index: Any) -> "Proportion":
        return Proportion(self.value[index], self.size[index], self.people[index])

    def as_uneven_as(self, other: "Proportion") -> "Proportion":
        """A sample that happens to hold no heavy weight is no surer than one that does."""
        efficiency = np.fmin(divide(other.size, other.people), 1)
        return replace(self, size=np.minimum(self.size, self.people * efficiency))

    def thinned(self, factor: Any) -> "Proportion":
        return replace(self, size=self.size / factor)

    def bounds(self, alpha: Any, rough: bool = False) -> tuple[Floats, Floats]:
        """Clopper and Pearson's hold at any size and far into the tails. Wilson's are quick."""
        method = "wilson" if rough else "beta"
        low, high = proportion_confint(self.value * self.size, self.size, alpha, method)
        return np.fmin(low, self.value), np.fmax(high, self.value)


@dataclass(frozen=True)
class WithNormalMargins:
    """A proportion in a sum of more than two. A tiny group's bounds stop at 0 and 1 however
    strict the level is, and several such margins in quadrature would be too narrow.
    """

    of: Proportion

    @property
    def value(self) -> Floats:
        return self.of.value

    def bounds(self, alpha: Any, rough: bool = False) -> tuple[Floats, Floats]:
        value, (low, high) = self.value, self.of.bounds(alpha, rough)
        widest = np.clip(0.5, [low, value], [value, high])
        below, above = -ndtri(alpha / 2) * np.sqrt(widest * (1 - widest) / self.of.size)
        return np.minimum(low, value - below), np.maximum(high, value + above)


@dataclass(frozen=True)
class Logarithm:
    of: Proportion

    @property
    def value(self) -> Floats:
        return np.log(np.where(self.of.value > 0, self.of.value, np.nan))

    def bounds(self, alpha: Any, rough: bool = False) -> tuple[Floats, Floats]:
        low, high = self.of.bounds(alpha, rough)
        return np.log(np.maximum(low, 1e-100)), np.log(high)


@dataclass(frozen=True)
class Mean:
    value: Floats
    variance: Floats
    size: Floats

    def bounds(self, alpha: Any, rough: bool = False) -> tuple[Floats, Floats]:
        freedom = np.where(self.size > 1, self.size - 1, np.nan)
        margin = -stdtrit(freedom, alpha / 2) * np.sqrt(self.variance / freedom)
        return self.value - margin, self.value + margin


def moments(sums: Floats) -> tuple[Floats, Floats]:
    """The mean and the variance, from the weight and its products with the mean and mean square."""
    mean, square = (divide(sums[..., power], sums[..., 0]) for power in (1, 2))
    return mean, np.maximum(square - mean**2, 1e-14 * square)  # no surer than the rounding


Terms = Sequence[tuple[float, Estimate]]  # each with its coefficient


def interval_of_sum(
    terms: Terms, alpha: Any, *, independent: bool, rough: bool = False
) -> tuple[Floats, Floats]:
    """Independent margins add in quadrature (Zou and Donner).

    Otherwise the terms share alpha and their margins add up, which holds however they are paired.
    """
    each = alpha if independent else alpha / len(terms)
    total = sum(coefficient * estimate.value for coefficient, estimate in terms)
    margins = [
        np.sort(coefficient * (np.array(estimate.bounds(each, rough)) - estimate.value), axis=0)
        for coefficient, estimate in terms
    ]
    below, above = np.linalg.norm(margins, 2 if independent else 1, axis=0)
    return total - below, total + above
