"""Pieces of sentences that several findings share."""

from collections.abc import Callable
from typing import Protocol

from ..analyses.results.rows import Spread
from ..record import Lookup
from ..words import level, p_phrase, points, quoted, ratio
from .table import BY_STEPS, END_TO_END, THIN_STRATA


def under_lead(audit: Lookup) -> str:
    return f"Under {audit.under(audit.lead)}{'' if audit.in_use else ', which is hypothetical'}"


def stratum_named(audit: Lookup, stratum: str) -> str:
    if stratum == THIN_STRATA:
        return f"the smaller values of {audit.strata_name} together"
    return f"{audit.strata_name} {quoted(stratum)}"


class Placed(Protocol):
    """A table, a gap or a verdict, which may be of one stratum, one step or both."""

    @property
    def stratum(self) -> str | None: ...

    @property
    def stage(self) -> str | None: ...


def place_of(audit: Lookup, placed: Placed) -> str:
    """Such as 'at step “test” in job “Clerk”'. Empty for the audit as a whole."""
    stratum = placed.stratum and f"in {stratum_named(audit, placed.stratum)}"
    return " ".join(filter(None, [_at_step(audit, placed.stage, "step "), stratum]))


def place_in_brief(audit: Lookup, placed: Placed) -> str:
    if placed.stratum == THIN_STRATA:
        return place_of(audit, placed)
    stratum = placed.stratum and f"in {quoted(placed.stratum)}"
    return " ".join(filter(None, [_at_step(audit, placed.stage, ""), stratum]))


def _at_step(audit: Lookup, stage: str | None, noun: str) -> str | None:
    if stage in (END_TO_END, BY_STEPS):
        return "from end to end" + " had no one withdrawn" * (stage == BY_STEPS)
    return stage and f"at {noun}{audit.words.column(stage)}"


def value_for(audit: Lookup, spread: Spread, group: str | None) -> str:
    """Such as '46.0% for “a”'. A small group's size is given, as its rate says little."""
    value = audit.value(spread.strategy, spread.metric, spread.attribute, group)
    row = audit.group[spread.attribute, group]
    size = f" (a small group, of {row.people:,})" if row.small else ""
    return f"{audit.unit(spread.metric).shown(value)} for {quoted(group or '')}{size}"


def interval(
    audit: Lookup, low: float | None, high: float | None, figure: Callable[[float], str] = points
) -> str:
    assert low is not None and high is not None
    return f"{level(audit.settings.confidence)} interval {figure(low)} to {figure(high)}"


def ratio_bounds(audit: Lookup, low: float, high: float) -> str:
    bounds = f"{ratio(low)} to {ratio(high)}" if high < 100 else f"from {ratio(low)}"
    return f"{level(audit.settings.confidence)} interval {bounds}"


def both_tests(audit: Lookup, alone: float, adjusted: float) -> str:
    """Fisher's test as courts take it, beside the one that allows for the other comparisons."""
    if alone >= audit.alpha:
        adjustment = f", or {p_phrase(adjusted)} allowing for all the comparisons"
        return f"The gap is not significant ({p_phrase(alone)}{adjustment * (adjusted > alone)})."
    if adjusted == alone:
        return f"The gap is significant ({p_phrase(alone)})."
    return (
        f"The gap is significant on its own ({p_phrase(alone)}), "
        f"{'and' if adjusted < audit.alpha else 'but not'} after allowing for all the comparisons "
        f"({p_phrase(adjusted)})."
    )


def against_chance(audit: Lookup, spread: Spread) -> str:
    """For a spread that is not beyond chance."""
    assert spread.low is not None
    if spread.low > 0:
        return "Among the many comparisons made, that could be chance."
    if spread.by_chance is None:
        return "That cannot be told from chance."
    return (
        "That cannot be told from chance, which alone would give about "
        f"{audit.unit(spread.metric).apart(spread.by_chance)}."
    )


def detectable(audit: Lookup, spread: Spread) -> str:
    assert spread.detectable is not None
    metric = audit.definitions[spread.metric]
    if spread.detectable >= metric.bounds[1] - metric.bounds[0]:
        return "The groups are too small to reveal a gap of any size reliably."
    several = spread.detectable_smallest != spread.detectable
    opening = "Even between the two largest groups, a" if several else "A"
    return f"{opening} real gap under {metric.apart(spread.detectable)} could easily be missed."
