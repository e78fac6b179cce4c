"""A standard's own tables in the report."""

from ...record import Finding
from ...render.section import Section

_MOST_ROWS = 400


class CategoriesSection(Section):
    name = "Local Law 144"
    title = "What are the impact ratios under Local Law 144?"
    has_appendix = True

    @property
    def applies(self) -> bool:
        return bool(self.record.categories)

    @property
    def strata(self) -> list[str]:
        """Those that the appendix has room for: all, or none."""
        return self.view.category_strata if len(self.record.categories) <= _MOST_ROWS else []

    def evidence(self, finding: Finding) -> str | None:
        in_one_table = finding.code == "ll144_ratios" and not self.view.settings.tiers
        return f"categories-{finding.strategy}" if in_one_table else None


SECTION = CategoriesSection
