"""What the report shows of a record: its sections, and how much of each long list."""

from dataclasses import dataclass
from functools import cached_property

from ..metrics.definitions import METRICS
from ..record import Finding, Lookup, Record
from ..record.figures import CalibrationPoint, Category, Change, Group, Impact, Spread, Within
from ..record.lookup import gathered
from ..record.record import Threshold
from ..verdicts import gate_status
from ..words import UNKNOWN, counted, group_key, quoted, whole
from .plots import scores as score_plots
from .plots import tradeoffs as tradeoff_plots
from .plots.groups import DotPlot
from .plots.style import Plot

MOST_ROWS = 24  # groups in one table or figure; the appendix lists the others in brief
MOST_LISTED = 1000
_MOST_CURVES = 12
_LONG_INTERSECTION = 7
_TITLES = {
    "summary": "Summary",
    "data": "Data",
    "scores": "Scores and thresholds",
    "results": "Results by group",
    "selection": "Who is selected",
    "checks": "Checks and standards",
    "tradeoffs": "Trade-offs",
    "over_time": "Over time",
    "signoff": "Decision and sign-off",
    "appendix": "Appendix",
}


@dataclass(frozen=True)
class Section:
    id: str
    number: int
    title: str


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
    def sections(self) -> dict[str, Section]:
        record = self.record
        speaking = {finding.section for finding in record.findings}
        wanted = {
            "scores": self.scale.has_scores,
            "checks": record.requirements,
            "tradeoffs": self.pairs or record.held_out or "sweep" in self.plots,
            "over_time": record.over_time,
        }
        ids = [id for id in _TITLES if wanted.get(id, True) or id in speaking]
        return {id: Section(id, number, _TITLES[id]) for number, id in enumerate(ids, 1)}

    def findings(self, section: str, attribute: str | None = None) -> list[Finding]:
        """A section's findings that page one does not already give, other than its checks."""
        return [
            finding
            for finding in self.record.findings
            if finding.section == section
            and attribute in (None, finding.attribute)
            and not (finding.rank or finding.code == "checks" or finding in self._in_checks)
            and (
                section != "checks" or finding.strategy in (self.lead, self.settings.gate, "median")
            )
        ]

    @cached_property
    def _in_checks(self) -> list[Finding]:
        """Also a limit that no stratum is large enough to be held to, which is no check."""
        codes = {finding.code for finding in self.record.findings if finding.check}
        return [f for f in self.record.findings if f.code in codes and f.section == "checks"]

    @cached_property
    def checks(self) -> dict[str, list[Finding]]:
        """By strategy."""
        kept = {*self.distinct, self.settings.gate}
        return dict(gathered((f for f in self._in_checks if f.strategy in kept), "strategy"))

    @property
    def gate_verdict(self) -> str | None:
        if not (gate := self.settings.gate):
            return None
        verdict = {0: "Passed", 1: "Failed", 3: "Undecided"}[
            gate_status(self.record.findings, gate)
        ]
        return f"{verdict}, for {'the hypothetical ' * (gate != self.in_use)}strategy {gate}"

    @cached_property
    def long_names(self) -> bool:
        return any(len(group.group or "") > 36 for group in self.record.groups)

    @cached_property
    def shown(self) -> dict[str, TabledGroups]:
        return {attribute: self._shown(attribute) for attribute in self.attributes}

    def _shown(self, attribute: str) -> TabledGroups:
        """The largest groups, and any that page one names or that ratios are taken against."""
        groups = self.groups[attribute]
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
        room, listed = MOST_LISTED, {}
        for name, shown in self.shown.items():
            if shown.others and len(shown.others) <= room:
                listed[name] = shown.others
                room -= len(shown.others)
        return listed

    @cached_property
    def metrics(self) -> list[str]:
        """Those measured that depend on the rule."""
        return [name for name in self.measured if METRICS[name].depends_on_rule]

    @cached_property
    def metric_labels(self) -> list[str]:
        return [METRICS[name].label for name in self.metrics]

    def main_spreads(self, attribute: str) -> list[Spread]:
        """The lead strategy's defined spreads that can make page one or have a well-known name."""
        metrics = [METRICS[name] for name in self.metrics]
        named = [m.name for m in metrics if (m.headline or m.criterion) and not m.mirrors]
        spreads = (self.spread[self.lead, attribute, name] for name in named)
        return [spread for spread in spreads if spread.value is not None]

    def labels(self, strategies: list[str]) -> list[str]:
        return [self.strategies[name].label for name in strategies]

    def of_all(self, shown: TabledGroups) -> str:
        """What a caption adds when its table cannot hold every group."""
        everything = len(self.groups[shown.name])
        return f" ({len(shown.groups)} of {everything:,} groups)" if shown.others else ""

    def people(self, strategy: str, group: Group) -> float:
        """The median takes in people with no decision, whom the other rules leave out."""
        return sum(self.counts[strategy, group.attribute, group.group].people)

    def share(self, group: Group) -> float:
        return group.people / self.record.data.people

    def unknown_people(self, attribute: str) -> str:
        withheld, unknown = self.record.withheld, self.group.get((attribute, UNKNOWN))
        if withheld and attribute in withheld.people and not unknown:
            return "withheld, or 0"
        shown = unknown.people if unknown else 0
        if withheld and withheld.left_out_under:
            return f"{whole(shown)} to {whole(shown + withheld.left_out_under - 1)}"
        return whole(shown)

    @cached_property
    def unscored(self) -> dict[tuple[str | None, str | None], int]:
        """People left out for want of a score, by group and overall."""
        rows = [row for row in self.record.data.missing_scores if row.stratum is None]
        overall = sum(row.people for row in rows if row.attribute == self.columns[0])
        by_group = {(row.attribute, row.group): row.people for row in rows}
        return {(None, None): overall, **by_group} if rows else {}  # type: ignore[dict-item]

    @cached_property
    def wholly_unscored(self) -> list[str]:
        rows = [row for row in self.record.data.missing_scores if row.stratum is None]
        absent = (row for row in rows if (row.attribute, row.group) not in self.group)
        return [f"{quoted(row.group)} ({counted(row.people)})" for row in absent]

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

    @cached_property
    def shrinkage_note(self) -> str:
        weights = [rule.shrinkage for rule in self.record.rules if rule.shrinkage is not None]
        if not weights:
            return ""
        chosen = self.settings.shrinkage
        if chosen == "hierarchical":
            return "Each group's weight on the overall prevalence comes from a beta-binomial model."
        how = ", chosen for the least leave-one-out squared error in predicting outcomes"
        weight = f"{min(weights):g}{how if chosen == 'cv' else ''}"
        return f"The weight on the overall prevalence is {weight}."

    def categories(self, strategy: str) -> dict[str, list[Category]]:
        """By attribute."""
        return gathered(
            (row for row in self.record.categories if row.strategy == strategy), "attribute"
        )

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
        return min(large or rows, key=lambda row: row.ratio or 0, default=None)

    def impact_rows(self, strategy: str, attribute: str) -> dict[str, Impact]:
        labels = self.shown[attribute].labels
        return {row.group: row for row in self.impact[strategy, attribute] if row.group in labels}

    def within_rows(self, attribute: str) -> list[Within]:
        labels = self.shown[attribute].labels
        rows = (row for row in self.record.within if row.group in labels)
        return [row for row in rows if (row.strategy, row.attribute) == (self.lead, attribute)]

    @cached_property
    def curves(self) -> dict[str | None, list[CalibrationPoint]]:
        return self.curves_by(self.columns[0])

    def curves_by(self, attribute: str) -> dict[str | None, list[CalibrationPoint]]:
        groups = [g for g in self.shown[attribute].groups if (attribute, g.group) in self.quality]
        largest = {g.group for g in sorted(groups, key=lambda g: -g.people)[:_MOST_CURVES]}
        rows = [self.quality[attribute, g.group] for g in groups if g.group in largest]
        return {row.group: row.curve for row in rows if row.curve}

    @property
    def has_joined_bars(self) -> bool:
        bars = self.record.histogram
        return bool(
            bars
            and bars.width
            and min(score_plots.bar_heights(bars, [1] * len(bars.everyone))) < 0.6
        )

    @cached_property
    def plots(self) -> dict[str, Plot]:
        record, plots = self.record, {}
        if record.histogram:
            plots["histogram"] = score_plots.histogram(self, record.histogram)
        if self.curves and record.histogram:
            plots["calibration"] = score_plots.calibration(self, self.columns[0], self.curves)
        if record.sweep and tradeoff_plots.path_series(self, record.sweep):
            plots["sweep"] = tradeoff_plots.sweep(self, record.sweep)
        if record.shrinkage_path and tradeoff_plots.path_series(self, record.shrinkage_path):
            plots["shrinkage"] = tradeoff_plots.shrinkage(self, record.shrinkage_path)
        if record.frontier:
            plots["frontier"] = tradeoff_plots.frontier(self)
        return plots

    @cached_property
    def dot_plots(self) -> dict[str, DotPlot]:
        metrics = ["positive_rate"]
        if self.scale.has_outcomes:
            metrics = ["accuracy", "false_positive_rate", "false_negative_rate"]
        return {
            name: DotPlot(self, shown.groups, self.strategies_for(name), metrics)
            for name, shown in self.shown.items()
            if shown.groups
        }

    @cached_property
    def dot_strips(self) -> dict[str, list[Plot]]:
        return {name: plot.strips() for name, plot in self.dot_plots.items()}

    def strategies_for(self, attribute: str) -> list[str]:
        """A long table shows the lead strategy alone, and only the others' spreads."""
        most = MOST_ROWS if attribute in self.columns else _LONG_INTERSECTION
        long = len(self.groups[attribute]) > most
        return self.distinct[:1] if long else self.distinct
