"""Who is selected, in the report."""

from ...render.section import Section
from .rows import Impact


class SelectionSection(Section):
    title = "Who is selected"

    def impact_rows(self, strategy: str, attribute: str) -> dict[str, Impact]:
        labels = self.view.shown[attribute].labels
        return {
            row.group: row for row in self.view.impact[strategy, attribute] if row.group in labels
        }


SECTION = SelectionSection
