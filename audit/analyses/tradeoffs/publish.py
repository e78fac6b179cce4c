"""Comparisons of rules that give no withheld group away."""

import numpy as np

from ...metrics import rates
from ...metrics.cells import FLAGGED
from ...study.steps import FEWEST_A_STEP, far_enough
from ...withhold.curves import affordable, of_other_people
from ...withhold.shown import Shown
from .rows import Alternatives, FrontierPoint, HeldOut, Path, Rows


def published(shown: Shown) -> Rows:
    return Rows(
        changes=shown.kept(shown.audit.record.changes),
        held_out=held_out(shown),
        sweep=sweep(shown),
        frontier=frontier(shown),
        alternatives=alternatives(shown),
    )


def held_out(shown: Shown) -> list[HeldOut]:
    blank = {"value": None, "low": None, "high": None, "reason": "it covers withheld groups"}
    return [
        row.model_copy(update=blank) if row.attribute in shown.partial else row
        for row in shown.audit.record.held_out
    ]


def frontier(shown: Shown) -> list[FrontierPoint]:
    record = shown.audit.record
    return [] if record.vary_by in shown.partial else record.frontier


def alternatives(shown: Shown) -> Alternatives | None:
    found, vary_by = shown.audit.record.alternatives, shown.audit.record.vary_by
    searched_by = {found.attribute or vary_by, *found.worse_elsewhere} if found else set()
    return None if searched_by & {*shown.partial, *shown.unshown_probable} else found


def sweep(shown: Shown) -> Path | None:
    whole, by = shown.source.record, shown.source.record.vary_by
    path, fewest = whole.sweep, max(shown.below, FEWEST_A_STEP)
    # The first format's sweep stepped at people's own scores.
    if not path or of_other_people(shown) or whole.made_in_format == 1:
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
    names, stops = affordable(everyone, groups, lambda passed: far_enough(passed, fewest, first))
    if len(stops) < 2:
        return None
    cells = cells[:, [0, *(1 + path.groups.index(name) for name in names)]]
    by_group = np.repeat(cells[:, 1:].swapaxes(0, 1)[..., None], 3, axis=-1)  # as counts
    # A disparity among fewer groups than the tables show would look better than it is.
    all_drawn = len(names) == len(shown.kept(shown.audit.known_groups(by))) > 1
    gaps = (
        rates.spread(rates.rate(shown.audit.definitions[path.metric], by_group))
        if all_drawn
        else None
    )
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
