"""The steps in the report."""

from functools import cached_property
from itertools import accumulate, takewhile
from operator import mul

from ...record import Finding
from ...render import picture as pictures
from ...render.picture import Picture
from ...render.plots.ranges import Bar, Bars, ranges
from ...render.plots.style import Plot, group_colours
from ...render.section import Gallery, Section
from ...render.view import MOST_ROWS
from ...verdicts.phrases import stratum_named
from ...verdicts.wording import is_adjusted
from ...words import UNKNOWN, upper_first
from . import plots
from .rows import StageRate

_MOST_LINES, _MOST_STEPS_DRAWN, _MOST_STRATA = 8, 3, 12


class StagesSection(Section):
    name = "Steps"
    title = "At which step do the groups part?"
    has_appendix = True

    @property
    def applies(self) -> bool:
        return bool(self.view.settings.stage)

    @cached_property
    def own_findings(self) -> list[Finding]:
        own = (f for f in self.record.findings if f.section == self.id and f.attribute)
        return sorted(own, key=lambda finding: -finding.priority)

    @property
    def answer(self) -> str:
        if not self.record.stages:
            return "The figures of each step are withheld."
        told = [f for f in self.own_findings if f.severity != "explained"] or self.own_findings
        return f"{told[0].headline}." if told else "No step shows a clear gap."

    @property
    def steps(self) -> list[str | None]:
        stages = self.view.settings.stage
        return [*stages, None] if stages[1:] else [*stages]

    def heading(self, stage: str | None) -> str:
        return upper_first(self.view.label(stage)) if stage else "End to end"

    def where(self, stratum: str | None) -> str:
        return f", in {stratum_named(self.view, stratum)}" if stratum else ""

    def groups(self, attribute: str | None, stratum: str | None) -> list[str | None]:
        """The largest, and any that a finding names."""
        rows = self.view.stages[attribute, stratum, None]
        named = {name for finding in self.own_findings for name in finding.groups[:2]}
        first = sorted(rows, key=lambda row: (row.group not in named, -row.entered))[:MOST_ROWS]
        return [row.group for row in rows if row in first]

    def row(
        self, attribute: str | None, stratum: str | None, stage: str | None, group: str | None
    ) -> StageRate | None:
        rows = self.view.stages[attribute, stratum, stage]
        return next((row for row in rows if row.group == group), None)

    @cached_property
    def tables(self) -> dict[str | None, list[str]]:
        """The body's attributes for all strata together, and for any that a finding is about."""
        found: dict[str | None, list[str]] = {None: [*self.view.columns]}
        for f in self.own_findings:
            if f.attribute and not is_adjusted(f) and (f.rank or f.severity != "explained"):
                own = found.setdefault(f.stratum, [])
                if f.attribute not in own:
                    own.append(f.attribute)
        return found

    @property
    def adjusted(self) -> list[Finding]:
        return list(filter(is_adjusted, self.own_findings))

    @cached_property
    def strata(self) -> list[str]:
        return list(dict.fromkeys(row.stratum for row in self.record.stages if row.stratum))

    @property
    def further_tables(self) -> dict[str | None, list[str]]:
        view = self.view
        every: dict[str | None, list[str]] = {None: view.attributes}
        every |= dict.fromkeys(
            self.strata if len(self.strata) <= _MOST_STRATA else [], view.columns
        )
        rest = {
            s: [by for by in own if by not in self.tables.get(s, ())] for s, own in every.items()
        }
        return {stratum: own for stratum, own in rest.items() if own}

    def table_id(self, stratum: str | None, attribute: str | None) -> str:
        place = self.strata.index(stratum) + 1 if stratum else 0
        return f"stages-{place}-{self.view.place(attribute)}"

    def evidence(self, finding: Finding) -> str | None:
        if finding.section != self.id or not finding.attribute:
            return None
        if is_adjusted(finding):
            return f"gap-{self.record.findings.index(finding)}"
        return self.table_id(finding.stratum, finding.attribute)

    def funnel(self, attribute: str, stratum: str | None = None) -> Plot | None:
        stages, shares = self.view.settings.stage, {}
        started = (r for r in self.view.stages[attribute, stratum, None] if r.group != UNKNOWN)
        named = {name for f in self.own_findings[:1] for name in f.groups[:2]}
        known = sorted(started, key=lambda row: (row.group not in named, -row.entered))
        large = [
            r for r in known if r.entered >= self.view.settings.min_group_size or r.group in named
        ]
        for group in sorted(
            row.group or "" for row in (large if large[1:] else known)[:_MOST_LINES]
        ):
            rows = (self.row(attribute, stratum, stage, group) for stage in stages)
            # A step that everyone skipped loses no one.
            rates = [row.rate if row else 1.0 for row in rows]
            shares[group] = list(
                accumulate((r or 0.0 for r in takewhile(lambda r: r is not None, rates)), mul)
            )
        if not any(shares.values()):
            return None
        steps = [self.heading(stage) for stage in stages]
        return plots.funnel(steps, shares, group_colours(self.view, attribute))

    @cached_property
    def drawn(self) -> tuple[str, str | None]:
        """The attribute and the stratum of the worst gap."""
        for f in self.own_findings:
            if f.attribute in self.view.columns and not is_adjusted(f):
                return f.attribute, f.stratum
        return self.view.columns[0], None

    def figures(self) -> Gallery:
        drawn = ((by, self.funnel(by)) for by in self.view.attributes if self.record.stages)
        return {"funnel": {by: plot for by, plot in drawn if plot}}

    def picture(self, finding: Finding | None) -> Picture | None:
        """The two groups at the failing step, beside the steps around it."""
        view, stages = self.view, self.view.settings.stage
        if not (finding and finding.pair and finding.stage in stages) or is_adjusted(finding):
            return None
        first = min(
            max(stages.index(finding.stage) - 1, 0), max(len(stages) - _MOST_STEPS_DRAWN, 0)
        )
        shown = [*stages[first : first + _MOST_STEPS_DRAWN], *self.steps[len(stages) :]]
        bands = [band for stage in shown if (band := self._band(finding, stage))]
        note = f"{pictures.on_intervals(view, [], [])} {pictures.four_fifths_line(view, 0)[1]}"
        by = f"{view.label(finding.attribute)}{self.where(finding.stratum)}"
        return Picture(
            ranges(bands, "the share who passed"), f"Share who passed each step, by {by}", note
        )

    def _band(self, finding: Finding, stage: str | None) -> Bars | None:
        view, is_own = self.view, stage == finding.stage
        colours, bars = group_colours(view, finding.attribute or ""), []
        for side in finding.pair:
            row = self.row(finding.attribute, finding.stratum, stage, side.group)
            if not row or row.rate is None:
                return None
            remark = "worse off" * (is_own and side.group == finding.harmed)
            colour = colours.get(side.group, colours[None])
            bars.append(
                Bar(side.group, row.rate, row.rate_low or 0, row.rate_high or 0, colour, remark)
            )
        limit = pictures.four_fifths_line(view, bars[1].value)[0] if is_own else None
        return Bars(self.heading(stage), bars, limit, pictures.limit_name(view))


SECTION = StagesSection
