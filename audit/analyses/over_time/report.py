"""Change over time in the report."""

from functools import cached_property

from ...render.gallery import of_history
from ...render.history.view import HistoryView
from ...render.section import Gallery, Section


class OverTimeSection(Section):
    title = "Over time"

    @property
    def applies(self) -> bool:
        return bool(self.record.over_time)

    @cached_property
    def periods(self) -> HistoryView | None:
        parts = self.record.over_time
        return HistoryView(parts.history) if parts and parts.history else None

    @cached_property
    def since(self) -> HistoryView | None:
        parts = self.record.over_time
        return HistoryView(parts.since) if parts and parts.since else None

    def figures(self) -> Gallery:
        return of_history(self.periods) if self.periods else {}


SECTION = OverTimeSection
