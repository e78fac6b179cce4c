"""The report's sections and figures, gathered from every analysis."""

from collections.abc import Iterator
from functools import cached_property

from .. import catalogue
from .plots.style import Plot
from .section import FigureTable, Gallery, Section
from .view import View

_OPENING = {"summary": "Summary"}
_CLOSING = {"signoff": "Decision and sign-off", "appendix": "Appendix"}


class Outline:
    def __init__(self, view: View) -> None:
        self._view = view
        self.analyses: dict[str, Section] = {
            name: module.SECTION(view, name)
            for name, module in catalogue.analyses("report").items()
        }

    @cached_property
    def sections(self) -> dict[str, Section]:
        speaking = {finding.section for finding in self._view.record.findings}
        body = {id: own for id, own in self.analyses.items() if own.applies or id in speaking}
        return self._fixed(_OPENING) | body | self._fixed(_CLOSING)

    def _fixed(self, titles: dict[str, str]) -> dict[str, Section]:
        sections = {id: Section(self._view, id) for id in titles}
        for id, section in sections.items():
            section.title = titles[id]
        return sections

    def number(self, id: str) -> int:
        return list(self.sections).index(id) + 1

    @cached_property
    def gallery(self) -> Gallery:
        figures = (section.figures() for section in self.analyses.values())
        return {name: plots for own in figures for name, plots in own.items() if plots}

    def plot(self, name: str, by: str | None = None) -> Plot | None:
        return self.gallery.get(name, {}).get(by or self._view.record.vary_by)

    def numbers(self) -> Iterator[FigureTable]:
        return (table for section in self.analyses.values() for table in section.numbers())
