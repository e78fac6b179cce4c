"""Figures that compare groups, and so would give one group away through another."""

from typing import TypeVar

import numpy as np

from ..measure.spreads import SpreadTerms, describe_spread
from ..metrics import rates
from ..record.counts import cells_of
from ..record.curves import Alternatives, FrontierPoint
from ..record.figures import Category, HeldOut, Impact, Quality, Spread, Within
from ..stats.allowance import Allowance
from ..stats.contrasts import pair_count
from ..study.steps import FEWEST_A_STEP
from ..verdicts.gaps import allowance_of
from ..words import CROSS
from .shown import Shown

_OWN_IMPACT = ("strategy", "attribute", "group", "rate", "rate_low", "rate_high", "selected")
_ENOUGH_FOR_AUC = 200
Compared = TypeVar("Compared", Impact, Within, Category)


def spreads(shown: Shown) -> list[Spread]:
    """A spread and one of its ends give the other end, so each is taken again."""
    allowance = allowance_of(shown.audit)
    return [
        _among_shown(shown, allowance, spread) if spread.attribute in shown.partial else spread
        for spread in shown.audit.record.spreads
    ]


def _among_shown(shown: Shown, allowance: Allowance, spread: Spread) -> Spread:
    audit, strategy, attribute, metric = (
        shown.audit,
        spread.strategy,
        spread.attribute,
        spread.metric,
    )
    blank = Spread(strategy=strategy, attribute=attribute, metric=metric)
    known = audit.known_groups(attribute)
    labels = [group.group or "" for group in shown.kept(known)]
    if len(labels) < 2:
        return blank.model_copy(update={"reason": "fewer than two groups are shown"})
    values = np.array([audit.value(strategy, metric, attribute, label) for label in labels])
    # Each pair gets no more of the allowance than it had among all the groups.
    pairs = pair_count(max(int((~np.isnan(values)).sum()), 2)) / pair_count(len(known))
    claim_alpha = allowance.share(strategy, metric) * pairs
    terms = SpreadTerms(
        allowance.alpha, claim_alpha, audit.settings.min_group_size, audit.settings.seed
    )
    counts = cells_of([audit.counts[strategy, attribute, label] for label in labels])
    return describe_spread(blank, float(rates.spread(values)), counts, labels, terms)


def _lacks_reference(shown: Shown, row: Compared) -> bool:
    return (row.attribute, row.reference) in shown.hidden


def impact(shown: Shown) -> list[Impact]:
    """Another reference would flatter the ratios, so they go with their own."""
    named = shown.audit.settings.reference
    lost = {
        attribute.name
        for attribute in shown.audit.record.attributes
        if set(attribute.columns) <= set(named)
        and not shown.has(attribute.name, CROSS.join(named[column] for column in attribute.columns))
        and attribute.name in shown.partial
    }

    def published(row: Impact) -> Impact:
        # Why there is no ratio can itself be a figure of the reference: a rate of zero.
        if _lacks_reference(shown, row) or (row.attribute in lost and row.reference is None):
            own = {name: getattr(row, name) for name in _OWN_IMPACT}
            return Impact(**own, reason="the reference group is withheld")
        return row

    return list(map(published, shown.kept(shown.audit.record.impact)))


def within(shown: Shown) -> list[Within]:
    return [
        row for row in shown.kept(shown.audit.record.within) if not _lacks_reference(shown, row)
    ]


def categories(shown: Shown) -> list[Category]:
    def without_figures(row: Category) -> Category:
        lost = row.reference is not None and not shown.has(row.attribute, row.reference)
        blank = {"ratio": None, "reference": None} if lost else {}
        return row.model_copy(update={"unknown": None, **blank})

    rows = shown.audit.record.categories
    return [without_figures(row) for row in rows if shown.has(row.attribute, row.group)]


def held_out(shown: Shown) -> list[HeldOut]:
    blank = {"value": None, "low": None, "high": None, "reason": "it covers withheld groups"}
    return [
        row.model_copy(update=blank) if row.attribute in shown.partial else row
        for row in shown.audit.record.held_out
    ]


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


def frontier(shown: Shown) -> list[FrontierPoint]:
    record = shown.audit.record
    return [] if record.vary_by in shown.partial else record.frontier


def alternatives(shown: Shown) -> Alternatives | None:
    found, vary_by = shown.audit.record.alternatives, shown.audit.record.vary_by
    searched_by = {found.attribute or vary_by, *found.worse_elsewhere} if found else set()
    return None if searched_by & set(shown.partial) else found
