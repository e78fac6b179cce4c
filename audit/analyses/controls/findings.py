"""What is left of a gap after the controls. It claims neither cause nor innocence."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from ...record import Finding, Lookup
from ...record.finding import TERMINAL
from ...record.lookup import gathered
from ...stats.allowance import BESIDE
from ...verdicts.gap import Gap
from ...verdicts.phrases import interval
from ...verdicts.wording import who
from ...words import listed, percent, quoted, upper_first
from .rows import BY_GROUP, DECIDED, Adjusted, Attribution
from .telling import adjusted_as_told, attributions_as_told, event, unit_of, worse_side

CAUTION = (
    "A control can itself carry discrimination, and one that is missing or coarse can make a gap "
    "appear."
)
_UNMATCHED = 0.25
_PROXY_AUC, _PROXY_PART = 0.7, 1 / 3
_MANY_LACKING = 0.05
_MOST_CODES = 12


class _Judged(NamedTuple):
    """One group. A probable one has a row for each estimate, and both must show a thing."""

    rows: list[Adjusted]
    raw: float  # beyond chance above 1, if it is for the worse
    after: float
    side: int  # of a gap that is for the worse

    @property
    def row(self) -> Adjusted:
        return self.rows[-1]


def findings(audit: Lookup, gaps: Sequence[Gap]) -> Iterator[Finding]:
    by_group = gathered(adjusted_as_told(audit), "attribute", "group")
    needed = float(ndtri(audit.alpha * BESIDE / max(len(by_group), 1) / 2) / ndtri(audit.alpha / 2))
    judged = [_judged(audit, rows, needed) for rows in by_group.values() if rows[0].raw is not None]
    for own in gathered(judged, "row.attribute").values():
        large = [each for each in own if each.row.people >= audit.settings.min_group_size] or own
        worst = max(
            large, key=lambda each: (each.after > 1, each.raw > 1, max(each.after, each.raw))
        )
        others = [each for each in large if each.after > 1 and each is not worst]
        lost = list(_left_with_the_lacking(audit, large))[:1]
        yield from lost
        if not lost or worst.after > 1:
            found = _on_a_gap(audit, worst, others)
            together = f", over every {audit.strata_name} together" * bool(audit.strata_name)
            yield found.model_copy(update={"headline": found.headline + together})
        yield from _proxies(audit, [each for each in large if each.raw > 1])
        yield from _overlap(audit, large)
    yield from _on_the_controls(audit)


def _left_with_the_lacking(audit: Lookup, judged: list[_Judged]) -> Iterator[Finding]:
    """To leave out those who lack a control can take a gap away before any control does."""
    unit = unit_of(audit)
    for own in judged:
        row = own.rows[0]
        whole, raw = own.side * (row.of_everyone or 0), own.side * (row.raw or 0)
        if whole - raw > max(whole, (row.raw_high or 0) - (row.raw_low or 0)) / 2 and whole > 0:
            brief = (
                f"Leaving them out takes it from {unit.figure(whole)} to {unit.apart(raw)}, before "
                "any control. So the controls cannot be said to account for it."
            )
            yield Finding(
                code="gap_among_lacking",
                status="note",
                strategy=audit.lead,
                attribute=row.attribute,
                metric=unit.name,
                headline=f"The gap for {who(audit, row.attribute, row.group)} lies mostly among "
                "people who lack a control",
                message=brief,
                step=f"Find out why {audit.counted(row.lacking)} in {quoted(row.group)} lack a "
                "control.",
                section="controls",
                groups=[row.group, row.reference],
                size=1,
                severity="context",
            )


def _judged(audit: Lookup, rows: list[Adjusted], needed: float) -> _Judged:
    def strength(value: float | None, low: float | None, high: float | None, side: int) -> float:
        if value is None or low is None or high is None or low == high:
            return 0
        return 2 * side * value / (high - low) / needed

    side = worse_side(audit) or int(np.sign(rows[0].raw or -1))
    raw = min(strength(row.raw, row.raw_low, row.raw_high, side) for row in rows)
    after = min(strength(row.adjusted, row.low, row.high, side) for row in rows)
    return _Judged(rows, raw, after, side)


def _in_figures(audit: Lookup, own: _Judged) -> str:
    unit, (first, *others) = unit_of(audit), own.rows

    def apart(value: float | None) -> str:
        return f"{unit.apart(abs(value or 0))} {'higher' if (value or 0) > 0 else 'lower'}"

    def both(row: Adjusted, than: str) -> str:
        after = f", and {apart(row.adjusted)} after" * (row.adjusted is not None)
        return f"{apart(row.raw)}{than}{after}."

    than = f" for {quoted(first.group)} than for {quoted(first.reference)} before the controls"
    opening = f"{'Weighted, the' if others else 'The'} {audit.words.metric(unit.name)} is "
    return (
        opening
        + both(first, than)
        + "".join(f" By regression, it is {both(row, ' before')}" for row in others)
    )


def _on_a_gap(audit: Lookup, own: _Judged, others: list[_Judged]) -> Finding:
    row, unit = own.row, unit_of(audit)
    subject, brief = who(audit, row.attribute, row.group), _in_figures(audit, own)
    finding = partial(
        Finding,
        status="note",
        strategy=audit.lead,
        attribute=row.attribute,
        metric=unit.name,
        section="controls",
        groups=[row.group, row.reference, *(each.row.group for each in others[:4])],
        size=round(max(own.after, own.raw, 0) / 1000, 9),
        severity="context" if own.raw > 1 else "limit",
        brief=brief,
    )
    if row.adjusted is None or row.low is None or row.high is None:
        exact = row.reason == DECIDED
        return finding(
            code="fit_separates",
            headline="The controls alone fix nearly every result"
            if exact
            else f"The gap for {subject} cannot be told after the controls",
            message=f"{brief} Nothing can be said after them, as {row.reason}. {CAUTION}",
            step="Review whether each control is legitimate, as the whole gap passes through them."
            if exact
            else None,
        )
    left = "By regression, what" if row.method else "What"
    detail = f" {left} is left has a {interval(audit, row.low, row.high, unit.figure)}."
    if row.reason == BY_GROUP:
        brief += f" {upper_first(BY_GROUP)}, so people who are alike in them are treated unalike."
    if row.odds_ratio is not None:
        bounds = interval(audit, row.odds_ratio_low, row.odds_ratio_high, "{:.2f}".format)
        detail += (
            f" The odds of {event(audit)} are {row.odds_ratio:.2f} times the reference's "
            f"({bounds})."
        )
    # A straight line through a control that acts by steps leaves a gap that is not there.
    bent = row.adjusted if row.with_curves is None else row.with_curves
    is_sturdy = own.side * bent > max(own.side * row.adjusted, row.high - row.low) / 2
    comparable = (row.unmatched or 0) < 2 * _UNMATCHED
    if own.after > 1 and is_sturdy and comparable:
        also = f" One also remains for {listed((quoted(each.row.group) for each in others), 4)}."
        return finding(
            code="gap_after_controls",
            harmed=row.group if worse_side(audit) else None,
            headline=f"A gap for {subject} {'remains' if own.raw > 1 else 'appears'} after the "
            "controls",
            message=f"{brief}{detail}{also * bool(others)}"
            + f" That does not show its cause. {CAUTION}" * (row.reason != BY_GROUP),
            brief=brief + " That does not show its cause." * (row.reason != BY_GROUP),
            step=f"Compare the files of people in {quoted(row.group)} and {quoted(row.reference)} "
            "who are alike in the controls.",
            disparity=True,
            severity="context" if own.raw > 1 else "gap",
        )
    most = max(own.side * end for end in (row.low, row.high)) + max(
        own.side * (bent - row.adjusted), 0
    )
    if own.raw > 1 and comparable and most < own.side * (row.raw or 0) / 2:
        return finding(
            code="gap_explained",
            headline=f"The controls account for most of the gap for {subject}",
            message=f"{brief}{detail} That clears no one, and changes no check. {CAUTION}",
            brief=f"{brief} A control can itself carry discrimination.",
            step="Record why each control is legitimate, and whether a fairer one would serve.",
        )
    doubt = " Among all the comparisons, that could be chance. It does not show that none is left."
    if own.after > 1:
        doubt = (
            f" But it is {unit.figure(bent)} if the controls need not act in a straight line."
            if comparable
            else " But the groups hardly overlap."
        )
    return finding(
        code="gap_unclear_after_controls",
        headline=f"Whether a gap for {subject} is left after the controls is not clear"
        if own.raw > 1 or own.after > 1
        else f"No clear gap by {audit.label(row.attribute)} after the controls",
        message=f"{brief}{detail}{doubt} {CAUTION}",
        brief=brief + doubt * (own.after <= 1),
        severity="context" if own.raw > 1 else "limit" if own.after > 1 else "choice",
    )


def _proxies(audit: Lookup, clear: list[_Judged]) -> Iterator[Finding]:
    raw = {(own.row.attribute, own.row.group): own.rows[0].raw or 1 for own in clear}
    found: list[tuple[float, Attribution]] = []
    for row in attributions_as_told(audit):
        if row.control and (gap := raw.get((row.attribute, row.group))):
            part = (row.accounts_for or 0) / gap
            sure = (row.auc_low or 0) > (0.55 if row.auc_unmixed else 0.6)
            tells = (row.auc_unmixed or row.auc or 0) >= _PROXY_AUC and sure
            if tells and part >= _PROXY_PART:
                found.append((part, row))
    for part, row in sorted(found, key=lambda each: -each[0])[:1]:
        name = audit.words.column(row.control)
        auc = f"{row.auc:.2f}"
        if row.auc_unmixed:
            auc += f" weighted, or {row.auc_unmixed:.2f} by regression"
        brief = (
            f"It tells {quoted(row.group)} from the reference with an AUC of {auc}, and "
            f"accounts for {unit_of(audit).apart(abs(row.accounts_for or 0))} of the gap."
        )
        yield Finding(
            code="proxy",
            status="note",
            strategy=audit.lead,
            attribute=row.attribute,
            headline=f"The control {name} may stand in for {audit.label(row.attribute)}",
            message=f"{brief} That is {'all' if part > 1 else percent(part)} of "
            f"{'the weighted gap' if row.auc_unmixed else 'it'}. A coin toss "
            "gives 0.50. The data cannot tell whether its use is justified.",
            brief=brief,
            step=f"Record why {name} is needed, and try the decisions without it.",
            section="controls",
            groups=[row.group],
            size=1e-9,
            severity="context",
        )


def _overlap(audit: Lookup, judged: list[_Judged]) -> Iterator[Finding]:
    row = max((own.row for own in judged), key=lambda row: row.unmatched or 0)
    if row.unmatched and row.unmatched > _UNMATCHED:
        yield Finding(
            code="poor_overlap",
            status="note",
            attribute=row.attribute,
            headline=f"{who(audit, row.attribute, row.group)} and {quoted(row.reference)} barely "
            "overlap in the controls",
            message=f"For {percent(row.unmatched)} of its people, hardly anyone in the reference "
            "is alike. So the gap after the controls rests on the model, more than on comparison.",
            section="controls",
            groups=[row.group, row.reference],
            severity="limit",
        )


def _on_the_controls(audit: Lookup) -> Iterator[Finding]:
    controls, column = audit.record.controls, audit.words.column
    note = partial(Finding, status="note", section="controls")
    if lacking := [own for own in controls if own.lacking]:
        each = listed((f"{own.lacking:,} lack {column(own.name)}" for own in lacking), 8)
        shares = [row.lacking / max(row.lacking + row.people, 1) for row in audit.record.adjusted]
        many = (
            max([*shares, *(own.lacking / audit.record.data.people for own in lacking)])
            > _MANY_LACKING
        )
        yield note(
            code="controls_missing",
            headline="Some people lack a control",
            message=f"Of {audit.counted(audit.record.data.people)}, {each}. They are left out of "
            "the gaps before and after the controls, but of no other figure.",
            hint="To keep people who lack a control, name its blank, as in --recode "
            "income:=lacking.",
            severity="limit" if many else None,
        )
    if mixed := [column(own.name) for own in controls if own.numbers and own.labels]:
        message = (
            f"In {listed(mixed)}, numbers count as numbers, and each band or word as a category."
        )
        yield note(code="mixed_control", headline="", message=message)
    if fixing := [
        f"{listed(map(quoted, own.fixing), 3, 'or') or 'a rare value'} in {column(own.name)}"
        for own in controls
        if own.fixes
    ]:
        message = (
            f"Everyone with {listed(fixing, last='or')} gets the same decision, so the fit "
            "separates there. Those people add nothing to a gap after the controls."
        )
        yield note(code="fit_separates", headline="", message=message)
    if coded := [own.name for own in controls if 2 < own.numbers <= _MOST_CODES and not own.labels]:
        hint = (
            f"{listed(map(column, coded))}: taken as numbers. For codes, give --bins "
            f"{coded[0]}=each."
        )
        yield note(code="control_as_number", headline="", message=hint, hint=hint, section=TERMINAL)
