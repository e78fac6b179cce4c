"""Gaps at one step, and the step at which a gap from end to end arises."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...record import Finding, Lookup
from ...record.lookup import gathered, keyed
from ...verdicts.gap import Gap
from ...verdicts.gaps import GapFinder
from ...verdicts.phrases import place_in_brief, place_of
from ...verdicts.ratios import selection_figures
from ...verdicts.table import END_TO_END, GroupTable
from ...verdicts.wording import about, is_adjusted, overall_gaps, rates_of, worst_first
from ...words import listed, percent, quoted, ratio, upper_first
from .rows import StageRate

_MOST_STEPS = 4


class _Source(NamedTuple):
    """The step that adds most to a gap."""

    stage: str | None  # None: people who did not take the steps in turn
    share: float


def gaps(finder: GapFinder) -> Iterator[Gap]:
    return (gap for step in finder.at_steps() for gap in step.in_passes())


def findings(audit: Lookup, gaps: Sequence[Gap]) -> Iterator[Finding]:
    if not audit.record.stages:
        return
    at_steps = gathered(worst_first(audit, [gap for gap in gaps if gap.stage]), "attribute")
    for own in list(at_steps.values()):
        for alike in list(gathered(own, "stage").values())[:_MOST_STEPS]:
            yield _at_a_step(audit, alike, gaps)
    overall = overall_gaps(audit, gaps, ["positive_rate"])
    for column in audit.columns:
        whole = [gap for gap in at_steps[column] if (gap.stage, gap.stratum) == (END_TO_END, None)]
        for gap in (whole if audit.settings.has_own_decision else overall[column])[:1]:
            yield from _arising(audit, gap, at_steps[column])


def _row(audit: Lookup, gap: Gap, stage: str | None, group: str) -> StageRate | None:
    rows = audit.stages[gap.attribute, gap.stratum, None if stage == END_TO_END else stage]
    return next((row for row in rows if row.group == group and row.entered), None)


def _source(audit: Lookup, gap: Gap) -> _Source | None:
    """Pass rates multiply, so the logarithms of their ratios add up to that of the whole."""
    losses: dict[str | None, float] = {}
    for stage in audit.settings.stage:
        own, other = (_row(audit, gap, stage, group) for group in (gap.group, gap.against))
        if own and other:
            losses[stage] = _loss(own, other)
    own, other = (_row(audit, gap, None, group) for group in (gap.group, gap.against))
    if own and other:
        losses[None] = max(_loss(own, other) - sum(losses.values()), 0)
    if not any(losses.values()) or len(audit.settings.stage) < 2:
        return None
    most = max(losses, key=losses.__getitem__)
    return _Source(most, losses[most] / sum(losses.values()))


def _loss(own: StageRate, other: StageRate) -> float:
    lower, higher = (row.rate or 0.5 / (row.entered + 1) for row in (own, other))
    return max(math.log(higher / lower), 0)


def _at_a_step(audit: Lookup, alike: list[Gap], every: Sequence[Gap]) -> Finding:
    gap, *others = alike
    tables = keyed(GroupTable.by_stage(audit, gap.attribute), "stratum", "stage")
    table = tables[gap.stratum, gap.stage]
    brief, row = f"{upper_first(rates_of(audit, gap))}.", _row(audit, gap, gap.stage, gap.group)
    if row and row.ratio is not None and row.reference == gap.against:
        brief += f" The impact ratio is {ratio(row.ratio)}."
    whole = "" if is_adjusted(gap) else _from_end_to_end(audit, gap, every)
    if audit.settings.within and not any(g.stratum and g.group == gap.group for g in alike):
        whole += (
            f" No {audit.strata_name} shows it clearly, so it may come from which one people are "
            "in."
            if gap.attribute in audit.columns
            else f" It was not tested within each {audit.strata_name}."
        )
    further = {
        f"{quoted(other.group)} {place_in_brief(audit, other)}": None
        for other in others
        if (other.group, other.stage) != (gap.group, gap.stage) or (gap.stratum and other.stratum)
    }
    also = f" There are also clear gaps for {listed(further, 6)}." * bool(further)
    place = place_of(audit, gap)
    return about(
        audit,
        gap,
        "stage_gap",
        "stages",
        f"{upper_first(place)}, {selection_figures(table, gap)}{whole}{also}",
        brief=brief + whole,
        step=f"Find out what happens {place}, and whether the job needs it."
        if "uniform-guidelines" in audit.settings.standard
        else f"Find out what happens {place}.",
    )


def _from_end_to_end(audit: Lookup, gap: Gap, every: Sequence[Gap]) -> str:
    own, other = (_row(audit, gap, None, group) for group in (gap.group, gap.against))
    if not (own and other) or gap.stage == END_TO_END or len(audit.settings.stage) < 2:
        return ""
    rates = f"{percent(own.rate or 0)} against {percent(other.rate or 0)}"
    if (own.rate or 0) >= (other.rate or 0):
        return f" The bottom line hides it: from end to end, {rates} passed."
    whole = END_TO_END if audit.settings.has_own_decision else None
    is_clear = any(
        (g.metric, g.attribute, g.group, g.stratum, g.stage)
        == (gap.metric, gap.attribute, gap.group, gap.stratum, whole)
        for g in every
    )
    source = _source(audit, gap)
    if is_clear and source and source.stage == gap.stage and source.share > 0.5:
        return f" It makes most of the gap from end to end ({rates})."
    return f" From end to end, {rates} passed."


def _arising(audit: Lookup, gap: Gap, at_steps: list[Gap]) -> Iterator[Finding]:
    if not (source := _source(audit, gap)):
        return
    if source.stage is None:
        yield _outside_the_steps(audit, gap)
        return
    by, step = audit.label(gap.attribute), audit.words.column(source.stage)
    is_clear = any((each.group, each.stage) == (gap.group, source.stage) for each in at_steps)
    headline = f"Most of the gap by {by} arises at step {step}"
    if source.share <= 0.5:
        headline = f"The gap by {by} builds up over several steps, and most at {step}"
    doubt = " That step's own gap could be chance." * (not is_clear)
    yield Finding(
        code="gap_arises_at",
        status="note",
        strategy=audit.lead,
        attribute=gap.attribute,
        stage=source.stage,
        metric="positive_rate",
        headline=headline + ", in this sample" * (not is_clear),
        message=f"Of all that {quoted(gap.group)} loses against {quoted(gap.against)}, "
        f"it accounts for about {round(source.share * 20) * 5}%.{doubt}",
        brief=doubt.strip() or None,
        step=f"Look first at step {step}.",
        section="stages",
        groups=[gap.group, gap.against],
        severity=None if is_clear else "context",
    )


def _outside_the_steps(audit: Lookup, gap: Gap) -> Finding:
    rows = [_row(audit, gap, None, group) for group in (gap.against, gap.group)]
    counts = listed(f"{row.exceptions:,} in {quoted(row.group or '')}" for row in rows if row)
    excepted = any(row and row.exceptions for row in rows)
    return Finding(
        code="gap_arises_at",
        status="note",
        strategy=audit.lead,
        attribute=gap.attribute,
        metric="positive_rate",
        headline=f"No step's pass rate accounts for the gap by {audit.label(gap.attribute)}",
        message=f"{counts} passed the last step after they had failed or left an earlier one."
        if excepted
        else "It comes from who skipped a step, or withdrew.",
        step="Find out who was let past a step, and why." if excepted else None,
        section="stages",
        groups=[gap.group, gap.against],
        severity="context",
    )
