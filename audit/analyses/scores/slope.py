"""Calibration's intercept and slope: the outcome's logistic regression on the scores' log-odds."""

import numpy as np
from scipy.special import expit, logit, ndtri

from ...arrays import Bools, Floats
from ...metrics import rates
from ...metrics.cells import PEOPLE, SQUARES, WEIGHT
from ...tally import Scores

_FEWEST = 10  # people with each outcome
_MOST_EXACT = 5000  # scores; more are put in bands, which moves a slope by under 0.0001
_EDGES = expit(np.arange(-2500, 2501) / 100)
_MOST_STEPS = 40


def intercept_and_slope(
    negatives: Scores, positives: Scores, alpha: float
) -> dict[str, float | None]:
    """By the fields of `Quality`. Scores of exactly 0 and 1 have no log-odds, and are left out."""
    (odds, mass), (other_odds, other_mass) = map(_log_odds, (negatives, positives))
    if min(mass[:, PEOPLE].sum(), other_mass[:, PEOPLE].sum()) < _FEWEST:
        return {}
    x, ones = np.append(odds, other_odds), np.ones(len(odds) + len(other_odds))
    outcome, mass = np.arange(len(x)) >= len(odds), np.vstack([mass, other_mass])
    fits = {"intercept": _last_coefficient(ones[None], x, outcome, mass)}
    if other_odds[0] < odds[-1] and odds[0] < other_odds[-1]:  # or the slope is infinite
        fits["slope"] = _last_coefficient(np.array([ones, x - x.mean()]), 0 * x, outcome, mass)
    z = -ndtri(alpha / 2)
    return {
        name + ending: rates.defined(round(value + side * z * error, 7))
        for name, (value, error) in fits.items()
        for ending, side in (("", 0), ("_low", -1), ("_high", 1))
    }


def _log_odds(scores: Scores) -> tuple[Floats, Floats]:
    first, last = scores.values.searchsorted(0, "right"), scores.values.searchsorted(1)
    starts = np.arange(first, last)
    if len(starts) > _MOST_EXACT:
        starts = np.union1d(first, scores.values.searchsorted(_EDGES).clip(first, last - 1))
    mass = np.diff(scores.first(np.append(starts, last)), axis=0)
    sums = np.add.reduceat(scores.weighted(scores.values)[:last], starts) if len(starts) else starts
    means = rates.divide(sums, mass[:, WEIGHT])
    usable = (means > 0) & (means < 1)
    return logit(means[usable]), mass[usable]


def _last_coefficient(
    terms: Floats, offset: Floats, outcome: Bools, mass: Floats
) -> tuple[float, float]:
    """With its standard error. Newton's method is written out, as it runs twice for every group and
    statsmodels takes twenty times as long to set up."""
    weight, coefficients = mass[:, WEIGHT], np.zeros(len(terms))
    for _ in range(_MOST_STEPS):
        chance = expit(coefficients @ terms + offset)
        information = terms * (weight * chance * (1 - chance)) @ terms.T
        if not np.linalg.det(information / weight.sum()) > 1e-30:
            break
        inverse = np.linalg.inv(information)
        step = inverse @ (terms @ (weight * (outcome - chance)))
        coefficients += step / max(abs(step).max() / 2, 1)
        if abs(step).max() < 1e-8:
            if not np.array_equal(weight, mass[:, SQUARES]):
                inverse = (
                    inverse
                    @ (terms * (mass[:, SQUARES] * (outcome - chance) ** 2) @ terms.T)
                    @ inverse
                )
            return float(coefficients[-1]), float(np.sqrt(inverse[-1, -1]))
    return np.nan, np.nan
