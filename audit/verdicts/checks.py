"""Checks: each limit's verdict on each attribute, overall and within strata, in words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..record import Finding, Lookup
from .gap import Gap
from .limits import Evidence, Limit
from .obstacles import fixed_by_construction
from .parts import across_parts
from .phrases import place_of
from .table import GroupTable
from .verdict import Verdict, verdict_on

WITHIN_EACH, AT_EACH_STEP = ", within each ", ", at each step"
_NO_RULE = "No rule in use was given, so there is no verdict on the system."
_HYPOTHETICAL = " This is of a hypothetical rule, and is no verdict on the system."


def run_checks(audit: Lookup, limits: Sequence[Limit]) -> Iterator[tuple[Finding, Sequence[Gap]]]:
    """Each check, with the gaps that make it fail."""
    gated = [audit.settings.gated_challenger]
    for strategy in [*audit.strategies, *filter(None, gated)] if limits else ():
        for attribute in (
            name for name in audit.counted_attributes if audit.has_rows(strategy, name)
        ):
            table = GroupTable.overall(audit, strategy, attribute)
            for limit in (
                own for own in limits if own.metric != "slope" or attribute in audit.columns
            ):
                if why := why_no_verdict(audit, strategy, limit):
                    yield _finding(table, limit, Verdict("not_assessable", why)), ()
                    continue
                verdict = verdict_on(Evidence(table, limit))
                yield _finding(table, limit, verdict), verdict.gaps
                for ending, called, parts in _parts(table, limit):
                    verdict = across_parts(parts, limit, called)
                    each = replace(limit, headline=limit.headline + ending)
                    yield _finding(table, each, verdict), verdict.gaps


def _parts(table: GroupTable, limit: Limit) -> Iterator[tuple[str, str, list[GroupTable]]]:
    audit = table.audit
    if limit.of_the_scores:
        return
    if strata := GroupTable.by_stratum(audit, table.strategy, table.attribute):
        yield WITHIN_EACH + audit.strata_name, audit.strata_name, strata
    on_passes = limit.plain_metric == "positive_rate" and table.strategy == audit.lead
    if on_passes and (steps := GroupTable.by_stage(audit, table.attribute)):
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
    hypothetical = not (table.audit.in_use or limit.of_the_scores) and verdict.status in (
        "pass",
        "fail",
        "inconclusive",
    )
    return Finding(
        code=limit.code,
        status=verdict.status,
        strategy=table.strategy,
        attribute=table.attribute,
        stratum=verdict.stratum,
        stage=verdict.stage,
        parts=list(verdict.parts),
        harmed=next((gap.group for gap in verdict.gaps[:1] if gap.harms), None),
        metric=limit.plain_metric,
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
