"""Figures of the scores that step over enough people."""

from itertools import pairwise

import numpy as np

from ...arrays import Floats
from ...study.steps import FEWEST_A_STEP, joined_bars
from ...withhold.curves import affordable, of_other_people
from ...withhold.shown import Shown
from .rows import Histogram, Quality, Rows

_ENOUGH_FOR_AUC = 200


def published(shown: Shown) -> Rows:
    return Rows(
        quality=quality(shown), off_the_curves=leave_some_out(shown), histogram=histogram(shown)
    )


def quality(shown: Shown) -> list[Quality]:
    def without_left_out(row: Quality) -> Quality:
        """An AUC is no sum over people, and a few cannot be told from its first digits."""
        own = Quality(attribute=row.attribute, group=row.group, reason="it covers people left out")
        if row.auc is None or shown.audit.group[row.attribute, row.group].people < _ENOUGH_FOR_AUC:
            return own
        figures = {name: getattr(row, name) for name in ("auc", "auc_low", "auc_high")}
        rounded = {name: value and round(value, 2) for name, value in figures.items()}
        return own.model_copy(update=rounded)

    def coarse_enough(row: Quality) -> Quality:
        fine = any(point.people < max(shown.below, FEWEST_A_STEP) for point in row.curve)
        usual = round(row.usual, 2) if row.usual and shown.recounted else row.usual  # of everyone
        return row.model_copy(update={"curve": [] if fine else row.curve, "usual": usual})

    return [
        coarse_enough(row) if (row.attribute, row.group) in shown.intact else without_left_out(row)
        for row in shown.kept(shown.source.record.quality)
    ]


def leave_some_out(shown: Shown) -> bool:
    return of_other_people(shown) and shown.audit.record.vary_by in shown.partial


def histogram(shown: Shown) -> Histogram | None:
    whole, by = shown.source.record, shown.source.record.vary_by
    bars, fewest = whole.histogram, max(shown.below, FEWEST_A_STEP)
    # The first format's logarithmic edges were people's own scores.
    if not bars or (bars.spacing == "logarithmic" and whole.made_in_format == 1):
        return None
    if whole.scale.weighted:  # its bars do not say how many people they hold
        enough = whole.made_in_format > 1 and fewest == FEWEST_A_STEP and not of_other_people(shown)
        return bars.model_copy(update={"people": {}}) if enough else None
    groups = {name: np.array(own) for name, own in bars.people.items()}
    everyone = np.array(bars.everyone)
    if of_other_people(shown):
        groups = {name: own for name, own in groups.items() if (by, name) in shown.intact}
        everyone = sum(groups.values(), np.zeros_like(everyone))
        people = shown.audit.record.data.people - shown.partial.get(by, 0)
        if not groups or everyone.sum() != people:
            return None
    groups = {name: own for name, own in groups.items() if (by, name) in shown.visible}
    names, edges = affordable(everyone, groups, lambda people: joined_bars(people, fewest))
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
