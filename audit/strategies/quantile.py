"""One threshold that flags as many people as have the outcome."""

from ..fit import Cut, Problem, Rule, Strategy


def fit(problem: Problem) -> Rule:
    return Rule(Cut.flagging(problem.prevalence, problem.tally.everyone))


STRATEGY = Strategy(
    "Quantile threshold",
    "One threshold for everyone, set so that the share flagged matches the share who had the "
    "outcome.",
    fit,
    order=30,
)
