"""Findings under --within: gaps in one stratum, and what the strata do to the overall gap."""

from collections.abc import Iterator, Sequence
from functools import partial

from ...metrics.tasks import cut_name
from ...record import Finding, Lookup
from ...record.finding import PartVerdict
from ...record.lookup import gathered, keyed
from ...verdicts.gap import Gap
from ...verdicts.gaps import GapFinder
from ...verdicts.phrases import interval, stratum_named, under_lead
from ...verdicts.ranking import severity_of
from ...verdicts.ratios import selection_figures
from ...verdicts.table import THIN_STRATA, GroupTable
from ...verdicts.wording import about, in_figures, rates_of, verbs, who, worst_first
from ...words import level, listed, lower_first, p_phrase, quoted, ratio, upper_first, whole
from .rows import Within

_READINGS = {
    "vanishes": "The gap by {attribute} vanishes within {strata}",
    "varies": "The gap by {attribute} differs from one {strata} to another",
    "unclear": "Whether the gap by {attribute} remains within {strata} is undecided",
    "persists": "The gap by {attribute} remains within {strata}",
}
_BRIEFS = {
    "vanishes": "It arises from which {strata} people are in, and that may itself be unequal.",
    "varies": "So the totals describe no one {strata}.",
    "unclear": "Comparing like with like neither shows a gap nor rules one out.",
    "persists": "So it does not arise only from which {strata} people are in.",
    "appears": "Which {strata} people are in makes up for it in the totals.",
    "reverses": "Which {strata} people are in outweighs it in the totals.",
}
_EACH = "Judge each {strata} on its own, and not by the totals."
_WHY_APART = "Find out why the groups are not alike in their {strata}."


def gaps(finder: GapFinder) -> Iterator[Gap]:
    return (gap for inside in finder.in_strata() for gap in inside.in_rates())


def findings(audit: Lookup, gaps: Sequence[Gap]) -> Iterator[Finding]:
    yield from _in_one_stratum(audit, gaps)
    yield from _across_strata(audit, gaps)


def _is_of_a_step_or_cut(audit: Lookup, gap: Gap) -> bool:
    return bool(gap.stage) or gap.metric in list(audit.words.decisions)[1:]


def _in_one_stratum(audit: Lookup, gaps: Sequence[Gap]) -> Iterator[Finding]:
    inside = worst_first(
        audit, [gap for gap in gaps if gap.stratum and not _is_of_a_step_or_cut(audit, gap)]
    )
    for attribute, (gap, *others) in gathered(inside, "attribute").items():
        message = in_figures(audit, gap)
        if gap.metric == "positive_rate" and gap.harms:
            tables = keyed(GroupTable.by_stratum(audit, audit.lead, attribute), "stratum")
            message = f"{under_lead(audit)}, {selection_figures(tables[gap.stratum], gap)}"
        message = f"In {stratum_named(audit, gap.stratum or '')}, {lower_first(message)}"
        further = {
            (other.group, other.stratum): f"{quoted(other.group)} in {quoted(other.stratum or '')}"
            for other in others
            if other.harms == gap.harms and (other.group, other.stratum) != (gap.group, gap.stratum)
        }
        if further:
            message += f" There are also clear gaps for {listed(further.values(), 6)}."
        where = list(
            dict.fromkeys(other.stratum or "" for other in others if other.stratum != gap.stratum)
        )
        elsewhere = f" There are also clear gaps in {listed(map(quoted, where), 4)}." * bool(where)
        if not where and gap.stratum != THIN_STRATA:
            elsewhere = f" No other {audit.strata_name} shows a clear gap."
        in_selection = (g for g in reversed((gap, *others)) if g.metric == audit.received)
        harmed = {each.stratum: each.group for each in in_selection}
        yield about(
            audit,
            gap,
            "stratum_gap",
            "strata",
            message,
            brief=f"{upper_first(rates_of(audit, gap))}.{elsewhere}",
            parts=[PartVerdict(stratum=s, group=g, status="note") for s, g in harmed.items()],
            step=f"Look at {stratum_named(audit, gap.stratum or '')} on its own.",
        )


def _across_strata(audit: Lookup, gaps: Sequence[Gap]) -> Iterator[Finding]:
    """With tiers, each reading is told once: at the cut of the worst gap, or where it is widest."""
    for attribute in audit.attributes:
        rows = gathered(audit.within[audit.lead, attribute], "cut").values()
        worst = worst_first(audit, [gap for gap in gaps if gap.attribute == attribute])[:1]
        found = [finding for own in rows for finding in _at_one_cut(audit, gaps, own, worst)]
        found.sort(key=lambda f: (all(f.metric != gap.metric for gap in worst), -(f.size or 0)))
        yield from (alike[0] for alike in gathered(found, "code").values())


def _metric_of(audit: Lookup, row: Within) -> str:
    return cut_name(row.cut) if row.cut > 1 else audit.received


def _decision_of(audit: Lookup, row: Within) -> str:
    return audit.words.decisions[cut_name(row.cut)]


def _at_one_cut(
    audit: Lookup, gaps: Sequence[Gap], every: list[Within], worst: Sequence[Gap]
) -> Iterator[Finding]:
    attribute, metric = every[0].attribute, _metric_of(audit, every[0])
    own = [g for g in gaps if (g.attribute, g.metric) == (attribute, metric) and not g.stage]
    overall = {name for gap in own if gap.stratum is None for name in (gap.group, gap.against)}
    inside = {frozenset((gap.group, gap.against)) for gap in own if gap.stratum is not None}
    readings: dict[str, list[Within]] = {}
    for row in every:
        # A stratum with a gap of its own shows that they disagree, if their test does not.
        apart = row.reading == "vanishes" and frozenset((row.group, row.reference)) in inside
        if row.reading != "no gap" and (row.reading != "unclear" or row.group in overall):
            readings.setdefault("varies" if apart else row.reading, []).append(row)
    for reading, rows in readings.items():
        alone = len(every) == len(rows)
        finding = _reading(audit, reading, rows, alone=alone)
        if reading == "varies" and worst and worst[0].stratum:  # whose own finding says so
            finding = finding.model_copy(update={"severity": finding.severity and "detail"})
        yield finding


def _reading(audit: Lookup, reading: str, rows: list[Within], *, alone: bool) -> Finding:
    claims = reading in ("appears", "reverses")
    row = max(
        rows, key=lambda r: (claims * (r.size or 0), audit.group[r.attribute, r.group].people)
    )
    others = [other.group for other in rows if other is not row]
    strata, is_column = audit.strata_name, row.attribute in audit.columns
    message = (_of_a_mean if audit.settings.task else _describe)(audit, row, reading)
    finding = partial(
        Finding,
        code=f"gap_{reading}_within",
        status="note",
        strategy=audit.lead,
        attribute=row.attribute,
        metric=_metric_of(audit, row),
        message=message + f" The same holds for {listed(map(quoted, others), 3)}." * bool(others),
        brief=_BRIEFS[reading].format(strata=strata),
        step=(_WHY_APART if reading == "vanishes" else _EACH).format(strata=strata),
        section="strata",
        groups=[row.group, row.reference, *others],
    )
    if not claims:
        whose = "" if alone else f" for {quoted(row.group)}"
        return finding(
            status="inconclusive" if reading == "unclear" else "note",
            headline=_READINGS[reading].format(attribute=audit.label(row.attribute), strata=strata)
            + whose,
            disparity=reading == "persists",
            severity=None if not is_column else "detail" if reading == "persists" else "context",
        )
    group_is_worse = (row.ratio or 0) < 1
    meaning, size = audit.settings.flag_means, row.size or 0
    often = (
        f"{verbs(audit)['was']} {_decision_of(audit, row)} "
        f"{'more' if meaning == 'harm' else 'less'} often"
    )
    if audit.settings.task:
        side = audit.unit(audit.received).better
        group_is_worse = ((row.difference or 0) > 0) != (side == "higher")
        often = (
            f"had a {'lower' if side == 'higher' else 'higher'} "
            f"{audit.words.metric(audit.received)}"
        )
        meaning = side
    worse, better = (row.group, row.reference) if group_is_worse else (row.reference, row.group)
    hidden = "the totals say the opposite" if reading == "reverses" else "the totals hide it"
    severity = severity_of(audit.received, size, audit.settings.primary, direct=bool(meaning))
    return finding(
        harmed=worse if meaning else None,
        headline=f"{who(audit, row.attribute, worse)} {often} than {quoted(better)} within the "
        f"same {strata}, although {hidden}",
        disparity=True,
        size=size,
        severity=severity if is_column else "explained",
    )


def _of_a_mean(audit: Lookup, row: Within, reading: str) -> str:
    unit, strata = audit.unit(audit.received), audit.strata_name

    def apart(value: float | None) -> str:
        return f"{unit.apart(abs(value or 0))} {'higher' if (value or 0) > 0 else 'lower'}"

    message = (
        f"Over everyone, the {audit.words.metric(unit.name)} is {apart(row.overall_difference)} "
        f"for {quoted(row.group)} than for {quoted(row.reference)}. "
    ) * (row.overall_difference is not None)
    if row.difference is None:
        return f"{message}Too few of them share a {strata} to compare like with like."
    if reading == "varies" or not row.may_be_pooled(audit.alpha):
        return f"{message}The gaps disagree from one {strata} to another, so they are not pooled."
    bounds = interval(audit, row.low, row.high, unit.figure)
    return (
        f"{message}Among people with the same {strata}, it is {apart(row.difference)} ({bounds})."
    )


def _describe(audit: Lookup, row: Within, reading: str) -> str:
    def times(odds: float | None) -> str:
        return "infinitely many times" if odds is None else f"{odds:.2f} times"

    strata, decision = audit.strata_name, _decision_of(audit, row)
    favourable = decision if row.cut > 1 else audit.favourable
    message = (
        f"Over everyone, the odds of being {favourable} for {quoted(row.reference)} are "
        f"{times(row.pooled_odds_ratio)} those for {quoted(row.group)}."
    )
    if row.p_value is None:
        return f"{message} No {strata} holds both groups with both decisions, to compare them in."
    if reading == "varies" or not row.may_be_pooled(audit.alpha):
        message += f" The gaps disagree from one {strata} to another, so they are not pooled."
    else:
        bounds = ""
        if row.low is not None and row.high is not None:
            bounds = f"{level(1 - audit.alpha)} interval {ratio(row.low)} to {ratio(row.high)}; "
        message += (
            f" Among people with the same {strata}, they are {times(row.odds_ratio)} "
            f"({bounds}{p_phrase(row.p_value)})."
        )
    if audit.settings.flag_means and round(row.shortfall or 0) > 0:
        side = "fewer" if audit.settings.flag_means == "harm" else "more"
        message += (
            f" At the rate of {quoted(row.reference)} in each {strata}, "
            f"{whole(row.shortfall or 0)} {side} in {quoted(row.group)} would be {decision} "
            "in all."
        )
    if reading == "unclear":
        message += " That neither shows a gap nor rules out one that matters."
    return message
