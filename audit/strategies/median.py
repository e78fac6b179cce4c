"""Flag scores beyond the whole sample's median: the "scoring rate" of Local Law 144."""

from ..fit import Cut, Problem, Rule, Strategy


def fit(problem: Problem) -> Rule:
    # People at the median are never on the favourable side.
    harm = problem.settings.flag_means == "harm"
    return Rule(Cut(problem.tally.everyone.quantile(0.5), inclusive=harm))


STRATEGY = Strategy(
    "Median split",
    "One threshold at the median of all the scores. It compares scores, not real decisions.",
    fit,
    order=80,
    kind="placed",
)
