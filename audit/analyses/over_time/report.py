"""Change over time in the report."""

from functools import cached_property

from ...record import Finding
from ...render.gallery import of_history
from ...render.history.view import HistoryView
from ...render.picture import Picture
from ...render.section import Gallery, Section


class OverTimeSection(Section):
    name = "Over time"
    title = "What has changed?"

    def _telling(self, finding: Finding) -> HistoryView | None:
        views = filter(None, (self.periods, self.since))
        return next((view for view in views if view.cited(finding)), None)

    def evidence(self, finding: Finding) -> str | None:
        view = self._telling(finding)
        return f"changes-{'since' if view is self.since else 'periods'}" if view else None

    def picture(self, finding: Finding | None) -> Picture | None:
        view = finding and self._telling(finding)
        return view.picture(finding) if view else None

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
