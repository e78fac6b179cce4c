"""Put audits in time order, with no period and no table counted twice."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..errors import AuditError
from ..record import Finding, Record
from ..words import listed, quoted
from .entry import Audits, Entry, note
from .spans import Days, days_of

_LONGEST_LABEL = 40


@dataclass(frozen=True)
class _Placed:
    name: str
    record: Record
    stated: Days | None

    @property
    def days(self) -> Days:
        return self.stated or Days(self.record.date, self.record.date)


def stated_period(record: Record) -> str:
    text = str(record.settings.period or "")
    return "".join(textwrap.wrap(text, _LONGEST_LABEL, max_lines=1, placeholder="…"))


def stated_days(record: Record) -> Days | None:
    return days_of(str(record.settings.period or ""))


def line_up(named: Sequence[tuple[str, Record]]) -> Audits:
    """Audits that cannot be told apart in time keep the order in which they are given."""
    placed = [_Placed(name, record, stated_days(record)) for name, record in named]
    placed.sort(key=lambda audit: (audit.days, audit.record.date))
    kept: list[_Placed] = []
    left_out: list[str] = []
    no_latest = None
    for audit in placed:
        no_latest = None
        twin = next((k for k in kept if k.record.is_of_same_rows(audit.record)), None)
        if twin and twin.days != audit.days:
            no_latest = f"{quoted(audit.name)} is of the same data as {quoted(twin.name)}"
            left_out.append(no_latest)
            continue
        if twin:
            left_out.append(f"{quoted(twin.name)} is of the same data as {quoted(audit.name)}")
            kept.remove(twin)
        elif audit.stated and (rival := next((k for k in kept if k.stated == audit.stated), None)):
            left_out.append(_superseded(rival, audit))
            kept.remove(rival)
        kept.append(audit)
    notes = list(_placing_notes(kept))
    if left_out:
        headline = f"{'An audit is' if len(left_out) == 1 else 'Some audits are'} left out"
        message = f"No table or period is counted twice: {listed(left_out, 4)}."
        notes.insert(0, note("audit_left_out", headline, message, "context"))
    return Audits(_labelled(kept), notes, no_latest)


def _superseded(earlier: _Placed, later: _Placed) -> str:
    both, period = f"{quoted(earlier.name)} and {quoted(later.name)}", stated_period(later.record)
    if earlier.record.date == later.record.date:
        raise AuditError(
            f"{both} are audits of different data, both for {period} and made on the same day. "
            "Name only one of them, or set them side by side with `fairness-audit compare`."
        )
    return f"{quoted(earlier.name)} gives way to {quoted(later.name)}, a later audit of {period}"


def _labelled(audits: list[_Placed]) -> list[Entry]:
    dates = Counter(audit.record.date for audit in audits if not audit.stated)
    entries: list[Entry] = []
    for audit in audits:
        tied = not audit.stated and dates[audit.record.date] > 1
        label = stated_period(audit.record) or (audit.name if tied else str(audit.record.date))
        if any(entry.label == label for entry in entries):
            label = f"{label} ({len(entries) + 1})"
        placed_by = "period" if audit.stated else "order" if tied else "date"
        entries.append(Entry(label, audit.record, placed_by))  # type: ignore[arg-type]
    return entries


def _placing_notes(audits: list[_Placed]) -> Iterator[Finding]:
    by_date = [audit for audit in audits if not audit.stated]
    tied = len({audit.record.date for audit in by_date}) < len(by_date)
    if tied or (by_date and len(by_date) < len(audits)):
        ties = ", and those of one day are in the order of their folders" if tied else ""
        yield note(
            "order_assumed",
            "Check the order of the audits",
            f"No period could be read from {listed((quoted(a.name) for a in by_date), 4)}. Such "
            f"audits are placed by the day on which they were made{ties}.",
            "limit",
            hint='State each audit\'s period, as in --period "2026 Q1".',
        )
    overlapping = [
        f"{stated_period(one.record)} with {stated_period(other.record)}"
        for one, other in pairwise(audit for audit in audits if audit.stated)
        if one.days.overlaps(other.days)
    ]
    if overlapping:
        yield note(
            "periods_overlap",
            "Some periods overlap",
            f"People may be counted in both of two periods ({listed(overlapping, 3)}), which "
            "makes a real change between them harder to see.",
            "limit",
        )
