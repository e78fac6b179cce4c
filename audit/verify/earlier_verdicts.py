"""The verdicts of an earlier version's record that today's method would change."""

from collections.abc import Iterator

from ..record import Finding, Lookup, Record
from ..verdicts import gate_status
from ..words import quoted

_GATE = {0: "passed", 1: "failed", 3: "undecided"}


def changed_verdicts(record: Record, today: Record) -> Iterator[str]:
    if gate := record.settings.gate:
        then, now = (_GATE[gate_status(r.findings, str(gate))] for r in (record, today))
        if then != now:
            yield f"Gate on {gate}: was {then}, now {now}"

    before, after = _checks(record), _checks(today)
    for key, check in (after | before).items():
        then, now = (
            checks[key].status.replace("_", " ") if key in checks else "not made"
            for checks in (before, after)
        )
        if then != now:
            by = f" by {check.attribute}" if check.attribute else ""
            what = f"{quoted(check.headline)}{by}, under {check.strategy}"
            yield f"Check {what}: was {then}, now {now}"

    stored, computed = _page_one(record), _page_one(today)
    if stored and computed and next(iter(stored)) != next(iter(computed)):
        yield f"Page one would lead with: {next(iter(computed.values()))}"
    yield from (f"Page one would drop: {stored[k]}" for k in stored if k not in computed)
    yield from (f"Page one would add: {computed[k]}" for k in computed if k not in stored)


def _checks(record: Record) -> dict[tuple[object, ...], Finding]:
    """Checks of one kind, such as two tolerances, are told apart by their order."""
    checks: dict[tuple[object, ...], Finding] = {}
    for check in (finding for finding in record.findings if finding.check):
        kind = check.code, check.strategy, check.attribute
        checks[*kind, sum(key[:3] == kind for key in checks)] = check
    return checks


def _page_one(record: Record) -> dict[tuple[object, ...], str]:
    """By subject, as wording changes. Checks are listed apart; today's run withholds nothing."""
    subjects: dict[tuple[object, ...], str] = {}
    for finding in Lookup(record).page_one:
        if finding.code not in ("checks", "people_left_out") and "withheld" not in finding.code:
            subjects.setdefault((finding.code, finding.attribute), finding.headline)
    return subjects
