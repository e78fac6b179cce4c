"""The cheapest thresholds by group that meet the tolerances."""

import numpy as np

from ..fit import CannotFit, Problem, Rule, Strategy
from ..fit.bands import Search
from ..fit.candidates import shared_candidates
from ..fit.constraints import Constraints
from ..tolerances import bounded_metrics


def fit(problem: Problem) -> Rule:
    constraints = Constraints(problem)
    by_code, exact = problem.own_candidates
    if not by_code:
        raise CannotFit("needs people whose group is known")
    positions, costs, values = [], [], []
    for code, candidates in by_code.items():
        own = constraints.values(candidates.counts)
        allowed = np.flatnonzero(constraints.allowed(code, own) & candidates.supported)
        positions.append(allowed)
        costs.append(problem.cost(candidates.counts)[allowed])
        values.append(own[:, allowed])
    group = np.repeat(np.arange(len(by_code)), [len(allowed) for allowed in positions])
    search = Search(group, np.hstack(costs), np.hstack(values), constraints.widths, len(by_code))
    choice, complete = search.cheapest()
    if choice is None:
        raise constraints.unmet("set of thresholds", exact and complete)

    shared, _ = shared_candidates(problem.tally, len(by_code))
    overall = shared.cut(
        int(np.where(shared.supported, problem.cost(shared.counts), np.inf).argmin())
    )
    bounds_share_flagged = "positive_rate" in bounded_metrics(problem.settings.tolerance)
    chosen = zip(by_code.items(), np.hstack(positions)[choice], strict=True)
    by_group = {
        # With no known outcomes and nothing to meet, every threshold ties; take the overall one.
        problem.groups.labels[code]: candidates.cut(position)
        if problem.cost(candidates.counts).any() or bounds_share_flagged
        else overall
        for (code, candidates), position in chosen
    }
    return Rule(overall, problem.groups.name, by_group)


STRATEGY = Strategy(
    "Best varying thresholds",
    "The thresholds by group that perform best on this data, within any stated tolerances.",
    fit,
    order=70,
    kind="searched",
)
