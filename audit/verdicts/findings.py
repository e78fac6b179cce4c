"""Gather every finding on a record."""

from collections.abc import Iterable
from dataclasses import replace

from ..metrics.definitions import distinct_metric
from ..metrics.tolerances import tolerances
from ..record import Finding, Lookup, Record
from . import alternatives, caveats, differences, selection, strata, tradeoffs
from .checks import run_checks
from .gap import Gap
from .gaps import clear_gaps
from .intersections import parts_with_its_gap
from .limits import Limit
from .ranking import ranked
from .standard import find_standard
from .status import tally_of_checks

_ON_GAPS = (
    selection.impact,
    differences.between_groups,
    differences.unknown_groups,
    strata.in_one_stratum,
    strata.across_strata,
)
_OTHERS = (
    caveats.hypothetical_rules,
    caveats.trivial_rules,
    caveats.strategies_not_run,
    caveats.selective_outcomes,
    caveats.data_notes,
    caveats.unknown_outcomes,
    caveats.unknown_groups,
    caveats.unseen_groups,
    caveats.small_groups,
    tradeoffs.single_against_varying,
    alternatives.searched_rules,
    alternatives.less_discriminatory,
    tradeoffs.levelling_down,
    caveats.calibration,
    tradeoffs.baselines,
    alternatives.frontier,
)


def judge(record: Record) -> Record:
    audit = Lookup(record)
    standards = [find_standard(name) for name in audit.settings.standard]
    limits = [*map(Limit.of, tolerances(audit.settings.tolerance))]
    limits += [limit for standard in standards for limit in standard.limits]
    checks = list(run_checks(audit, limits))
    failures = (gap for check, gaps in checks if check.strategy == audit.lead for gap in gaps)
    gaps = _with_failures(audit, clear_gaps(audit), failures)

    findings: list[Finding] = [finding for find in _ON_GAPS for finding in find(audit, gaps)]
    findings += differences.no_clear_gap(audit, findings)
    findings += [finding for standard in standards for finding in standard.findings(audit)]
    findings += [finding for find in _OTHERS for finding in find(audit)]
    findings += [check for check, _ in checks]
    findings += tally_of_checks(audit, findings)
    requirements = [row for standard in standards for row in standard.requirements(audit)]
    return record.model_copy(update={"findings": ranked(findings), "requirements": requirements})


def _with_failures(audit: Lookup, gaps: list[Gap], failures: Iterable[Gap]) -> list[Gap]:
    """A check has an allowance of its own. What makes it fail is a gap, and page one says so."""

    def subject(gap: Gap) -> tuple[object, ...]:
        return gap.attribute, gap.stratum, distinct_metric(gap.metric), gap.group

    found = {subject(gap) for gap in gaps}
    added = {subject(gap): gap for gap in failures if subject(gap) not in found}
    every = [*gaps, *added.values()]
    for gap in added.values():
        gaps.append(replace(gap, explained=bool(parts_with_its_gap(audit, gap, every))))
    return gaps
