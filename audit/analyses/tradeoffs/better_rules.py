"""Could another rule have done better, and would that hold for new people?"""

from collections.abc import Iterator
from functools import partial

from ...metrics.rates import FOUR_FIFTHS, SLACK
from ...record import Finding, Lookup
from ...verdicts.degenerate import LOPSIDED
from ...words import counted, listed, percent, points, ratio
from .rows import Alternative, Alternatives

_WORTH_A_MENTION = 0.005  # of accuracy


def searched_rules(audit: Lookup) -> Iterator[Finding]:
    for name, strategy in audit.strategies.items():
        if strategy.searched and (name, None, "accuracy") in audit.held_out:
            yield Finding(
                code="searched_rule",
                status="note",
                strategy=name,
                attribute=audit.record.vary_by,
                headline=f"How {audit.under(name)} would do on new people",
                message=_held_out(audit, name),
                section="tradeoffs",
                severity="context" if name == audit.lead else "choice",
            )


def _held_out(audit: Lookup, name: str) -> str:
    overall, attribute = audit.held_out[name, None, "accuracy"], audit.record.vary_by
    fitted = percent(audit.value(name, "accuracy"))
    if overall.value is None:
        return f"That is not known, as {overall.reason}. On these people, accuracy is {fitted}."
    message = (
        f"For people who were held out of the search, accuracy is {percent(overall.value)}, "
        f"against {fitted} for those whom it was fitted on."
    )
    for metric in audit.settings.bounded_metrics or ["accuracy"]:
        held = audit.held_out.get((name, attribute, metric))
        own = audit.spread.get((name, attribute, metric))
        unit = audit.definitions[metric]
        if held and held.value is not None and own and own.value is not None:
            message += (
                f" The spread in {audit.words.metric(metric)} is {unit.apart(held.value)}, against "
                f"{unit.figure(own.value)}."
            )
    return message


def frontier(audit: Lookup) -> Iterator[Finding]:
    """What the simple rule by group leaves on the table."""
    spread = audit.spread.get(("varying", audit.record.vary_by, "accuracy"))
    prevalence = audit.value(audit.lead, "prevalence")
    if not spread or spread.value is None or max(prevalence, 1 - prevalence) > LOPSIDED:
        return
    own = audit.value("varying", "accuracy")
    within = [p.accuracy for p in audit.record.frontier if p.spread <= spread.value + SLACK]
    if within and within[-1] > own + _WORTH_A_MENTION:
        yield Finding(
            code="below_frontier",
            status="note",
            strategy="varying",
            attribute=spread.attribute,
            headline="Other thresholds by group do better in this sample",
            message=f"The varying thresholds reach an accuracy of {percent(own)} at a spread of "
            f"{points(spread.value)} points, where {percent(within[-1])} is possible. Some of that "
            "may be luck.",
            section="tradeoffs",
        )


def less_discriminatory(audit: Lookup) -> Iterator[Finding]:
    found = audit.record.alternatives
    if not found:
        return
    attribute = found.attribute or audit.record.vary_by
    by = audit.label(attribute)
    by_ratio = found.measure == "impact_ratio"
    metric = "positive_rate" if by_ratio else found.measure
    aim = (
        "raises the lowest impact ratio"
        if by_ratio
        else f"narrows the spread in {audit.words.metric(metric)}"
    )
    if attribute in audit.settings.probable_group:
        by += " (weighted estimate)"
        own = (row for row in audit.record.probable if row.attribute == attribute)
        real_gap = any(row.p_value is not None and row.p_value < audit.alpha / 10 for row in own)
    else:
        real_gap = audit.spread["current", attribute, metric].beyond_chance
    finding = partial(
        Finding,
        code="no_alternative",
        status="note",
        strategy="current",
        attribute=attribute,
        metric=metric,
        section="tradeoffs",
        severity="choice" if real_gap else None,
    )
    if found.better:
        doubt = " Today's disparity cannot be told from chance, so there may be nothing to mend."
        yield finding(
            code="alternative_found",
            headline=f"Another cut-off has a smaller disparity by {by} in this sample",
            message=_offer(audit, found, aim) + doubt * (not real_gap),
            brief=_gain(audit, found, aim),
            step=_trial(audit, found),
        )
    elif found.lacking_outcomes:
        yield finding(
            status="not_assessable",
            headline="Whether a less discriminatory cut-off exists cannot be told",
            message=f"Of {found.cutoffs_tried:,} cut-offs tried, {found.lacking_outcomes:,} would "
            f"lessen the disparity by {by}, but mostly affect people with no known outcome. "
            "So what they would cost is not known.",
            brief="Those that lessen the disparity mostly affect people with no known outcome.",
        )
    else:
        yield finding(
            headline="No less discriminatory cut-off was found",
            message=f"Of {found.cutoffs_tried:,} cut-offs tried, none materially {aim} by {by} "
            f"while staying within {points(audit.settings.margin)} points of today's "
            f"{audit.performance}{' and balanced accuracy' * found.holds_balanced_accuracy}"
            f"{_passed_over(audit, found)}.",
            brief=f"None lessens the disparity by {by} at about the same "
            f"{audit.performance}{', at no other cost' * bool(_passed_over(audit, found))}.",
            step="Look beyond the cut-off, at the model and what it is given.",
        )


def _trial(audit: Lookup, found: Alternatives) -> str:
    best, today = found.better[0], found.current
    least = audit.settings.tolerance.get("impact_ratio", FOUR_FIFTHS)
    short = found.measure == "impact_ratio" and best.disparity < least - SLACK
    return (
        f"Try the cut-off {best.rule} on new data. It takes the share {audit.decision} from "
        f"{percent(today.positive_rate)} to {percent(best.positive_rate)}"
        + f", and the ratio only to {ratio(best.disparity)}" * short
        + "."
    )


def _gain(audit: Lookup, found: Alternatives, aim: str) -> str:
    best, today = found.better[0], found.current
    shown, unit = (ratio, "") if found.measure == "impact_ratio" else (points, " points")
    return (
        f"The cut-off {best.rule} {aim} from {shown(today.disparity)} to "
        f"{shown(best.disparity)}{unit}, with {audit.performance} {percent(best.performance)} "
        f"against {percent(today.performance)}. It takes the share {audit.decision} from "
        f"{percent(today.positive_rate)} to {percent(best.positive_rate)}."
    )


def _offer(audit: Lookup, found: Alternatives, aim: str) -> str:
    best, today, message = found.better[0], found.current, _gain(audit, found, aim)
    if errors := list(_errors(audit, today, best)):
        message += f" It takes {listed(errors)}."
    was, now = today.times_unfavourable, best.times_unfavourable
    if was and now and round(now, 1) > round(was, 1):
        message += (
            f" The worst-off group would be turned down {now:.1f} times as often as the best-off, "
            f"against {was:.1f} today."
        )
    return f"{message} It was picked on this data, so confirm it on new data."


def _errors(audit: Lookup, today: Alternative, best: Alternative) -> Iterator[str]:
    def complement(share: float | None) -> float | None:
        return None if share is None else 1 - share

    for what, was, now in (
        ("the false negative rate", complement(today.sensitivity), complement(best.sensitivity)),
        ("the false positive rate", today.false_positive_rate, best.false_positive_rate),
        (
            f"the share in error among those {audit.decision}",
            complement(today.ppv),
            complement(best.ppv),
        ),
    ):
        if was is not None and now is not None:
            yield f"{what} from {percent(was)} to {percent(now)}"


def _passed_over(audit: Lookup, found: Alternatives) -> str:
    costs = [f"make the disparity by {audit.label(name)} worse" for name in found.worse_elsewhere]
    costs += ["make the harm fall still more unevenly"] * bool(found.more_lopsided)
    count = found.more_lopsided + sum(found.worse_elsewhere.values())
    others = f", other than {counted(count, 'cut-off', 'cut-offs')} that would "
    return f"{others}{listed(costs, last='or')}" if costs else ""
