"""In each group, flag a share equal to its shrunken prevalence."""

from dataclasses import replace

from ..fit import Cut, Problem, Rule, Strategy
from ..fit.rounding import FEWEST_WITH_SCORE_FIGURES
from ..metrics.cells import PEOPLE
from ..tally import Scores


def fit(problem: Problem) -> Rule:
    shares = problem.shrunken(problem.shrinkage).items()
    groups = map(Scores.merged, problem.tally.groups(problem.groups))
    by_group = {
        label: replace(Cut.flagging(share, scores), shrinkage=weight)
        for (label, (share, weight)), scores in zip(shares, groups, strict=True)
        if scores.total[PEOPLE] >= FEWEST_WITH_SCORE_FIGURES  # or it would be someone's score
    }
    return Rule(
        Cut.flagging(problem.prevalence, problem.tally.everyone), problem.groups.name, by_group
    )


STRATEGY = Strategy(
    "Group quantiles",
    "A threshold for each group, set so that its share flagged matches its own rate of the "
    "outcome, moved part of the way to everyone's.",
    fit,
    order=40,
)
