"""The amounts in the report."""

from functools import cached_property

from ...metrics.tasks import MEAN, MEAN_ERROR
from ...record import Finding
from ...record.lookup import keyed
from ...render import picture as pictures
from ...render.picture import Picture
from ...render.plots.ranges import Bars, ranges
from ...render.plots.style import group_colours
from ...render.section import Gallery, Section
from ...words import UNKNOWN, amount, quoted
from . import plots
from .rows import AmountGap, Distribution


class AmountsSection(Section):
    has_appendix = True

    @property
    def of_errors(self) -> bool:
        return bool(self.view.settings.outcome)

    @property
    def name(self) -> str:  # type: ignore[override]
        return "High or low" if self.of_errors else "Amounts"

    @property
    def title(self) -> str:
        if self.of_errors:
            return "For whom do the predictions run high, or low?"
        return f"How does {self.view.words.column(self.view.settings.score)} differ by group?"

    @property
    def applies(self) -> bool:
        return self.view.settings.task == "regression" and bool(self.view.counted_attributes)

    @property
    def answer(self) -> str:
        if self.of_errors:
            return self.view.whether_groups_differ("over- or under-prediction", [MEAN_ERROR])
        return self.view.whether_groups_differ(f"the {self.view.words.metric(MEAN)}", [MEAN])

    @cached_property
    def gaps(self) -> dict[tuple[str, str], AmountGap]:
        return keyed(self.record.amount_gaps, "attribute", "group")

    @cached_property
    def references(self) -> dict[str, str]:
        return {row.attribute: row.reference for row in self.record.amount_gaps}

    @cached_property
    def distributions(self) -> dict[tuple[str | None, str | None], Distribution]:
        return keyed(self.record.distributions, "attribute", "group")

    @cached_property
    def boxes(self) -> dict[str, Picture]:
        """By column, that of the first finding first."""
        view, found = self.view, {}
        subject = "prediction less outcome" if self.of_errors else view.words.amount or ""
        first = (f.attribute or "" for f in view.page_one if f.disparity)
        for by in dict.fromkeys([*first, *view.columns]):
            groups = (
                (g.group for g in view.shown[by].groups if g.group != UNKNOWN)
                if by in view.columns
                else ()
            )
            rows = filter(None, (self.distributions.get((by, group)) for group in groups))
            if drawn := [row for row in rows if row.percentiles]:
                found[by] = Picture(
                    plots.boxes(drawn, group_colours(view, by), subject),
                    f"The distribution of {subject}, by {view.label(by)}",
                    "A mark is the median, a box holds the middle half, and a line eight in ten."
                    + " Not every group is drawn." * (len(drawn) < len(view.known_groups(by))),
                )
        return found

    def figures(self) -> Gallery:
        return {"distributions": {by: own.plot for by, own in self.boxes.items()}}

    def evidence(self, finding: Finding) -> str | None:
        is_own = finding.section == self.id and finding.disparity and finding.metric
        if (
            is_own
            and finding.pair
            and self.references.get(finding.attribute or "") not in finding.groups[:2]
        ):
            return f"gap-{self.record.findings.index(finding)}"
        return f"amounts-{self.view.place(finding.attribute)}" if is_own else None

    @property
    def untabled(self) -> list[Finding]:
        return [f for f in self.record.findings if (self.evidence(f) or "").startswith("gap-")]

    def picture(self, finding: Finding | None) -> Picture | None:
        """Bars of the amounts themselves would all look alike, so these are of the gaps."""
        view = self.view
        by = finding.attribute if finding else next(iter(self.references), None)
        if finding and finding.code == "distribution_gap":
            return self.boxes.get(by or "")
        if by is None or by not in self.references or (self.of_errors and not finding):
            return None

        def figures(group: str) -> pictures.Figures:
            row = self.gaps.get((by, group))
            return (row.value, row.low, row.high) if row else (0, 0, 0)

        named = [self.references[by], *(finding.groups[:2] if finding else ())]
        bars = pictures.bars_of(view, by, figures, [finding.harmed] if finding else [], named)
        subject = "Over-prediction" if self.of_errors else view.words.heading(MEAN)
        caption = f"{subject}, less that of {quoted(self.references[by])}, by {view.label(by)}"
        band = Bars(view.label(by), sorted(bars, key=lambda bar: -bar.value))
        note = pictures.on_intervals(view, [by], [band])
        return Picture(ranges([band], caption.lower(), amount), caption, note) if bars[1:] else None


SECTION = AmountsSection
