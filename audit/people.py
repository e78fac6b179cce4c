"""Clean, typed columns: what the read stage hands to the tally."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from .arrays import Bools, Codes, Floats
from .errors import AuditError, suggestion
from .record.data import Data, Missing
from .words import CROSS, UNKNOWN, group_key, listed

# A person's result at a step. Of several rows, the lowest counts.
PASSED, FAILED, WITHDREW, NO_RESULT, SKIPPED, NOT_REACHED = RESULTS = range(6)


@dataclass(frozen=True)
class Grouping:
    """A column of groups. A code indexes the labels; `len(labels)` means not known."""

    name: str
    labels: tuple[str, ...]
    codes: Codes

    def code_of(self, label: str) -> int | None:
        """However the label is spelled."""
        wanted = group_key(label)
        return next(
            (code for code, own in enumerate(self.labels) if group_key(own) == wanted), None
        )

    def not_a_group(self, option: str, label: str) -> AuditError:
        return AuditError(
            f'{option} names "{label}", which is not a group of "{self.name}".'
            f"{suggestion(label, self.labels)} Its groups are {listed(self.labels, 12)}."
        )


@dataclass(frozen=True)
class Factor:
    """A column that is no group. Each entry has a word, a number or neither."""

    words: Grouping
    numbers: Floats | None  # NaN where there is none


class Absent(NamedTuple):
    """People of one mix of groups and one period, who are left out of the audit."""

    groups: dict[str, str]  # by column
    period: str | None
    stratum: str | None
    people: int


def missing_rows(absent: Sequence[Absent], attributes: Iterable[Sequence[str]]) -> list[Missing]:
    """How many each group lacks, for attributes given as their columns."""
    people: Counter[tuple[str, str, str | None]] = Counter()
    for columns in attributes:
        for each in absent:
            members = [each.groups.get(column, UNKNOWN) for column in columns]
            group = UNKNOWN if UNKNOWN in members else CROSS.join(members)
            for stratum in dict.fromkeys([None, None if each.stratum == UNKNOWN else each.stratum]):
                people[CROSS.join(columns), group, stratum] += each.people
    return [Missing(attribute=a, group=g, stratum=s, people=n) for (a, g, s), n in people.items()]


@dataclass(frozen=True)
class Recurrence:
    """About how many people have rows in both of two periods. Its diagonal is each one's size."""

    periods: tuple[str, ...]
    shared: Floats

    def among(self, periods: Sequence[str]) -> Floats:
        places = [self.periods.index(period) for period in periods]
        return self.shared[np.ix_(places, places)]


@dataclass(frozen=True)
class People:
    """One entry a person or, where `count` is set, a set of alike people."""

    data: Data
    attributes: tuple[Grouping, ...]
    score: Floats | None = None  # finite, on the user's own scale
    outcome: Codes | None = None  # NO, YES or NOT_KNOWN
    decision: Bools | None = None
    count: Floats | None = None  # whole and above zero
    weight: Floats | None = None  # the entry's total survey weight, above zero
    weight_squares: Floats | None = None  # the sum of its people's squared weights
    stratum: Grouping | None = None
    period: Grouping | None = None  # labels in time order: "2026", "2026 Q1" or "2026-01"
    further: dict[str, Any] = field(default_factory=dict)  # challengers' columns, with blanks
    given: dict[str, Any] = field(default_factory=dict)  # each model's tier, class or amount
    actual: Any = None  # the true class or amount
    explored: tuple[Factor, ...] = ()
    controls: tuple[Factor, ...] = ()
    chances: dict[str, Floats] = field(default_factory=dict)  # by attribute: (groups, entries)
    person: Codes | None = None  # where each entry is one of a person's decisions
    stages: tuple[Codes, ...] = ()  # the result at each step, and last that from end to end
    started: "People | None" = None  # with steps: also those who have no score or no decision
    inputs: dict[str, str] = field(default_factory=dict)  # the SHA-256 of each further table
    rows: Floats | None = None  # under --id, the rows that the entry came from
    recurrence: Recurrence | None = None  # under --id, with dates
    absent: dict[str, list[Absent]] = field(default_factory=dict)  # by what they lack

    @property
    def recurs(self) -> bool:
        """Whether someone has rows in several periods."""
        return any(note.code == "mixed_periods" for note in self.data.notes)

    def of_kinds(self, kinds: Iterable[Mapping[str, str]]) -> Bools:
        """The entries of any of these kinds. A kind is a group in each of some columns."""
        columns = {grouping.name: grouping for grouping in self.attributes}
        found = np.zeros(len(self.attributes[0].codes), bool)
        for kind in kinds:
            entries = np.arange(len(found))
            for column, group in kind.items():
                own = columns[column]
                is_group = np.array([label == group for label in (*own.labels, UNKNOWN)])
                entries = entries[is_group[own.codes[entries]]]
            found[entries] = True
        return found

    def take(self, entries: Bools | Codes) -> "People":
        """These entries alone. The ledger is left as it is."""

        def pick(column: Any) -> Any:
            if isinstance(column, Grouping):
                return replace(column, codes=column.codes[entries])
            if isinstance(column, Factor):
                return Factor(pick(column.words), pick(column.numbers))
            if column is self.chances:
                return {name: own[:, entries] for name, own in column.items()}
            if column is self.further or column is self.given:
                return {name: pick(own) for name, own in column.items()}
            if isinstance(column, tuple):
                return tuple(map(pick, column))
            return column[entries] if isinstance(column, np.ndarray) else column

        return People(**{name: pick(column) for name, column in vars(self).items()})
