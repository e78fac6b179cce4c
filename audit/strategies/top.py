"""Flag the highest scores, up to a programme's capacity."""

from ..fit import CannotFit, Cut, Problem, Rule, Strategy
from ..metrics.cells import WEIGHT
from ..settings.values import fraction


def fit(problem: Problem) -> Rule:
    capacity, everyone = problem.settings.capacity, problem.tally.everyone
    if capacity is None:
        raise CannotFit("needs --capacity, such as 500 or 3%")
    total = float(everyone.total[WEIGHT])
    places = fraction(capacity) * total if capacity.endswith("%") else int(capacity)
    target = min(places / total, 1)
    left_out = total - places - total * 1e-12  # 7% of 100 must not round to under 7 places
    if left_out <= 0:
        return Rule(problem.rounded(Cut(float(everyone.values[0]), inclusive=True, target=target)))
    return Rule(problem.rounded(Cut(float(everyone.at_weight(left_out)), target=target)))


STRATEGY = Strategy(
    "Top scores",
    "One threshold that fills the stated capacity, without exceeding it or splitting ties.",
    fit,
    order=5,
    kind="placed",
)
