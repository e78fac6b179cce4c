"""Checks: each limit's verdict on each attribute, overall and within strata, in words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..metrics.cells import PEOPLE
from ..record import Finding, Lookup
from ..words import quoted
from .gap import Gap
from .limits import Evidence, Limit
from .obstacles import fixed_by_construction
from .parts import across_parts
from .phrases import place_of
from .table import GroupTable
from .verdict import Verdict, verdict_on

WITHIN_EACH, AT_EACH_STEP, AT_TIER = ", within each ", ", at each step", ", at tier "
_NO_RULE = "No rule in use was given, so there is no verdict on the system."
_HYPOTHETICAL = " This is of a hypothetical rule, and is no verdict on the system."


def run_checks(audit: Lookup, limits: Sequence[Limit]) -> Iterator[tuple[Finding, Sequence[Gap]]]:
    """Each check, with the gaps that make it fail."""
    gated = [audit.settings.gated_challenger]
    for strategy in [*audit.strategies, *filter(None, gated)] if limits else ():
        for attribute in audit.counted_attributes:
            if not audit.has_rows(strategy, attribute):
                continue
            table = GroupTable.overall(audit, strategy, attribute)
            for limit in limits:
                if limit.metric == "slope" and attribute not in audit.columns:
                    continue
                for cut, worded in cuts_under(audit, strategy, limit).items():
                    own = GroupTable.overall(audit, strategy, attribute, cut) if cut > 1 else table
                    yield from _of_table(own, worded)


def cuts_under(audit: Lookup, strategy: str, limit: Limit) -> dict[int, Limit]:
    """With tiers, a limit on who gets the decision holds at every cut that parts anyone."""
    tiers, everyone = audit.settings.tiers, audit.counts.get((strategy, None, None))
    if not (tiers and everyone and everyone.further and limit.plain_metric == "positive_rate"):
        return {1: limit}
    people = everyone.further[PEOPLE]
    cuts = [cut for cut in range(1, len(tiers)) if people[cut - 1] and any(people[cut:])] or [1]
    opening = limit.headline.replace(audit.words.metric("positive_rate"), "share placed") + AT_TIER
    return {
        cut: replace(limit, headline=opening + quoted(tiers[cut - 1]) + " or above" * (cut > 1))
        for cut in cuts
    }


def _of_table(table: GroupTable, limit: Limit) -> Iterator[tuple[Finding, Sequence[Gap]]]:
    if table.cut == 1 and (why := why_no_verdict(table.audit, table.strategy, limit)):
        yield _finding(table, limit, Verdict("not_assessable", why)), ()
        return
    verdict = verdict_on(Evidence(table, limit))
    yield _finding(table, limit, verdict), verdict.gaps
    for ending, called, parts in _parts(table, limit):
        verdict = across_parts(parts, limit, called)
        opening = limit.headline.partition(AT_TIER)[0] if ending == AT_EACH_STEP else limit.headline
        each = replace(limit, headline=opening + ending)
        yield _finding(table, each, verdict), verdict.gaps


def _parts(table: GroupTable, limit: Limit) -> Iterator[tuple[str, str, list[GroupTable]]]:
    audit = table.audit
    if limit.of_the_scores:
        return
    if strata := GroupTable.by_stratum(audit, table.strategy, table.attribute, table.cut):
        yield WITHIN_EACH + audit.strata_name, audit.strata_name, strata
    on_passes = limit.plain_metric == "positive_rate" and table.strategy == audit.lead
    if on_passes and table.cut == 1 and (steps := GroupTable.by_stage(audit, table.attribute)):
        yield AT_EACH_STEP, "step", steps


def why_no_verdict(audit: Lookup, strategy: str, limit: Limit) -> str | None:
    """The law speaks of the rule in use. Another is held to it only where the gate names it."""
    if limit.code != "tolerance" and not audit.in_use and strategy != audit.settings.gate:
        return _NO_RULE
    return (
        fixed_by_construction(audit, strategy, limit)
        if (strategy, None, None) in audit.counts
        else None
    )


def _finding(table: GroupTable, limit: Limit, verdict: Verdict) -> Finding:
    assessed = verdict.status in ("pass", "fail", "inconclusive")
    hypothetical = assessed and not (table.audit.in_use or limit.of_the_scores)
    return Finding(
        code=limit.code,
        status=verdict.status,
        strategy=table.strategy,
        attribute=table.attribute,
        stratum=verdict.stratum,
        stage=verdict.stage,
        parts=list(verdict.parts),
        harmed=next((gap.group for gap in verdict.gaps[:1] if gap.harms), None),
        metric=table.named(limit.plain_metric),
        headline=limit.headline,
        message=verdict.message + _HYPOTHETICAL * hypothetical,
        step=_step(table, verdict),
        section="checks",
        groups=list(dict.fromkeys(verdict.groups)),
        not_judged=list(verdict.not_judged),
        check=verdict.status != "note",
    )


def _step(table: GroupTable, verdict: Verdict) -> str | None:
    place = place_of(table.audit, verdict)
    opening = f"To settle the check by {table.audit.label(table.attribute)} {place}".strip()
    return verdict.remedy and f"{opening}, {verdict.remedy}."
