"""The checks and standards in the report."""

from ...render.section import Section


class ChecksSection(Section):
    title = "Checks and standards"

    @property
    def applies(self) -> bool:
        return bool(self.record.requirements)


SECTION = ChecksSection
