"""Section 1557's rule on decision support tools in patient care, with TRIPOD+AI's items."""

from collections.abc import Iterator

from ..record import Lookup
from ..verdicts.standard import Item, StandardMethod, given, under_current_rule


def items(audit: Lookup) -> Iterator[Item]:
    yield Item(
        "45 CFR 92.210(b): identify inputs that measure race, colour, national origin, sex, age or "
        "disability",
        None,
        "The tool's inputs, which scores cannot show.",
        step="List the tool's inputs, and mark any that measure a protected characteristic.",
    )
    risk = under_current_rule(
        audit, "45 CFR 92.210(c): the risk of discrimination", "results", "outcome"
    )
    yield risk._replace(to_supply=risk.to_supply or "Any of those six that is not compared here.")
    yield given(
        audit,
        "45 CFR 92.210(c): efforts to mitigate it",
        "signoff",
        "review_decision",
        "review_reasons",
    )
    threshold = under_current_rule(
        audit, "TRIPOD+AI 15: the threshold, and its rationale", "benefit", "score", "outcome"
    )
    yield threshold._replace(to_supply=threshold.to_supply or "Why this threshold was chosen.")
    yield given(
        audit,
        "TRIPOD+AI 23a: performance in key subgroups, with intervals",
        "scores",
        "score",
        "outcome",
    )


STANDARD = StandardMethod("section-1557", "Section 1557 and TRIPOD+AI", items, us_filing=True)
