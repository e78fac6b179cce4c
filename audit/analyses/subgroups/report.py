"""The subgroups in the report."""

from ...record import Finding
from ...render.picture import Picture, described
from ...render.plots.ranges import Bar, Bars, ranges
from ...render.plots.style import MUTED, PALETTE, Plot
from ...render.section import Gallery, Section
from ...words import upper_first
from .findings import OTHERS
from .rows import Subgroup


class SubgroupsSection(Section):
    name = "Subgroups"
    title = "Whom does the rule serve worst?"

    @property
    def applies(self) -> bool:
        return bool(self.view.settings.explore)

    @property
    def answer(self) -> str:
        found = (f for f in self.record.findings if f.code in ("subgroup_gap", "no_subgroup"))
        return next((f"{f.headline}." for f in found), "What the search found is withheld.")

    def _plot(self, rows: list[Subgroup]) -> Plot:
        bands = [
            Bars(
                described(self.view, row.metric),
                [
                    Bar(
                        upper_first(row.description), row.value, row.low, row.high, PALETTE[1], " "
                    ),
                    Bar(OTHERS, row.others, row.others_low, row.others_high, MUTED),
                ],
            )
            for row in rows
        ]
        return ranges(bands, "each subgroup's rate, beside everyone else's", lines=4)

    def figures(self) -> Gallery:
        rows = self.record.subgroups
        return {"subgroups": {self.record.vary_by: self._plot(rows)}} if rows else {}

    def evidence(self, finding: Finding) -> str | None:
        return "subgroups-table" if finding.code == "subgroup_gap" else None

    def picture(self, finding: Finding | None) -> Picture | None:
        if not (finding and finding.code == "subgroup_gap"):
            return None
        row = next(r for r in self.record.subgroups if r.description == finding.pair[0].group)
        note = (
            "Thin lines show how far chance could move each bar, before the search is allowed for."
        )
        return Picture(
            self._plot([row]), f"{described(self.view, row.metric)}, in the subgroup", note
        )


SECTION = SubgroupsSection
