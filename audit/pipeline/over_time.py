"""Histories of records and of one table, and their place in an audit's record."""

from collections.abc import Callable, Iterator, Sequence

from ..errors import AuditError
from ..periods import Audits, Entry, build_comparison, build_history, line_up
from ..periods.carried import LAST, THIS, standing_in
from ..periods.placing import stated_days, stated_period
from ..periods.terms import choose_strategy
from ..record import Finding, Lookup, Record
from ..record.over_time import History, OverTime
from ..verdicts import ranked
from ..verdicts.status import tally_of_checks
from ..withhold import withhold
from .protect import protected, protected_history, protected_periods
from .split import Split

_ON_PAGE_ONE = ("drift", "incomplete_outcomes", "not_comparable", "regression")


def history_of(
    named: Sequence[tuple[str, Record]], strategy: str | None, below: int | None
) -> History:
    audits = line_up(named)
    return _history(audits, strategy, below, _withholding(below, strategy))


def _withholding(below: int | None, strategy: str | None) -> Callable[[Record], Record]:
    return lambda record: withhold(record, below or 0, keep=strategy)


def _history(
    audits: Audits, strategy: str | None, below: int | None, publish: Callable[[Record], Record]
) -> History:
    if below:
        return protected_history(audits, protected(audits, below, publish), strategy)
    return build_history(audits, strategy)


def comparison_of(
    named: Sequence[tuple[str, Record]], strategy: str | None, below: int | None
) -> History:
    pairs = zip("AB", named, strict=True)
    audits = Audits([Entry(label, record, "order", name) for label, (name, record) in pairs])
    shown = protected(audits, below, _withholding(below, strategy)) if below else audits
    return build_comparison(shown, strategy)


def by_period(split: Split, rest: Split | None = None) -> History:
    """`rest` lacks the people whom the published audit leaves out."""
    audits, below = split.audits(), split.settings.suppress_below
    if not below:
        return build_history(audits, split.strategy)
    shown = protected_periods(rest or split, rest.audits() if rest else audits, below)
    return protected_history(audits, shown, split.strategy)


def since(previous: Record, record: Record, published: Record, gate: str | None) -> History:
    """No file name goes into it, so that it can be verified from anywhere."""
    before, now = stated_days(previous), stated_days(record)
    labels = stated_period(previous), stated_period(record)
    if before and now and before > now:
        raise AuditError(
            f"The audit in --previous is of {labels[0]}, which is later than this one's "
            f"{labels[1]}. Name an earlier audit, or check --period."
        )
    if not all(labels) or labels[0] == labels[1]:
        labels = LAST, THIS
    entries = [Entry(*pair, "order") for pair in zip(labels, (previous, record), strict=True)]
    repeats = previous.is_of_same_rows(record)
    stale = "it is of the same data as the last audit" if repeats else None
    entries = entries[1:] if repeats else entries
    strategy = choose_strategy(entries, gate if gate in Lookup(record).strategies else None)
    carried = list(standing_in(previous, strategy))
    audits = Audits(entries, no_latest=stale, carried=carried)
    below = published.withheld.below if published.withheld else None
    publish = _withholding(below, strategy)
    return _history(audits, strategy, below, lambda r: published if r is record else publish(r))


def with_over_time(record: Record, over_time: OverTime) -> Record:
    """Add the findings, count the checks again, and choose page one anew."""
    audit = Lookup(record)
    among_checks = any(finding.check for finding in record.findings)
    added = list(_for_the_report(over_time, among_checks, gated=bool(audit.settings.gate)))
    findings = [*record.findings, *added]
    if among_checks:
        findings = [finding for finding in findings if finding.code != "checks"]
        findings += tally_of_checks(audit, findings)
    return record.model_copy(
        update={"over_time": over_time, "findings": ranked(findings, record.words)}
    )


def _for_the_report(over_time: OverTime, among_checks: bool, *, gated: bool) -> Iterator[Finding]:
    for history, check in (
        (over_time.history, "Check that the latest period is no worse"),
        (over_time.since, "Check that it is no worse than the last audit"),
    ):
        if history is None:
            continue
        for finding in (f for f in history.findings if f.code != "hypothetical_rules"):
            update: dict[str, object] = {}
            if finding.code not in _ON_PAGE_ONE:
                update["severity"] = None
            elif finding.check and among_checks:
                update |= {"headline": check, "section": "checks", "severity": None, "groups": []}
                update["attribute"] = history.words.by(history.columns)
            elif finding.check and finding.severity in ("no_gap", "context"):
                update["severity"] = "context" if gated else "choice"
            elif finding.code == "incomplete_outcomes" and history is over_time.history:
                update["message"] = (
                    f"{finding.message} The rest of this report includes those periods."
                )
            yield finding.model_copy(update=update)
