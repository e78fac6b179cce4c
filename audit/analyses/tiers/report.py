"""The tiers in the report."""

from functools import cached_property

from ...metrics.tasks import cut_name
from ...record import Finding
from ...record.lookup import gathered
from ...render import picture as pictures
from ...render.picture import Picture
from ...render.section import Gallery, Section
from ...words import UNKNOWN
from . import plots
from .rows import TierRate


class TiersSection(Section):
    name = "Tiers"
    title = "Who is placed in which tier?"

    @property
    def applies(self) -> bool:
        return bool(self.rows)

    @property
    def answer(self) -> str:
        cuts = [cut_name(cut) for cut in range(1, len(self.view.settings.tiers))]
        return self.view.whether_groups_differ("the tiers", cuts)

    @cached_property
    def rows(self) -> dict[str, dict[str | None, list[TierRate]]]:
        """By attribute and group, the best tier first."""
        view = self.view
        overall = gathered((row for row in self.record.tiers if row.stratum is None), "attribute")
        return {
            by: gathered((r for r in overall[by] if r.group in view.shown[by].labels), "group")
            for by in view.counted_attributes
            if overall[by]
        }

    @property
    def tabled(self) -> list[str]:
        return [by for by in self.view.in_body(self.id) if by in self.rows]

    def stacked(self, attribute: str) -> Picture:
        view = self.view
        groups = [g for g in view.shown[attribute].groups if g.group != UNKNOWN]
        groups = [g for g in groups if not g.small] or groups
        shares = {
            g.group or "": [r.share or 0 for r in self.rows[attribute][g.group]] for g in groups
        }
        some = " Not every group is drawn." * (len(groups) < len(view.known_groups(attribute)))
        return Picture(
            plots.stacked(shares, view.settings.tiers),
            f"Share in each tier, by {view.label(attribute)}",
            f"The best tier is on the left.{some}",
        )

    @property
    def drawn_by(self) -> list[str]:
        """The column of the first finding leads."""
        first = [f.attribute or "" for f in self.view.page_one if f.disparity]
        return [
            by
            for by in dict.fromkeys([*first, *self.view.columns])
            if by in self.figures()["tiers"]
        ]

    def figures(self) -> Gallery:
        known = (by for by, groups in self.rows.items() if set(groups) - {UNKNOWN})
        return {"tiers": {by: self.stacked(by).plot for by in known}}

    def picture(self, finding: Finding | None) -> Picture | None:
        if not (finding and finding.pair):
            return next(map(self.stacked, self.drawn_by), None)
        return pictures.of_pair(
            self.view, finding, *pictures.four_fifths_line(self.view, finding.pair[1].value)
        )

    def evidence(self, finding: Finding) -> str | None:
        return f"gap-{self.record.findings.index(finding)}" if finding.section == self.id else None


SECTION = TiersSection
