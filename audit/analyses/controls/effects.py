"""From a fit to each group's gap after the controls, and to each control's part of the rest."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats
from ...metrics import rates
from ...metrics.cells import SQUARES, WEIGHT
from .fit import Fit


def standardised(fit: Fit, *, with_errors: bool = True) -> tuple[Floats, Floats]:
    """What each group's own people get, less what they would in the reference; and its variance."""
    design, controls = fit.design, 1 + len(fit.design.terms)
    own = fit.coefficients[controls:, None]
    gaps, slopes = np.zeros(design.groups.shape), np.zeros((len(own), len(fit.coefficients)))
    weights = design.groups * design.mass[:, WEIGHT]
    totals = weights.sum(axis=1)
    for at, x in design:
        index = fit.coefficients[:controls] @ x[:controls]
        theirs, others = design.mean(index + own), design.mean(index)
        gaps[:, at] = theirs - others
        slopes[:, :controls] += (
            weights[:, at] * (design.slope(theirs) - design.slope(others)) @ x[:controls].T
        )
        slopes[:, controls:] += np.diag((weights[:, at] * design.slope(theirs)).sum(axis=1))
    values = rates.divide(np.einsum("gi,gi->g", weights, gaps), totals)
    if not with_errors:
        return values, values * np.nan
    # With few events, the sandwich is often too small, and the model's own variance is safer.
    variances = [
        np.einsum("ga,ab,gb->g", slopes, each, slopes)
        for each in (fit.covariance, fit.inverse * (not design.is_linear))
    ]
    of_people = ((gaps - values[:, None]) * design.groups) ** 2 @ design.mass[:, SQUARES]
    return values, rates.divide(np.maximum(*variances) + of_people, totals**2)


def of_residuals(fit: Fit, contrasts: Floats) -> tuple[Floats, Floats]:
    """For a fit without groups: contrasts of what it leaves unexplained, and their variances."""
    design, weight = fit.design, fit.design.mass[:, WEIGHT]
    slope = design.slope(design.response - fit.residuals) * weight
    through_fit = sum(contrasts[:, at] * slope[at] @ x.T for at, x in design) @ fit.inverse
    influence = contrasts - np.hstack([through_fit @ x for _, x in design])
    return contrasts @ (weight * fit.residuals), influence**2 @ (
        design.mass[:, SQUARES] * fit.residuals**2
    )


def parts(fit: Fit, contrasts: Floats, names: Sequence[str]) -> Floats:
    """By group and control. Each person is moved straight from the average person to themselves,
    and each control gets what it adds along the way (Aumann and Shapley). No order comes into it.
    """
    design, controls = fit.design, 1 + len(fit.design.terms)
    coefficients, weight = fit.coefficients[:controls], design.mass[:, WEIGHT]
    centre = sum(x[:controls] @ weight[at] for at, x in design) / weight.sum()
    start, by_term = coefficients @ centre, np.zeros((len(contrasts), controls))
    for at, x in design:
        moves = x[:controls] - centre[:, None]
        way = coefficients @ moves
        way[abs(way) < 1e-6] = 1e-6
        rate = (design.mean(start + way) - design.mean(start)) / way
        by_term += contrasts[:, at] * (weight[at] * rate) @ moves.T * coefficients
    belongs = np.array([[term.column == name for name in names] for term in design.terms], float)
    return np.asarray(by_term[:, 1:] @ belongs.reshape(-1, len(names)))
