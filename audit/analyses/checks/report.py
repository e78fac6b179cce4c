"""The checks and standards in the report."""

from ...record import Finding
from ...render.section import Section


class ChecksSection(Section):
    name = "Checks"

    @property
    def title(self) -> str:
        return "Are the checks met?" if self.view.checks else "What does the standard ask for?"

    @property
    def applies(self) -> bool:
        return bool(self.record.requirements or self.view.checks)

    def evidence(self, finding: Finding) -> str | None:
        return "checks-table" if finding in self.view.listed_checks else None


SECTION = ChecksSection
