"""The four-fifths rule of the US Uniform Guidelines on Employee Selection Procedures."""

from collections.abc import Iterator

from ..analyses.selection.rows import Impact
from ..metrics.rates import FOUR_FIFTHS
from ..metrics.tolerances import IMPACT_RATIO
from ..record import Finding, Lookup
from ..verdicts.limits import Limit
from ..verdicts.standard import Item, StandardMethod, search_for_alternatives, under_current_rule
from ..words import listed, quoted, ratio

RULE = Limit(
    "four_fifths", "Four-fifths rule", IMPACT_RATIO, FOUR_FIFTHS, fails_if_significant=True
)


def findings(audit: Lookup) -> Iterator[Finding]:
    for (strategy, attribute), rows in list(audit.impact.items()):
        smaller = [r for r in rows if r.significant and r.shortfall and not r.below_four_fifths]
        if smaller and audit.in_use:
            yield Finding(
                code="significant_gap",
                status="note",
                strategy=strategy,
                attribute=attribute,
                metric="positive_rate",
                headline=f"A gap by {audit.label(attribute)} to the reference is significant, "
                "though within four-fifths",
                message=f"Under {audit.under(strategy)}, this is more than chance: "
                f"{_ratios(smaller)}. Such a gap can count if it also matters in practice.",
                section="checks",
                groups=[*(row.group for row in smaller), smaller[0].reference or ""],
            )


def _ratios(rows: list[Impact]) -> str:
    ratios = listed((f"{quoted(row.group)} at {ratio(row.ratio or 0)}" for row in rows), 4)
    return f"{ratios}, against {quoted(rows[0].reference or '')}"


def items(audit: Lookup) -> Iterator[Item]:
    yield under_current_rule(audit, "Selection rates by group", "selection")
    yield under_current_rule(
        audit, "Each rate against four-fifths of the highest", "checks", "flag_means"
    )
    yield under_current_rule(
        audit, "Statistical significance, and small numbers", "selection", "flag_means"
    )
    yield search_for_alternatives(audit, "Alternatives with less adverse impact")
    failed = any(
        f.code == RULE.code and f.status == "fail" and f.strategy == audit.in_use
        for f in audit.record.findings
    )
    step = "Supply a validation study, which the Guidelines ask for where there is adverse impact."
    yield Item(
        "Validity, where there is adverse impact",
        None,
        "A validation study.",
        step=step if failed else None,
    )


STANDARD = StandardMethod(
    "uniform-guidelines",
    "Uniform Guidelines, 29 CFR 1607.4(D)",
    items,
    findings,
    limits=(RULE,),
    us_filing=True,
)
