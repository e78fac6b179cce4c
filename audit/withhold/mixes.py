"""The finest table behind a record: how many people have each mix of groups."""

from collections import Counter
from collections.abc import Collection, Iterator
from copy import copy

from ..record import Lookup
from ..rows import Counts
from ..words import CROSS, UNKNOWN

Mix = tuple[str, ...]  # a group, or UNKNOWN, for each column
Row = tuple[str, str]  # an attribute and one of its groups


def stored_counts(audit: Lookup) -> dict[Mix, dict[str, Counts]]:
    """By mix and strategy, as far as the record has them."""
    finest = CROSS.join(audit.columns)
    found: dict[Mix, dict[str, Counts]] = {}
    for group in audit.groups[finest]:
        if group.members or len(audit.columns) == 1:
            counts = {name: audit.counts[name, finest, group.group] for name in audit.strategies}
            found[tuple(group.members) or (UNKNOWN,)] = counts
    for row in audit.record.partly_known:
        found.setdefault(tuple(row.members), {})[row.strategy] = row
    return found


class Mixes:
    """The people of each mix of some columns' groups, and the rows that they add up to."""

    def __init__(self, audit: Lookup, columns: list[str]) -> None:
        self.columns = columns
        within = (a for a in audit.record.attributes if set(a.columns) <= set(columns))
        attributes = sorted(within, key=lambda a: -len(a.columns))
        self.places = {a.name: list(map(columns.index, a.columns)) for a in attributes}
        self._labels = {
            (name, tuple(group.members)): group.group or ""
            for name in self.places
            for group in audit.groups[name]
        }
        self.people: Counter[Mix] = Counter()

    @classmethod
    def stored(cls, audit: Lookup) -> "Mixes | None":
        """None unless the record accounts for everyone, and every rule counts the same people."""
        counts, mixes = stored_counts(audit), cls(audit, audit.columns)
        mixes.people.update(
            {mix: round(sum(own[audit.lead].people)) for mix, own in counts.items()}
        )
        totals = {round(sum(audit.counts[name, None, None].people)) for name in audit.strategies}
        return mixes if totals == {mixes.people.total()} else None

    def without(self, some: Collection[Mix]) -> "Mixes":
        left = copy(self)
        left.people = Counter({mix: size for mix, size in self.people.items() if mix not in some})
        return left

    def rows(self, mix: Mix) -> Iterator[Row]:
        """The row that holds these people in each attribute's table."""
        for name, places in self.places.items():
            yield name, self._labels.get((name, tuple(mix[i] for i in places)), UNKNOWN)

    def sizes(self) -> Counter[Row]:
        sizes: Counter[Row] = Counter()
        for mix, people in self.people.items():
            sizes.update(dict.fromkeys(self.rows(mix), people))
        return sizes


class Inferred(Mixes):
    """A record may not say how people of partly unknown groups are spread over three columns or
    more. They are then given one arrangement that fits its totals.
    """

    def __init__(self, audit: Lookup, columns: list[str]) -> None:
        super().__init__(audit, columns)
        self._left = Counter(
            {(name, g.group or ""): g.people for name in self.places for g in audit.groups[name]}
        )
        stable: list[set[int]] = []
        for name, places in self.places.items():
            others = set(range(len(columns))) - set(places)
            if all({*places, other} in stable for other in others):
                self._settle(audit, name)
                stable.append(set(places))
        self._arrange(audit, audit.group[None, None].people - self.people.total(), stable[-1])

    def _add(self, mix: Mix, people: int) -> None:
        if people > 0:
            self.people[mix] += people
            for row in self.rows(mix):
                self._left[row] -= people

    def _settle(self, audit: Lookup, name: str) -> None:
        """Once every finer table is placed, whoever is left is unknown in all other columns."""
        for group in audit.known_groups(name):
            known = dict(zip(self.places[name], group.members, strict=True))
            mix = tuple(known.get(place, UNKNOWN) for place in range(len(self.columns)))
            self._add(mix, self._left[name, group.group or ""])

    def _arrange(self, audit: Lookup, people: int, first: set[int]) -> None:
        """Stand people in a ring. Each column's unknowns start where the last column's end."""
        if people <= 0:
            return
        changes: dict[int, dict[int, str]] = {0: {}}
        start = 0
        for place in sorted(range(len(self.columns)), key=lambda place: place not in first):
            column, position = self.columns[place], start
            for label in [UNKNOWN, *(g.group or "" for g in audit.known_groups(column))]:
                if (size := self._left[column, label]) > 0:
                    changes.setdefault(position % people, {})[place] = label
                    position += size
            start += self._left[column, UNKNOWN]
        starts = sorted(changes)
        mix = {place: label for at in starts for place, label in changes[at].items()}
        for at, end in zip(starts, [*starts[1:], people], strict=True):
            mix |= changes[at]
            self._add(tuple(mix[place] for place in range(len(self.columns))), end - at)


def finest_tables(audit: Lookup) -> list[Mixes]:
    """One for each attribute that no other divides further."""
    if stored := Mixes.stored(audit):
        return [stored]
    every = list(audit.columns_of.values())
    return [Inferred(audit, own) for own in every if not any(set(own) < set(c) for c in every)]
