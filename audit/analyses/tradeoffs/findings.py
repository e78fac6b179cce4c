"""What one strategy gains and costs against another."""

from collections.abc import Iterator, Sequence

from ...metrics.rates import SLACK
from ...record import Finding, Lookup
from ...verdicts.degenerate import LOPSIDED, RARE
from ...verdicts.gap import Gap
from ...verdicts.phrases import value_for
from ...words import counted, listed, p_phrase, percent, points, quoted
from ..results.rows import Spread
from . import better_rules
from .rows import Change

_SLIGHT_POINTS, _SLIGHT_PART = 0.005, 0.1  # a spread that moves less has not moved for a reader
_ERROR_RATES = ("false_negative_rate", "false_positive_rate")


def findings(audit: Lookup, gaps: Sequence[Gap]) -> Iterator[Finding]:
    for find in (
        single_against_varying,
        better_rules.searched_rules,
        better_rules.less_discriminatory,
        levelling_down,
        baselines,
        better_rules.frontier,
    ):
        yield from find(audit)


def single_against_varying(audit: Lookup) -> Iterator[Finding]:
    attribute = audit.record.vary_by
    change = audit.change.get(("single", "varying", None, None))
    if not change or change.accuracy is None:
        return
    whole = [audit.spread[name, attribute, "accuracy"] for name in ("single", "varying")]
    before, after = map(audit.among_large, whole)
    if before.value is None or after.value is None:
        return
    moved = abs(after.value - before.value)
    slight = SLACK < moved < max(_SLIGHT_POINTS, _SLIGHT_PART * before.value)
    narrows = after.value < before.value - SLACK and not slight
    span = f"from {points(before.value)} to {points(after.value)} points"
    if slight:
        same = points(before.value) == points(after.value)
        effect = "barely move the accuracy spread"
        moves = f"stays at {points(after.value)} points" if same else f"goes {span}"
    elif narrows:
        effect, moves = "narrow the accuracy spread", f"falls {span}"
    elif after.value > before.value + SLACK:
        effect, moves = "widen the accuracy spread", f"rises {span}"
    else:
        effect = "do not move the accuracy spread"
        moves = f"stays at {points(after.value)} points"
    message = (
        "With a threshold for each group in place of the single one, the accuracy spread "
        f"{moves}, {_overall_effect(change, narrows)}"
    )
    overall = [percent(audit.value(name, "accuracy")) for name in ("single", "varying")]
    brief = f"The spread {moves}, and overall accuracy goes from {' to '.join(overall)}."
    if overall[0] == overall[1]:
        brief = f"The spread {moves}, and overall accuracy stays at {overall[0]}."
    if before.value and not audit.in_use:
        ends = (value_for(audit, before, group) for group in (before.lowest, before.highest))
        opening = f"With a single threshold, accuracy runs from {' to '.join(ends)}."
        message, brief = f"{opening} {message}", f"{opening} {brief}"
    if before.by_chance is None or after.by_chance is None:
        message += " Small groups are left out of both spreads."
    real = before.beyond_chance or after.beyond_chance
    if not real:
        effect += " in this sample"
        message += " Neither spread can be told from chance."
        brief += " Neither spread can be told from chance."
    elif not after.low:
        message += " The new spread cannot be told from chance."
    yield Finding(
        code="threshold_tradeoff",
        status="note",
        strategy="varying",
        attribute=attribute,
        headline=f"Thresholds by {audit.label(attribute)} {effect}",
        message=message,
        brief=brief,
        step="Take legal advice before you use thresholds by group: they can be unlawful."
        if narrows and real and not audit.in_use
        else None,
        section="tradeoffs",
        metric="accuracy",
        groups=[] if audit.in_use else [before.lowest or "", before.highest or ""],
        severity="context" if not audit.in_use else "choice" if real and not slight else "detail",
    )


def _overall_effect(change: Change, narrows: bool) -> str:
    assert change.accuracy is not None and change.p_value is not None
    if abs(change.accuracy) < SLACK:
        return "and overall accuracy does not change."
    size, loses = points(abs(change.accuracy)), change.accuracy < 0
    if loses and narrows:
        effect = f"for {size} points of overall accuracy."
    else:
        effect = f"and overall accuracy {'falls' if loses else 'rises'} by {size} points."
    noise = "more than noise" if change.significant else "within noise"
    return f"{effect} That {'cost' if loses else 'gain'} is {noise} ({p_phrase(change.p_value)})."


def levelling_down(audit: Lookup) -> Iterator[Finding]:
    """A spread that narrows because its best group got worse."""
    if not audit.record.scale.has_outcomes:
        return
    attribute = audit.record.vary_by
    for baseline, strategy in dict.fromkeys(key[:2] for key in audit.change):
        before, after = (
            audit.among_large(audit.spread[name, attribute, "accuracy"])
            for name in (baseline, strategy)
        )
        if baseline in audit.same_as_lead or before.value is None or after.value is None:
            continue
        change = audit.change[baseline, strategy, attribute, before.highest]
        if after.value > before.value - SLACK or (change.accuracy or 0) > -SLACK:
            continue
        pressing = change.significant and before.beyond_chance and audit.varies_by_group(strategy)
        yield Finding(
            code="levelling_down",
            status="note",
            strategy=strategy,
            attribute=attribute,
            headline=f"Under {audit.under(strategy)}, the best-served group does worse",
            message=f"Compared with {audit.under(baseline)}, {_loss(change)} That is one reason "
            "why the spread narrows. The lowest accuracy of any group goes from "
            f"{_worst_off(audit, before)} to {_worst_off(audit, after)}.",
            brief=f"{quoted(before.highest or '')} loses {points(-(change.accuracy or 0))} points "
            "of accuracy, which is one reason why the spread narrows.",
            section="tradeoffs",
            groups=[before.highest or "", before.lowest or "", after.lowest or ""],
            severity="choice" if pressing else "detail",
        )


def _loss(change: Change) -> str:
    noise = "" if change.significant else ", which is within noise"
    return (
        f"{quoted(change.group or '')} loses {points(-(change.accuracy or 0))} points of accuracy"
        f"{noise}: {counted(change.errors_made, 'decision turns', 'decisions turn')} wrong and "
        f"{counted(change.errors_mended, 'turns', 'turn')} right."
    )


def _worst_off(audit: Lookup, spread: Spread) -> str:
    accuracy = audit.value(spread.strategy, "accuracy", spread.attribute, spread.lowest)
    return f"{percent(accuracy)} ({quoted(spread.lowest or '')})"


def baselines(audit: Lookup) -> Iterator[Finding]:
    prevalence = audit.value(audit.lead, "prevalence")
    best = max(prevalence, 1 - prevalence)
    worse = [name for name in audit.distinct if audit.value(name, "accuracy") < best - SLACK]
    if not worse or 0 < prevalence < RARE:
        return
    naive, lopsided = "everyone" if prevalence >= 0.5 else "no one", LOPSIDED < best < 1
    named = worse[: 1 if lopsided else 3]
    accuracies = (f"{percent(audit.value(s, 'accuracy'))} for {audit.under(s)}" for s in named)
    message = (
        f"If {naive} were {audit.decision}, that would be right for {percent(best)} of people, "
    )
    message += f"against {listed(accuracies)}."
    if 0 < prevalence < 1:
        balanced = listed(percent(audit.value(name, "balanced_accuracy")) for name in named)
        message += f" Balanced accuracy, on which that scores 50%, is {balanced}."
    if worse[3:] and not lopsided:
        message += f" It also beats {listed(map(audit.under, worse[3:]))}."
    beaten = audit.under(worse[0]) if len(worse) == 1 else f"{len(worse)} of the rules"
    headline = f"If {naive} were {audit.decision}, that would be more accurate than {beaten}"
    if lopsided:
        missed, alarms = (percent(audit.value(audit.lead, name)) for name in _ERROR_RATES)
        headline = "Accuracy says little, as the outcome is so common"
        message += (
            f" Error rates tell more: under {audit.under(audit.lead)}, {missed} of those who "
            f"{audit.words.outcome} are {audit.words.missed}, and {alarms} of the others are "
            f"{audit.decision}."
        )
    yield Finding(
        code="below_baseline",
        status="note",
        strategy=worse[0],
        headline=headline,
        message=message,
        brief="Read the two kinds of error apart, as they tell more than accuracy.",
        section="tradeoffs",
        # Where errors have stated costs, accuracy is not what a rule aims at.
        severity="choice" if audit.lead in worse and audit.performance == "accuracy" else "detail",
    )
