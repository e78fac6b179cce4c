"""The numbers behind the figures, cut down to a width that fits a page."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from ..record.curves import Histogram, Path
from ..record.figures import CalibrationPoint
from ..words import number, percent, points, score, whole
from .plots.scores import bar_width
from .plots.tradeoffs import path_series
from .view import View

_COLUMNS = 10
Item = TypeVar("Item")


@dataclass(frozen=True)
class FigureTable:
    caption: str
    corner: str
    columns: list[str]
    rows: dict[str, list[str]]
    beneath: dict[str, list[str]] = field(default_factory=dict)


def figure_tables(view: View) -> Iterator[FigureTable]:
    record = view.record
    if record.histogram:
        yield _histogram(record.histogram)
    if view.curves:
        yield _calibration(view.curves)
    if record.sweep and "sweep" in view.plots:
        yield _path(view, record.sweep, "One cut-off for everyone", "Cut-off", _COLUMNS)
    if record.shrinkage_path and "shrinkage" in view.plots:
        yield _path(view, record.shrinkage_path, "Shrinkage", "Weight", 11)
    if record.frontier:
        shown = _spaced(record.frontier, _COLUMNS)
        yield FigureTable(
            "The frontier",
            "Spread, points",
            [points(point.spread) for point in shown],
            {"Best accuracy": [percent(point.accuracy) for point in shown]},
        )


def _spaced(items: Sequence[Item], most: int) -> list[Item]:
    return [items[i] for i in np.unique(np.linspace(0, len(items) - 1, most).round().astype(int))]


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
    starts = np.arange(0, len(bars.everyone), -(-len(bars.everyone) // _COLUMNS))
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
