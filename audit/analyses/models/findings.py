"""Whether a challenger is a less discriminatory alternative, and whether the gated one passes."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import get_args

import numpy as np

from ...metrics.definitions import Metric
from ...metrics.rates import defined, divide
from ...metrics.tasks import cut_name, recall_name
from ...record import Finding, Lookup
from ...stats.two_estimates import TwoEstimates
from ...verdicts.gap import Gap
from ...verdicts.phrases import interval
from ...words import counted, listed, percent, quoted, ratio
from .rows import ModelRun, NoWorse, Verdict

_BEST_FIRST: tuple[Verdict, ...] = get_args(Verdict)
_SMALLER = "{model} has a smaller disparity by {by} than {first}"
_HEADLINES: dict[Verdict, str] = {
    "alternative": "{model} is a less discriminatory alternative to {first}",
    "cost unknown": _SMALLER + ", but what it costs cannot be told",
    "at a cost": _SMALLER + ", but gives up too much {accuracy}",
    "worse elsewhere": _SMALLER + ", but a larger one {elsewhere}",
    "by share": _SMALLER + ", but that is not shown at an equal share {decision}",
    "slightly less": _SMALLER + ", but only slightly",
    "performs better": "{none}, though {model} {excels}",
    "mixed": "{none}: {model} is better in one way and worse in another",
    "alike": "{model} cannot be told apart from {first}",
    "nearly the same": "{model} differs only slightly from {first}",
    "identical": "{model} makes the same decisions as {first}",
    "worse": "{model} does worse than {first}",
    "tells no one apart": "Under {model}, {whom} is {decision}, so it is no alternative to {first}",
}
_STEPS: dict[Verdict, str] = {
    "alternative": "Confirm {model} on new data. Then adopt it, or record why not.",
    "cost unknown": "Gather outcomes for the people whom {model} would decide otherwise.",
    "at a cost": "Weigh the smaller disparity of {model} against what it gives up, and record why.",
    "worse elsewhere": "Weigh the two disparities of {model} against each other.",
    "by share": "Try another cut-off on {first} before you change the model.",
    "performs better": "Confirm {model} on new data.",
}


def unit_of(audit: Lookup) -> Metric:
    """Of performance and of spreads: an amount, or else a share."""
    return audit.unit(audit.received)


def at_tier(audit: Lookup, cut: int | None = None) -> str:
    tiers, cut = audit.settings.tiers, cut or audit.record.followed_cut
    return f" at tier {quoted(tiers[cut - 1])}{' or above' * (cut > 1)}" if tiers else ""


def decision_of(audit: Lookup) -> str:
    return audit.words.decisions[cut_name(audit.record.followed_cut)]


def signed(unit: Metric, change: float) -> str:
    return "+" * (change > 1e-11) + unit.figure(change)


def ranked_challengers(audit: Lookup) -> list[ModelRun]:
    def place(run: ModelRun) -> tuple[int, float]:
        surely = -(run.performance_high or 0) if unit_of(audit).average else run.performance_low
        gain = run.least_gain if run.disparity_sign > 0 else surely
        return _BEST_FIRST.index(run.verdict or "worse"), -(gain or 0)

    return sorted(audit.record.models[1:], key=place)


def findings(audit: Lookup, gaps: Sequence[Gap]) -> Iterator[Finding]:
    if audit.record.models:
        yield _best(audit, *ranked_challengers(audit))
    yield from (_check(audit, row) for row in audit.record.no_worse)


def _best(audit: Lookup, best: ModelRun, *others: ModelRun) -> Finding:
    first, verdict, name = audit.record.models[0], best.verdict or "alike", audit.model_named
    none = f"No challenger is shown to be less discriminatory than {name(first.model)}"
    words = {
        "model": name(best.model),
        "first": name(first.model),
        "by": audit.label(best.attribute),
        "elsewhere": _elsewhere(audit, best),
        "whom": _whom(best),
        "accuracy": "accuracy" if audit.settings.task else audit.performance,
        "decision": decision_of(audit),
        "none": none,
        "excels": "is more accurate" if best.performance_sign > 0 else "ranks people better",
    }
    headline = _HEADLINES[verdict].format(**words)
    stands_out = not others or _BEST_FIRST.index(verdict) < _BEST_FIRST.index("alike")
    if not stands_out:
        alike = all(run.verdict in ("alike", "identical") for run in (best, *others))
        headline = f"No challenger can be told apart from {words['first']}" if alike else none
    brief = _in_figures(audit, best) if stands_out and verdict != "identical" else ""
    brief += " That does not show that they are alike." * (verdict == "alike")
    brief += _beside_a_cutoff(audit, best)
    brief = f"{brief}{_of_the_others(audit, others if stands_out else (best, *others))}".strip()
    trivial = [run for run in (best, *others) if run.verdict == "tells no one apart"]
    step = _STEPS[verdict].format(**words) if verdict in _STEPS else None
    if (verdict, audit.words.task) == ("cost unknown", "amounts"):
        headline, step = _SMALLER.format(**words), f"Weigh what {words['model']} would cost."
    if trivial:
        step = f"Check that the cut-off or decisions of {name(trivial[0].model)} are as meant."
    sure = _how_sure(audit, best, len(others)) if stands_out and verdict != "identical" else ""
    sure += f" The tests allow for {len(others) + 1} challengers." * (not stands_out)
    return Finding(
        code="challenger_found" if verdict == "alternative" else "no_challenger",
        status="note",
        strategy=best.model,
        metric="positive_rate" if best.measure == "impact_ratio" else best.measure,
        headline=headline,
        message=f"{brief}{sure}".strip() or "That holds for every person here.",
        brief=brief or None,
        step=step,
        section="models",
        severity="asked",
    )


def knows_cost(run: ModelRun) -> bool:
    """Not where the people whom it decides otherwise have no outcomes."""
    return run.verdict is None or run.performance_low is not None


def _whom(run: ModelRun) -> str:
    return "everyone" if run.share else "no one"


def _elsewhere(audit: Lookup, run: ModelRun) -> str:
    """It names no group, so that it can stand where figures are withheld."""
    places = [f"by {audit.words.by(run.worse_by, most=3)}"] * bool(run.worse_by)
    for loss in run.losses:
        if loss.label:
            places.append("in at least one class")
        elif loss.stratum:
            places.append(f"within at least one {audit.strata_name}")
        elif loss.measure == run.measure:
            places.append("for a small group")
        else:
            places.append(f"in {audit.words.metric(loss.measure)}")
    return listed(dict.fromkeys(places), 3)


def _in_figures(audit: Lookup, run: ModelRun) -> str:
    first, changes = run.before, []
    figure, shown = unit_of(audit).figure, unit_of(audit).shown
    assert first is not None
    if first.disparity is not None and run.disparity is not None:
        by_ratio = run.measure == "impact_ratio"
        what = (
            f"lowest impact ratio{at_tier(audit)}"
            if by_ratio
            else f"spread in {audit.words.metric(run.measure)}"
        )
        before, after = map(ratio if by_ratio else figure, (first.disparity, run.disparity))
        unit = " points" * (unit_of(audit).is_share and not by_ratio)
        if run.attribute in audit.settings.probable_group:
            what = what.replace("impact", "weighted impact")
        changes.append(f"the {what} by {audit.label(run.attribute)} from {before} to {after}{unit}")
    if first.performance is not None and run.performance is not None and knows_cost(run):
        changes.append(
            f"{audit.performance} from {shown(first.performance)} to {shown(run.performance)}"
        )
    if run.auc_sign and run.auc_before is not None and run.auc is not None:
        changes.append(f"AUC from {run.auc_before:.3f} to {run.auc:.3f}")
    if run.share is not None and first.share is not None and abs(run.share - first.share) >= 0.005:
        changes.append(
            f"the share {decision_of(audit)} from {percent(first.share)} to {percent(run.share)}"
        )
    text = f"{audit.model_named(run.model)} takes {listed(changes)}." if changes else ""
    was, now = (ratio_by_regression(audit, each) for each in (audit.record.models[0], run))
    if was is not None and now is not None:
        text += f" By regression, the ratio goes from {ratio(was)} to {ratio(now)}."
    if lacking := audit.unscored_by(run.model):
        text += f" That leaves out the {audit.counted(lacking)} for whom it has no result."
    for loss in run.losses[:1]:
        text += f" It clearly widens the gap in {_subject(audit, loss)}{_pair(audit, loss)}."
    if run.worse_by and run.verdict != "worse elsewhere":
        text += f" It clearly widens the disparity by {audit.words.by(run.worse_by, most=3)}."
    return text


def ratio_by_regression(audit: Lookup, run: ModelRun) -> float | None:
    """The lowest, where its attribute is a probable one."""
    settings = audit.settings
    subject = run.model if run.verdict else audit.lead, run.attribute, audit.followed, None
    for row in audit.record.probable_joint if settings.favours else ():
        if (row.strategy, row.attribute, row.metric, row.stratum) == subject:
            own = TwoEstimates.of(row).favourable(settings.favours)
            base = own.best(settings.named_reference(run.attribute), settings.min_group_size)
            lowest = np.fmin.reduce(own.values[1, own.large(settings.min_group_size)])
            return defined(divide(max(lowest, 0), own.values[1, base]))
    return None


def _subject(audit: Lookup, row: NoWorse) -> str:
    if row.label:
        return recall_name(row.label)
    by_ratio = cut_name(row.cut) if row.cut else audit.followed
    return audit.words.metric(by_ratio if row.measure == "impact_ratio" else row.measure)


def _pair(audit: Lookup, row: NoWorse) -> str:
    pair = f" between {listed(map(quoted, row.groups))}" * (len(set(row.groups)) > 1)
    return pair + (f" in {audit.strata_name} {quoted(row.stratum)}" if row.stratum else "")


def _beside_a_cutoff(audit: Lookup, best: ModelRun) -> str:
    """Does a better model or a better threshold do more?"""
    found = audit.record.alternatives
    if not found or (found.attribute, found.measure) != (best.attribute, best.measure):
        return ""
    if best.verdict != "alternative":
        return " Another cut-off does lessen the disparity, in this sample." * bool(found.better)
    if not found.better:
        passed_over = found.more_lopsided or found.worse_elsewhere
        terms = " and keeps balanced accuracy" * found.holds_balanced_accuracy
        return f" No other cut-off does so{terms}{' without a harm elsewhere' * bool(passed_over)}."
    lead = (best.disparity or 0) - found.better[0].disparity
    more = (lead > 0) == (best.measure == "impact_ratio")
    return f" In this sample, it does {'more' if more else 'no more'} than another cut-off could."


def _of_the_others(audit: Lookup, others: Sequence[ModelRun]) -> str:
    def named(verdict: Verdict) -> list[str]:
        return [audit.model_named(run.model) for run in others if run.verdict == verdict]

    told = ""
    if also := named("alternative"):
        told += (
            f" {listed(also, 4)} also {'qualify' if also[1:] else 'qualifies'}, and may be as good."
        )
    if worse := named("worse"):
        told += f" {listed(worse, 4)} {'do' if worse[1:] else 'does'} worse."
    for run in [run for run in others if run.verdict == "tells no one apart"][:1]:
        told += f" Under {audit.model_named(run.model)}, {_whom(run)} is {audit.decision}."
    return told


def _how_sure(audit: Lookup, run: ModelRun, others: int) -> str:
    text, unit = "", unit_of(audit)
    if run.performance_low is not None:
        bounds = interval(audit, run.performance_low, run.performance_high, partial(signed, unit))
        text += f" The change in {audit.performance} has a {bounds}{' points' * unit.is_share}."
    if run.disparity_sign > 0 and run.least_gain is not None:
        least = (
            f"{run.least_gain:.2f}" if run.measure == "impact_ratio" else unit.apart(run.least_gain)
        )
        among = f"{'both' if others == 1 else f'all {others + 1}'} challengers and " * bool(others)
        text += (
            f" Allowing for {among}every pair of groups, the disparity{at_tier(audit)} lessens by "
            f"at least {least}."
        )
    elif others:
        text += f" The tests allow for {counted(others + 1, 'challenger', 'challengers')}."
    for loss in (loss for loss in run.losses[:1] if loss.cut):
        text += (
            f" That pair's ratio{at_tier(audit, loss.cut)} falls {-(loss.change or 0):.2f} below "
            "the lowest that the model in use has there."
        )
    return text


def _check(audit: Lookup, row: NoWorse) -> Finding:
    on_a_scale = row.measure in ("impact_ratio", "auc")
    what = {
        "performance": audit.performance,
        "auc": "AUC",
        "impact_ratio": "the lowest impact ratio",
    }
    subject = what.get(row.measure) or f"the spread in {_subject(audit, row)}"
    margin = audit.settings.margin

    own = unit_of(audit)
    more_is_worse = row.measure not in what or bool(own.average)
    subject += at_tier(audit, row.cut) * (row.measure != "auc")

    def shown(value: float) -> str:
        return f"{value:+z.3f}".replace("-", "−") if on_a_scale else signed(own, value)

    unit = " points" * (own.is_share and not on_a_scale)
    limit = f"{margin:g}" if on_a_scale else f"{margin * 100:g} point{'s' * (margin != 0.01)}"
    if own.average:
        limit = f"{margin * 100:g}% of the usual {'error' if audit.settings.outcome else 'amount'}"
    if row.identical:
        message = "It is the same for every person here."
    elif row.change is None:
        message = "It cannot be compared, for want of outcomes or of groups with a value."
    else:
        change, *ends = (
            figure and figure * (-1 if more_is_worse else 1)
            for figure in (row.change, row.low, row.high)
        )
        low, high = reversed(ends) if more_is_worse else ends
        message = (
            f"Against the {'worst pair of the ' * bool(row.groups)}model in use, the "
            f"change{_pair(audit, row)} is {shown(change or 0)}{unit} "
            f"({interval(audit, low, high, shown)}), where {'more' if more_is_worse else 'less'} "
            "is worse."
        ) + f" That is the {row.method} estimate." * bool(row.method)
        message += {
            "fail": " That loss is beyond the margin, and more than chance.",
            "inconclusive": " A loss beyond the margin cannot be ruled out." * (not row.unscored),
        }.get(row.status, "")
    step = "To settle the checks, compare the models on more people."
    if row.unscored:
        message += f" But it has no result for as many as {percent(row.unscored)} of a group."
        step = f"To settle the checks, score everyone with {audit.model_named(row.model)}."
    return Finding(
        code="no_worse",
        status=row.status,
        strategy=row.model,
        attribute=row.attribute,
        stratum=row.stratum,
        headline=f"No worse in {subject}, within {limit}",
        message=message,
        step=step if row.status == "inconclusive" else None,
        section="checks",
        groups=row.groups,
        check=True,
    )
