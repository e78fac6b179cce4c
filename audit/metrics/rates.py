"""Metrics of counts, for many groups or thresholds at once. NaN means undefined."""

from collections.abc import Iterable, Sequence
from functools import cache
from statistics import NormalDist
from typing import Any

import numpy as np

from ..arrays import Floats
from .cells import EVERYONE, FLAGGED, FURTHER, KNOWN, PEOPLE, PRODUCTS, SQUARES, WEIGHT
from .definitions import METRICS, Metric, Share

SLACK = 1e-12  # 0.8 − 0.7 is a little over 0.1 in floating point
SIZEABLE = 0.02  # of the people whose group is known
FOUR_FIFTHS = 0.8
_ENOUGH_EVENTS = 20
CLEARLY_FEWER = 0.85  # of Kish's effective size


def divide(top: Any, bottom: Any) -> Any:
    return top / np.where(bottom > 0, bottom, np.nan)


@cache
def _indicator(cells: tuple[int, ...]) -> Floats:
    return np.isin(EVERYONE, cells).astype(float)


def total(counts: Floats, cells: Iterable[int] = EVERYONE, mass: int = WEIGHT) -> Any:
    if counts.shape[-2] > FURTHER:
        return counts[..., list(cells), mass].sum(axis=-1)
    return counts[..., mass] @ _indicator(tuple(cells))


def mass_of(counts: Floats, cells: Sequence[int] = EVERYONE) -> Floats:
    """People, weight and squared weight, added over these cells."""
    if counts.shape[-2] > FURTHER:
        return np.asarray(counts[..., list(cells), :PRODUCTS].sum(axis=-2))
    return _indicator(tuple(cells)) @ counts[..., :PRODUCTS]


def share_of(share: Share, counts: Floats) -> Any:
    return divide(total(counts, share.numerator), total(counts, share.denominator))


def four_cells(metric: Metric, counts: Floats) -> Floats:
    """The people whom a function is of."""
    cells = counts[..., KNOWN, :]
    if metric.of_everyone:
        cells[..., :2, :] += counts[..., 4:FURTHER, :]
    return cells


def rate(metric: Metric | str, counts: Floats) -> Any:
    """A name must be that of a metric which every audit has."""
    metric = METRICS[metric] if isinstance(metric, str) else metric
    if metric.of_further:
        return metric.of_further(counts[..., FURTHER:, WEIGHT])
    if metric.function:
        with np.errstate(all="ignore"):
            return metric.function(four_cells(metric, counts)[..., WEIGHT])
    return sum(share_of(share, counts) for share in metric.shares) / len(metric.shares)


def why_undefined(metric: Metric, counts: Floats) -> str:
    """For one group."""
    if metric.needs_outcomes and not total(counts, KNOWN):
        return "no known outcomes"
    if metric.average:
        return "so few people would give their own amounts away"
    if metric.sizes:
        return "its function is not at hand, to work it out for these people"
    empty = [share.when_empty for share in metric.shares if not total(counts, share.denominator)]
    return empty[-1] if empty else "it has no value for these counts"


def kish(mass: Floats) -> Any:
    """Kish's effective sample size: the number of people, where weights are equal."""
    people, weight, squares = np.moveaxis(mass, -1, 0)
    # A difference of large sums can lose the squares of small weights.
    return divide(weight, np.maximum(divide(squares, weight), divide(weight, people)))


def effective_size(counts: Floats, cells: Sequence[int] = EVERYONE) -> Any:
    return kish(mass_of(counts, cells))


def _linearised_size(part: Floats, whole: Floats) -> Any:
    """The size at which a plain proportion has the variance of this weighted one."""
    value = divide(part[..., WEIGHT], whole[..., WEIGHT]).clip(0, 1)
    inside, outside = part[..., SQUARES], whole[..., SQUARES] - part[..., SQUARES]
    variance = inside * (1 - value) ** 2 + outside * value**2
    return divide(value * (1 - value) * whole[..., WEIGHT] ** 2, variance)


def sample_size(share: Share, counts: Floats) -> Any:
    part, whole = mass_of(counts, share.numerator), mass_of(counts, share.denominator)
    size = size_behind(part, whole)
    if counts.shape[-1] == PRODUCTS:
        return size
    # The size that gives the cluster-robust variance, where enough stands behind that.
    value = divide(part[..., WEIGHT], whole[..., WEIGHT])
    residuals = _indicator(share.numerator) - value[..., None] * _indicator(share.denominator)
    variance = np.einsum("...a,...ab,...b", residuals, counts[..., PRODUCTS:], residuals)
    robust = np.minimum(
        divide(value * (1 - value) * whole[..., WEIGHT] ** 2, variance), whole[..., PEOPLE]
    )
    return np.where(
        (variance > 0) & (np.minimum(value, 1 - value) * size >= _ENOUGH_EVENTS), robust, size
    )


def size_behind(part: Floats, whole: Floats) -> Any:
    """The effective size behind one mass as a share of another.

    Kish's takes weights to be unrelated to what is counted. Where heavy people are clearly the
    unusual ones, it is too large, and the size that gives the linearised variance is used.
    """
    if (whole == whole[..., :1]).all():  # no weights
        return np.where(whole[..., PEOPLE] > 0, whole[..., PEOPLE], np.nan)
    size, linearised = kish(whole), _linearised_size(part, whole)
    return np.where(
        (linearised > 0) & (linearised < CLEARLY_FEWER * size), np.maximum(linearised, 1), size
    )


def is_small(counts: Floats, min_group_size: int) -> Any:
    return ~(effective_size(counts) >= min_group_size - 1e-9)


def favoured_cells(flag_means: str | None) -> tuple[int, ...]:
    return tuple(cell for cell in EVERYONE if (cell in FLAGGED) != (flag_means == "harm"))


def favourable(flag_means: str | None) -> Share:
    """The share who get the decision that is good for them; with no meaning, the share flagged."""
    return Share(favoured_cells(flag_means), EVERYONE, "no people")


def is_sizeable(counts: Floats) -> Any:
    """Whether each of these groups holds 2% of their people, or of their weight."""
    masses = mass_of(counts)[..., [PEOPLE, WEIGHT]]
    return (masses >= (SIZEABLE - SLACK) * masses.sum(axis=0)).any(axis=-1)


def may_be_reference(counts: Floats, min_group_size: int, *, of_any_share: bool = False) -> Any:
    """The groups that others are held against: neither small nor under 2%, as far as any is."""
    sizeable, large = is_sizeable(counts) | of_any_share, ~is_small(counts, min_group_size)
    choices = (sizeable & large, sizeable, large)
    return next((groups for groups in choices if groups.any()), np.ones(len(counts), bool))


def is_trivial(counts: Floats) -> Any:
    """Whether everyone is flagged, or no one."""
    flagged = total(counts, FLAGGED, PEOPLE)
    return (flagged == 0) | (flagged == total(counts, EVERYONE, PEOPLE))


def spread(values: Floats) -> Any:
    """Highest less lowest along the first axis; undefined without two defined values."""
    highest = np.fmax.reduce(values, axis=0, initial=-np.inf)
    lowest = np.fmin.reduce(values, axis=0, initial=np.inf)
    return np.where((~np.isnan(values)).sum(axis=0) > 1, highest - lowest, np.nan)


def defined(value: Any) -> float | None:
    """A figure as the record holds it."""
    return float(value) if np.isfinite(value) else None


def stable(value: Any) -> float | None:
    """As `defined`, without the last digits of a long sum, which depend on how it was added."""
    return defined(float(f"{value:.11g}"))


def wilson_size(share: Any, bound: Any, confidence: float) -> Any:
    """The size at which a share has this Wilson bound."""
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    return z**2 * bound * (1 - bound) / (share - bound) ** 2
