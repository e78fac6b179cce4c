"""The results by group in the report."""

from functools import cached_property

from ...render.plots.style import Plot
from ...render.section import Gallery, Section
from ...render.view import MOST_ROWS
from ...rows import Group
from .plots import DotPlot

_LONG_INTERSECTION = 7


class ResultsSection(Section):
    title = "Results by group"

    @cached_property
    def _dots(self) -> dict[str, DotPlot]:
        metrics = ["positive_rate"]
        if self.record.scale.has_outcomes:
            metrics = ["accuracy", "false_positive_rate", "false_negative_rate"]
        return {
            name: DotPlot(self.view, shown.groups, self.strategies_for(name), metrics)
            for name, shown in self.view.shown.items()
            if shown.groups
        }

    def figures(self) -> Gallery:
        return {"groups": {by: dots.whole() for by, dots in self._dots.items()}}

    @cached_property
    def strips(self) -> dict[str, list[Plot]]:
        return {by: dots.strips() for by, dots in self._dots.items()}

    def strategies_for(self, attribute: str) -> list[str]:
        """A long table shows the lead strategy alone, and only the others' spreads."""
        most = MOST_ROWS if attribute in self.view.columns else _LONG_INTERSECTION
        long = len(self.view.groups[attribute]) > most
        return self.view.distinct[:1] if long else self.view.distinct

    def people(self, strategy: str, group: Group) -> float:
        """The median takes in people with no decision, whom the other rules leave out."""
        return sum(self.view.counts[strategy, group.attribute, group.group].people)


SECTION = ResultsSection
