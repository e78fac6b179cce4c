"""One threshold for everyone, at the overall prevalence."""

from ..fit import Problem, Rule, Strategy


def fit(problem: Problem) -> Rule:
    return Rule(problem.above_chance(problem.prevalence))


STRATEGY = Strategy(
    "Single threshold",
    "One threshold for everyone: a person is flagged if their chance of the outcome is above the "
    "average.",
    fit,
    order=10,
)
