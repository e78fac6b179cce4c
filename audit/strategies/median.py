"""Flag scores beyond the whole sample's median: the "scoring rate" of Local Law 144."""

from ..fit import Cut, Problem, Rule, Strategy


def fit(problem: Problem) -> Rule:
    # People at the median are never on the favourable side.
    harm = problem.settings.flag_means == "harm"
    everyone = problem.tally.everyone
    cut = Cut(everyone.quantile(0.5), inclusive=harm)
    return Rule(problem.rounded(cut) if cut.threshold in everyone.values else cut)


STRATEGY = Strategy(
    "Median split",
    "One threshold at the median of all the scores. It compares scores, not real decisions.",
    fit,
    order=80,
    kind="placed",
)
