"""The strata in the report."""

from functools import cached_property

from ...record import Finding
from ...render import picture as pictures
from ...render.picture import Picture
from ...render.section import Section
from .rows import Within


class StrataSection(Section):
    @property
    def name(self) -> str:  # type: ignore[override]
        return f"By {self.view.label(self.view.settings.within)}"

    @property
    def title(self) -> str:
        return (
            "Is there a gap among people with the same "
            f"{self.view.label(self.view.settings.within)}?"
        )

    @cached_property
    def own_findings(self) -> list[Finding]:
        own = (
            f for f in self.record.findings if f.section == self.id or f.code.endswith("_within")
        )
        return sorted(own, key=lambda finding: -finding.priority)

    @property
    def answer(self) -> str:
        strata = self.view.label(self.view.settings.within)
        told = [f"{finding.headline}." for finding in self.own_findings if finding.severity]
        if not told and any(f.code == "gap_withheld" for f in self.record.findings):
            return "Some of the figures that would tell are withheld."
        return told[0] if told else f"No clear gap was found among people with the same {strata}."

    @property
    def compared(self) -> list[str]:
        return [by for by in self.view.in_body(self.id) if self.within_rows(by)]

    def evidence(self, finding: Finding) -> str | None:
        if finding.section != self.id:
            return None
        return f"gap-{self.record.findings.index(finding)}" if finding.pair else "within-table"

    def picture(self, finding: Finding | None) -> Picture | None:
        if not (finding and finding.pair and finding.metric == "positive_rate" and finding.harmed):
            return None
        return pictures.of_pair(
            self.view, finding, *pictures.four_fifths_line(self.view, finding.pair[1].value)
        )

    @property
    def applies(self) -> bool:
        return bool(self.record.within or self.own_findings)

    def within_rows(self, attribute: str) -> list[Within]:
        labels = self.view.shown[attribute].labels
        rows = (row for row in self.record.within if row.group in labels)
        return [row for row in rows if (row.strategy, row.attribute) == (self.view.lead, attribute)]


SECTION = StrataSection
