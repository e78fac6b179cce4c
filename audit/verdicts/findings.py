"""Gather every finding on a record."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from .. import catalogue
from ..metrics.definitions import distinct_metric
from ..record import Finding, Lookup, Record
from .checks import run_checks
from .gap import Gap
from .gaps import GapFinder
from .intersections import parts_with_its_gap
from .limits import Limit
from .no_gap import no_clear_gap
from .ranking import ranked
from .standard import standards_of
from .status import tally_of_checks
from .table import GroupTable


def judge(record: Record) -> Record:
    audit = Lookup(record)
    standards = standards_of(audit.settings)
    limits = [
        Limit.of(t, audit.unit(t.metric), audit.words)
        for t in audit.settings.limits_in(audit.settings.tolerance)
    ]
    limits += [limit for standard in standards for limit in standard.limits]
    checks = list(run_checks(audit, limits))
    failures = (gap for check, gaps in checks if check.strategy == audit.lead for gap in gaps)
    gaps = _with_failures(audit, _clear_gaps(audit), failures)
    analyses = catalogue.analyses("findings").values()
    findings = [finding for analysis in analyses for finding in analysis.findings(audit, gaps)]
    findings = [f for f in findings if _speaks(audit, f)]
    findings += [*no_clear_gap(audit, findings), *hypothetical_rules(audit)]
    findings += [finding for standard in standards for finding in standard.findings(audit)]
    findings += [check for check, _ in checks]
    findings += [
        c for each in analyses if hasattr(each, "checks") for c in each.checks(audit, limits)
    ]
    findings += tally_of_checks(audit, findings)
    judged = Lookup(record.model_copy(update={"findings": ranked(findings, audit.words)}))
    requirements = [row for standard in standards for row in standard.requirements(judged)]
    return judged.record.model_copy(update={"requirements": requirements})


def _speaks(audit: Lookup, finding: Finding) -> bool:
    """Of a probable attribute, analyses that count groups could only say that none is known."""
    estimates = (
        finding.section in ("probable", "controls", "checks") or "alternative" in finding.code
    )
    return estimates or finding.attribute not in audit.settings.probable_group


def _clear_gaps(audit: Lookup) -> list[Gap]:
    """Under the lead rule. Columns come first, as they may explain their intersections' gaps."""
    searches = [
        each.gaps for each in catalogue.analyses("findings").values() if hasattr(each, "gaps")
    ]
    found: list[Gap] = []
    for attribute in sorted(audit.attributes, key=lambda name: len(audit.columns_of[name])):
        finder = GapFinder(GroupTable.overall(audit, audit.lead, attribute), list(found))
        found += [gap for search in searches for gap in search(finder)]
    return found


def _with_failures(audit: Lookup, gaps: list[Gap], failures: Iterable[Gap]) -> list[Gap]:
    """A check has an allowance of its own. What makes it fail is a gap, and page one says so."""

    def subject(gap: Gap) -> tuple[object, ...]:
        return gap.attribute, gap.stratum, gap.stage, distinct_metric(gap.metric), gap.group

    found = {subject(gap) for gap in gaps}
    added = {subject(gap): gap for gap in failures if subject(gap) not in found}
    every = [*gaps, *added.values()]
    for gap in added.values():
        gaps.append(replace(gap, explained=bool(parts_with_its_gap(audit, gap, every))))
    return gaps


def hypothetical_rules(audit: Lookup) -> Iterator[Finding]:
    if not audit.in_use:
        yield Finding(
            code="hypothetical_rules",
            status="note",
            headline="The rules are hypothetical",
            message="No rule in use was given. The figures show what rules that could be used "
            "would do, and are no verdict on the system.",
            step="Audit the rule that is really in use, if there is one.",
            hint="To audit the rule in use, give --cutoff or --decision."
            + " If the scores are amounts, such as prices, give --task regression."
            * (not (audit.record.scale.probabilities or audit.record.scale.has_outcomes)),
            section="summary",
        )
