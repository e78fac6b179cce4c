"""Which people and groups a withheld record still shows."""

from collections import Counter
from collections.abc import Iterable
from typing import Protocol, TypeVar

from ..record import Lookup
from ..words import group_key
from .choice import rows_to_withhold
from .mixes import Mix, finest_tables
from .recount import recounted


class _OfGroup(Protocol):
    @property
    def attribute(self) -> str | None: ...

    @property
    def group(self) -> str | None: ...


Figure = TypeVar("Figure", bound=_OfGroup)


class Shown:
    """`whole` has everyone. `look` lacks those who are left out, and whatever needs the rows."""

    def __init__(self, whole: Lookup, below: int, left_out: frozenset[Mix]) -> None:
        self.whole, self.below = whole, below
        self.look = look = Lookup(recounted(whole, left_out)) if left_out else whole
        self.left_out = whole.record.data.people - look.record.data.people
        self.hidden = rows_to_withhold(look, below, *finest_tables(look))
        self.visible = look.group.keys() - self.hidden
        self.intact = {r for r in self.visible if look.group[r].people == whole.group[r].people}
        people: Counter[str] = Counter()
        for row in self.hidden:
            people[row[0]] += look.group[row].people
        self.partial = {name: people[name] for name in look.attributes if name in people}
        self.incomplete = {
            group.attribute
            for group in whole.record.groups
            if group.members and (group.attribute, group.group) not in self.visible
        } | set(self.partial)
        self._spelled = {(attribute, group_key(group or "")) for attribute, group in self.visible}

    def kept(self, rows: Iterable[Figure]) -> list[Figure]:
        return [row for row in rows if (row.attribute, row.group) in self.visible]

    def has(self, attribute: str | None, group: str) -> bool:
        """For a name from elsewhere, which may be spelled otherwise or be of no group here."""
        return (attribute, group_key(group)) in self._spelled
