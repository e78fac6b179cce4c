"""The scores in the report."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from ...record.record import Threshold
from ...render.plots.bars import bar_heights, bar_width
from ...render.section import MOST_COLUMNS, FigureTable, Gallery, Section
from ...words import group_key, number, percent, score, whole
from . import plots
from .rows import CalibrationPoint, Histogram

_MOST_CURVES = 12


class ScoresSection(Section):
    title = "Scores and thresholds"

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
            yield _calibration(curves)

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

    def threshold(self, strategy: str, group: str | None) -> Threshold | None:
        """None where it may have been withheld."""
        overall, *own = self.view.rules[strategy]
        otherwise = None if group and self.view.lacks_thresholds_of(strategy) else overall
        return next(
            (r for r in own if group_key(r.group or "") == group_key(group or "")), otherwise
        )

    @cached_property
    def shrinkage_note(self) -> str:
        weights = [rule.shrinkage for rule in self.record.rules if rule.shrinkage is not None]
        if not weights:
            return ""
        chosen = self.view.settings.shrinkage
        if chosen == "hierarchical":
            return "Each group's weight on the overall prevalence comes from a beta-binomial model."
        how = ", chosen for the least leave-one-out squared error in predicting outcomes"
        weight = f"{min(weights):g}{how if chosen == 'cv' else ''}"
        return f"The weight on the overall prevalence is {weight}."


SECTION = ScoresSection


def _calibration(curves: dict[str | None, list[CalibrationPoint]]) -> FigureTable:
    bands = max(map(len, curves.values()))

    def rows(text: Callable[[CalibrationPoint], str]) -> dict[str, list[str]]:
        return {
            group or "": [*map(text, curve), *[""] * (bands - len(curve))]
            for group, curve in curves.items()
        }

    return FigureTable(
        "Calibration: the share who had the outcome, and beneath it the mean score",
        "Band",
        [str(band + 1) for band in range(bands)],
        rows(lambda point: percent(point.observed)),
        rows(lambda point: score(point.score)),
    )


def _histogram(bars: Histogram) -> FigureTable:
    edges = np.array(bars.edges)
    starts = np.arange(0, len(bars.everyone), -(-len(bars.everyone) // MOST_COLUMNS))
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
