"""Figures that compare groups, and so would give one group away through another."""

from collections.abc import Iterator
from typing import TypeVar

import numpy as np

from .. import rates
from ..measure.groups import cells_of
from ..measure.spreads import Comparison, describe_spread
from ..record.curves import Histogram, Path
from ..record.figures import Category, HeldOut, Impact, Spread, Within
from ..record.record import Threshold
from ..stats.allowance import Allowance
from ..stats.contrasts import pair_count
from ..verdicts.gaps import allowance_of
from ..words import CROSS
from .shown import Shown

_OWN_IMPACT = ("strategy", "attribute", "group", "rate", "rate_low", "rate_high", "selected")
Compared = TypeVar("Compared", Impact, Within, Category)


def spreads(shown: Shown) -> Iterator[Spread]:
    """A spread and one of its ends give the other end, so each is taken again."""
    look, allowance = shown.look, allowance_of(shown.look)
    for spread in look.record.spreads:
        yield (
            _among_shown(shown, allowance, spread) if spread.attribute in shown.partial else spread
        )


def _among_shown(shown: Shown, allowance: Allowance, spread: Spread) -> Spread:
    look, strategy, attribute, metric = shown.look, spread.strategy, spread.attribute, spread.metric
    blank = Spread(strategy=strategy, attribute=attribute, metric=metric)
    known = look.known_groups(attribute)
    labels = [group.group or "" for group in shown.kept(known)]
    if len(labels) < 2:
        return blank.model_copy(update={"reason": "fewer than two groups are shown"})
    values = np.array([look.value(strategy, metric, attribute, label) for label in labels])
    # Each pair gets no more of the allowance than it had among all the groups.
    pairs = pair_count(max(int((~np.isnan(values)).sum()), 2)) / pair_count(len(known))
    claim_alpha = allowance.share(strategy, metric) * pairs
    terms = Comparison(
        allowance.alpha, claim_alpha, look.settings["min_group_size"], look.settings["seed"]
    )
    counts = cells_of([look.counts[strategy, attribute, label] for label in labels])
    return describe_spread(blank, float(rates.spread(values)), counts, labels, terms)


def _lacks_reference(shown: Shown, row: Compared) -> bool:
    return (row.attribute, row.reference) in shown.hidden


def impact(shown: Shown) -> Iterator[Impact]:
    """Another reference would flatter the ratios, so they go with their own."""
    named = shown.look.settings["reference"]
    lost = {
        attribute.name
        for attribute in shown.look.record.attributes
        if set(attribute.columns) <= set(named)
        and not shown.has(attribute.name, CROSS.join(map(named.get, attribute.columns)))
        and attribute.name in shown.partial
    }
    for row in shown.kept(shown.look.record.impact):
        # Why there is no ratio can itself be a figure of the reference: a rate of zero.
        if _lacks_reference(shown, row) or (row.attribute in lost and row.reference is None):
            own = {name: getattr(row, name) for name in _OWN_IMPACT}
            yield Impact(**own, reason="the reference group is withheld")
        else:
            yield row


def within(shown: Shown) -> list[Within]:
    return [row for row in shown.kept(shown.look.record.within) if not _lacks_reference(shown, row)]


def categories(shown: Shown) -> list[Category]:
    def without_figures(row: Category) -> Category:
        lost = row.reference is not None and not shown.has(row.attribute, row.reference)
        blank = {"ratio": None, "reference": None} if lost else {}
        return row.model_copy(update={"unknown": None, **blank})

    rows = shown.look.record.categories
    return [without_figures(row) for row in rows if shown.has(row.attribute, row.group)]


def held_out(shown: Shown) -> list[HeldOut]:
    blank = {"value": None, "low": None, "high": None, "reason": "it covers withheld groups"}
    return [
        row.model_copy(update=blank) if row.attribute in shown.partial else row
        for row in shown.look.record.held_out
    ]


def thresholds(shown: Shown) -> list[Threshold]:
    """A group's threshold gives its prevalence. So can a shrinkage that was learned from it."""
    learned = isinstance(shown.look.settings["shrinkage"], str)
    return [
        rule
        for rule in shown.look.record.rules
        if rule.group is None
        or (
            shown.has(rule.attribute, rule.group)
            and not (learned and rule.shrinkage is not None and rule.attribute in shown.partial)
        )
    ]


def histogram(shown: Shown, bars: Histogram) -> Histogram:
    attribute = shown.look.record.vary_by
    people = {group: bar for group, bar in bars.people.items() if shown.has(attribute, group)}
    return bars.model_copy(update={"people": people})


def sweep(shown: Shown, path: Path) -> Path:
    """The lowest impact ratio goes, as one among the groups shown would look better than it is."""
    attribute = shown.look.record.vary_by
    groups = [group for group in path.groups if shown.has(attribute, group)]
    places = [0, *(1 + path.groups.index(group) for group in groups)]
    cells = np.array([step.cells for step in path.steps])[:, places]
    by_group = np.repeat(cells[:, 1:].swapaxes(0, 1)[..., None], 3, axis=-1)  # as counts
    gaps = rates.spread(rates.rate(path.metric, by_group))
    steps = [
        step.model_copy(
            update={"cells": own.tolist(), "spread": rates.defined(gap), "lowest_ratio": None}
        )
        for step, own, gap in zip(path.steps, cells, gaps, strict=True)
    ]
    return path.model_copy(update={"groups": groups, "steps": steps})
