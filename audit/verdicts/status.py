"""All of a rule's checks together: the status on page one, and the gate."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from ..metrics.definitions import distinct_metric
from ..record import Finding, Lookup
from ..record.lookup import gathered
from ..words import counted, listed, lower_first, quoted
from .phrases import place_in_brief


def gate_status(findings: Iterable[Finding], strategy: str) -> int:
    """0 where every check of the strategy passes, 1 where one fails, else 3."""
    statuses = {f.status for f in findings if f.check and f.strategy == strategy}
    return 1 if "fail" in statuses else 0 if statuses == {"pass"} else 3


def tally_of_checks(audit: Lookup, findings: Sequence[Finding]) -> Iterator[Finding]:
    gated = audit.settings.gate == audit.checked
    strategy = audit.checked
    checks = [f for f in findings if f.check and f.strategy == strategy]
    if not checks:
        return
    finding = partial(Finding, code="checks", status="note", strategy=strategy, section="checks")
    if not (audit.in_use or gated):
        message = "No rule in use was given, so only hypothetical rules could be checked."
        yield finding(headline="No verdict on the system", message=message)
        return
    headline, message = _counted(audit, checks)
    unjudged = [n for c in checks if c.attribute in audit.columns for n in c.not_judged]
    telling = _most_telling(audit, checks, findings)
    if telling:
        message += f" {telling.message}"
    elif unjudged and gate_status(checks, strategy) == 0:
        message += f" Too small to judge: {listed(map(quoted, dict.fromkeys(unjudged)), 4)}."
    if audit.in_use not in (None, strategy) and gate_status(findings, audit.lead) == 1:
        message += " The rule in use fails a check."
    hypothetical = strategy not in (audit.in_use, *audit.challengers)
    rule = audit.under(strategy) + ", which is hypothetical" * hypothetical
    yield finding(
        headline=f"Under {rule}, {headline}",
        message=message,
        stratum=telling.stratum if telling else None,
        stage=telling.stage if telling else None,
        groups=telling.groups if telling else [],
    )


def _most_telling(
    audit: Lookup, checks: list[Finding], findings: Sequence[Finding]
) -> Finding | None:
    """The check whose reason no finding gives: why it is undecided, or which pair fails it."""

    def subject(finding: Finding) -> tuple[object, ...]:
        metric = distinct_metric(finding.metric or "")
        return finding.strategy, finding.attribute, finding.stratum, finding.stage, metric

    told = [f for f in findings if f.severity in ("primary", "harm")]
    pairs = {(subject(f), *sorted(f.groups[:2])) for f in told}
    harmed = {(subject(f), name) for f in told for name in f.below}
    failed = [check for check in checks if check.status == "fail" and check.metric]
    of_columns = [check for check in failed if check.attribute in audit.columns]
    untold = (
        check
        for check in of_columns or failed
        if (subject(check), *sorted(check.groups[:2])) not in pairs
        and (subject(check), check.harmed) not in harmed
    )
    if gate_status(checks, checks[0].strategy or "") == 3:
        return next(check for check in checks if check.status != "pass")
    return next(untold, None)


def _counted(audit: Lookup, checks: list[Finding]) -> tuple[str, str]:
    failed = [check for check in checks if check.status == "fail"]
    undecided = [check for check in checks if check.status not in ("pass", "fail")]
    if failed:
        named, verbs, opening = failed, ("fails", "fail"), "Failed"
    elif undecided:
        named, verbs, opening = undecided, ("is undecided", "are undecided"), "Undecided"
    else:
        named, verbs, opening = checks, ("passes", "pass"), "Passed"
    kinds = (
        "the " * (alike[0].code != "no_worse")
        + lower_first(headline)
        + f", by {listed(where(audit, check) for check in alike)}" * bool(alike[0].attribute)
        for headline, alike in gathered(named, "headline").items()
    )
    message = f"{opening}: {'; '.join(kinds)}."
    if failed and undecided:
        message += f" {counted(len(undecided), 'more is', 'more are')} undecided."
    subject = "the check" if len(checks) == 1 else f"{len(named)} of {len(checks)} checks"
    return f"{subject} {verbs[len(named) > 1]}", message


def where(audit: Lookup, check: Finding) -> str:
    return audit.label(check.attribute) + f" ({place_in_brief(audit, check)})" * check.of_a_part
