"""The audits that a history is made from."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from ..people import Recurrence
from ..record import Finding, Lookup, Record
from ..record.finding import Severity
from ..record.over_time import Shift
from ..words import group_key

GroupKey = tuple[str | None, str | None]


def key_of(attribute: str | None, group: str | None) -> GroupKey:
    """A group is the same one in two audits, however each spells it."""
    return attribute, group and group_key(group)


class Doubt(NamedTuple):
    """Why a period's outcomes look incomplete."""

    reason: str
    skewed: bool = False  # those with no outcome yet may be missing from the table altogether


@dataclass(frozen=True)
class Entry:
    label: str
    record: Record
    placed_by: Literal["period", "date", "order"] = "period"
    name: str | None = None
    doubt: Doubt | None = None  # from a closer look than the record allows

    @cached_property
    def audit(self) -> Lookup:
        return Lookup(self.record)

    def followed(self, strategy: str) -> str:
        """An audit that lacks the strategy shows its own lead one, apart from the others."""
        return strategy if strategy in self.audit.strategies else self.audit.lead


@dataclass(frozen=True)
class Audits:
    """Audits in time order, with what must be said about how they were chosen."""

    entries: list[Entry]
    notes: list[Finding] = field(default_factory=list)
    no_latest: str | None = None  # why the latest period is not among them
    withheld: frozenset[GroupKey] = frozenset()  # left out of every period
    recurrence: Recurrence | None = None
    carried: list[Shift] = field(default_factory=list)  # regressions from before the first entry


def note(
    code: str, headline: str, message: str, severity: Severity | None = None, **fields: Any
) -> Finding:
    return Finding(
        code=code,
        status="note",
        headline=headline,
        message=message,
        section="over_time",
        severity=severity,
        **fields,
    )
