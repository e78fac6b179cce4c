"""Find where each figure changes, and whether it has since come back."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..arrays import Bools, Floats
from .series import Series, Windows

Level = Callable[[Windows], Floats]

_WORTH_AN_EXACT_TEST = 0.7  # of what noise could give, by the rough bounds
_REGAINED = 1 / 3  # of a fall, at the least, for a recovery
_SURELY_STILL_WORSE = 0.1  # of the usual level; many figures must all be back for the gate to pass


def find_splits(series: Series, level: Level, allowed: Bools) -> Windows:
    """Binary segmentation: each figure's clearest split, and then those on either side of it.

    The later side can end early, so a change that was once clear is found from then on.
    `allowed` has an entry a period: whether a change may begin in it.
    """
    figure = np.arange(len(series.row))
    start, end = np.zeros_like(figure), np.full_like(figure, len(series.periods))
    found = []
    while len(figure):
        best, strength = _clearest(series, level, allowed, Windows.adjoining(figure, start, 0, end))
        clear = strength > _WORTH_AN_EXACT_TEST
        clear[clear] = series.contrast(best.take(clear)).strength(level(best.take(clear))) > 1
        found.append(best.take(clear))
        figure, split = figure[clear], best.split[clear]
        figure = np.tile(figure, 2)
        start, end = np.append(start[clear], split), np.append(split, end[clear])
    splits = Windows(*map(np.concatenate, zip(*found, strict=True)))
    return splits.take(np.lexsort((splits.split, splits.figure)))


def _clearest(
    series: Series, level: Level, allowed: Bools, within: Windows
) -> tuple[Windows, Floats]:
    figure, start, _, _, end = within
    strength = np.zeros(len(figure))
    splits, ends = np.zeros_like(figure), np.zeros_like(figure)
    for last in range(2, len(series.periods) + 1):
        grid = np.zeros((len(figure), last))
        inside = (np.arange(last) > start[:, None]) & (last <= end[:, None])
        entry, split = np.nonzero(inside & allowed[:last])
        at = Windows.adjoining(figure[entry], start[entry], split, last)
        grid[entry, split] = series.contrast(at).strength(level(at), rough=True).round(6)
        better = grid.max(axis=1) > strength
        # Of splits that are alike, as beside a period without the group, the latest is true.
        latest = last - 1 - grid[:, ::-1].argmax(axis=1)
        strength[better], splits[better] = grid.max(axis=1)[better], latest[better]
        ends[better] = last
    return Windows.adjoining(figure, start, splits, ends), strength


def between_neighbours(series: Series, level: Level, found: Windows) -> Windows:
    """Each change with all the periods up to the changes beside it, where that is as clear."""
    follows = np.append(False, found.figure[1:] == found.figure[:-1])[: len(found.figure)]
    start = np.where(follows, np.roll(found.split, 1), 0)
    end = np.where(np.roll(follows, -1), np.roll(found.split, -1), len(series.periods))
    whole = Windows.adjoining(found.figure, start, found.split, end)
    contrast = series.contrast(whole)
    holds = contrast.strength(level(whole)) > 1
    holds &= contrast.change * series.contrast(found).change > 0
    return Windows(*np.where(holds, whole, found))


def after_a_spell(changes: Windows, better: Bools) -> Bools:
    """Whether each change ends a better spell that was shorter than the level before it."""
    spell = better & (changes.end - changes.split < changes.split - changes.start)
    ends_it = (np.roll(changes.figure, 1) == changes.figure) & np.roll(spell, 1)
    return np.asarray(ends_it & (np.roll(changes.end, 1) == changes.split))


def has_recovered(series: Series, falls: Windows, size: Floats) -> Bools:
    """Whether periods from `since` on, or from later, are back at the level before the split.

    They run up to the last period, or up to the figure's next fall.
    """
    periods = np.arange(len(series.periods) + 1)
    ends = np.zeros((len(series.row), len(periods)), bool)
    ends[falls.figure, falls.split] = ends[:, -1] = True
    later = (periods[:, None] >= falls.since[:, None, None]) & (periods[:, None] < periods)
    fall, since, end = np.nonzero(later & ends[falls.figure, None])
    contrast = series.contrast(falls.take(fall)._replace(since=since, end=end))
    back = is_back(size[fall], contrast.interval, series.timeline.alpha)
    return np.asarray(np.bincount(fall, back, len(size)) > 0)


def is_back(fall: Any, interval: Callable[[float], tuple[Any, Any]], alpha: float) -> Any:
    """`interval` bounds what is left of a fall. That must be clearly less, and not clearly any."""
    most_left = np.max(np.divide(interval(alpha), fall), axis=0)
    least_left = np.min(np.divide(interval(alpha * _SURELY_STILL_WORSE), fall), axis=0)
    return (most_left < 1 - _REGAINED) & (least_left <= 0)
