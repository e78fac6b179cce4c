"""Findings on how groups differ: in errors, in their scores, and in who is missing."""

from collections.abc import Iterator, Sequence
from functools import partial

from ..metrics.definitions import METRICS, SCORE_METRICS, distinct_metric, in_prose
from ..record import Finding, Lookup
from ..record.lookup import gathered, keyed
from ..words import UNKNOWN, counted, listed, lower_first, percent, points
from .gap import Gap
from .phrases import against_chance, detectable, interval, under_lead, value_for
from .table import MISSING, GroupTable
from .wording import about, also_worse_off, in_figures, verbs, worst_first

_CLOSE_ACCURACY = 0.05
_THIN = 0.2  # where only a gap this wide would show, "no clear gap" is no comfort
_SPREADS = {"accuracy": "Accuracy", "positive_rate": "The share flagged"}
_ERRORS = ("false_positive_rate", "false_negative_rate")
_CODES = {
    **{metric: (f"{metric}_spread", "results") for metric in _SPREADS},
    **dict.fromkeys(_ERRORS, ("error_rate_gap", "results")),
    **dict.fromkeys(MISSING, ("missing_gap", "data")),
    "auc": ("auc_gap", "scores"),
    "calibration": ("calibration_gap", "scores"),
}


def between_groups(audit: Lookup, gaps: Sequence[Gap]) -> Iterator[Finding]:
    """One finding for each attribute, kind of gap, and group that is worst off in some metric."""
    overall = [gap for gap in gaps if gap.stratum is None and gap.group != UNKNOWN]
    by_attribute = gathered(worst_first(audit, overall), "attribute")
    for attribute in audit.attributes:
        worst = keyed(reversed(by_attribute[attribute]), "metric")
        kinds: dict[tuple[str, str, str], list[Gap]] = {}
        for gap in by_attribute[attribute]:
            kind = _CODES.get(distinct_metric(gap.metric), ("metric_gap", "results"))
            kinds.setdefault((*kind, worst[gap.metric].group), []).append(gap)
        for metric in _SPREADS:
            if metric in audit.measured and metric not in worst:
                yield _no_clear_spread(audit, attribute, metric)
        yield from (_claimed(audit, alike, *kind[:2]) for kind, alike in kinds.items())


def _claimed(audit: Lookup, gaps: list[Gap], code: str, section: str) -> Finding:
    gap = gaps[0]
    message, (also, names) = in_figures(audit, gap), also_worse_off(gap, gaps)
    fields: dict[str, object] = {"groups": [gap.group, gap.against, *names]}
    if gap.metric in _SPREADS and len(audit.known_groups(gap.attribute)) > 2:
        spread = audit.spread[audit.lead, gap.attribute, gap.metric]
        message += f" Across all the groups, the spread is {points(spread.value or 0)} points."
    if gap.metric == "positive_rate" and audit.settings.flag_means:
        fields["severity"] = None  # the impact ratio says it better
    elif gap.metric == "positive_rate":
        message += " Who is worse off depends on whether a flag is good or bad for a person."
    if gap.metric in MISSING:
        message += " Those people are left out, so the other figures may not hold for the group."
    if code == "error_rate_gap" and (close := _close_accuracies(audit, gap)):
        code, message = "even_accuracy_uneven_errors", message + close
    further = [in_prose(m) for m in dict.fromkeys(g.metric for g in gaps[1:]) if m in METRICS]
    if further := [name for name in further if name != in_prose(gap.metric)]:
        also += f" The {listed(further)} also {'differ' if further[1:] else 'differs'} clearly."
    return about(audit, gap, code, section, message + also, **fields)


def _close_accuracies(audit: Lookup, gap: Gap) -> str:
    own, other = (
        audit.value(audit.lead, "accuracy", gap.attribute, g) for g in (gap.group, gap.against)
    )
    if abs(own - other) >= min(_CLOSE_ACCURACY, abs(gap.value - gap.other) / 3):
        return ""
    return f" Yet their accuracies are close: {percent(own)} and {percent(other)}."


def _no_clear_spread(audit: Lookup, attribute: str, metric: str) -> Finding:
    spread, subject = audit.spread[audit.lead, attribute, metric], _SPREADS[metric]
    finding = partial(
        Finding,
        code=_CODES[metric][0],
        strategy=audit.lead,
        attribute=attribute,
        metric=metric,
        section="results",
    )
    main = metric == audit.main_metric and attribute in audit.columns
    if spread.value is None:
        return finding(
            status="not_assessable",
            headline=f"{subject} cannot be compared by {attribute}",
            message=f"The spread is undefined: {spread.reason}.",
            severity="limit" if main else None,
        )
    if GroupTable.overall(audit, audit.lead, attribute).unseen(metric).any():
        return finding(
            status="not_assessable",
            headline=f"{subject} cannot be compared by {attribute}",
            message="In some groups or in all, hardly any outcome is known on one side of the "
            "rule. So their accuracy and error rates say nothing of how often it errs.",
            severity="limit" if main else None,
        )
    opening = f"{under_lead(audit)}, {subject.lower()}"
    if spread.value:
        message = (
            f"{opening} runs from {value_for(audit, spread, spread.lowest)} to "
            f"{value_for(audit, spread, spread.highest)}: a spread of {points(spread.value)} "
            f"points ({interval(audit, spread.low, spread.high)}). {against_chance(spread)}"
        )
    else:
        same = percent(audit.value(audit.lead, metric, attribute, spread.lowest))
        message = f"{opening} is {same} in every group where it is defined."
    return finding(
        status="note",
        headline=f"No clear gap in {subject.lower()} by {attribute}",
        message=f"{message} {detectable(spread)}",
        groups=[spread.lowest or "", spread.highest or ""],
        severity="detail" if main else None,
    )


def unknown_groups(audit: Lookup, gaps: Sequence[Gap]) -> Iterator[Finding]:
    for gap in (gap for gap in gaps if gap.group == UNKNOWN):
        people = audit.group[gap.attribute, UNKNOWN].people
        message = (
            f"{under_lead(audit)}, {percent(gap.value)} of those {counted(people)} "
            f"{verbs(audit)['are']} flagged, against {percent(gap.other)} of the rest. That is "
            "more than chance. If they belong mostly to one group, its figures here are wrong."
        )
        yield about(audit, gap, "unknown_group_gap", "data", message, groups=[UNKNOWN])


def no_clear_gap(audit: Lookup, findings: Sequence[Finding]) -> Iterator[Finding]:
    """What was looked for and not found, and how much could have been missed."""
    claims = [f for f in findings if f.disparity and f.code != "unknown_group_gap"]
    primary = audit.settings.primary
    if claims and (not primary or any(f.severity == "primary" for f in claims)):
        return
    metric = primary if primary in audit.measured else "positive_rate"
    spreads = [audit.spread[audit.lead, column, metric] for column in audit.columns]
    spreads = [spread for spread in spreads if spread.detectable is not None]
    if not spreads or (primary and primary != metric and not audit.record.scale.has_outcomes):
        return
    weakest = max(spreads, key=lambda spread: spread.detectable or 0)
    where = f"by {listed((spread.attribute for spread in spreads), last='or')}"
    tables = (GroupTable.overall(audit, audit.lead, column) for column in audit.columns)
    errors = audit.record.scale.has_outcomes and not any(t.unseen("auc").any() for t in tables)
    what = ["the share flagged", *["accuracy", "errors"] * errors]
    what += ["AUC", "average calibration"] * (errors and audit.record.scale.has_scores)
    if claims and not errors and primary != "positive_rate":
        return
    if claims and primary:
        subject = "average " * (primary == "calibration") + in_prose(primary)
        what, where = [subject], f"in {subject} {where}"
    thin = (weakest.detectable or 0) > _THIN
    doubt = f"For the {in_prose(metric)} by {weakest.attribute}, {lower_first(detectable(weakest))}"
    yield Finding(
        code="no_clear_gap",
        status="note",
        strategy=audit.lead,
        metric=primary,
        headline=f"No clear gap {where}{', but the data is too thin to show most' * thin}",
        message=f"{under_lead(audit)}, no two groups differ by more than chance in "
        f"{listed(what, last='or')}. That does not show that they are treated alike."
        + f" {doubt}"
        * (not (claims and primary in SCORE_METRICS)),
        section="summary",
        severity="context" if claims else "no_gap",
    )
