"""The cheapest cut-off for everyone that meets the tolerances."""

import numpy as np

from ..fit import Problem, Rule, Strategy
from ..fit.constraints import Constraints
from ..metrics import rates


def fit(problem: Problem) -> Rule:
    constraints, sweep = Constraints(problem), problem.sweep
    allowed = sweep.overall.supported
    values = [constraints.values(counts) for counts in sweep.by_group]
    for group, own in enumerate(values):
        allowed &= constraints.allowed(group, own)
    for metric, width in enumerate(constraints.widths):
        spreads = rates.spread(np.array([own[metric] for own in values]))
        allowed &= ~(spreads > width + rates.SLACK)
    if not allowed.any():
        raise constraints.unmet("single cut-off", sweep.exact)
    costs = np.where(allowed, problem.cost(sweep.overall.counts), np.inf)
    return Rule(problem.rounded(sweep.overall.cut(int(costs.argmin()))))


STRATEGY = Strategy(
    "Best single threshold",
    "The one cut-off that performs best on this data, within any stated tolerances.",
    fit,
    order=60,
    kind="searched",
)
