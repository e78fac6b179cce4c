"""Keep small groups out of a history, in every period alike."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ..errors import AuditError
from ..periods import Audits, build_history
from ..periods.entry import GroupKey, key_of, note
from ..periods.findings import numbered
from ..record import Finding, Lookup, Record
from ..record.over_time import History
from ..withhold import withhold
from ..withhold.handful import large_rows_among, most_to_leave_out
from ..words import counted
from .split import Split


def protected(
    audits: Audits,
    below: int,
    publish: Callable[[Record], Record],
    beside: Sequence[Record] = (),
) -> Audits:
    """A group that any period withholds, or any record `beside` them, leaves all the periods."""
    hidden: set[GroupKey] = set()

    def withheld(record: Record, label: str) -> Record:
        try:
            left = publish(record)
        except AuditError as error:
            raise AuditError(f"In {label}: {error}") from None
        hidden.update(_groups(record) - _groups(left))
        return left

    entries = [replace(e, record=withheld(e.record, e.label)) for e in audits.entries]
    for record in beside:
        withheld(record, "the whole table")
    notes = list(audits.notes)
    if hidden:
        message = (
            f"To protect groups of fewer than {counted(below)}, a group that is withheld in any "
            "period is left out of all. Spreads are among the groups shown."
        )
        notes.append(note("withheld_over_time", "Some groups are not shown", message, "limit"))
    return replace(audits, entries=entries, notes=notes, withheld=frozenset(hidden))


def protected_periods(split: Split, audits: Audits, below: int) -> Audits:
    """Where it saves a large group's rows, a group that is tiny in some period is in none."""
    whole = Lookup(split.whole)
    plain = _with_enough_elsewhere(split, audits, below)

    def cost(shown: Audits) -> tuple[int, int]:
        rows = ((a, g) for a, g in whole.group if a and g and key_of(a, g) in shown.withheld)
        return large_rows_among(whole, rows, split.whole.data.rows_for(below))

    if cost(plain) == (0, 0):
        return plain
    tiny = {
        (column, group.group or "")
        for entry in audits.entries
        for column in whole.columns
        for group in entry.audit.groups[column]
        if group.people < below <= entry.record.data.people
    }
    thinned = split.undating([{column: group} for column, group in tiny])
    few = thinned.sizes[-1] - split.sizes[-1]
    if not 0 < few <= most_to_leave_out(sum(split.sizes), below):
        return plain
    message = (
        f"Their group has fewer than {counted(below)} in some period. They count in the whole "
        "table and in the check, but in no period shown."
    )
    said = note("withheld_over_time", "A few people are in no period", message, "detail")
    fewer = replace(thinned.audits(), notes=[*audits.notes, said])
    try:
        return min(plain, _with_enough_elsewhere(thinned, fewer, below), key=cost)
    except AuditError:  # without them, no period is large enough
        return plain


def _with_enough_elsewhere(split: Split, audits: Audits, below: int) -> Audits:
    """The whole table less the periods shown gives everyone else, who must also be enough."""
    *sizes, undated = split.sizes
    fewest = split.whole.data.rows_for(below)
    shown = [code for code, size in enumerate(sizes) if size >= fewest]

    def rest() -> int:
        return undated + sum(sizes) - sum(sizes[code] for code in shown)

    if shown and 0 < rest() < fewest:
        shown.remove(min(shown[:-1] or shown, key=sizes.__getitem__))
    if not shown:
        raise AuditError(
            f"No period can be shown while figures of fewer than {counted(below)} are withheld. "
            "Give a longer period to --every, or lower --suppress-below."
        )
    labels = {split.periods.labels[code] for code in shown}
    kept = replace(audits, entries=[entry for entry in audits.entries if entry.label in labels])
    if missing := len(audits.entries) - len(kept.entries):
        message = (
            f"Otherwise the figures of fewer than {counted(below)} would be shown, or could be "
            "worked out from the total."
        )
        headline = f"{counted(missing, 'period is', 'periods are')} not shown"
        kept = replace(
            kept, notes=[*kept.notes, note("withheld_over_time", headline, message, "limit")]
        )
    if audits.entries[-1].label not in labels:
        kept = replace(kept, no_latest="its figures are withheld")
    others = [code for code in range(len(split.sizes)) if code not in shown]
    beside = [split.whole, *([split.record(others)] if rest() else [])]
    # The periods add up to the whole, so none may leave anyone out on its own.
    return protected(kept, below, lambda record: withhold(record, below, rest=record), beside)


def protected_history(whole: Audits, shown: Audits, strategy: str | None) -> History:
    """As in a single audit, the check keeps the verdict that all the groups give it."""
    verdict = build_history(whole, strategy)
    history = build_history(shown, verdict.strategy)
    decided, apparent = _check(verdict.findings), _check(history.findings)
    if (decided.status, decided.headline) == (apparent.status, apparent.headline):
        return history
    message = "This was decided with what is withheld included, so its figures are not given."
    severity = "harm" if decided.status == "fail" else decided.severity
    check = decided.without_figures(message, severity=severity)
    findings = [check, *(f for f in history.findings if not f.check)]
    return history.model_copy(update={"findings": numbered(history, findings)})


def _check(findings: Sequence[Finding]) -> Finding:
    return next(finding for finding in findings if finding.check)


def _groups(record: Record) -> set[GroupKey]:
    return {key_of(row.attribute, row.group) for row in record.groups}
