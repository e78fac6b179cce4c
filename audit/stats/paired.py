"""Two rules on the same people. Only those whom they decide differently add to the noise."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri
from scipy.stats import binom

from ..arrays import Floats
from ..metrics import rates
from ..metrics.cells import PEOPLE, SQUARES, WEIGHT
from ..metrics.definitions import Metric, Share
from ..metrics.tasks import FEWEST_WITH_AMOUNTS

_BOTH = np.array([[[0, 0], [0, 1]], [[1, 0], [1, 1]]], float)  # the two rules' values in each cell
_DIFFER = np.array([[0, 1], [1, 0]], float)


class Difference(NamedTuple):
    """After less before, with a standard error."""

    before: Any
    after: Any
    error: Any

    @property
    def value(self) -> Any:
        return self.after - self.before

    def interval(self, alpha: float) -> tuple[Any, Any]:
        margin = -ndtri(alpha / 2) * self.error
        return self.value - margin, self.value + margin

    @property
    def p_value(self) -> Any:
        z = rates.divide(abs(self.value), self.error)
        return np.where(abs(self.value) < rates.SLACK, 1.0, 2 * ndtr(-z))


@dataclass(frozen=True)
class PairedShares:
    mass: Floats  # (…, counted before or not, counted after or not, 3)

    @classmethod
    def of(
        cls, share: Share, joint: Floats, costs: tuple[float, ...] = (1, 1, 1)
    ) -> "PairedShares":
        """`joint` is (…, outcome, flagged before, flagged after, 3). `costs` go by outcome."""
        mass = np.zeros((*joint.shape[:-4], 2, 2, 3))
        for outcome, was, now in product(range(3), (0, 1), (0, 1)):
            if 2 * outcome in share.denominator:
                before, after = (int(2 * outcome + flag in share.numerator) for flag in (was, now))
                scale = float(costs[outcome]) ** np.arange(3)
                mass[..., before, after, :] += joint[..., outcome, was, now, :] * scale
        return cls(mass)

    @cached_property
    def _whole(self) -> Floats:
        return np.asarray(self.mass.sum(axis=(-3, -2)))

    @property
    def gained(self) -> Floats:
        return self.mass[..., 0, 1, :]

    @property
    def lost(self) -> Floats:
        return self.mass[..., 1, 0, :]

    @cached_property
    def before(self) -> Any:
        return rates.divide(self.mass[..., 1, :, WEIGHT].sum(axis=-1), self._whole[..., WEIGHT])

    @cached_property
    def after(self) -> Any:
        return rates.divide(self.mass[..., 1, WEIGHT].sum(axis=-1), self._whole[..., WEIGHT])

    @cached_property
    def value(self) -> Any:
        return rates.divide((self.gained - self.lost)[..., WEIGHT], self._whole[..., WEIGHT])

    @cached_property
    def _effective(self) -> tuple[Any, Any, Any]:
        """Those who gain, those who lose, and all. Without weights, these are people."""
        differing = self.gained + self.lost
        per_weight = np.nan_to_num(rates.divide(differing[..., WEIGHT], differing[..., SQUARES]))
        size = np.where(
            per_weight > 0, self._whole[..., WEIGHT] * per_weight, rates.kish(self._whole)
        )
        return self.gained[..., WEIGHT] * per_weight, self.lost[..., WEIGHT] * per_weight, size

    @property
    def p_value(self) -> Any:
        """McNemar's exact test."""
        up, down = (np.round(own) for own in self._effective[:2])
        return np.minimum(2 * binom.cdf(np.minimum(up, down), up + down, 0.5), 1)

    def interval(self, alpha: float) -> tuple[Any, Any]:
        """Bonett and Price's."""
        gained, lost, size = self._effective
        up, down = (gained + 1) / (size + 2), (lost + 1) / (size + 2)
        margin = -ndtri(alpha / 2) * np.sqrt((up + down - (up - down) ** 2) / (size + 2))
        low = np.minimum(up - down - margin, self.value)
        high = np.maximum(up - down + margin, self.value)
        return low.clip(-1, 1), high.clip(-1, 1)

    @cached_property
    def _covariance(self) -> Floats:
        """Of the two shares. As in Bonett and Price's interval, one more person moves each way."""
        usual = rates.divide(self._whole[..., SQUARES], self._whole[..., WEIGHT])[..., None, None]
        weights = self.mass[..., WEIGHT] + usual * _DIFFER
        squares = self.mass[..., SQUARES] + usual**2 * _DIFFER
        total = weights.sum(axis=(-2, -1))
        means = np.einsum("...ab,abk->...k", weights, _BOTH) / total[..., None]
        apart = _BOTH - means[..., None, None, :]
        sums = np.einsum("...ab,...abk,...abl->...kl", squares, apart, apart)
        return np.asarray(sums / total[..., None, None] ** 2)

    def _variance(self, groups: Any, before: Any, after: Any) -> Any:
        """Of so many times the share after, less so many times that before."""
        own = self._covariance[groups]
        return (
            before**2 * own[..., 0, 0]
            + after**2 * own[..., 1, 1]
            - 2 * before * after * own[..., 0, 1]
        )

    def gap(self, group: Any, other: Any) -> Difference:
        """Of one group's share less another's."""
        variance = self._variance(group, 1, 1) + self._variance(other, 1, 1)
        before, after = (share[group] - share[other] for share in (self.before, self.after))
        return Difference(before, after, np.sqrt(variance * (group != other)))

    def ratio(self, group: Any, other: Any) -> Difference:
        """Of one group's share over another's, by the delta method."""
        inverse = [rates.divide(1, share[other]) for share in (self.before, self.after)]
        before, after = self.before[group] * inverse[0], self.after[group] * inverse[1]
        variance = self._variance(group, *inverse)
        variance = variance + self._variance(other, before * inverse[0], after * inverse[1])
        return Difference(before, after, np.sqrt(variance * (group != other)))


@dataclass(frozen=True)
class PairedMeans:
    """An amount under two models. After a joint count's three masses come the weighted sums of
    the first amount, of its change and of that squared, and then the last two by squared weights.
    """

    joint: Floats
    usual: float  # as if one more person moved by this much, so that no change is no certainty

    @staticmethod
    def terms(before: Floats, after: Floats) -> list[Floats]:
        return [before, after - before, (after - before) ** 2]

    @staticmethod
    def of_terms(sums: Floats) -> Floats:
        """From the sums of 1 and of `terms`, as (…, 4, 3), to the last axis of `joint`."""
        return np.concatenate([sums[..., 0, :], sums[..., 1:, WEIGHT], sums[..., 2:, SQUARES]], -1)

    @cached_property
    def change(self) -> Difference:
        people, weight, squares, *sums = np.moveaxis(self.joint.sum(axis=(-4, -3, -2)), -1, 0)
        before, moved, squared = (rates.divide(own, weight) for own in sums[:3])
        robust = sums[4] - 2 * moved * sums[3] + moved**2 * squares
        variance = rates.divide(
            np.maximum(robust, (squared - moved**2) * squares).clip(0), weight**2
        )
        error = np.sqrt(variance + rates.divide(self.usual, people) ** 2) * (
            1 + rates.divide(4, people)
        )
        enough = np.where(people >= FEWEST_WITH_AMOUNTS, 1, np.nan)
        return Difference(before * enough, (before + moved) * enough, error)

    def gap(self, group: Any, other: Any) -> Difference:
        before, after, error = self.change
        return Difference(
            before[group] - before[other],
            after[group] - after[other],
            np.hypot(error[group], error[other]) * (group != other),
        )


def margins_of(joint: Floats) -> tuple[Floats, Floats]:
    """The counts under each of the two rules."""
    joint, shape = joint[..., :3], (*joint.shape[:-4], 6, 3)
    return joint.sum(axis=-2).reshape(shape), joint.sum(axis=-3).reshape(shape)


def difference_in(metric: Metric, joint: Floats) -> Difference:
    """For any metric, by the delta method. `joint` has a row for each group."""
    values, slopes = [], []
    for counts in margins_of(joint):
        step = 1e-6 * rates.total(counts).clip(1e-300)[:, None]
        nudged = np.repeat(counts[:, None], 6, axis=1)
        nudged[:, range(6), range(6), WEIGHT] += step
        values.append(rates.rate(metric, counts))
        slopes.append(((rates.rate(metric, nudged) - values[-1][:, None]) / step).reshape(-1, 3, 2))
    influence = slopes[1][:, :, None, :] - slopes[0][:, :, :, None]
    whole = joint.sum(axis=(1, 2, 3))
    usual = rates.divide(whole[:, SQUARES], whole[:, PEOPLE])[:, None, None, None]
    squares = joint[..., SQUARES] + usual * _DIFFER / 2
    return Difference(values[0], values[1], np.sqrt((squares * influence**2).sum(axis=(1, 2, 3))))
