"""Confidence intervals for rates, their spreads and their ratios, from counts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from statsmodels.stats.proportion import proportion_confint

from ..arrays import Floats
from ..metrics import rates
from ..metrics.cells import PRODUCTS
from ..metrics.definitions import METRICS, Metric, Share
from ..metrics.rates import wilson_size
from .contrasts import Margins, pair_count, widest_lead
from .function_size import size_of

# Under this many events, Wilson's bound strays too often at the levels of simultaneous intervals.
_FEW_EVENTS = 10
_ENOUGH_FOR_DELONG = 50  # people with the rarer outcome


def wilson(share: Any, size: Any, alpha: float) -> tuple[Any, Any]:
    low, high = proportion_confint(share * size, size, alpha, "wilson")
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
        if isinstance(metric, Metric) and metric.function:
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
        return Estimates(self.shares, self.sizes)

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
        full = high > 0.9995 * self.span  # "99.998" would feign precision
        return max(low, 0.0), float(self.span) if full else high

    def variances(self, shares: Floats) -> Floats:
        """Of each group's share, were these the true ones."""
        return np.asarray((shares * (1 - shares) / self.sizes).sum(axis=0) / len(self.shares) ** 2)

    @property
    def pooled(self) -> Floats:
        pooled = (self.shares * self.sizes).sum(axis=1) / self.sizes.sum(axis=1)
        return np.asarray(pooled[:, None])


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
