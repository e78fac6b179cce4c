"""A gap in words. Each opens with who is worse off."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..metrics.definitions import METRICS
from ..metrics.rates import stable
from ..metrics.tasks import MEAN_ERROR
from ..record import Finding, Lookup
from ..record.counts import with_further
from ..record.finding import Severity, Side
from ..record.lookup import gathered
from ..stats.intervals import Estimates
from ..vocabulary import people_in
from ..words import UNKNOWN, listed, percent, quoted, upper_first, whole
from .gap import Gap
from .gaps import HURTS
from .phrases import Placed, interval, stratum_named, under_lead
from .ranking import pressing, severity_of
from .table import BY_STEPS, END_TO_END, MISSING, THIN_STRATA
from .withdrawals import rates_without_them


class _Words(NamedTuple):
    happens: str  # to a group, "more often" or "less often"
    of_whom: str  # whose share it is
    what: str


HANDFUL = 5  # the rate of fewer people makes no headline


def _words(audit: Lookup, gap: Gap) -> _Words | None:
    if gap.stage == BY_STEPS:
        return _Words("would pass", "", "would pass the whole process, going by each step's rate")
    if gap.stage:
        return _Words("passed", " who reached it" * (gap.stage != END_TO_END), "passed")
    return words_for(audit, gap.metric)


def words_for(audit: Lookup, metric: str) -> _Words | None:
    own, verb = audit.words, verbs(audit)
    was, were, got = verb["was"], verb["were"], verb["got"]
    were_not = "were not" if audit.in_use else "would not be"
    missed = f"{were} missed" if own.missed == "missed" else f"{were_not} {own.decision}"
    had, had_not, decision = f" who {own.outcome}", f" who {own.no_outcome}", own.decision
    right = f"{got} the right {'class' if own.task else 'decision'}"
    return {
        **{name: _Words(f"{was} {it}", "", f"{were} {it}") for name, it in own.decisions.items()},
        "accuracy": _Words(right, "", right),
        "false_positive_rate": _Words(
            f"{was} wrongly {decision}", had_not, f"{were} {decision} all the same"
        ),
        "false_negative_rate": _Words(f"{was} {own.missed}", had, missed),
        "sensitivity": _Words(f"{was} rightly {decision}", had, f"{were} {decision}"),
        "specificity": _Words(f"{was} rightly not {decision}", had_not, f"{were_not} {decision}"),
        "missing_score": _Words("has no score", "", "have no score"),
        "missing_decision": _Words("withdrew", "", "withdrew or have no result")
        if audit.settings.stage and not audit.settings.has_own_decision
        else _Words("has no decision", "", "have no decision"),
    }.get(metric)


def verbs(audit: Lookup) -> dict[str, str]:
    if audit.in_use:
        return {verb: verb for verb in ("was", "were", "got", "had")}
    return {"was": "would be", "were": "would be", "got": "would get", "had": "would have"}


def fewest_people(audit: Lookup, gap: Gap) -> int | None:
    """The size of either group, where it is only a handful."""
    rows = (audit.group.get((gap.attribute, name)) for name in (gap.group, gap.against))
    sizes = [row.people for row in rows if row and gap.metric not in MISSING and not gap.stage]
    if gap.of_a_part and gap.metric in (audit.received, *audit.words.decisions, *MISSING):
        sizes += gap.pair.sizes[0].round().tolist() * (not audit.has_effective_sizes)
    return next((int(size) for size in sorted(sizes) if size < HANDFUL), None)


def _better(audit: Lookup, gap: Gap) -> str | None:
    return audit.definitions[gap.metric].better if gap.metric in audit.definitions else None


def severity(audit: Lookup, gap: Gap) -> Severity:
    errs_in_its_favour = not gap.harms and _better(audit, gap)
    if (
        gap.explained
        or fewest_people(audit, gap)
        or _made_by_withdrawals(audit, gap)
        or (errs_in_its_favour and gap.metric != audit.settings.primary)
    ):
        return "explained"
    primary = audit.settings.primary if gap.group != UNKNOWN else None
    return severity_of(gap.metric, gap.size, primary, direct=gap.direct)


def worst_first(audit: Lookup, gaps: Sequence[Gap]) -> list[Gap]:
    """Of one group's two errors, the one that hurts it is told first if it is at all as wide."""
    ordered = sorted(gaps, key=lambda gap: pressing(severity(audit, gap), gap.size))
    hurts = HURTS.get(audit.settings.flag_means or "")
    hurting = {(g.attribute, g.stratum, g.group): g for g in ordered if g.metric == hurts}
    told: dict[int, Gap] = {}
    for gap in ordered:
        twin = hurting.get((gap.attribute, gap.stratum, gap.group))
        alike = twin and severity(audit, twin) == severity(audit, gap) and twin.size > gap.size / 2
        if twin and alike and _fewer_errors_in_its_favour(audit, gap):
            told.setdefault(id(twin), replace(twin, size=gap.size))
        told.setdefault(id(gap), gap)
    return list(told.values())


def overall_gaps(
    audit: Lookup, gaps: Sequence[Gap], metrics: Collection[str]
) -> dict[str, list[Gap]]:
    """By attribute, those between known groups in these metrics, the worst first."""
    own = [g for g in gaps if g.metric in metrics and not g.of_a_part and g.group != UNKNOWN]
    return gathered(worst_first(audit, own), "attribute")


def about_all(
    audit: Lookup, gaps: Sequence[Gap], code: str, section: str, message: str, **fields: Any
) -> Finding:
    """About the first of these gaps, with the names of the other groups that have its like."""
    gap, (also, names) = gaps[0], also_worse_off(gaps[0], gaps)
    groups = [gap.group, gap.against, *names]
    return about(audit, gap, code, section, message + also, groups=groups, **fields)


def about(audit: Lookup, gap: Gap, code: str, section: str, message: str, **fields: Any) -> Finding:
    """The finding that claims this gap."""
    title = fields.pop("headline", None) or headline(audit, gap)
    brief = fields.pop("brief", None) or f"{upper_first(rates_of(audit, gap))}."
    if few := fewest_people(audit, gap):
        brief = f"That rests on only {audit.counted(few)}, so it says little of any others."
    made_by_rows = _made_by_combining(audit, gap) or _made_by_withdrawals(audit, gap)
    finding = partial(
        Finding,
        code=code,
        status="note",
        strategy=audit.lead if gap.metric in audit.definitions else None,
        attribute=gap.attribute,
        stratum=gap.stratum,
        stage=gap.stage,
        harmed=gap.group if gap.harms else None,
        metric=gap.metric,
        headline=title + (made_by_rows[0] if made_by_rows else ""),
        message=message + (made_by_rows[1] if made_by_rows else ""),
        brief=brief,
        pair=sides(audit, gap),
        section=section,
        groups=[gap.group, gap.against],
        disparity=True,
        size=gap.size,
        severity=severity(audit, gap),
    )
    return finding(**fields)


def sides(audit: Lookup, gap: Gap) -> list[Side]:
    lows, highs = gap.pair.interval(audit.alpha)
    counts = gap.pair.sizes[0].round().tolist() if _has_counts(audit, gap) else [None] * 2
    return [
        Side(group=group, value=value, low=stable(low) or 0, high=stable(high) or 0, people=people)
        for group, value, low, high, people in zip(
            (gap.group, gap.against), gap.pair.values, lows, highs, counts, strict=True
        )
    ]


def is_adjusted(placed: Placed) -> bool:
    """Its rates are no plain counts of people."""
    return placed.stratum == THIN_STRATA or placed.stage == BY_STEPS


def _made_by_withdrawals(audit: Lookup, gap: Gap) -> tuple[str, str] | None:
    """The ends of a headline and a message, where the steps' own rates show under half the gap."""
    if gap.stage or gap.metric != "positive_rate" or gap.value >= gap.other:
        return None
    pair = rates_without_them(
        audit, audit.lead, gap.attribute, gap.stratum, (gap.group, gap.against)
    )
    if not (pair and pair[1]) or (pair[0] / pair[1]) ** 2 < gap.value / gap.other:
        return None
    return ", but withdrawals make most of that gap", (
        f" Going by each step's pass rate, {percent(pair[0])} and {percent(pair[1])} would pass "
        "them all."
    )


def _has_counts(audit: Lookup, gap: Gap) -> bool:
    plain = not audit.has_effective_sizes and not is_adjusted(gap)
    return gap.metric in MISSING or (plain and bool(_words(audit, gap)))


def who(audit: Lookup, attribute: str, group: str, stratum: str | None = None) -> str:
    where = "" if stratum is None else f" in {stratum_named(audit, stratum)}"
    return f"{quoted(group)} ({audit.label(attribute)}){where}"


def headline(audit: Lookup, gap: Gap) -> str:
    subject, other = who(audit, gap.attribute, gap.group, gap.stratum), quoted(gap.against)
    more, what = gap.value > gap.other, audit.words.metric(gap.metric)
    often = f"{'more' if more else 'less'} often than"
    side = "higher" if more else "lower"
    if gap.stage == BY_STEPS:
        return f"Had no one withdrawn, {subject} would pass the whole process {often} {other}"
    if gap.stage:
        step = (
            "the whole process"
            if gap.stage == END_TO_END
            else f"step {audit.words.column(gap.stage)}"
        )
        return f"{subject} passed {step} {often} {other}"
    if gap.group == UNKNOWN:
        whose = f"People whose {audit.label(gap.attribute)} is not known"
        if audit.settings.task:
            return f"{whose} had a {side} {what} than the rest"
        return f"{whose} {verbs(audit)['were']} {audit.decision} {often} the rest"
    if gap.metric == MEAN_ERROR:
        return f"The predictions for {subject} run {side} than for {other}"
    if not (words := _words(audit, gap)):
        return f"{subject} {verbs(audit)['had']} a {side} {what} than {other}"
    if _fewer_errors_in_its_favour(audit, gap):
        often = f"{'more' if audit.settings.flag_means == 'harm' else 'less'} often than"
        decided = f"{verbs(audit)['was']} {audit.decision}"
        return f"{subject} {decided} {often} {other}, among people{words.of_whom}"
    return f"{subject} {words.happens} {often} {other}"


def _fewer_errors_in_its_favour(audit: Lookup, gap: Gap) -> bool:
    better = _better(audit, gap)
    return bool(better) and (gap.value > gap.other) == (better == "higher")


def rates_of(audit: Lookup, gap: Gap) -> str:
    """Such as '50.0% of people in “b” who had the outcome were missed, against 10.0% in “a”'."""
    own, other = (named(audit, gap, group) for group in (gap.group, gap.against))
    if not (words := _words(audit, gap)):
        shown = audit.definitions[gap.metric].shown
        return (
            f"the {audit.words.metric(gap.metric)} is {shown(gap.value)} for {own}, against "
            f"{shown(gap.other)} for {other}"
        )
    whom, others = f"people in {own}", f"in {other}"
    nouns = [people_in(group, audit.label(gap.attribute)) for group in (gap.group, gap.against)]
    if set(nouns) == {"women", "men"} and (own, other) == (quoted(gap.group), quoted(gap.against)):
        whom, others = str(nouns[0]), f"of {nouns[1]}"
    size = float(gap.pair.sizes[0, 0])
    if gap.metric in audit.words.decisions and _has_counts(audit, gap):  # the counts give its size
        whom = whom.replace(own, quoted(gap.group))
    counts = f" ({whole(gap.value * size)} of {whole(size)})" * _has_counts(audit, gap)
    return (
        f"{percent(gap.value)} of {whom}{words.of_whom} {words.what}{counts}, against "
        f"{percent(gap.other)} "
        f"{others}{', counting each decision' * bool(audit.record.data.persons)}"
    )


def named(audit: Lookup, gap: Gap, group: str) -> str:
    """A small group's size is given, as its rate says little."""
    row = audit.group.get((gap.attribute, group))
    small = row and row.small and not gap.of_a_part and gap.metric not in MISSING
    return quoted(group) + (f" (a small group, of {row.people:,})" if row and small else "")


def in_figures(audit: Lookup, gap: Gap) -> str:
    """The two values, how far apart they are, and how surely."""
    low, high = gap.interval(audit.alpha)
    sentence = rates_of(audit, gap)
    opening = f"{under_lead(audit)}, " if gap.metric in audit.definitions else ""
    unit = audit.definitions.get(gap.metric, METRICS["positive_rate"])
    apart = unit.apart(abs(gap.value - gap.other))
    distance = f"a gap of {apart} ({interval(audit, low, high, unit.figure)})"
    message = f"{opening}{sentence}: {distance}."
    if _fewer_errors_in_its_favour(audit, gap):
        message += f" This error favours people, and {quoted(gap.against)} gets more of it."
    elif not gap.harms and _better(audit, gap):
        message += " It also gets the favourable decision more often, so it need not be worse off."
    return message


def also_worse_off(first: Gap, others: Iterable[Gap]) -> tuple[str, list[str]]:
    """A sentence on the further groups with a gap like the first one's, and their names."""
    alike = [
        gap
        for gap in others
        if (gap.metric, gap.harms) == (first.metric, True)
        and gap.group not in (first.group, first.against)
        and (gap.value > gap.other) == (first.value > first.other)
    ]
    names = {
        gap.group: quoted(gap.group)
        + f" (compared with {quoted(gap.against)})" * (gap.against != first.against)
        for gap in alike
    }
    sentence = f" Also clearly worse off than {quoted(first.against)}: {listed(names.values(), 4)}."
    return sentence * bool(names), [name for gap in alike[:4] for name in (gap.group, gap.against)]


def _made_by_combining(audit: Lookup, gap: Gap) -> tuple[str, str] | None:
    """Under --id, the ends of a headline and a message, where the rows show no such gap."""
    rows = [audit.row_counts.get((gap.attribute, name)) for name in (gap.group, gap.against)]
    own, other = rows
    if not (own and other and gap.metric in audit.definitions and not gap.of_a_part):
        return None
    by_row = Estimates.of(audit.definitions[gap.metric], with_further([own, other])).values
    if not np.subtract(*by_row) / (gap.value - gap.other) < 0.5:
        return None
    each = [sum(row.people) / audit.group[row.attribute, row.group].people for row in (own, other)]
    averaged = audit.settings.aggregate == "mean" and not audit.settings.decision_column
    cause = f"{'averaging' if averaged else 'combining'} each person's rows made"
    shown = audit.definitions[gap.metric].shown
    wholly = abs(np.subtract(*by_row)) < abs(gap.value - gap.other) / 5
    return f", but {cause} {'that gap' if wholly else 'most of that gap'}", (
        f" Row by row, the figures are {listed(map(shown, by_row))}. People in "
        f"the two groups have {each[0]:.1f} and {each[1]:.1f} rows each, so the gap is real only "
        "if decisions are made on combined rows too."
    )
