"""One verdict on many parts of the people, such as jobs or steps."""

from collections.abc import Sequence

from ..metrics import rates
from ..record import Lookup
from ..record.finding import PartVerdict, Status
from ..words import listed, lower_first, upper_first
from .limits import Evidence, Limit
from .obstacles import twice_as_often
from .phrases import place_in_brief, place_of
from .table import THIN_STRATA, GroupTable
from .verdict import Verdict, failed, without_breach

_WORST_FIRST: tuple[Status, ...] = ("fail", "inconclusive", "not_assessable", "pass")


def across_parts(tables: Sequence[GroupTable], limit: Limit, called: str) -> Verdict:
    """Any part can fail. One holds up a pass where two groups in it each hold 2% of all people."""
    audit, judged = tables[0].audit, [_of_part(table, limit) for table in tables]
    own = [verdict for verdict in judged if verdict]
    parts = [
        PartVerdict(
            stratum=table.stratum,
            stage=table.stage,
            status=verdict.status if verdict else _of_small_part(table, limit),
        )
        for table, verdict in zip(tables, judged, strict=True)
        if table.stratum != THIN_STRATA
    ]

    def first_of(verdicts: list[Verdict], status: Status, verb: str) -> Verdict:
        first, *rest = verdicts
        message = f"{upper_first(place_of(audit, first))}, {lower_first(first.message)}"
        if rest:
            message += f" It also {verb} {listed((place_in_brief(audit, v) for v in rest), 12)}."
        gaps = [gap for verdict in verdicts for gap in verdict.gaps]
        return first._replace(status=status, message=message, gaps=gaps, parts=parts)

    if failures := [verdict for verdict in own if verdict.status == "fail"]:
        return first_of(sorted(failures, key=lambda v: -v.gaps[0].size), "fail", "fails")
    if undecided := [verdict for verdict in own if verdict.status != "pass"]:
        return first_of(undecided, "inconclusive", "is undecided")
    message = f"No {called} fails, of the {len(parts):,} that hold two groups or more."
    if tables[0].stage:
        message = (
            f"No step fails{f', overall or in any {audit.strata_name}' * bool(audit.strata_name)}."
        )
    if not own:
        return Verdict(
            "note", f"{message} None is large enough to show that it passes.", parts=parts
        )
    names = listed((place_in_brief(audit, verdict) for verdict in own), 12)
    rest = " The others are too small, or too uniform, to judge." * (len(own) < len(parts))
    return Verdict(
        "pass", f"{message} The intervals lie within the limit {names}.{rest}", parts=parts
    )


def _of_part(table: GroupTable, limit: Limit) -> Verdict | None:
    evidence = Evidence(table, limit, table.judged_in_its_part)
    if breaches := evidence.breaches():
        verdict = failed(evidence, breaches)
    elif reason := next(twice_as_often(table), None):
        verdict = Verdict("inconclusive", reason.message, reason.groups, remedy=reason.remedy)
    elif len(evidence.judged) > 1 and not table.is_trivial:
        verdict = without_breach(evidence)
    else:
        return None
    return verdict._replace(stratum=table.stratum, stage=table.stage)


def _of_small_part(table: GroupTable, limit: Limit) -> Status:
    """It holds up no pass of the whole, but a large table's small part can pass on its own."""
    large = ~rates.is_small(table.counts, max(table.audit.settings.min_group_size, 1))
    if large.sum() < 2 or table.is_trivial:
        return "not_assessable"
    evidence = Evidence(table, limit)
    if len(evidence.without_value) or evidence.unproven():
        return "inconclusive"
    return without_breach(evidence).status


def verdicts_by_part(audit: Lookup) -> dict[tuple[str | None, ...], Status]:
    """The worst of each part's checks, by strategy, attribute, stratum and step."""
    found: dict[tuple[str | None, ...], Status] = {}
    for check in (f for f in audit.record.findings if f.section == "checks"):
        for part in check.parts:
            key = check.strategy, check.attribute, part.stratum, part.stage
            found[key] = min(found.get(key, "pass"), part.status, key=_WORST_FIRST.index)
    return found
