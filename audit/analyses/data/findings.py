"""What the data lacks, and how that limits the audit."""

from collections.abc import Iterator, Sequence

from ...metrics.rates import SIZEABLE
from ...record import Finding, Lookup
from ...record.counts import cells_of
from ...record.data import WITHDRAWN, Note
from ...record.finding import TERMINAL, Severity
from ...verdicts.degenerate import FAR_FEWER, SIDES, known_shares, unseen_sides
from ...verdicts.gap import Gap
from ...verdicts.gaps import GapFinder
from ...verdicts.phrases import under_lead
from ...verdicts.table import MISSING
from ...verdicts.wording import about, about_all, in_figures, overall_gaps, verbs
from ...words import UNKNOWN, listed, lower_first, percent, quoted
from .gaps import in_unknown_group, in_who_is_missing

_MANY_MISSING = 0.05  # of the people audited
_FAR_FEWER_KNOWN = 0.7  # of everyone's share of known outcomes
_MANY_UNKNOWN = 0.2  # outcomes
_MANY_OF_UNKNOWN_GROUP = 1 / 3


def gaps(finder: GapFinder) -> Iterator[Gap]:
    yield from in_unknown_group(finder)
    for each in (finder, *finder.in_strata()):
        yield from in_who_is_missing(each)


def findings(audit: Lookup, gaps: Sequence[Gap]) -> Iterator[Finding]:
    yield from _left_out_more_often(audit, gaps)
    yield from _unlike_the_rest(audit, gaps)
    for find in (selective_outcomes, data_notes, unknown_outcomes, unknown_groups, small_groups):
        yield from find(audit)


def _left_out_more_often(audit: Lookup, gaps: Sequence[Gap]) -> Iterator[Finding]:
    doubt = " Those people are left out, so the other figures may not hold for the group."
    for metric in MISSING:
        for alike in overall_gaps(audit, gaps, [metric]).values():
            step = f"Find out why people in {quoted(alike[0].group)} have no {MISSING[metric]}."
            yield about_all(
                audit, alike, "missing_gap", "data", in_figures(audit, alike[0]) + doubt, step=step
            )


def _noted(audit: Lookup, note: Note) -> Finding:
    message = note.message
    for column in audit.words.labels:  # a note names its column before any value
        message = message.replace(quoted(column), audit.words.column(column), 1)
    own: dict[str, str | None] = {"message": message, "section": "data"}
    if note.code == "scored_by_some":
        many = sum(audit.record.data.unscored_by.values()) > 0.01 * audit.record.data.people
        own |= {
            "headline": "Not everyone was scored by every model",
            "severity": "limit" if many else None,
        }
    if note.code == "pass_after_fail":
        own |= {
            "headline": "Some results contradict each other",
            "severity": "limit",
            "section": "stages",
            "step": "Check the records of those who passed after they left.",
        }
    if note.code in ("unknown_unmatched", "value_unmatched"):
        own = {"hint": note.message, "section": TERMINAL}
    return Finding.model_validate(note.model_dump() | {"status": "note", "headline": ""} | own)


def data_notes(audit: Lookup) -> Iterator[Finding]:
    data = audit.record.data
    for note in data.notes:
        yield _noted(audit, note)
    for what, code in (("score", "many_unscored"), ("decision", "many_undecided")):
        missing = audit.missing(audit.columns[0], what).total()
        withdrew = sum(part.rows for part in data.left_out if part.reason == WITHDRAWN)
        lacking = sum(part.rows for part in data.left_out if part.reason == f"no {what}")
        usual = what == "decision" and withdrew > lacking and missing < _MANY_UNKNOWN * data.people
        if missing > _MANY_MISSING * data.people and not usual:
            yield Finding(
                code=code,
                status="note",
                headline=f"Many people have no {what}",
                message=f"{audit.counted(missing)} without a {what} are left out, beside the "
                f"{data.people:,} audited. The results may not hold for them.",
                brief="They are left out, so the results may not hold for them.",
                step=f"Account for the people who have no {what}.",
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
                headline=f"For {percent(row.people / people)} of people, {audit.label(column)} is "
                "not known",
                message=f"Gaps and checks by {audit.label(column)} rest on the other "
                f"{people - row.people:,}.",
                brief="The findings rest on the others alone.",
                step=f"Find out the {audit.label(column)} of more people.",
                section="data",
                groups=[UNKNOWN],
                severity="limit",
            )


def small_groups(audit: Lookup) -> Iterator[Finding]:
    size = f"{audit.settings.min_group_size:,} people"
    if audit.has_effective_sizes:
        size += " in effect" + ", given the weights" * audit.record.scale.weighted
    for attribute in audit.attributes:
        groups = audit.known_groups(attribute)
        if small := [group.group or "" for group in groups if group.small]:
            severity: Severity = "detail" if len(small) < len(groups) else "limit"
            be, have, their = ("is", "has", "its") if len(small) == 1 else ("are", "have", "their")
            yield Finding(
                code="small_groups",
                status="note",
                attribute=attribute,
                headline=f"{len(small):,} of {len(groups):,} groups by {audit.label(attribute)} "
                f"{be} small"
                if len(small) < len(groups)
                else f"Every group by {audit.label(attribute)} is small",
                message=f"{listed(map(quoted, small), 4)} {have} fewer than {size}, so {their} "
                "figures are uncertain.",
                section="data",
                groups=small,
                severity=severity if attribute in audit.columns else None,
            )


def unknown_outcomes(audit: Lookup) -> Iterator[Finding]:
    everyone = audit.group[None, None]
    unknown = everyone.people - everyone.known_outcomes
    if audit.settings.kind_of_task == "amounts":
        return
    if not everyone.known_outcomes:
        yield Finding(
            code="no_outcomes",
            status="not_assessable",
            headline="Accuracy cannot be assessed",
            message=f"The data has no outcomes. The audit shows who is {audit.decision}, but not "
            "whether the decisions were right.",
            section="data" if audit.settings.outcome else TERMINAL,
            severity="limit" if audit.settings.outcome else None,
        )
    elif unknown:
        share = unknown / everyone.people
        counting = (
            "They do not count"
            if audit.settings.task
            else f"They count in the share {audit.decision}, but not"
        )
        lacking = [
            group.group or ""
            for column in audit.columns
            for group in audit.known_groups(column)
            if group.people >= SIZEABLE * everyone.people and not group.small
            if group.known_outcomes < _FAR_FEWER_KNOWN * (1 - share) * group.people
        ]
        most = ""
        if lacking:
            most = f" It is lacking far more often for {listed(map(quoted, lacking), 4)}."
        yield Finding(
            code="unknown_outcomes",
            status="note",
            headline=f"The outcome is not known for {audit.counted(unknown)}",
            message=f"That is {percent(share)} of those audited. {counting} "
            "in accuracy or error rates, which may not hold for them." + most,
            brief="Accuracy and error rates may not hold for them." + most,
            section="data",
            groups=lacking[:4],
            severity="limit" if lacking or share > _MANY_UNKNOWN else "detail",
        )


def selective_outcomes(audit: Lookup) -> Iterator[Finding]:
    """As when a lender learns only how the approved repay."""
    counts = cells_of([audit.counts[audit.lead, None, None]])[0]
    if audit.in_use and not audit.settings.task and unseen_sides(counts, FAR_FEWER).any():
        known = dict(zip(SIDES, known_shares(counts), strict=True))
        yield Finding(
            code="selective_outcomes",
            status="note",
            headline="Whether the outcome is known depends on the decision",
            message=f"It is known for {percent(known['flagged'])} of those {audit.decision} "
            f"today, and {percent(known['not flagged'])} of the others. So accuracy and error "
            "rates do not hold for everyone, and what another rule would cost cannot be told "
            "from this data.",
            brief="So accuracy and error rates do not hold for everyone.",
            section="data",
            severity="limit",
        )


def _unlike_the_rest(audit: Lookup, gaps: Sequence[Gap]) -> Iterator[Finding]:
    for gap in (gap for gap in gaps if gap.group == UNKNOWN):
        brief = (
            f"{percent(gap.value)} of them {verbs(audit)['were']} "
            f"{audit.decision}, against {percent(gap.other)} of the rest."
        )
        if audit.settings.task:
            theirs, others = map(audit.unit(gap.metric).shown, (gap.value, gap.other))
            brief = (
                f"Their {audit.words.metric(gap.metric)} is {theirs}, against {others} for the "
                "rest."
            )
        doubt = " If they belong mostly to one group, its figures here are wrong."
        yield about(
            audit,
            gap,
            "unknown_group_gap",
            "data",
            f"{under_lead(audit)}, {lower_first(brief)} That is more than chance.{doubt}",
            brief=brief + doubt,
            step=f"Find out the {audit.label(gap.attribute)} of those who lack it.",
            groups=[UNKNOWN],
        )
