"""Findings on how often groups are flagged, and wrongly so."""

from collections.abc import Iterator, Sequence
from functools import partial

from ...metrics.definitions import distinct_metric, in_prose
from ...metrics.tasks import MEAN, MEAN_ERROR
from ...record import Finding, Lookup
from ...record.lookup import keyed
from ...verdicts.gap import Gap
from ...verdicts.gaps import GapFinder
from ...verdicts.phrases import against_chance, detectable, interval, under_lead, value_for
from ...verdicts.table import GroupTable
from ...verdicts.wording import about_all, in_figures, overall_gaps, rates_of
from ...words import listed, percent, quoted, upper_first
from .rows import Spread

_CLOSE_ACCURACY = 0.05
_SPREADS = {  # with their sections
    "accuracy": "results",
    "positive_rate": "selection",
    "mean_absolute_error": "results",
    MEAN: "amounts",
}
_ERRORS = ("false_positive_rate", "false_negative_rate")
_WRONG = {
    None: "wrong decisions on",
    "multiclass": "wrong classes given to",
    "regression": "largest errors for",
}
_CODES = {
    **{metric: f"{metric}_spread" for metric in _SPREADS},
    **dict.fromkeys(_ERRORS, "error_rate_gap"),
    MEAN_ERROR: "mean_error_gap",
}


def gaps(finder: GapFinder) -> Iterator[Gap]:
    return finder.in_rates()


def findings(audit: Lookup, gaps: Sequence[Gap]) -> Iterator[Finding]:
    """One for each attribute, kind of gap, and group that is worst off in some metric."""
    by_attribute = overall_gaps(audit, gaps, audit.measured)
    for attribute in audit.attributes:
        worst = keyed(reversed(by_attribute[attribute]), "metric")
        kinds: dict[tuple[str, str], list[Gap]] = {}
        for gap in by_attribute[attribute]:
            code = _CODES.get(distinct_metric(gap.metric), "metric_gap")
            kinds.setdefault((code, worst[gap.metric].group), []).append(gap)
        for metric in _SPREADS:
            if metric in audit.measured and metric not in worst:
                yield _no_clear_spread(audit, attribute, metric)
        yield from (_claimed(audit, alike, code) for (code, _), alike in kinds.items())


def _claimed(audit: Lookup, gaps: list[Gap], code: str) -> Finding:
    gap = gaps[0]
    message = in_figures(audit, gap)
    fields: dict[str, object] = {
        "step": f"Review a sample of the {_WRONG[audit.settings.task]} {quoted(gap.group)}."
    }
    if gap.metric in ("positive_rate", MEAN):
        what = audit.words.metric(gap.metric)
        fields["step"] = f"Find out why the {what} differs by {audit.label(gap.attribute)}."
    if gap.metric == MEAN:
        apart = audit.unit(MEAN).apart(abs(gap.value - gap.other))
        fields["brief"] = f"{upper_first(rates_of(audit, gap))}: a gap of {apart}."
        if not audit.settings.flag_means:
            message += " Who is worse off depends on whether more of it is good for a person."
    if gap.metric == "positive_rate" and audit.settings.flag_means:
        fields["severity"] = None  # the impact ratio says it better
    elif gap.metric == "positive_rate":
        message += (
            f" Who is worse off depends on whether being {audit.decision} is good or bad for a "
            "person."
        )
    if gap.metric in _SPREADS and len(audit.known_groups(gap.attribute)) > 2:
        spread = audit.among_large(audit.spread[audit.lead, gap.attribute, gap.metric])
        message += (
            f" Overall{_small_aside(spread)}, the spread is "
            f"{audit.unit(gap.metric).apart(spread.value or 0)}."
        )
    if code == "error_rate_gap" and (close := _close_accuracies(audit, gap)):
        code, message = "even_accuracy_uneven_errors", message + close
    if further := [in_prose(m) for m in dict.fromkeys(g.metric for g in gaps) if m != gap.metric]:
        message += f" The {listed(further)} also {'differ' if further[1:] else 'differs'} clearly."
    return about_all(audit, gaps, code, _SPREADS.get(gap.metric, "results"), message, **fields)


def _small_aside(spread: Spread) -> str:
    return ", small groups aside" * (spread.by_chance is None)


def _close_accuracies(audit: Lookup, gap: Gap) -> str:
    own, other = (
        audit.value(audit.lead, "accuracy", gap.attribute, g) for g in (gap.group, gap.against)
    )
    if abs(own - other) >= min(_CLOSE_ACCURACY, abs(gap.value - gap.other) / 3):
        return ""
    return f" Yet their accuracies are close: {percent(own)} and {percent(other)}."


def _no_clear_spread(audit: Lookup, attribute: str, metric: str) -> Finding:
    spread = audit.among_large(audit.spread[audit.lead, attribute, metric])
    by = audit.label(attribute)
    subject, unit = "the " * (metric != "accuracy") + audit.words.metric(metric), audit.unit(metric)
    finding = partial(
        Finding,
        code=_CODES[metric],
        strategy=audit.lead,
        attribute=attribute,
        metric=metric,
        section=_SPREADS[metric],
    )
    main = metric == audit.main_metric and attribute in audit.columns
    if spread.value is None:
        return finding(
            status="not_assessable",
            headline=f"{upper_first(subject)} cannot be compared by {by}",
            message=f"The spread is undefined: {audit.words.worded(spread.reason or '')}.",
            severity="limit" if main else None,
        )
    if GroupTable.overall(audit, audit.lead, attribute).unseen(metric).any():
        return finding(
            status="not_assessable",
            headline=f"{upper_first(subject)} cannot be compared by {by}",
            message="In some groups or in all, hardly any outcome is known on one side of the "
            "rule. So their accuracy and error rates say nothing of how often it errs.",
            severity="limit" if main else None,
        )
    opening = f"{under_lead(audit)}{_small_aside(spread)}, {subject}"
    if spread.value:
        message = (
            f"{opening} runs from {value_for(audit, spread, spread.lowest)} to "
            f"{value_for(audit, spread, spread.highest)}: a spread of {unit.apart(spread.value)} "
            f"({interval(audit, spread.low, spread.high, unit.figure)}). "
            f"{against_chance(audit, spread)}"
        )
    else:
        same = unit.shown(audit.value(audit.lead, metric, attribute, spread.lowest))
        message = f"{opening} is {same} in every group where it is defined."
    return finding(
        status="note",
        headline=f"No clear gap in {subject} by {by}",
        message=f"{message} {detectable(audit, spread)}",
        brief=detectable(audit, spread),
        groups=[spread.lowest or "", spread.highest or ""],
        severity="detail" if main else None,
    )
