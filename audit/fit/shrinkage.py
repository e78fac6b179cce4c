"""Choose from the data how far each group's prevalence moves to the overall one."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import betaln

from ..arrays import Floats

_LOG_CONCENTRATIONS = (np.log(0.05), np.log(1e7))


def hierarchical(positives: Floats, sizes: Floats) -> Floats:
    """Each group's weight under a beta-binomial model, fitted by maximum likelihood."""
    if len(sizes) < 2 or positives.sum() in (0, sizes.sum()):
        return np.ones(len(sizes))

    def misfit(log_concentration: float) -> float:
        def at_mean(mean: float) -> float:
            a, b = np.exp(log_concentration) * np.array([mean, 1 - mean])
            return float((betaln(a, b) - betaln(positives + a, sizes - positives + b)).sum())

        return float(minimize_scalar(at_mean, bounds=(0, 1), options={"xatol": 1e-9}).fun)

    # The likelihood is flat for large concentrations, so a scan finds the hill first.
    scan = np.linspace(*_LOG_CONCENTRATIONS, 14)
    best = int(np.argmin([misfit(point) for point in scan]))
    if best == len(scan) - 1:  # the groups differ no more than chance would make them
        return np.ones(len(sizes))
    concentration = np.exp(minimize_scalar(misfit, bounds=scan[[max(best - 1, 0), best + 1]]).x)
    return np.asarray(concentration / (concentration + sizes))


def cross_validated(positives: Floats, sizes: Floats) -> Floats:
    """One weight: that with which shrunken prevalences best predict each left-out outcome.

    The criterion is the leave-one-out squared error, with every group counting equally.
    """
    usable = sizes > 1
    if usable.sum() < 2:
        return np.ones(len(sizes))
    weights = np.linspace(1, 0, 101)[:, None]  # from 1, so that a tie pools more
    x, n = positives[usable], sizes[usable]
    error = np.zeros(len(weights))
    for outcome, share in ((1, x / n), (0, 1 - x / n)):
        own = (x - outcome) / (n - 1)
        overall = (positives.sum() - outcome) / (sizes.sum() - 1)
        error += (share * ((1 - weights) * own + weights * overall - outcome) ** 2).sum(axis=1)
    return np.full(len(sizes), round(weights[error.argmin(), 0], 2))


METHODS = {"hierarchical": hierarchical, "cv": cross_validated}
