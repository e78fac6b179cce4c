"""Findings on who gets the favourable decision."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from ...metrics import rates
from ...record import Finding, Lookup
from ...record.finding import TERMINAL
from ...record.lookup import gathered
from ...verdicts.gap import Gap
from ...verdicts.phrases import both_tests, under_lead
from ...verdicts.ratios import has_ratios_to, impact_ratio, selection_figures
from ...verdicts.table import GroupTable
from ...verdicts.wording import (
    HANDFUL,
    about,
    also_worse_off,
    rates_of,
    sides,
    verbs,
    who,
    worst_first,
)
from ...words import UNKNOWN, listed, quoted, ratio, upper_first, whole


def findings(audit: Lookup, gaps: Sequence[Gap]) -> Iterator[Finding]:
    if audit.settings.task:
        return
    if not audit.settings.flag_means:
        yield Finding(
            code="flag_meaning_unstated",
            status="not_assessable",
            headline="No impact ratios are given",
            message=f"They depend on whether being {audit.decision} is good or bad for a person, "
            "and that was not stated.",
            step=f"State whether being {audit.decision} is good or bad, to get impact ratios.",
            hint="For impact ratios, give --flag-means benefit or --flag-means harm.",
            section=TERMINAL,
        )
        return
    own = [g for g in gaps if g.metric == "positive_rate" and not g.of_a_part]
    by_attribute = gathered(worst_first(audit, [g for g in own if g.group != UNKNOWN]), "attribute")
    for attribute in audit.attributes:
        table = GroupTable.overall(audit, audit.lead, attribute)
        rows = audit.impact[audit.lead, attribute]
        if by_attribute[attribute]:
            yield _clear(table, by_attribute[attribute])
        elif any(row.p_value is not None for row in rows):
            yield _unclear(table)
        elif rows:
            yield Finding(
                code="impact_ratio",
                status="not_assessable",
                strategy=audit.lead,
                attribute=attribute,
                headline=f"Impact ratios by {audit.label(attribute)} are undefined",
                message=f"{under_lead(audit)}, {audit.words.worded(rows[0].reason or '')}.",
                section="selection",
                severity="detail",
            )


def _below(table: GroupTable) -> list[int]:
    """The groups below four-fifths of the best-treated one, the lowest first."""
    values = table.favourable.values
    line = rates.FOUR_FIFTHS * values[table.best_treated] - rates.SLACK
    return [group for group in np.argsort(values, kind="stable").tolist() if values[group] < line]


def _clear(table: GroupTable, gaps: list[Gap]) -> Finding:
    audit, gap = table.audit, gaps[0]
    group, against = map(table.labels.index, (gap.group, gap.against))
    side = "fewer" if audit.settings.flag_means == "harm" else "more"
    shortfall = abs(gap.value - gap.other) * table.people[group]
    message = (
        f"{under_lead(audit)}, {selection_figures(table, gap)} At the same rate, "
        f"{whole(shortfall)} {side} of them would be {audit.decision}."
    )
    message += _whatever_their_groups(table, gap)
    clear, below = {each.group for each in gaps}, _below(table)
    named = [i for i in below if table.sizeable[i] or table.labels[i] in clear]
    others = [i for i in named if (i, against) != (group, table.best_treated)]
    message += _also_below(table, others, clear)
    lower, best = [table.labels[i] for i in below if table.sizeable[i]], table.best_treated
    alone = lower == [gap.group] and against == best == table.reference
    brief = _in_brief(table, gap)
    own = audit.impact_of[audit.lead, gap.attribute, gap.group]
    if against == table.reference and own.ratio is not None:
        spared = f", of those {audit.favourable}," * (side == "fewer")
        value = ratio(impact_ratio(table, group, against)[0]) + ", below four-fifths" * alone
        brief += (
            f" At that rate, {whole(shortfall)} {side} would be. The impact ratio{spared} is "
            f"{value}."
        )
    if lower and not alone:
        are = "is" if len(lower) == 1 else "are"
        brief += (
            f" {listed(map(quoted, lower), len(lower))} {are} below four-fifths of "
            f"{quoted(table.labels[best])}."
        )
    often = f"{verbs(audit)['was']} {audit.decision} {'less' if side == 'more' else 'more'} often"
    also, rest = also_worse_off(gap, (g for g in gaps if table.labels.index(g.group) not in named))
    return about(
        audit,
        gap,
        "impact_ratio",
        "selection",
        message + also,
        brief=brief,
        step=f"Find out why {quoted(gap.group)} {often}, and record the reason.",
        groups=[gap.group, gap.against, *(table.labels[i] for i in others[:50]), *rest],
        below=lower,
    )


def _whatever_their_groups(table: GroupTable, gap: Gap) -> str:
    audit = table.audit
    row = audit.impact_of[audit.lead, gap.attribute, gap.group]
    if row.reference != gap.against or row.least is None or row.most is None:
        return ""
    return (
        f" Whatever the {audit.label(gap.attribute)} of those who lack it, the ratio lies from "
        f"{ratio(row.least)} to {ratio(row.most)}."
    )


def _in_brief(table: GroupTable, gap: Gap) -> str:
    return f"{upper_first(rates_of(table.audit, gap))}."


def _also_below(table: GroupTable, groups: list[int], clear: set[str]) -> str:
    """Every sizeable group is named, and the lowest few of the others."""
    best, small = table.best_treated, [group for group in groups if not table.sizeable[group]]

    def named(group: int) -> str:
        value, _, high = impact_ratio(table, group, best)
        doubt = " (if not clearly)" * (high >= rates.FOUR_FIFTHS)
        if table.labels[group] not in clear:
            is_significant = table.p_values(group, best)[1] < table.audit.alpha
            doubt = " (which is borderline)" if is_significant else " (which could be chance)"
        figure = f" at {ratio(value)}" * has_ratios_to(table, best)
        return f"{quoted(table.labels[group])}{figure}{doubt}"

    names = [named(group) for group in groups if group not in small[3:]]
    names += [f"{len(small) - 3:,} more groups of under 2% of people"] * bool(small[3:])
    opening = f" Below four-fifths of {quoted(table.labels[best])}"
    return f"{opening}: {listed(names, 60)}." if groups else ""


def _unclear(table: GroupTable) -> Finding:
    audit, best, values = table.audit, table.best_treated, table.favourable.values
    below = _below(table)
    # A tiny group is worth a word only where the test that courts use would single it out.
    tiny = [g for g in below if not table.sizeable[g] and table.people[g] >= HANDFUL]
    tiny.sort(key=lambda g: -table.people[g])
    tested = [group for group in below if table.sizeable[group]] + tiny[:30]
    alone = {group: table.p_values(group, best)[0] for group in tested}
    named = [group for group in tested if table.sizeable[group] or alone[group] < audit.alpha]
    others = [group for group in np.argsort(values, kind="stable").tolist() if group != best]
    lowest = max(others, key=lambda group: (group in below, table.sizeable[group]))
    group = min(named, key=alone.__getitem__, default=lowest)
    flagged = table.estimates("positive_rate")[[group, best]]
    gap = Gap("positive_rate", table.attribute, table.labels[group], table.labels[best], flagged, 0)
    message = f"{under_lead(audit)}, {selection_figures(table, gap)}"
    finding = partial(
        Finding,
        code="impact_ratio",
        status="note",
        strategy=audit.lead,
        attribute=table.attribute,
        metric="positive_rate",
        brief=_in_brief(table, gap),
        pair=sides(audit, gap),
        section="selection",
        groups=[gap.group, gap.against, *(table.labels[g] for g in named if g != group)],
    )
    is_column = table.attribute in audit.columns
    if not below:
        return finding(
            headline=f"No impact ratio by {audit.label(table.attribute)} is below four-fifths"
            + " in the best tier" * bool(audit.settings.tiers)
            + f", over every {audit.strata_name} together" * bool(audit.strata_name)
            if has_ratios_to(table, best) and not audit.settings.is_of_health
            else f"No clear gap in the share {audit.decision} by {audit.label(table.attribute)}",
            message=f"{message} The gap could be chance."
            if values[group] < values[best]
            else message,
            severity="detail" if is_column else None,
        )
    p_alone, p_adjusted = table.p_values(group, best)
    message += f" {both_tests(audit, p_alone, p_adjusted)}"
    if p_adjusted < audit.alpha:
        message += " That is too close to call a clear gap, as the audit tests much else too."
    doubt = "is borderline" if p_alone < audit.alpha else "could be chance"
    subject = who(audit, table.attribute, gap.group)
    others_below = [table.labels[g] for g in below if table.sizeable[g] and g != group]
    also = f" Also below: {listed(map(quoted, others_below), len(others_below))}."
    return finding(
        harmed=gap.group,
        brief=_in_brief(table, gap) + also * bool(others_below),
        step=f"Gather more people before you judge the gap for {quoted(gap.group)}.",
        headline=f"{subject} {verbs(audit)['was']} below four-fifths of {quoted(gap.against)}, "
        f"but that {doubt}",
        message=message + _also_below(table, [g for g in named if g != group], set()),
        below=[table.labels[g] for g in below if table.sizeable[g]],
        severity=None
        if not named
        else "doubt"
        if p_alone < audit.alpha and is_column
        else "unproven",
    )
