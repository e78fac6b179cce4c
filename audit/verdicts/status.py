"""All of a rule's checks together: the status on page one, and the gate."""

from collections.abc import Iterable, Iterator, Sequence

from ..record import Finding, Lookup
from ..record.lookup import gathered
from ..words import counted, listed, lower_first, quoted


def gate_status(findings: Iterable[Finding], strategy: str) -> int:
    """0 where every check of the strategy passes, 1 where one fails, else 3."""
    statuses = {f.status for f in findings if f.check and f.strategy == strategy}
    return 1 if "fail" in statuses else 0 if statuses == {"pass"} else 3


def tally_of_checks(look: Lookup, findings: Sequence[Finding]) -> Iterator[Finding]:
    gated = look.settings["gate"] in look.strategies
    strategy = look.settings["gate"] if gated else look.lead
    checks = [f for f in findings if f.check and f.strategy == strategy]
    if not checks:
        return
    quoted_check = None
    if not (look.in_use or gated):
        headline = "No verdict on the system"
        message = "No rule in use was given, so only hypothetical rules could be checked."
    else:
        headline, message = _counted(checks)
        # Page one's findings say why a check fails, but not why one is undecided.
        if gate_status(checks, strategy) == 3:
            quoted_check = next(check for check in checks if check.status != "pass")
            message += f" {quoted_check.message}"
        rule = look.under(strategy) + ", which is hypothetical" * (strategy != look.in_use)
        headline = f"Under {rule}, {headline}"
    yield Finding(
        code="checks",
        status="note",
        strategy=strategy,
        headline=headline,
        message=message,
        section="checks",
        stratum=quoted_check.stratum if quoted_check else None,
        groups=quoted_check.groups if quoted_check else [],
    )


def _counted(checks: list[Finding]) -> tuple[str, str]:
    failed = [check for check in checks if check.status == "fail"]
    undecided = [check for check in checks if check.status not in ("pass", "fail")]
    if failed:
        named, verbs, opening = failed, ("fails", "fail"), "Failed"
    elif undecided:
        named, verbs, opening = undecided, ("is undecided", "are undecided"), "Undecided"
    else:
        named, verbs, opening = checks, ("passes", "pass"), "Passed"
    kinds = (
        f"the {lower_first(headline)}, by {listed(map(_where, alike))}"
        for headline, alike in gathered(named, "headline").items()
    )
    message = f"{opening}: {'; '.join(kinds)}."
    if failed and undecided:
        message += f" {counted(len(undecided), 'more is', 'more are')} undecided."
    subject = "the check" if len(checks) == 1 else f"{len(named)} of {len(checks)} checks"
    return f"{subject} {verbs[len(named) > 1]}", message


def _where(check: Finding) -> str:
    return f"{check.attribute or ''}{f' (in {quoted(check.stratum)})' if check.stratum else ''}"
