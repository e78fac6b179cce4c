"""Curves that step over enough people: in each group drawn, and among all the others."""

from collections.abc import Callable, Mapping
from itertools import pairwise

import numpy as np

from ..arrays import Floats
from ..metrics import rates
from ..metrics.cells import FLAGGED
from ..record.curves import Histogram, Path
from ..study.steps import FEWEST_A_STEP, far_enough, joined_bars
from .shown import Shown

_FEWEST_STOPS = 5  # a coarser curve shows nothing


def _affordable(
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


def _differs(shown: Shown) -> bool:
    """Whether the curves are of other people than the tables, which would show the difference."""
    return shown.recounted or shown.source.record.off_the_curves


def leave_some_out(shown: Shown) -> bool:
    return _differs(shown) and shown.audit.record.vary_by in shown.partial


def histogram(shown: Shown) -> Histogram | None:
    whole, by = shown.source.record, shown.source.record.vary_by
    bars, fewest = whole.histogram, max(shown.below, FEWEST_A_STEP)
    # The first format's logarithmic edges were people's own scores.
    if not bars or (bars.spacing == "logarithmic" and whole.made_in_format == 1):
        return None
    if whole.scale.weighted:  # its bars do not say how many people they hold
        enough = whole.made_in_format > 1 and fewest == FEWEST_A_STEP and not _differs(shown)
        return bars.model_copy(update={"people": {}}) if enough else None
    groups = {name: np.array(own) for name, own in bars.people.items()}
    everyone = np.array(bars.everyone)
    if _differs(shown):
        groups = {name: own for name, own in groups.items() if (by, name) in shown.intact}
        everyone = sum(groups.values(), np.zeros_like(everyone))
        if not groups or everyone.sum() != shown.audit.record.data.people - shown.partial.get(
            by, 0
        ):
            return None
    groups = {name: own for name, own in groups.items() if (by, name) in shown.visible}
    names, edges = _affordable(everyone, groups, lambda people: joined_bars(people, fewest))
    if len(edges) < 3:
        return None

    def joined(own: Floats) -> list[float]:
        return [float(own[start:end].sum()) for start, end in pairwise(edges)]

    return Histogram(
        edges=[bars.edges[edge] for edge in edges],
        spacing=bars.spacing,
        clipped=bars.clipped,
        people={name: joined(groups[name]) for name in names},
        everyone=joined(everyone),
        width=bars.width,
    )


def sweep(shown: Shown) -> Path | None:
    whole, by = shown.source.record, shown.source.record.vary_by
    path, fewest = whole.sweep, max(shown.below, FEWEST_A_STEP)
    if not path or _differs(shown) or whole.made_in_format == 1:  # it stepped at people's scores
        return None
    cells = np.array([step.cells for step in path.steps])
    flagged = cells[..., FLAGGED].sum(axis=-1).T
    groups = {
        name: own
        for name, own in zip(path.groups, flagged[1:], strict=True)
        if (by, name) in shown.visible and not whole.scale.weighted
    }
    used = {rule.threshold for rule in whole.rules if rule.attribute is None}
    first = [at for at, step in enumerate(path.steps) if step.setting in used]
    everyone = np.array([step.flagged for step in path.steps], float)
    names, stops = _affordable(everyone, groups, lambda passed: far_enough(passed, fewest, first))
    if len(stops) < 2:
        return None
    cells = cells[:, [0, *(1 + path.groups.index(name) for name in names)]]
    by_group = np.repeat(cells[:, 1:].swapaxes(0, 1)[..., None], 3, axis=-1)  # as counts
    # A disparity among fewer groups than the tables show would look better than it is.
    all_drawn = len(names) == len(shown.kept(shown.audit.known_groups(by))) > 1
    gaps = rates.spread(rates.rate(path.metric, by_group)) if all_drawn else None
    steps = [
        path.steps[at].model_copy(
            update={
                "cells": cells[at].tolist(),
                "spread": None if gaps is None else rates.defined(gaps[at]),
                "lowest_ratio": path.steps[at].lowest_ratio
                if all_drawn and by not in shown.partial
                else None,
            }
        )
        for at in stops
    ]
    return Path(metric=path.metric, groups=names, steps=steps)
