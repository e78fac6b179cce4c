"""A standard's own tables in the report."""

from ...record import Finding
from ...render.section import Section


class CategoriesSection(Section):
    name = "Local Law 144"
    title = "What are the impact ratios under Local Law 144?"

    @property
    def applies(self) -> bool:
        return bool(self.record.categories)

    def evidence(self, finding: Finding) -> str | None:
        return f"categories-{finding.strategy}" if finding.code == "ll144_ratios" else None


SECTION = CategoriesSection
