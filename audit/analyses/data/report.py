"""The data in the report."""

from functools import cached_property

from ...record import Finding
from ...render.section import Section
from ...rows import Group
from ...words import counted, quoted


class DataSection(Section):
    name = "Data"
    has_appendix = True
    title = "Who is in the audit?"

    def evidence(self, finding: Finding) -> str | None:
        is_own = finding.section == self.id and finding.pair
        return f"gap-{self.record.findings.index(finding)}" if is_own else None

    def share(self, group: Group) -> float:
        return group.people / self.record.data.people

    @cached_property
    def unscored(self) -> dict[tuple[str | None, str | None], int]:
        """People left out for want of a score, by group and overall."""
        rows = [row for row in self.record.data.missing_scores if row.stratum is None]
        overall = sum(row.people for row in rows if row.attribute == self.view.columns[0])
        by_group = {(row.attribute, row.group): row.people for row in rows}
        return {(None, None): overall, **by_group} if rows else {}  # type: ignore[dict-item]

    @cached_property
    def wholly_unscored(self) -> list[str]:
        rows = [row for row in self.record.data.missing_scores if row.stratum is None]
        absent = (row for row in rows if (row.attribute, row.group) not in self.view.group)
        return [f"{quoted(row.group)} ({counted(row.people)})" for row in absent]


SECTION = DataSection
