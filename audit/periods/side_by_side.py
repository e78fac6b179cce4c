"""What may be compared between two audits, and what the comparison shows."""

from collections.abc import Iterator, Sequence

from ..record import Finding, Lookup
from ..record.finding import Severity
from ..record.over_time import History
from ..words import listed
from .contrast import change_in_disparity, could_be_missed
from .entry import key_of, note
from .findings import about_shifts, hypothetical, incomplete_outcomes, numbered
from .measures import POPULATION, measure_of
from .placing import stated_days
from .terms import OUTCOME, POSITIVE, RULE, SCORE
from .timeline import Timeline


def why_same_people(one: Lookup, other: Lookup) -> str | None:
    def sizes(audit: Lookup) -> dict[object, int]:
        shared = (None, *(name for name in one.columns if name in other.columns))
        groups = (g for g in audit.record.groups if g.attribute in shared)
        return {key_of(group.attribute, group.group): group.people for group in groups}

    if one.record.is_of_same_rows(other.record):
        return "They were made from the same table"
    own, others = sizes(one), sizes(other)
    if all(own[key] == others[key] for key in own.keys() & others.keys()):
        return "They count the same numbers of people"
    days, other_days = stated_days(one.record), stated_days(other.record)
    return "Their periods overlap" if days and other_days and days.overlaps(other_days) else None


def blocking(differs_in: Sequence[str]) -> list[str]:
    """Another score or rule is what a comparison is for."""
    return [way for way in differs_in if way not in (SCORE, RULE)]


def both_at_once(timeline: Timeline, measure: str) -> list[list[int]]:
    differs_in = timeline.periods[1].differs_in
    bearable = () if measure_of(measure).needs_outcomes else (OUTCOME, POSITIVE)
    blocked = set(blocking(differs_in)) - set(bearable)
    other_scale = measure == "mean_score" and SCORE in differs_in
    shown = timeline.shown(measure, 0) and timeline.shown(measure, 1)
    return [[0, 1]] if shown and not (blocked or other_scale) else []


def comparison_findings(
    history: History, same_people: str | None, notes: Sequence[Finding]
) -> list[Finding]:
    findings = [
        *notes,
        *incomplete_outcomes(history),
        *change_in_disparity(history),
        *_differences(history),
        *hypothetical(history),
    ]
    if ways := blocking(history.periods[1].differs_in):
        what = "Only figures that need no outcome are" if history.comparisons else "No figure is"
        message = f"They differ in their {listed(ways)}. {what} compared."
        finding = note(
            "not_comparable", "The audits do not measure the same thing", message, "voiding"
        )
        findings.append(finding.model_copy(update={"status": "not_assessable"}))
    if history.comparisons and same_people:
        message = (
            f"{same_people}, so they are not taken as independent samples. A record does not say "
            "how each person fared, so the tests are ones that hold however the people pair up. "
            f"They are cautious, and can miss a real difference.{could_be_missed(history)}"
        )
        findings.append(
            note(
                "same_people",
                "The audits may be of the same people, whom they cannot pair",
                message,
                "context",
                brief=f"So the tests are cautious.{could_be_missed(history)}",
                step="Audit both models in one run, which compares them person by person.",
                hint="To pair the people, give `run` one table, and --score once for each model.",
            )
        )
    elif history.comparisons:
        message = (
            "Their tables and their counts differ, so they are tested as independent samples. If "
            "many people are in both, audit both models in one run."
        )
        headline = "The audits are taken to be of different people"
        findings.append(note("different_people", headline, message, "limit"))
    return numbered(history, findings)


def _differences(history: History) -> Iterator[Finding]:
    # To favour more of everyone is a choice of cut-off, and makes no system better.
    clear = [
        shift.model_copy(update={"verdict": None})
        if (shift.metric, shift.verdict, shift.group) == ("positive_rate", "better", None)
        else shift
        for shift in history.changes
        if shift.beyond_noise
    ]
    unjudged = [shift for shift in clear if not shift.verdict and shift.kind == "value"]
    kinds = {
        "{whom} does worse in {later}": [s for s in clear if s.verdict == "worse"],
        "{whom} does better in {later}": [s for s in clear if s.verdict == "better"],
        "Some rates differ": [s for s in unjudged if s.metric not in POPULATION],
        "The people, or their scores, differ": [s for s in unjudged if s.metric in POPULATION],
    }
    for headline, shifts in kinds.items():
        if shifts:
            severity: Severity | None = None if shifts[0].verdict else "context"
            yield about_shifts(history, "difference", headline, shifts, severity)
    if history.comparisons and not clear:
        message = "That does not show that they are alike: the tables give each difference's range."
        headline = "No figure differs by more than noise"
        if history.same_people:
            headline = "No difference can be shown without pairing people"
        yield note("no_difference", headline, message, "no_gap")
