"""The cheapest thresholds by group that meet the tolerances."""

import numpy as np

from ..fit import CannotFit, Cut, Problem, Rule, Strategy
from ..fit.bands import Search
from ..fit.candidates import Candidates, shared_candidates
from ..fit.constraints import Constraints
from ..fit.rounding import FEWEST_WITH_SCORE_FIGURES
from ..metrics.cells import PEOPLE
from ..metrics.rates import total
from ..tally import Scores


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
    cheapest = np.where(shared.supported, problem.cost(shared.counts), np.inf).argmin()
    overall = problem.rounded(shared.cut(int(cheapest)))
    bounds_share_flagged = "positive_rate" in problem.settings.bounded_metrics
    chosen = zip(by_code.items(), np.hstack(positions)[choice], strict=True)
    by_group = {
        # With no known outcomes and nothing to meet, every threshold ties; take the overall one.
        problem.groups.labels[code]: _own_cut(problem, candidates, position, overall)
        if problem.cost(candidates.counts).any() or bounds_share_flagged
        else overall
        for (code, candidates), position in chosen
    }
    return Rule(overall, problem.groups.name, by_group)


def _own_cut(problem: Problem, candidates: Candidates, position: int, overall: Cut) -> Cut:
    """A tiny group takes the overall threshold where that decides alike, as it tells nothing."""
    tiny = total(candidates.counts[0], mass=PEOPLE) < FEWEST_WITH_SCORE_FIGURES
    if tiny and candidates.starts.searchsorted(overall.bound, "right") == position:
        return overall
    # Where only some scores were tried, everyone's keep the decisions the same.
    own = Scores(candidates.starts) if problem.own_candidates[1] else None
    return problem.rounded(candidates.cut(position), own)


STRATEGY = Strategy(
    "Best varying thresholds",
    "The thresholds by group that perform best on this data, within any stated tolerances.",
    fit,
    order=70,
    kind="searched",
)
