"""The report's sections and figures, gathered from every analysis."""

from collections.abc import Iterator
from functools import cached_property

from .. import catalogue
from ..record import Finding
from ..record.finding import TERMINAL
from .picture import Picture, of_pair
from .plots.style import Plot
from .section import FigureTable, Gallery, Section
from .view import View

_PICTURED = ("asked", "primary", "harm", "gap", "doubt", "unproven")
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
        body = {id: own for id, own in self.analyses.items() if own.applies or self.findings(id)}
        return self._fixed(_OPENING) | body | self._fixed(_CLOSING)

    def _fixed(self, titles: dict[str, str]) -> dict[str, Section]:
        sections = {id: Section(self._view, id) for id in titles}
        for id, section in sections.items():
            section.name = titles[id]
        return sections

    @property
    def contents(self) -> list[tuple[str, str]]:
        return [(id, section.name) for id, section in self.sections.items()]

    @cached_property
    def gallery(self) -> Gallery:
        figures = (section.figures() for section in self.analyses.values())
        return {name: plots for own in figures for name, plots in own.items() if plots}

    def plot(self, name: str, by: str | None = None) -> Plot | None:
        return self.gallery.get(name, {}).get(by or self._view.record.vary_by)

    def numbers(self) -> Iterator[FigureTable]:
        return (table for section in self.analyses.values() for table in section.numbers())

    @cached_property
    def picture(self) -> Picture | None:
        """Of the first finding that has one. With no rule in use, single against varying."""
        view = self._view
        first = [f for f in view.page_one[:1] if f.severity in _PICTURED]
        tradeoff = [
            f for f in view.record.findings if f.code == "threshold_tradeoff" and not view.in_use
        ]
        for finding in (*first * bool(view.challengers), *tradeoff, *first):
            section = self.analyses.get(finding.section)
            if found := (section and section.picture(finding)) or of_pair(view, finding):
                return found
        fallbacks = (section.picture(None) for section in self.analyses.values())
        return next(filter(None, fallbacks), None)

    def picture_beside_page_one(self, section: Section) -> Picture | None:
        """The section's own, unless page one has shown it."""
        own = section.picture(None)
        same = (
            own
            and self.picture
            and own.caption.split(", by ")[0] == self.picture.caption.split(", by ")[0]
        )
        return None if same else own

    def table_of(self, finding: Finding) -> str | None:
        if finding.brief or finding.check:
            return next(filter(None, (s.evidence(finding) for s in self.analyses.values())), None)
        return None

    def link(self, finding: Finding) -> str:
        """The ids to try, in order."""
        if finding.code == "more_gaps":
            told = (f for f in self._view.record.findings if f.severity and not f.rank)
            finding = next((f for f in told if f"{f.headline}." in finding.message), finding)
        return " ".join(filter(None, [self.table_of(finding), finding.section]))

    def findings(self, section: str) -> list[Finding]:
        """Those that the body gives: none that page one and a table have given already."""
        return [f for f in self._prose if f.section == section and not self._in_appendix(f)]

    @cached_property
    def further_findings(self) -> list[Finding]:
        return sorted(filter(self._in_appendix, self._prose), key=lambda f: (not f.rank, f.rank))

    @cached_property
    def _prose(self) -> list[Finding]:
        view = self._view
        others = ["checks", "more_gaps", "hypothetical_rules"]
        others += ["positive_rate_spread"] * bool(view.settings.flag_means)  # as the ratios tell it
        rules = (view.lead, view.settings.gate, "median")
        return [
            f
            for f in sorted(view.record.findings, key=lambda f: -f.priority)
            if f.section != TERMINAL
            and (f.code not in others or (f.rank and f.code != "more_gaps"))
            and f not in view.listed_checks
            and (f.section != "checks" or f.strategy in rules)
        ]

    def _in_appendix(self, finding: Finding) -> bool:
        if finding.rank:
            return bool(self.table_of(finding)) or finding.section == "summary"
        on_groups = finding.section in ("selection", "strata", "results", "tradeoffs", "summary")
        slight = finding.severity == "explained" or (
            on_groups and finding.severity in (None, "detail")
        )
        return slight or finding.section == "summary"
