"""The controls in the report."""

from functools import cached_property

from ...metrics.definitions import Metric
from ...record import Finding
from ...record.lookup import gathered, keyed
from ...render.picture import Picture
from ...render.section import Gallery, Section
from ...words import number, quoted
from . import plots
from .findings import CAUTION
from .rows import Adjusted, Attribution
from .telling import adjusted_as_told, attributions_as_told, event, unit_of

_ON_A_GAP = (
    "gap_after_controls",
    "gap_explained",
    "gap_unclear_after_controls",
    "fit_separates",
    "gap_among_lacking",
)


class ControlsSection(Section):
    name = "Controls"
    title = "Do legitimate factors account for the gaps?"
    has_appendix = True
    caution = CAUTION
    number, two_places = staticmethod(number), "{:.2f}".format

    @property
    def subject(self) -> str:
        return self.view.words.metric(self.unit.name)

    @property
    def on_coefficients(self) -> str:
        of = (
            self.subject.removeprefix("mean ") if self.unit.average else f"log-odds of {self.event}"
        )
        return (
            f"Of the {of}, with robust intervals. A label is set against the most common one, and "
            "a number is for one unit more."
        )

    @property
    def event(self) -> str:
        return event(self.view)

    @property
    def applies(self) -> bool:
        return bool(self.view.settings.control)

    @property
    def unit(self) -> Metric:
        return unit_of(self.view)

    @cached_property
    def _told(self) -> list[Finding]:
        own = (f for f in self.record.findings if f.code in _ON_A_GAP and f.attribute)
        return sorted(own, key=lambda finding: -finding.priority)

    @property
    def answer(self) -> str:
        lacking = (
            "The figures are withheld."
            if self.record.withheld
            else "No two groups can be compared."
        )
        return " ".join(f"{finding.headline}." for finding in self._told) or lacking

    @cached_property
    def adjusted(self) -> list[Adjusted]:
        return adjusted_as_told(self.view)

    @cached_property
    def attributions(self) -> dict[tuple[str, str], list[Attribution]]:
        return gathered(attributions_as_told(self.view), "attribute", "group")

    @cached_property
    def featured(self) -> list[Adjusted]:
        """The groups that a finding is about. Of a probable one, its weighted estimate."""
        rows = keyed(reversed(self.adjusted), "attribute", "group")
        proxies = (finding for finding in self.record.findings if finding.code == "proxy")
        keys = dict.fromkeys((f.attribute, f.groups[0]) for f in (*self._told, *proxies))
        return [rows[key] for key in keys]

    def breakdown(self, row: Adjusted) -> Picture:
        view, own = self.view, self.attributions[row.attribute, row.group]
        parts = [(view.label(each.control), each.accounts_for or 0) for each in own if each.control]
        across = f"Gap in the {self.subject}" + ", in points" * self.unit.is_share
        caption = (
            f"What accounts for the gap between {quoted(row.group)} and {quoted(row.reference)}"
        )
        note = "The order of the controls makes no difference. Thin lines are intervals."
        return Picture(
            plots.breakdown(row, parts, self.unit, across),
            caption,
            note + " This is the weighted estimate." * bool(row.method),
        )

    def figures(self) -> Gallery:
        return {
            "controls": {row.attribute: self.breakdown(row).plot for row in reversed(self.featured)}
        }

    def picture(self, finding: Finding | None) -> Picture | None:
        own = (
            row
            for row in self.featured
            if finding and (row.attribute, row.group) == (finding.attribute, finding.harmed)
        )
        return next(map(self.breakdown, own), None)

    def evidence(self, finding: Finding) -> str | None:
        if finding.section != self.id:
            return None
        return "proxies-table" if finding.code == "proxy" else "adjusted-table"


SECTION = ControlsSection
