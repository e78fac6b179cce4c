"""What all sections of the report share: how much of each long list is shown."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from ..analyses.categories.rows import Category
from ..analyses.results.rows import Spread
from ..analyses.selection.rows import Impact
from ..analyses.tradeoffs.rows import Change
from ..metrics.definitions import METRICS
from ..record import Finding, Lookup, Record
from ..record.lookup import gathered
from ..record.record import Threshold
from ..rows import Group
from ..settings.own import name_of
from ..words import UNKNOWN, group_key, listed, quoted, whole

MOST_ROWS = 24  # groups in one table or figure; the appendix lists the others in brief
MOST_LISTED = 1000
_ON_OTHER_QUESTIONS = (
    "models", "controls", "probable", "subgroups", "strata", "over_time", "tradeoffs", "checks",
)  # fmt: skip


@dataclass(frozen=True)
class TabledGroups:
    """An attribute, with the groups that its tables have room for."""

    name: str
    groups: list[Group]
    others: list[Group]

    @cached_property
    def labels(self) -> set[str | None]:
        return {group.group for group in self.groups}


class View(Lookup):
    def __init__(self, record: Record) -> None:
        super().__init__(record)
        self.scale = record.scale
        self.title = self.settings.system or record.data.name or "A table of scores"

    @cached_property
    def listed_checks(self) -> list[Finding]:
        """Also a limit that no stratum is large enough to be held to, which is no check."""
        codes = {finding.code for finding in self.record.findings if finding.check}
        return [f for f in self.record.findings if f.code in codes and f.section == "checks"]

    @cached_property
    def checks(self) -> dict[str, list[Finding]]:
        """By strategy."""
        kept = {*self.distinct, self.settings.gate}
        return dict(gathered((f for f in self.listed_checks if f.strategy in kept), "strategy"))

    @cached_property
    def long_names(self) -> bool:
        return any(len(group.group or "") > 36 for group in self.record.groups)

    @cached_property
    def shown(self) -> dict[str, TabledGroups]:
        return {attribute: self._shown(attribute) for attribute in self.attributes}

    def _shown(self, attribute: str) -> TabledGroups:
        """The largest groups, and any that page one names or that ratios are taken against."""
        groups = self.groups[attribute] if attribute in self.counted_attributes else []
        named = {name for f in self.page_one for name in (*f.groups[:4], *f.below)}
        named |= {UNKNOWN, *(row.reference or "" for row in self.impact[self.lead, attribute][:1])}
        first = sorted(groups, key=lambda group: (group.group not in named, -group.people))
        kept = {group.group for group in first[:MOST_ROWS]}
        return TabledGroups(
            attribute,
            [group for group in groups if group.group in kept],
            [group for group in groups if group.group not in kept],
        )

    @cached_property
    def other_groups(self) -> dict[str, list[Group]]:
        """Those that the appendix lists, single columns first, as far as a PDF can bear."""
        room, found = MOST_LISTED, {}
        for name, shown in self.shown.items():
            if shown.others and len(shown.others) <= room:
                found[name] = shown.others
                room -= len(shown.others)
        return found

    @cached_property
    def metrics(self) -> list[str]:
        """Those measured that depend on the rule."""
        return [name for name in self.measured if self.definitions[name].depends_on_rule]

    @cached_property
    def added(self) -> list[str]:
        return [name for name in map(name_of, self.settings.added_metrics) if name in self.measured]

    def in_body(self, section: str) -> list[str]:
        """The columns, and any intersection that adds to what they show."""
        telling = {
            f.attribute
            for f in self.record.findings
            if f.section == section and (f.rank or f.severity not in (None, "explained", "detail"))
        }
        return [a for a in self.attributes if a in (*self.columns, self.record.vary_by, *telling)]

    def place(self, attribute: str | None) -> int:
        """For an id, in which a name cannot stand."""
        return self.attributes.index(attribute or self.record.vary_by)

    def whether_groups_differ(self, subject: str, metrics: Collection[str]) -> str:
        """The opening of a section: where its figures differ clearly, and where they do not."""
        own = [
            f
            for f in self.record.findings
            if f.metric in metrics
            and not (f.check or f.of_a_part or f.section in _ON_OTHER_QUESTIONS)
        ]
        clear = [
            a
            for a in self.attributes
            if any(f.disparity and f.attribute == a and f.code != "unknown_group_gap" for f in own)
        ]
        in_withheld = {f.attribute for f in self.record.findings if f.code == "gap_withheld"}
        hidden = {f.attribute for f in own if f.status == "not_assessable"}
        hidden |= {c for c in self.columns if len(self.known_groups(c)) < 2}
        doubts = {f.attribute for f in own if f.severity == "doubt"}
        borderline = [c for c in self.columns if c in doubts and c not in clear]
        unclear = [c for c in self.columns if c not in (*clear, *hidden, *borderline)]
        clear = [a for a in clear if a in self.columns] or clear
        shown = ", among the groups shown" * bool(
            self.record.withheld and self.record.withheld.people
        )
        sentences = [f"There is a clear gap in {subject} by {self.words.by(clear)}."] * bool(clear)
        if borderline:
            sentences.append(f"A gap by {self.words.by(borderline)} is borderline.")
        if unclear:
            what = "" if clear else f" in {subject}"
            sentences.append(
                f"No clear gap{what} was found by {self.words.by(unclear, 'or')}{shown}."
            )
        if withheld := [c for c in self.columns if c in in_withheld and c not in clear]:
            sentences.append(f"A clear gap by {self.words.by(withheld)} involves what is withheld.")
        for gap in (f for f in self.page_one if f.code == "missing_gap"):
            sentences.append(
                f"Many in {quoted(gap.harmed or '')} are left out, so its figures may mislead."
            )
        return " ".join(sentences) or f"The groups cannot be compared in {subject}."

    def main_spreads(self, attribute: str) -> list[Spread]:
        """The lead strategy's defined spreads that can make page one or have a well-known name."""
        metrics = [self.definitions[name] for name in self.metrics]
        named = [m.name for m in metrics if (m.headline or m.criterion) and not m.mirrors]
        spreads = (self.spread[self.lead, attribute, name] for name in named)
        return [spread for spread in spreads if spread.value is not None]

    def labels(self, strategies: list[str]) -> list[str]:
        return [self.strategies[name].label for name in strategies]

    def of_all(self, shown: TabledGroups) -> str:
        """What a caption adds when its table cannot hold every group."""
        everything = len(self.groups[shown.name])
        return f" ({len(shown.groups)} of {everything:,} groups)" if shown.others else ""

    def unknown_people(self, attribute: str) -> str:
        withheld, unknown = self.record.withheld, self.group.get((attribute, UNKNOWN))
        if withheld and attribute in withheld.people and not unknown:
            return "withheld, or 0"
        shown = unknown.people if unknown else 0
        if withheld and withheld.left_out_under:
            return f"{whole(shown)} to {whole(shown + withheld.left_out_under - 1)}"
        return whole(shown)

    @cached_property
    def by_group(self) -> list[str]:
        """The strategies with thresholds by group."""
        return list(filter(self.varies_by_group, self.strategies))

    def lacks_thresholds_of(self, strategy: str) -> bool:
        withheld = self.record.withheld
        return bool(withheld and strategy in withheld.thresholds and self.varies_by_group(strategy))

    def threshold(self, strategy: str, group: str | None) -> Threshold | None:
        """None where it may have been withheld."""
        overall, *own = self.rules[strategy]
        otherwise = None if group and self.lacks_thresholds_of(strategy) else overall
        return next(
            (r for r in own if group_key(r.group or "") == group_key(group or "")), otherwise
        )

    def people(self, strategy: str, group: Group) -> float:
        """The median takes in people with no decision, whom the other rules leave out."""
        return sum(self.counts[strategy, group.attribute, group.group].people)

    def meaning(self, metric: str) -> str:
        text = self.definitions[metric].meaning
        return self.words.worded(text) if metric in METRICS else text

    def categories(
        self, strategy: str, stratum: str | None = None
    ) -> dict[str | None, dict[str, list[Category]]]:
        """By tier, and then by attribute."""
        tables = gathered(self._categories[strategy, stratum], "tier")
        return {tier: gathered(rows, "attribute") for tier, rows in tables.items()}

    @cached_property
    def _categories(self) -> dict[tuple[str, str | None], list[Category]]:
        return gathered(self.record.categories, "strategy", "stratum")

    @cached_property
    def category_strata(self) -> list[str]:
        held = {row.stratum for row in self.record.categories}
        return list(dict.fromkeys(row.stratum for row in self.record.strata if row.stratum in held))

    @property
    def decided_by(self) -> str | None:
        """What in the table counts as the decision, where that is no cut-off."""
        settings, column = self.settings, self.words.column
        if settings.task:
            what = "class" if settings.decision else "prediction" if settings.outcome else "amount"
            return f"the {what} in {column(settings.decision or settings.score)}"
        if settings.tiers:
            return (
                f"the tier in {column(settings.decision)}, from "
                f"{listed(map(quoted, settings.tiers[:: len(settings.tiers) - 1]), last='down to')}"
            )
        if settings.selected:
            return f"the count in {column(settings.selected)}, of those in {column(settings.count)}"
        if settings.stage and not settings.has_own_decision:
            *earlier, last = map(column, settings.stage)
            return f"a pass at {last}" + f", after {listed(earlier, 12)}" * bool(earlier)
        cells = settings.decision == settings.outcome and not settings.flagged
        values = listed(map(quoted, ["TP", "FP"] if cells else settings.flagged), last="or")
        values = "a pass" if settings.stage else values or "yes"
        return settings.decision and f"{values} in {column(settings.decision)}"

    @cached_property
    def pairs(self) -> list[Change]:
        """Each comparison of two strategies that differ, over everyone."""
        return [
            change
            for change in self.record.changes
            if change.attribute is None
            and (change.newly_flagged or change.no_longer_flagged)
            and change.baseline not in self.same_as_lead
            and change.strategy != "median"  # it compares scores, and is no choice of rule
        ]

    def lowest_ratio(self, strategy: str) -> Impact | None:
        """Over the group columns, leaving out small groups where others can be compared."""
        rows = [r for c in self.columns for r in self.impact[strategy, c] if r.p_value is not None]
        large = [row for row in rows if not self.group[row.attribute, row.group].small]
        if self.settings.takes_highest_category:  # as in the law's own table
            large = rows
        return min(large or rows, key=lambda row: row.ratio or 0, default=None)
