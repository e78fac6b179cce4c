"""Which people and groups a withheld record still shows."""

from collections import Counter
from collections.abc import Iterable
from typing import Protocol, TypeVar

from ..record import Lookup
from ..words import group_key
from .choice import rows_to_withhold
from .mixes import finest_tables


class _OfGroup(Protocol):
    @property
    def attribute(self) -> str | None: ...

    @property
    def group(self) -> str | None: ...


Figure = TypeVar("Figure", bound=_OfGroup)


class Shown:
    """`whole` has everyone, and `audit` lacks those who are left out.

    If `recounted`, `audit` holds only what follows from counts. All else then comes from `whole`,
    and still includes those people. `source` is the one that holds all else.
    """

    def __init__(self, whole: Lookup, audit: Lookup, below: int, *, recounted: bool) -> None:
        self.whole, self.audit, self.asked, self.recounted = whole, audit, below, recounted
        self.below = whole.record.data.rows_for(below)
        self.source = whole if recounted else audit
        self.left_out = whole.record.data.people - audit.record.data.people
        self.hidden = rows_to_withhold(audit, self.below, *finest_tables(audit))
        self.visible = audit.group.keys() - self.hidden
        self.intact = {  # `source` has the figures of just the people shown
            row for row in self.visible if audit.group[row].people == self.source.group[row].people
        }
        people: Counter[str] = Counter()
        for row in self.hidden:
            people[row[0]] += audit.group[row].people
        self.partial = {name: people[name] for name in audit.attributes if name in people}
        self.incomplete = {
            group.attribute
            for group in whole.record.groups
            if group.members and (group.attribute, group.group) not in self.visible
        } | set(self.partial)
        # Their figures, less those of everyone, would tell of the few whom they lack.
        self.partly_scored = set(filter(whole.unscored_by, whole.challengers))
        sizes = [(row.attribute, row.people) for row in self.source.record.probable]
        self.unshown_probable = {
            name for name, size in sizes if recounted or self.partly_scored or 0 < size < self.below
        }
        self._spelled = {(attribute, group_key(group or "")) for attribute, group in self.visible}

    def kept(self, rows: Iterable[Figure]) -> list[Figure]:
        return [
            row
            for row in rows
            if (row.attribute, row.group) in self.visible
            and getattr(row, "strategy", None) not in self.partly_scored
        ]

    def has(self, attribute: str | None, group: str) -> bool:
        """For a name from elsewhere, which may be spelled otherwise or be of no group here."""
        return (attribute, group_key(group)) in self._spelled
