"""Confidence intervals for rates, their spreads and their ratios, from counts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import ndtri, stdtrit
from statsmodels.stats.proportion import proportion_confint

from ..arrays import Floats
from ..metrics import rates
from ..metrics.cells import PRODUCTS, SQUARES, WEIGHT
from ..metrics.definitions import METRICS, Average, Metric, Shape, Share
from ..metrics.rates import wilson_size
from ..metrics.tasks import ONES
from .combined import moments
from .contrasts import Margins, pair_count, widest_lead
from .function_size import size_of

# Under this many events, Wilson's bound strays too often at the levels of simultaneous intervals.
_FEW_EVENTS = 10
_MOST_BORROWED = 1000  # people's worth of everyone's variance
_ENOUGH_FOR_DELONG = 50  # people with the rarer outcome


def wilson(share: Any, size: Any, alpha: float) -> tuple[Any, Any]:
    """Written out, as an audit takes hundreds, and statsmodels needs ten times as long for each."""
    z = -ndtri(alpha / 2)
    pull = z**2 / size
    centre = (share + pull / 2) / (1 + pull)
    reach = z * np.sqrt((share * (1 - share) + pull / 4) / size) / (1 + pull)
    low, high = np.maximum(centre - reach, 0), np.minimum(centre + reach, 1)
    return np.minimum(low, share), np.maximum(high, share)  # 0 of n must give exactly 0


def _guarded_wilson(share: Floats, size: Floats, alpha: float) -> tuple[Floats, Floats]:
    """Wilson, with the exact Clopper–Pearson bound on a side that rests on few events."""
    low, high = wilson(share, size, alpha)
    events = share * size
    few, few_others = events < _FEW_EVENTS - 0.5, size - events < _FEW_EVENTS - 0.5
    if (either := few | few_others).any():
        exact_low, exact_high = np.array(low), np.array(high)
        exact_low[either], exact_high[either] = proportion_confint(
            events[either], size[either], alpha, "beta"
        )
        low = np.where(few, np.fmin(low, exact_low), low)
        high = np.where(few_others, np.fmax(high, exact_high), high)
    return low, high


@dataclass(frozen=True)
class Estimates:
    """One figure in several groups: a share, or the mean of several, with the sizes behind them.

    Any other metric is taken as a share of the way from its lower bound to its upper one.
    """

    shares: Floats  # (shares, groups)
    sizes: Floats
    lowest: float = 0
    span: float = 1

    @classmethod
    def of(cls, metric: Metric | str | Sequence[Share], counts: Floats) -> "Estimates":
        metric = METRICS[metric] if isinstance(metric, str) else metric
        if isinstance(metric, Metric) and metric.average:
            return Means.of_sums(metric.average, counts)
        if isinstance(metric, Metric) and not metric.shares:
            counts = counts[..., :PRODUCTS]
            (low, high), values = metric.bounds, rates.rate(metric, counts)
            sizes = metric.sizes(counts) if metric.sizes else size_of(metric, counts)
            own = cls.plain(((values - low) / (high - low)).clip(0, 1), sizes + 0 * values)
            return replace(own, lowest=low, span=high - low)
        shares = metric.shares if isinstance(metric, Metric) else metric
        return cls(
            np.array([rates.share_of(share, counts) for share in shares]),
            np.array([rates.sample_size(share, counts) for share in shares]),
        )

    @classmethod
    def plain(cls, values: Any, sizes: Any) -> "Estimates":
        return cls(np.array([values], float), np.array([sizes], float))

    def __getitem__(self, groups: Any) -> "Estimates":
        return replace(self, shares=self.shares[:, groups], sizes=self.sizes[:, groups])

    @cached_property
    def values(self) -> Floats:
        return np.asarray(self.lowest + self.span * self.shares.mean(axis=0))

    @property
    def as_shares(self) -> "Estimates":
        return replace(self, lowest=0, span=1)

    def in_shares(self, margins: Margins) -> Margins:
        return margins._replace(values=margins.values - self.lowest).times(1 / self.span)

    def without(self, groups: Any) -> "Estimates":
        """Undefined in these groups."""
        return replace(self, shares=np.where(groups, np.nan, self.shares))

    def complement(self) -> "Estimates":
        return replace(self, shares=1 - self.shares)

    def scaled(self, factor: float) -> "Estimates":
        """The same rates among so many times the people."""
        return replace(self, sizes=self.sizes * factor)

    def interval(self, alpha: float) -> tuple[Floats, Floats]:
        _, below, above = self.margins(alpha)
        return self.values - below, self.values + above

    def margins(self, alpha: float) -> Margins:
        return self._margins(*wilson(self.shares, self.sizes, alpha))

    def strict_margins(self, alpha: float) -> Margins:
        """For levels that many comparisons share, and so lie far into the tails."""
        return self._margins(*_guarded_wilson(self.shares, self.sizes, alpha))

    def _margins(self, low: Floats, high: Floats) -> Margins:
        """The margins of independent shares add in quadrature."""
        below, above = np.linalg.norm([self.shares - low, high - self.shares], axis=1)
        each = self.span / len(self.shares)
        return Margins(self.values, below * each, above * each)

    def spread_interval(self, alpha: float) -> tuple[float, float]:
        """Newcombe's interval on every pair at once. Every group's value must be defined."""
        margins = self.strict_margins(alpha / pair_count(len(self.values)))
        low, high = (float(widest_lead(margins, margins, side)[1].max()) for side in (-1, 1))
        full = high > 0.9995 * self.widest  # "99.998" would feign precision
        return max(low, 0.0), self.widest if full else high

    @property
    def widest(self) -> float:
        """How far apart two groups can be."""
        return float(self.span)

    @property
    def chance_variances(self) -> Floats:
        """Of each group's share, were all alike. No events at all proves no precision, so the
        pooled rate is moved a little to one half."""
        everyone = self.sizes.sum(axis=1, keepdims=True)
        shares = (self.pooled * everyone + 2) / (everyone + 4)
        return np.asarray((shares * (1 - shares) / self.sizes).sum(axis=0) / len(self.shares) ** 2)

    def by_chance(self, draws: int, seed: int) -> Floats:
        """Simulated shares, (groups, draws), where every group has the pooled rate."""
        sizes = np.maximum(self.sizes.round(), 1).astype(np.int64)[..., None]
        # Draws run along the last axis, so that the sampler is set up once for each group.
        hits = np.random.default_rng(seed).binomial(
            sizes, self.pooled.clip(0, 1).round(9)[..., None], (*self.sizes.shape, draws)
        )
        return np.asarray((hits / sizes).mean(axis=0))

    @property
    def pooled(self) -> Floats:
        pooled = (self.shares * self.sizes).sum(axis=1) / self.sizes.sum(axis=1)
        return np.asarray(pooled[:, None])


@dataclass(frozen=True)
class Means(Estimates):
    """Amounts, as shares of a span of four standard deviations about everyone's mean.

    A small sample of a skewed amount shows too little variance just when its mean is far out. So a
    group's variance is at least a blend with everyone's, and its interval leans to the long tail.
    """

    variances: Any = None  # of one person's share
    skewness: float = 0

    @classmethod
    def of_sums(cls, average: Average, counts: Floats) -> "Means":
        shape = average.shape or Shape()
        mean, variance, sizes = mean_in(counts, average)
        if average.is_root:
            mean, variance = np.sqrt(mean), np.nan_to_num(rates.divide(variance, 4 * mean))
        # Groups' true variances are taken to differ by about a third.
        borrowed = min(10 * (shape.kurtosis - 1), _MOST_BORROWED)
        blend = (sizes * variance + borrowed * shape.deviation**2) / (sizes + borrowed)
        span = 4 * shape.deviation or 1
        lowest = shape.mean - span / 2
        variances = np.maximum(variance, blend) / span**2
        return cls(
            ((mean - lowest) / span)[None], sizes[None], lowest, span, variances, shape.skewness
        )

    def __getitem__(self, groups: Any) -> "Means":
        own = {name: getattr(self, name)[:, groups] for name in ("shares", "sizes")}
        return replace(self, **own, variances=self.variances[groups])

    def complement(self) -> "Means":
        return replace(self, shares=1 - self.shares, skewness=-self.skewness)

    def margins(self, alpha: float) -> Margins:
        """Student's, with Cornish and Fisher's term for skewness on the long side."""
        sizes, z = self.sizes[0], -ndtri(alpha / 2)
        error = self.span * np.sqrt(self.variances / sizes)
        plain = -stdtrit(np.maximum(sizes - 1, 1), alpha / 2) * error
        lean = error * self.skewness * (2 * z**2 + 1) / (6 * np.sqrt(sizes))
        return Margins(self.values, plain - lean.clip(max=0), plain + lean.clip(0))

    strict_margins = margins

    @property
    def widest(self) -> float:
        return np.inf

    @property
    def chance_variances(self) -> Floats:
        return np.asarray(np.average(self.variances, weights=self.sizes[0]) / self.sizes[0])

    def by_chance(self, draws: int, seed: int) -> Floats:
        noise = np.random.default_rng(seed).standard_normal((len(self.variances), draws))
        return np.asarray(noise * np.sqrt(self.chance_variances)[:, None])


def mean_in(counts: Floats, average: Average) -> tuple[Floats, Floats, Floats]:
    """The mean, one person's variance, and the effective size."""
    sums = counts[..., [ONES, average.total, average.squares], :]
    mean, variance = moments(sums[..., WEIGHT])
    ones, total, squares = np.moveaxis(sums[..., SQUARES], -1, 0)
    # Kish's size is too large where heavy people are the unusual ones.
    linearised = (squares - 2 * mean * total + mean**2 * ones).clip(0) / np.where(ones, ones, 1)
    sizes = rates.kish(sums[..., 0, :]) / np.fmax(rates.divide(linearised, variance), 1).round(6)
    return mean, variance * sizes / np.maximum(sizes - 1, 1), sizes


def ratio_interval(
    rate: float, low: float, high: float, base: float, base_low: float, base_high: float
) -> tuple[float, float]:
    """Donner and Zou's interval for rate ÷ base, recovered from the interval of each."""
    product = rate * base
    top_low, top_high = low * (2 * rate - low), high * (2 * rate - high)
    bottom_low, bottom_high = base_low * (2 * base - base_low), base_high * (2 * base - base_high)
    # The lower root is written so that it stays finite where bottom_high is zero.
    lower = top_low / (product + np.sqrt(product**2 - top_low * bottom_high)) if rate else 0.0
    upper = (product + np.sqrt(product**2 - top_high * bottom_low)) / bottom_low
    return float(lower), float(upper)


def auc_size(auc: float, low: float | None, rarer: float, confidence: float) -> float:
    """DeLong's effective size, from an AUC's Wilson bound. The rarer outcome's count is safe."""
    if rarer < _ENOUGH_FOR_DELONG or not low or auc <= low:
        return rarer
    return float(wilson_size(auc, low, confidence))
