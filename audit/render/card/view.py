"""What a model card shows of a record: one strategy, and its groups."""

from functools import cached_property

from ...analyses.probable.rows import ProbableRate
from ...analyses.results.rows import Spread
from ...analyses.selection.rows import Impact
from ...record import Finding, Lookup, Record
from ...record.finding import TERMINAL
from ...record.lookup import gathered
from ...record.record import Threshold
from ...rows import Group
from ...verdicts.ranking import question
from ...words import UNKNOWN
from ..outline import Outline
from ..plots.style import Plot
from ..view import MOST_LISTED, View

_MOST_INTERSECTIONS = 200
_FOR_THE_AUDITOR = ("maybe_unknown", "maybe_alike", "maybe_total", "below_frontier", "more_gaps")
_SAID_BY_THE_CARD = ("groups_withheld", "people_left_out", "hypothetical_rules")


class CardView(View):
    """The record as if it had only this strategy."""

    def __init__(self, record: Record, strategy: str | None) -> None:
        whole = Lookup(record)
        name = whole.lead if strategy is None else strategy
        whole.require_strategy(name)
        self.strategy, self.leads_report = whole.strategies[name], name == whole.lead
        self.is_hypothetical = name != whole.in_use
        super().__init__(record.model_copy(update={"strategies": [self.strategy]}))

    @property
    def model_name(self) -> str:
        return str(self.settings.system or self.settings.score or self.settings.decision_column)

    @cached_property
    def listed(self) -> dict[str, list[Group]]:
        """The groups of each attribute's table: the largest, where there are too many."""
        found = {}
        for name in self.counted_attributes:
            room = MOST_LISTED + 1 if name in self.columns else _MOST_INTERSECTIONS
            largest = {g.group for g in sorted(self.groups[name], key=lambda g: -g.people)[:room]}
            found[name] = [group for group in self.groups[name] if group.group in largest]
        return found

    @cached_property
    def estimated(self) -> dict[str, dict[str, list[ProbableRate]]]:
        """By probable attribute and group, the weighted and the regression estimate."""
        own = gathered((r for r in self.record.probable if r.strategy == self.lead), "attribute")
        return {name: gathered(rows, "group") for name, rows in own.items()}

    @cached_property
    def in_tables(self) -> list[str]:
        """A metric that is one minus another is left to the metadata."""
        return [name for name in self.measured if not self.definitions[name].mirrors]

    @cached_property
    def ratios(self) -> dict[tuple[str | None, str | None], Impact]:
        rows = (row for name in self.attributes for row in self.impact[self.lead, name])
        return {(row.attribute, row.group): row for row in rows if row.ratio is not None}

    def withheld_people(self, attribute: str) -> int:
        return self.record.withheld.people.get(attribute, 0) if self.record.withheld else 0

    def only_shown(self, attribute: str) -> str:
        return " (groups shown only)" if self.withheld_people(attribute) else ""

    @property
    def overall_rule(self) -> Threshold | None:
        return next(iter(self.rules[self.lead]), None)

    @property
    def lacks_thresholds(self) -> bool:
        return self.lacks_thresholds_of(self.lead)

    @cached_property
    def own_rules(self) -> list[Threshold]:
        rules = self.rules[self.lead][1:]
        if len(rules) <= MOST_LISTED:
            return rules
        names = {group.group for group in self.listed[self.record.vary_by]} - {UNKNOWN}
        return [rule for rule in rules if rule.group in names]

    @cached_property
    def _findings(self) -> list[Finding]:
        """The findings about the data and this strategy, the most pressing first."""
        found = (
            finding
            for finding in self.record.findings
            if (
                finding.strategy in (None, self.lead)
                or (finding.section == "models" and self.leads_report)
            )
            and finding.code not in (*_FOR_THE_AUDITOR, *_SAID_BY_THE_CARD)
            and not finding.check
            and finding.section not in ("checks", "categories", TERMINAL)
        )
        return sorted(found, key=lambda finding: -finding.priority)

    @cached_property
    def gaps(self) -> list[Finding]:
        """The worst for each column and question. The tables mark the rest."""
        answers: dict[object, Finding] = {}
        for finding in self._findings:
            if finding.disparity and finding.priority and finding.severity != "explained":
                answers.setdefault(question(finding), finding)
        return list(answers.values())

    @cached_property
    def caveats(self) -> list[Finding]:
        """The other findings. Of those that found no gap, one of a kind is enough."""
        others = [finding for finding in self._findings if not finding.disparity]
        alike = gathered(others, "code")
        return [f for f in others if f.section == "data" or alike[f.code][0] is f]

    @cached_property
    def own_checks(self) -> list[Finding]:
        return [f for f in self.record.findings if f.check and f.strategy == self.lead]

    def clear_spreads(self, attribute: str) -> list[Spread]:
        return [spread for spread in self.main_spreads(attribute) if spread.beyond_chance]

    @cached_property
    def figures(self) -> dict[str, Plot]:
        """By the end of their file names."""
        outline = Outline(self)
        figures = {
            f"groups-{number}": plot
            for number, name in enumerate(self.attributes, 1)
            if (plot := outline.plot("groups", name))
        }
        # With thresholds missing, the lines would show a rule that was never used.
        if (bars := outline.plot("histogram")) and not (
            self.lacks_thresholds and not self.own_rules
        ):
            figures["scores"] = bars
        return figures
