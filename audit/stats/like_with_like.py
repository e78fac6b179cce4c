"""The gap in a mean between two groups, among people who are in the same stratum."""

from typing import Any

import numpy as np
from scipy.stats import chi2

from ..arrays import Floats
from ..metrics.cells import PEOPLE, SQUARES, WEIGHT
from ..metrics.rates import divide
from .paired import Difference

_FEWEST_FREE = 10  # people beyond one a stratum, to tell the variance from
_FULL_CELL = 20


def like_with_like(own: Floats, others: Floats) -> Difference:
    """Each is (…, strata, sums of 1, x and x², 3 masses). It is least squares with an effect for
    each stratum, and the larger of the robust error and the usual one."""
    has_both = (own[..., :1, [WEIGHT]] > 0) & (others[..., :1, [WEIGHT]] > 0)
    pair = np.array([own * has_both, others * has_both])
    weights, people = pair[..., 0, WEIGHT], pair[..., 0, PEOPLE].sum(axis=0)
    whole, means = weights.sum(axis=0), divide(pair[..., 1, WEIGHT], weights)
    parts = divide(weights.prod(axis=0), whole)
    parts = divide(parts, np.nansum(parts, axis=-1, keepdims=True))
    gap = np.nansum(parts * (means[0] - means[1]), axis=-1)
    fitted = divide(pair[..., 1, WEIGHT].sum(axis=0), whole) + gap[..., None] * divide(
        np.array([weights[1], -weights[0]]), whole
    )
    by_weight, by_square = (_squared_about(fitted, pair[..., mass]) for mass in (WEIGHT, SQUARES))
    usual = divide(by_weight.sum(axis=0), whole) * pair[..., 0, SQUARES]
    factor = divide(parts, weights) ** 2 * divide(people, people - 1)
    variance = np.maximum(*(np.nansum(factor * each, axis=(0, -1)) for each in (by_square, usual)))
    free = (people - 1).clip(0).sum(axis=-1) - 1
    # The last factor widens it about as Student's t would, far into the tails.
    error = np.sqrt(variance) * (1 + divide(4, free))
    return Difference(0, *np.where(free >= _FEWEST_FREE, [gap, error], np.nan))


def _squared_about(centre: Floats, sums: Floats) -> Any:
    ones, total, squares = np.moveaxis(sums, -1, 0)
    return np.maximum(squares - 2 * centre * total + centre**2 * ones, 1e-14 * squares)


def agreement(own: Floats, others: Floats) -> float:
    """The p of Cochran's test that the full strata share one gap."""
    full = np.minimum(own[:, 0, PEOPLE], others[:, 0, PEOPLE]) >= _FULL_CELL
    each = like_with_like(own[full, None], others[full, None])
    if len(usable := np.flatnonzero(each.error > 0)) < 2:
        return np.nan
    gaps, weights = each.value[usable], each.error[usable] ** -2
    return float(chi2.sf(weights @ (gaps - np.average(gaps, weights=weights)) ** 2, len(gaps) - 1))
