"""The strata in the report."""

from ...render.section import Section
from .rows import Within


class StrataSection(Section):
    title = "Within strata"

    @property
    def applies(self) -> bool:
        return bool(self.record.within)

    def within_rows(self, attribute: str) -> list[Within]:
        labels = self.view.shown[attribute].labels
        rows = (row for row in self.record.within if row.group in labels)
        return [row for row in rows if (row.strategy, row.attribute) == (self.view.lead, attribute)]


SECTION = StrataSection
