"""Curves that step over enough people: in each group drawn, and among all the others."""

from collections.abc import Callable, Mapping

import numpy as np

from ..arrays import Floats
from .shown import Shown

_FEWEST_STOPS = 5  # a coarser curve shows nothing


def affordable(
    everyone: Floats, groups: Mapping[str, Floats], stops: Callable[[Floats], list[int]]
) -> tuple[list[str], list[int]]:
    """The groups to draw, and where. The smallest give way until the curve is fine enough."""
    names = sorted(groups, key=lambda name: -groups[name].sum())
    while True:
        own = [groups[name] for name in names]
        kept = stops(np.column_stack([*own, everyone - sum(own)]))
        if len(kept) >= _FEWEST_STOPS or not names:
            return [name for name in groups if name in names], kept
        names.pop()


def of_other_people(shown: Shown) -> bool:
    """Whether the curves are of other people than the tables, which would show the difference."""
    return shown.recounted or shown.source.record.off_the_curves
