"""How the histogram's bars are drawn."""

from typing import Any

import numpy as np

from ...analyses.scores.rows import Histogram


def bar_width(bars: Histogram) -> float:
    return bars.width or float(np.diff(_on_the_axis(bars)).min())


def _on_the_axis(bars: Histogram) -> Any:
    return np.log(bars.edges) if bars.spacing == "logarithmic" else np.array(bars.edges)


def bar_heights(bars: Histogram, people: list[float]) -> list[float]:
    """Bars that were joined stand at their average height."""
    return list((people * (bar_width(bars) / np.diff(_on_the_axis(bars)))).round(6).tolist())
