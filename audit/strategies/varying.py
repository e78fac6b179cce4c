"""A threshold for each group, at its shrunken prevalence."""

from ..fit import Problem, Rule, Strategy


def fit(problem: Problem) -> Rule:
    return problem.prevalence_rule(problem.shrinkage)


STRATEGY = Strategy(
    "Varying thresholds",
    "A threshold for each group: its own average chance of the outcome, moved part of the way to "
    "everyone's.",
    fit,
    order=20,
)
