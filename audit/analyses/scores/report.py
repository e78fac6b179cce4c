"""The scores in the report."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from ...record import Finding
from ...render import picture as pictures
from ...render.picture import Picture
from ...render.plots.bars import bar_heights, bar_width
from ...render.plots.ranges import Bars, ranges
from ...render.section import MOST_COLUMNS, FigureTable, Gallery, Section
from ...words import number, percent, quoted, score, whole
from . import plots
from .rows import CalibrationPoint, Histogram

_MOST_CURVES = 12


class ScoresSection(Section):
    name = "Scores"
    has_appendix = True

    @property
    def title(self) -> str:
        if not self.applies:
            return "Does the rule tell people apart?"
        outcomes = self.record.scale.has_outcomes
        return "Do the scores serve every group alike?" if outcomes else "How do the scores fall?"

    @property
    def answer(self) -> str:
        view = self.view
        if not view.counted_attributes:
            return "The scores are given for everyone, as no one's group is known."
        if self.record.scale.has_outcomes:
            return view.whether_groups_differ(
                "how well the scores work", ("auc", "calibration", "slope")
            )
        by = self.record.vary_by
        groups = [g.group or "" for g in view.known_groups(by) if not g.small]
        means = {g: mean for g in groups if (mean := view.quality[by, g].mean_score) is not None}
        if len(set(means.values())) < 2:
            return "The figure shows how they fall."
        lowest, highest = (quoted(end(means, key=means.__getitem__)) for end in (min, max))
        return (
            f"In this sample, they are lowest on average for {lowest}, and highest for {highest}."
        )

    @cached_property
    def _doubts(self) -> list[Finding]:
        codes = ("calibration_gap", "poor_calibration", "calibration_slope", "slope_gap")
        return [finding for finding in self.record.findings if finding.code in codes]

    @property
    def calibration_in_doubt(self) -> bool:
        own = (f for f in self._doubts if f.rank or f.metric != "slope")
        first = any(f.attribute in (None, self.view.columns[0]) for f in own)
        return first or self.view.settings.is_of_health

    @property
    def shows_slopes(self) -> bool:
        wanted = self.view.settings.is_of_health or any(f.metric == "slope" for f in self._doubts)
        return wanted and any(row.slope is not None for row in self.record.quality)

    def evidence(self, finding: Finding) -> str | None:
        if finding.section == self.id and finding.metric == "slope":
            return "calibration-table"
        return "quality-table" if finding.section == self.id and finding.pair else None

    def picture(self, finding: Finding | None) -> Picture | None:
        if not (finding and finding.attribute and finding.metric in ("auc", "calibration")):
            return None
        view, by, on_ranking = self.view, finding.attribute, finding.metric == "auc"

        def ranking(group: str) -> pictures.Figures:
            row = view.quality[by, group]
            return row.auc, row.auc_low, row.auc_high

        figures = ranking if on_ranking else pictures.rates_in(view, view.lead, "prevalence", by)
        bars = pictures.bars_of(view, by, figures, [finding.harmed], finding.groups[:2])
        subject, note = "The scores' power to rank people (AUC)", "A coin toss gives 0.50."
        if not on_ranking:
            field = "expected" if "scores predict" in finding.message else "usual"
            bars = [
                bar._replace(expected=getattr(view.quality[by, bar.name], field)) for bar in bars
            ]
            subject = pictures.described(view, "calibration")
            note = "A diamond marks what the scores imply."
        band = Bars(view.label(by), bars)
        plot = ranges([band], subject, "{:.2f}".format if on_ranking else percent)
        return Picture(
            plot,
            f"{subject}, by {band.title}",
            f"{pictures.on_intervals(view, [by], [band])} {note}",
        )

    @property
    def applies(self) -> bool:
        return self.record.scale.has_scores

    def figures(self) -> Gallery:
        view, bars = self.view, self.record.histogram
        if not bars:
            return {}
        curves = {by: own for by in view.attributes if (own := self.curves_by(by))}
        return {
            "histogram": {self.record.vary_by: plots.histogram(view, bars)},
            "calibration": {by: plots.calibration(view, by, own) for by, own in curves.items()},
        }

    def numbers(self) -> Iterator[FigureTable]:
        if self.record.histogram:
            yield _histogram(self.record.histogram)
        if curves := self.curves_by(self.view.columns[0]):
            yield _calibration(curves, self.view.words.outcome)

    def curves_by(self, attribute: str) -> dict[str | None, list[CalibrationPoint]]:
        groups = [
            g
            for g in self.view.shown[attribute].groups
            if (attribute, g.group) in self.view.quality
        ]
        largest = {g.group for g in sorted(groups, key=lambda g: -g.people)[:_MOST_CURVES]}
        rows = [self.view.quality[attribute, g.group] for g in groups if g.group in largest]
        return {row.group: row.curve for row in rows if row.curve}

    @property
    def has_joined_bars(self) -> bool:
        bars = self.record.histogram
        return bool(bars and bars.width and min(bar_heights(bars, [1] * len(bars.everyone))) < 0.6)

    @cached_property
    def shrinkage_note(self) -> str:
        weights = [rule.shrinkage for rule in self.record.rules if rule.shrinkage is not None]
        if not weights:
            return ""
        chosen = self.view.settings.shrinkage
        if chosen == "hierarchical":
            return (
                "Each group's weight on everyone's rate of the outcome comes from a "
                "beta-binomial model."
            )
        how = ", chosen for the least leave-one-out squared error in predicting outcomes"
        weight = f"{min(weights):g}{how if chosen == 'cv' else ''}"
        return f"The weight on everyone's rate of the outcome is {weight}."


SECTION = ScoresSection


def _calibration(curves: dict[str | None, list[CalibrationPoint]], outcome: str) -> FigureTable:
    bands = max(map(len, curves.values()))

    def rows(text: Callable[[CalibrationPoint], str]) -> dict[str, list[str]]:
        return {
            group or "": [*map(text, curve), *[""] * (bands - len(curve))]
            for group, curve in curves.items()
        }

    return FigureTable(
        f"Calibration: the share who {outcome}, and beneath it the mean score",
        "Band",
        [str(band + 1) for band in range(bands)],
        rows(lambda point: percent(point.observed)),
        rows(lambda point: score(point.score)),
    )


def _histogram(bars: Histogram) -> FigureTable:
    edges = np.array(bars.edges)
    starts = np.arange(0, len(bars.everyone), math.ceil(len(bars.everyone) / MOST_COLUMNS))
    lowest = edges[starts] + bar_width(bars) / 2 * (bars.spacing == "steps")
    return FigureTable(
        "The histogram: people in each band of scores",
        "Scores from",
        [number(round(edge, 12), 4) for edge in lowest],
        {
            group: list(map(whole, np.add.reduceat(people, starts)))
            for group, people in (bars.people or {"Everyone": bars.everyone}).items()
        },
    )
