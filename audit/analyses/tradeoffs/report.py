"""The trade-offs in the report."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np

from ...record import Finding
from ...render import picture as pictures
from ...render.picture import Picture
from ...render.plots.ranges import Bars, ranges
from ...render.section import MOST_COLUMNS, FigureTable, Gallery, Section
from ...render.view import View
from ...words import number, percent, points
from . import plots
from .plots import path_series
from .rows import Change, Path

Item = TypeVar("Item")


class TradeoffsSection(Section):
    name = "Other rules"
    has_appendix = True
    title = "Would another rule do better?"

    @property
    def answer(self) -> str:
        codes = ("alternative_found", "no_alternative", "threshold_tradeoff")
        headlines = [f.headline for code in codes for f in self.record.findings if f.code == code]
        if not self.record.scale.has_outcomes:
            return (
                "Without outcomes, the data shows whom another rule would affect, but not what "
                "it would cost."
            )
        return (
            " ".join(f"{text}." for text in headlines) or "Here is what other rules would change."
        )

    @property
    def main_pairs(self) -> list[Change]:
        """Those that the body has room for: the first by group, and any that a finding is about."""
        view = self.view
        told = {f.strategy for f in view.page_one if f.section == self.id}
        by_group = [pair for pair in view.pairs if view.varies_by_group(pair.strategy)]
        first = (by_group or view.pairs)[:1]
        return [pair for pair in view.pairs if pair in first or pair.strategy in told]

    def evidence(self, finding: Finding) -> str | None:
        tables = {"alternative_found": "alternatives-table", "levelling_down": "changes-table"}
        return tables.get(finding.code)

    def picture(self, finding: Finding | None) -> Picture | None:
        if not (finding and finding.code == "threshold_tradeoff"):
            return None
        view, by, bands = self.view, self.record.vary_by, []
        for name, title in (
            ("single", "With a single threshold"),
            ("varying", "With varying thresholds"),
        ):
            spread = view.among_large(view.spread[name, by, "accuracy"])
            figures = pictures.rates_in(view, name, "accuracy", by)
            ends = [*filter(None, finding.groups[:2])]
            bars = pictures.bars_of(view, by, figures, named=ends, most=5)
            lowest = spread.lowest if spread.beyond_chance else None
            bands.append(
                Bars(title, [bar._replace(remark="lowest" * (bar.name == lowest)) for bar in bars])
            )
        note = pictures.on_intervals(view, [by], bands[:1])
        return Picture(
            ranges(bands, "accuracy"),
            f"Share of decisions that would be right (accuracy), by {view.label(by)}",
            note,
        )

    @property
    def applies(self) -> bool:
        return bool(
            self.view.pairs
            or self.record.held_out
            or self.record.alternatives
            or "sweep" in self.figures()
        )

    def figures(self) -> Gallery:
        view, record, found = self.view, self.record, {}
        if record.sweep and path_series(view, record.sweep):
            found["sweep"] = plots.sweep(view, record.sweep)
        if record.shrinkage_path and path_series(view, record.shrinkage_path):
            found["shrinkage"] = plots.shrinkage(view, record.shrinkage_path)
        if record.frontier:
            found["frontier"] = plots.frontier(view)
        return {name: {record.vary_by: plot} for name, plot in found.items()}

    def numbers(self) -> Iterator[FigureTable]:
        view, record = self.view, self.record
        if record.sweep and path_series(view, record.sweep):
            yield _path(view, record.sweep, "One cut-off for everyone", "Cut-off", MOST_COLUMNS)
        if record.shrinkage_path and path_series(view, record.shrinkage_path):
            yield _path(
                view,
                record.shrinkage_path,
                "From thresholds by group to a single one",
                "Weight",
                11,
            )
        if shown := record.frontier and _spaced(record.frontier, MOST_COLUMNS):
            yield FigureTable(
                "The best accuracy at each spread",
                "Spread, points",
                [points(point.spread) for point in shown],
                {"Best accuracy": [percent(point.accuracy) for point in shown]},
            )


SECTION = TradeoffsSection


def _spaced(items: Sequence[Item], most: int) -> list[Item]:
    return [items[i] for i in np.unique(np.linspace(0, len(items) - 1, most).round().astype(int))]


def _path(view: View, path: Path, caption: str, corner: str, most: int) -> FigureTable:
    def formatted(name: str, value: float | None) -> str:
        if value is None:
            return "n/a"
        if name.startswith("Lowest"):
            return f"{value:.2f}"
        return points(value) if name.startswith("Spread") else percent(value)

    return FigureTable(
        caption,
        corner,
        [number(step.setting, 4) for step in _spaced(path.steps, most)],
        {
            name: [formatted(name, value) for value in _spaced(values, most)]
            for name, values in path_series(view, path).items()
        },
    )
