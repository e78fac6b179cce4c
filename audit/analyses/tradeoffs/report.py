"""The trade-offs in the report."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np

from ...render.section import MOST_COLUMNS, FigureTable, Gallery, Section
from ...render.view import View
from ...words import number, percent, points
from . import plots
from .plots import path_series
from .rows import Path

Item = TypeVar("Item")


class TradeoffsSection(Section):
    title = "Trade-offs"

    @property
    def applies(self) -> bool:
        return bool(self.view.pairs or self.record.held_out or "sweep" in self.figures())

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
            yield _path(view, record.shrinkage_path, "Shrinkage", "Weight", 11)
        if shown := record.frontier and _spaced(record.frontier, MOST_COLUMNS):
            yield FigureTable(
                "The frontier",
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
