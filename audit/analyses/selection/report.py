"""Who gets the decision, in the report."""

from functools import cached_property

from ...metrics.cells import FLAGGED
from ...record import Finding
from ...render import picture as pictures
from ...render.picture import Picture
from ...render.section import Section
from ...rows import Group
from ...verdicts.ratios import has_ratios_to
from ...verdicts.table import GroupTable
from ...verdicts.wording import verbs
from .rows import Impact


class SelectionSection(Section):
    name = "Decisions"
    has_appendix = True

    @property
    def applies(self) -> bool:
        return bool(self.view.counted_attributes) and not self.view.settings.task

    @property
    def title(self) -> str:
        return f"Who {verbs(self.view)['was']} {self.view.decision}?"

    @cached_property
    def in_body(self) -> list[str]:
        """None where a standard's own table has given the same rates."""
        return [] if self.view.categories(self.view.lead) else self.view.in_body(self.id)

    def impact_rows(self, strategy: str, attribute: str) -> dict[str, Impact]:
        labels = self.view.shown[attribute].labels
        return {r.group: r for r in self.view.impact[strategy, attribute] if r.group in labels}

    @cached_property
    def ranges(self) -> dict[str, list[Impact]]:
        """By column, the ratios that people of unknown group could move."""
        rows = {by: self.impact_rows(self.view.lead, by).values() for by in self.view.columns}
        found = {by: [row for row in own if row.least is not None] for by, own in rows.items()}
        return {by: own for by, own in found.items() if own}

    def decided(self, group: Group) -> float:
        cells = self.view.counts[self.view.lead, group.attribute, group.group].people
        return sum(cells[cell] for cell in FLAGGED)

    def evidence(self, finding: Finding) -> str | None:
        is_own = finding.section == self.id and finding.pair
        return f"selection-{self.view.place(finding.attribute)}" if is_own else None

    def picture(self, finding: Finding | None) -> Picture | None:
        view = self.view
        if view.settings.task or (
            view.settings.primary in view.measured
            and view.settings.primary != "positive_rate"
            and not finding
        ):
            return None

        def limit(attribute: str) -> float | None:
            table = GroupTable.overall(view, view.lead, attribute)
            if not view.settings.flag_means or table.reference is None:
                return None
            if view.settings.is_of_health or not has_ratios_to(table, table.best_treated):
                return None
            best = view.value(
                view.lead, "positive_rate", attribute, table.labels[table.best_treated]
            )
            return pictures.four_fifths_line(view, best)[0]

        return pictures.of_metric(
            view, "positive_rate", finding, limit, pictures.four_fifths_line(view, 0)[1]
        )


SECTION = SelectionSection
