"""One table as a line of periods, each measured under the whole table's rule."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Codes
from ..errors import AuditError
from ..fit import Problem, Rule
from ..people import Grouping, People, Recurrence
from ..periods import Audits, Entry
from ..periods.entry import note
from ..record import Record
from ..settings import Settings
from ..study.figures import brief_record
from ..study.study import Study
from ..verdicts import judge
from ..words import UNKNOWN, counted
from .assemble import with_missing
from .attributes import tally_of
from .incomplete import incomplete_parts


@dataclass(frozen=True)
class Split:
    people: People
    settings: Settings
    whole: Record
    strategy: str
    rule: Rule
    read_again: Callable[..., People] | None = None  # with some settings changed
    recurrence: Recurrence | None = None

    @classmethod
    def of(
        cls,
        people: People,
        read_again: Callable[..., People],
        settings: Settings,
        whole: Record,
        strategy: str,
        rule: Rule,
    ) -> "Split":
        """Under --id, a person counts in each period in which they have rows."""
        dated = read_again(apart="date_column") if people.recurs else people
        recurrence = people.recurrence if people.recurs else None
        return cls(dated, settings, whole, strategy, rule, read_again, recurrence)

    def undating(self, kinds: Sequence[Mapping[str, str]]) -> "Split":
        codes = np.where(self.people.of_kinds(kinds), len(self.periods.labels), self.periods.codes)
        return replace(self, people=replace(self.people, period=replace(self.periods, codes=codes)))

    @property
    def periods(self) -> Grouping:
        assert self.people.period is not None
        return self.people.period

    @cached_property
    def _members(self) -> list[Codes]:
        """The entries of each period, then those with no date."""
        order = np.argsort(self.periods.codes, kind="stable")
        codes = np.arange(1, len(self.periods.labels) + 1)
        return np.split(order, self.periods.codes[order].searchsorted(codes))

    @cached_property
    def sizes(self) -> list[int]:
        """The people of each period, then those with no date."""
        counts = np.bincount(self.periods.codes, self.people.count, len(self.periods.labels) + 1)
        return [round(count) for count in counts]

    def audits(self) -> Audits:
        *dated, undated = self.sizes
        column = self.whole.words.column(self.periods.name)
        if not any(dated):
            raise AuditError(f"No one audited has a date in {column}. Check --date-column.")
        doubts = incomplete_parts(self.people, self.settings, self.read_again)
        entries = [
            Entry(label, self.record([code]), doubt=doubts.get(label))
            for code, label in enumerate(self.periods.labels)
            if dated[code]
        ]
        headline = f"The date is not known for {counted(undated)}"
        message = f"With no date in {column}, they count in the whole table but in no period."
        finding = note("undated", headline, message, "limit" if undated > sum(dated) / 4 else None)
        return Audits(entries, [finding] if undated else [], recurrence=self.recurrence)

    def record(self, codes: Sequence[int]) -> Record:
        """The people of these periods, with only the figures that a history reads."""
        members = np.concatenate([self._members[code] for code in codes])
        people = replace(self.people, stratum=None, period=None, started=None).take(members)
        reference = {
            c: g
            for c, g in self.settings.reference.items()
            if c in self.settings.probable_group or _has(people, c, g)
        }
        settings = self.settings.model_copy(
            update={
                "reference": reference,
                "within": [],
                "challengers": [],
                "explore": [],
                "control": [],
            }
        )
        tally, whole = tally_of(people, settings, self.whole.attributes), self.whole
        study = Study(Problem(tally, settings), {self.strategy: self.rule}, whole.foremost_metric)
        size = sum(self.sizes[code] for code in codes)
        data = whole.data.model_copy(update={"people": size, "notes": [], "merges": []})
        labels = {(*self.periods.labels, UNKNOWN)[code] for code in codes}
        absent = {
            what: [each for each in whom if each.period in labels]
            for what, whom in self.people.absent.items()
        }
        return judge(brief_record(study, whole, with_missing(data, absent, tally)))


def _has(people: People, column: str, group: str) -> bool:
    grouping = next(each for each in people.attributes if each.name == column)
    code = grouping.code_of(group)
    return code is not None and bool((grouping.codes == code).any())
