"""Findings that match the figures shown, beside the verdicts of the whole audit."""

from collections.abc import Iterator

from ..analyses.checks.rows import Requirement
from ..record import Finding, Record
from ..record.lookup import gathered
from ..record.over_time import History, OverTime
from ..verdicts import judge, ranked
from ..words import counted, listed
from .shown import Shown

# These rest on everyone, and on parts of the record that may be gone.
_AS_THEY_WERE = ("checks", "many_unscored", "many_undecided", "challenger_found", "no_challenger")
_OVER_TIME = "over_time"
_PRESSING = ("primary", "harm", "doubt")


def judged_again(shown: Shown, record: Record) -> Record:
    """`record` holds the figures that are left."""
    whole = shown.whole.record
    again = judge(record)
    # A check over time may be listed among the other checks.
    timed = {f.code for history in _histories(whole) for f in history.findings if f.check}
    over_time = [f for f in whole.findings if f.section == _OVER_TIME or f.code in timed]
    assessed = {_key(finding) for finding in whole.findings if finding.status != "not_assessable"}
    claims = [f for f in whole.findings if _claims(f) and f not in over_time]
    # Fewer groups make fewer comparisons, which must not make a gap easier to claim.
    claimed = set(map(_question, claims))
    fresh = [f for f in again.findings if not _claims(f) or _question(f) in claimed]
    # A gap that only withheld groups show must not turn into an all-clear.
    still_seen = {_question(finding) for finding in fresh if _claims(finding)}
    hidden = [f for f in claims if _question(f) not in still_seen or _is_of_withheld(shown, f)]
    lost = {(f.attribute, f.metric) for f in hidden}
    if any(f.code == "subgroup_gap" for f in claims):
        fresh = [f for f in fresh if f.code != "no_subgroup"]
    fresh = [
        f
        for f in fresh
        if f.disparity
        or not ((f.attribute, f.metric) in lost or (f.code == "no_clear_gap" and claims))
    ]
    standing = (f for f in whole.findings if _stands(f) and _of_a_rule_shown(shown, f))
    findings = [
        *_notice(shown),
        *_hidden_gaps(shown, hidden, fresh),
        *(_qualified(shown, f, _key(f) in assessed) for f in fresh if not _stands(f)),
        *(_verdict(shown, f, again) for f in standing if f not in over_time),
        *_without_periods(shown, over_time),
    ]
    requirements = list(_requirements(whole, again))
    return record.model_copy(
        update={"findings": ranked(findings, record.words), "requirements": requirements}
    )


def _key(finding: Finding) -> tuple[str, str | None, str | None]:
    return finding.code, finding.strategy, finding.attribute


def _claims(finding: Finding) -> bool:
    return finding.disparity and finding.attribute is not None


def _question(finding: Finding) -> tuple[str, str | None]:
    return finding.code.replace("even_accuracy_uneven_errors", "error_rate_gap"), finding.attribute


def _is_of_withheld(shown: Shown, finding: Finding) -> bool:
    probable = finding.attribute in shown.whole.settings.probable_group
    if probable or finding.code == "subgroup_gap":  # its own rows say whether it may be shown
        return False
    names = [finding.harmed, *finding.below] if finding.harmed else finding.groups[:2]
    return any((finding.attribute, name) not in shown.visible for name in names)


def _stands(finding: Finding) -> bool:
    return finding.check or finding.code in _AS_THEY_WERE


def _of_a_rule_shown(shown: Shown, finding: Finding) -> bool:
    name = finding.strategy
    return name in shown.audit.strategies or name not in shown.whole.strategies


def _notice(shown: Shown) -> Iterator[Finding]:
    if shown.left_out:
        yield Finding(
            code="people_left_out",
            status="note",
            headline="A few people are left out, to protect them",
            message=f"Fewer than {shown.audit.counted(shown.below)} share their groups or their "
            "period. They count in the checks, but not in the figures or totals shown.",
            section="data",
            brief="They count in the checks, but not in the figures shown.",
            severity="limit",
        )
    if partial := [*shown.partial, *sorted(shown.unshown_probable)]:
        yield Finding(
            code="groups_withheld",
            status="note",
            headline="Some groups are withheld",
            message=f"To protect groups of fewer than {counted(shown.asked)}, some rows by "
            f"{shown.whole.words.by(partial, most=4)} are left out. The figures shown "
            "do not speak for them.",
            brief="That protects small groups. The figures shown do not speak for them.",
            section="data",
            severity="context",
        )


def _hidden_gaps(shown: Shown, hidden: list[Finding], fresh: list[Finding]) -> Iterator[Finding]:
    """Like a check's verdict, this says that there is a gap, and not whose or how wide."""
    for attribute, alike in gathered(hidden, "attribute").items():
        worst = max(alike, key=lambda finding: finding.priority)
        metrics = dict.fromkeys(
            shown.whole.words.metric(f.metric) for f in alike if f.metric in shown.whole.definitions
        )
        what = "groups" if any(_is_of_withheld(shown, finding) for finding in alike) else "figures"
        what = f"involves withheld {what}"
        if all(finding.of_a_part for finding in alike):
            what = (
                f"shows only in the figures of each {_part_named(shown, worst)}, which are withheld"
            )
        # Its place among the gaps shown, which is all that its size may tell.
        sizes = [f.size for f in fresh if f.size and f.size <= (worst.size or 0)]
        yield Finding(
            code="gap_withheld",
            status="note",
            strategy=shown.audit.lead,
            attribute=attribute,
            headline=f"A clear gap by {shown.whole.label(attribute)} {what}",
            message=f"It is in {listed(metrics)}. " * bool(metrics) + "The full audit has it.",
            step="Read the full audit before you decide.",
            section="summary",
            disparity=True,
            size=max(sizes, default=None),
            severity=worst.severity if worst.severity in _PRESSING else "gap",
        )


def _part_named(shown: Shown, finding: Finding) -> str:
    of_steps = finding.stage or any(part.stage for part in finding.parts)
    return "step" if of_steps else shown.whole.strata_name


def _qualified(shown: Shown, finding: Finding, was_assessed: bool) -> Finding:
    """No sentence may seem to speak for groups that it has not seen."""
    partial = finding.attribute in (*shown.incomplete, *shown.unshown_probable)
    if not (partial or (shown.incomplete and finding.attribute is None and finding.strategy)):
        return finding
    if finding.status == "not_assessable":
        if not was_assessed:
            return finding
        message = "The figures that this needs are withheld."
        return finding.without_figures(message, severity=None)
    if finding.headline and (partial or finding.groups):
        return finding.model_copy(update={"headline": f"{finding.headline} (groups shown only)"})
    return finding


def _verdict(shown: Shown, finding: Finding, again: Record) -> Finding:
    message = "This was decided with the withheld people included, so its figures are not given."
    partial = (
        finding.attribute in shown.partial
        or (finding.code == "checks" and shown.partial)
        or finding.strategy in shown.partly_scored
        or finding.attribute in shown.unshown_probable
    )
    if finding.section == "models":
        alike = (f for f in again.findings if _outcome(f) == _outcome(finding))
        return next(alike, finding.without_figures(message))
    if finding.of_a_part or finding.parts:
        message = (
            f"It rests on the figures of each {_part_named(shown, finding)}, which are withheld."
        )
    elif not partial and not (finding.code == "no_worse" and shown.left_out):
        if not shown.left_out:
            return finding
        # Where the people shown give the same verdict, their figures can explain it.
        if same := next((f for f in again.findings if _outcome(f) == _outcome(finding)), None):
            return same
    return finding.without_figures(message)


def _outcome(finding: Finding) -> tuple[object, ...]:
    return (
        *_key(finding),
        finding.metric,
        finding.stratum,
        finding.stage,
        finding.headline,
        finding.status,
    )


def _histories(record: Record) -> list[History]:
    parts = record.over_time or OverTime()
    return [history for history in (parts.history, parts.since) if history]


def _without_periods(shown: Shown, findings: list[Finding]) -> Iterator[Finding]:
    """A group that is large overall can be small in one period, and so can the period."""
    periods = (period for history in _histories(shown.whole.record) for period in history.periods)
    all_large = all(period.people >= shown.below for period in periods)
    seen = set()
    for finding in findings:
        of_groups = finding.attribute or finding.groups or "“" in finding.headline + finding.message
        if all_large and not (finding.check or of_groups or shown.left_out):
            yield finding
        elif finding.check or _key(finding) not in seen:
            seen.add(_key(finding))
            by = f" by {shown.whole.label(finding.attribute)}" if finding.attribute else ""
            plain = f"Over time{by}: {finding.code.replace('_', ' ')}{' check' * finding.check}"
            yield finding.without_figures(
                "Its figures are withheld, as a group can be small in one period.",
                headline=plain if finding.section == _OVER_TIME else finding.headline,
                severity="harm" if finding.status == "fail" else None,
            )


def _requirements(whole: Record, again: Record) -> Iterator[Requirement]:
    unmet = {(row.standard, row.text): row for row in again.requirements if row.section is None}
    for row in whole.requirements:
        now = unmet.get((row.standard, row.text)) if row.section else None
        if now and row.step and now.step:  # it says itself what withholding costs
            yield now
        elif now:
            update = {"section": None, "to_supply": "Withheld here: it needs the full audit."}
            yield row.model_copy(update=update)
        elif row.to_supply and "“" in row.to_supply:  # it may name a withheld group
            yield row.model_copy(update={"to_supply": "The full audit says what."})
        else:
            yield row
