"""What limits the audit: its data, its scores, and rules that could not be had."""

from collections.abc import Iterator

from ..record import Finding, Lookup
from ..record.counts import cells_of
from ..record.finding import Severity
from ..record.lookup import gathered
from ..words import UNKNOWN, counted, group_key, listed, number, percent, points, quoted
from .degenerate import FAR_FEWER, SIDES, cutoff_meant, known_shares, unseen_sides

# Scores are too poorly calibrated when, beyond noise, they miss by more than this on average,
_MISCALIBRATION = 0.05
_RELATIVE_MISCALIBRATION = 0.25  # or by this part of the rarer outcome's share
_MANY_MISSING = 0.05  # of the people audited
_MANY_UNKNOWN = 0.2  # outcomes
_MANY_OF_UNKNOWN_GROUP = 1 / 3


def data_notes(audit: Lookup) -> Iterator[Finding]:
    data = audit.record.data
    for note in data.notes:
        yield Finding(**note.model_dump(), status="note", headline="", section="data")
    for what, code in (("score", "many_unscored"), ("decision", "many_undecided")):
        missing = audit.missing(audit.columns[0], what).total()
        if missing > _MANY_MISSING * data.people:
            yield Finding(
                code=code,
                status="note",
                headline=f"Many people have no {what}",
                message=f"{counted(missing)} without a {what} are left out, beside the "
                f"{data.people:,} audited. The results may not hold for them.",
                section="data",
                severity="limit",
            )


def unknown_groups(audit: Lookup) -> Iterator[Finding]:
    for column in audit.columns:
        row, people = audit.group.get((column, UNKNOWN)), audit.record.data.people
        if row and row.people > _MANY_OF_UNKNOWN_GROUP * people:
            yield Finding(
                code="many_of_unknown_group",
                status="note",
                attribute=column,
                headline=f"For {percent(row.people / people)} of people, {column} is not known",
                message=f"Gaps and checks by {column} rest on the other {people - row.people:,}.",
                section="data",
                groups=[UNKNOWN],
                severity="limit",
            )


def hypothetical_rules(audit: Lookup) -> Iterator[Finding]:
    if not audit.in_use:
        yield Finding(
            code="hypothetical_rules",
            status="note",
            headline="The rules are hypothetical",
            message="No rule in use was given. The figures show what rules that could be used "
            "would do, and are no verdict on the system.",
            section="summary",
        )


def small_groups(audit: Lookup) -> Iterator[Finding]:
    size = f"{audit.settings.min_group_size:,} people"
    if audit.record.scale.weighted:
        size += " in effect, given the weights"
    for attribute in audit.attributes:
        groups = audit.known_groups(attribute)
        if small := [group.group or "" for group in groups if group.small]:
            severity: Severity = "detail" if len(small) < len(groups) else "limit"
            be, have, their = ("is", "has", "its") if len(small) == 1 else ("are", "have", "their")
            yield Finding(
                code="small_groups",
                status="note",
                attribute=attribute,
                headline=f"{len(small):,} of {len(groups):,} groups by {attribute} {be} small"
                if len(small) < len(groups)
                else f"Every group by {attribute} is small",
                message=f"{listed(map(quoted, small), 4)} {have} fewer than {size}, so {their} "
                "figures are uncertain.",
                section="data",
                groups=small,
                severity=severity if attribute in audit.columns else None,
            )


def unknown_outcomes(audit: Lookup) -> Iterator[Finding]:
    everyone = audit.group[None, None]
    unknown = everyone.people - everyone.known_outcomes
    if not everyone.known_outcomes:
        yield Finding(
            code="no_outcomes",
            status="not_assessable",
            headline="Accuracy cannot be assessed",
            message="The data has no outcomes. The audit shows who is flagged, but not whether "
            "the decisions were right.",
            section="data",
            severity="detail",
        )
    elif unknown:
        share = unknown / everyone.people
        yield Finding(
            code="unknown_outcomes",
            status="note",
            headline=f"The outcome is not known for {counted(unknown)}",
            message=f"That is {percent(share)} of those audited. They count in the positive rate, "
            "but not in prevalence, accuracy or error rates, which may not hold for them.",
            section="data",
            severity="limit" if share > _MANY_UNKNOWN else "detail",
        )


def selective_outcomes(audit: Lookup) -> Iterator[Finding]:
    """As when a lender learns only how the approved repay."""
    counts = cells_of([audit.counts[audit.lead, None, None]])[0]
    if audit.in_use and unseen_sides(counts, FAR_FEWER).any():
        known = dict(zip(SIDES, known_shares(counts), strict=True))
        yield Finding(
            code="selective_outcomes",
            status="note",
            headline="Whether the outcome is known depends on the decision",
            message=f"It is known for {percent(known['flagged'])} of those flagged today, and "
            f"{percent(known['not flagged'])} of the others. So accuracy and error rates do not "
            "hold for everyone, and what another rule would cost cannot be told from this data.",
            section="data",
            severity="limit",
        )


def unseen_groups(audit: Lookup) -> Iterator[Finding]:
    """Groups that thresholds from another table do not cover."""
    borrowed = [
        s.name for s in audit.record.strategies if s.basis in ("frozen", "fitted elsewhere")
    ]
    withheld = audit.record.withheld.thresholds if audit.record.withheld else []
    for name in filter(audit.varies_by_group, borrowed):
        covered = {group_key(rule.group or "") for rule in audit.rules[name]}
        groups = audit.known_groups(audit.record.vary_by)
        if name not in withheld and (
            unseen := [g for g in groups if group_key(g.group or "") not in covered]
        ):
            labels = [group.group or "" for group in unseen]
            yield Finding(
                code="unseen_groups",
                status="note",
                strategy=name,
                attribute=audit.record.vary_by,
                headline="Some groups are new to the thresholds",
                message=f"Under {audit.under(name)}, the {counted(sum(g.people for g in unseen))} "
                f"in {listed(map(quoted, labels), 4)} get the overall threshold, as the table that "
                "the rule was fitted on had no such group.",
                section="scores",
                groups=labels,
                severity="limit",
            )


def strategies_not_run(audit: Lookup) -> Iterator[Finding]:
    for search in (skipped for skipped in audit.record.not_run if skipped.searched):
        yield Finding(
            code="no_rule_found",
            status="not_assessable",
            strategy=search.strategy,
            headline=f"Strategy {search.strategy} found no rule",
            message=search.reason,
            section="scores",
            check=search.strategy == audit.settings.gate,
            severity="context",
        )
    left_out = gathered(
        (skipped for skipped in audit.record.not_run if not skipped.searched), "reason"
    )
    if left_out:
        yield Finding(
            code="strategy_left_out",
            status="not_assessable",
            headline="Not every strategy could be run",
            message=" ".join(
                f"Strategy {listed((s.strategy for s in alike), last='or')} {reason}."
                for reason, alike in left_out.items()
            ),
            section="scores",
        )


def trivial_rules(audit: Lookup) -> Iterator[Finding]:
    for name, strategy in audit.strategies.items():
        nearly = "nearly everyone" if audit.value(name, "positive_rate") > 0.5 else "hardly anyone"
        if whom := audit.flags_all_or_none(name) or (cutoff_meant(audit, name) and nearly):
            message = "Such a rule tells next to no one apart, so an even result means little."
            if audit.rules[name] and not strategy.searched:
                message = (
                    f"The rule is {audit.rule_in_brief(name)}, {_scores(audit, name)} {message}"
                )
            if strategy.searched and audit.settings.tolerance:
                message = f"No other rule within the tolerances was found to do better. {message}"
            yield Finding(
                code="trivial_rule",
                status="note",
                strategy=name,
                headline=f"Under {audit.under(name)}, {whom} is flagged",
                message=message,
                section="scores",
                severity="voiding"
                if name == audit.lead
                else "context"
                if strategy.searched
                else "choice",
            )


def _scores(audit: Lookup, strategy: str) -> str:
    """Where the scores lie and, for a stated cut-off, the one that may have been meant."""
    bars, overall = audit.record.histogram, audit.quality[None, None]
    if overall.score_sd is not None and overall.score_sd <= 1e-12 * abs(overall.mean_score or 0):
        return "and every score is the same."
    if not bars:
        return "and all the scores lie on one side of it."
    lowest, highest = bars.edges[0], bars.edges[-1]
    message = f"and scores run from about {number(lowest)} to {number(highest)}."
    if meant := cutoff_meant(audit, strategy):
        message += f" Was a cut-off of {number(meant, 6)} meant?"
    return message


def calibration(audit: Lookup) -> Iterator[Finding]:
    overall = audit.quality.get((None, None))
    if (
        not overall
        or audit.record.scale.calibrated
        or not {"single", "varying"} & set(audit.strategies)
    ):
        return
    if overall.miscalibration is None or overall.observed is None or overall.expected is None:
        return
    rarer = min(overall.observed, 1 - overall.observed)
    if rarer and overall.miscalibration > min(_MISCALIBRATION, _RELATIVE_MISCALIBRATION * rarer):
        yield Finding(
            code="poor_calibration",
            status="note",
            headline="The scores are poorly calibrated",
            message=f"Read as chances, they miss the observed rates by at least "
            f"{points(overall.miscalibration)} points on average. They predict the outcome for "
            f"{percent(overall.expected)} of people, and {percent(overall.observed)} had it. A "
            "threshold at the prevalence may then flag the wrong people; "
            "--calibrate corrects for that."
            + " Combining each person's rows can be a cause."
            * bool(audit.settings.id),
            section="scores",
            severity="limit" if audit.lead in ("single", "varying") else "choice",
        )
