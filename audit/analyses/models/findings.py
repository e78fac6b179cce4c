"""Whether a challenger is a less discriminatory alternative, and whether the gated one passes."""

from collections.abc import Iterator, Sequence
from typing import get_args

from ...record import Finding, Lookup
from ...verdicts.gap import Gap
from ...verdicts.phrases import interval
from ...words import counted, listed, percent, points, ratio, signed_points
from .rows import ModelRun, NoWorse, Verdict

_BEST_FIRST: tuple[Verdict, ...] = get_args(Verdict)
_SMALLER = "{model} has a smaller disparity by {by} than {first}"
_HEADLINES: dict[Verdict, str] = {
    "alternative": "{model} is a less discriminatory alternative to {first}",
    "cost unknown": _SMALLER + ", but what it costs cannot be told",
    "at a cost": _SMALLER + ", but gives up too much {performance}",
    "worse elsewhere": _SMALLER + ", but a larger one by {others}",
    "by share": _SMALLER + ", but that is not shown at an equal share {decision}",
    "slightly less": _SMALLER + ", but only slightly",
    "performs better": "{none}, though {model} {excels}",
    "mixed": "{none}: {model} is better in one way and worse in another",
    "alike": "{model} cannot be told apart from {first}",
    "worse": "{model} does worse than {first}",
}
_STEPS: dict[Verdict, str] = {
    "alternative": "Confirm {model} on new data. Then adopt it, or record why not.",
    "cost unknown": "Gather outcomes for the people whom {model} would decide otherwise.",
    "at a cost": "Weigh the smaller disparity of {model} against what it gives up, and record why.",
    "worse elsewhere": "Weigh the two disparities of {model} against each other.",
    "by share": "Try another cut-off on {first} before you change the model.",
    "performs better": "Confirm {model} on new data.",
}


def ranked_challengers(audit: Lookup) -> list[ModelRun]:
    def place(run: ModelRun) -> tuple[int, float]:
        gain = run.least_gain if run.disparity_sign > 0 else run.performance_low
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
        "others": audit.words.by(best.worse_by, most=3),
        "performance": audit.performance,
        "decision": audit.decision,
        "none": none,
        "excels": "is more accurate" if best.performance_sign > 0 else "ranks people better",
    }
    headline = _HEADLINES[verdict].format(**words)
    if others and verdict in ("alike", "worse"):
        alike = all(run.verdict == "alike" for run in others) and verdict == "alike"
        headline = f"No challenger can be told apart from {words['first']}" if alike else none
    brief = _in_figures(audit, best) if verdict != "alike" or not others else ""
    if verdict == "alike":
        brief += " That does not show that they are alike."
    brief = f"{brief}{_beside_a_cutoff(audit, best)}{_of_the_others(audit, best, others)}".strip()
    return Finding(
        code="challenger_found" if verdict == "alternative" else "no_challenger",
        status="note",
        strategy=best.model,
        metric="positive_rate" if best.measure == "impact_ratio" else best.measure,
        headline=headline,
        message=f"{brief}{_how_sure(audit, best, len(others))}",
        brief=brief,
        step=_STEPS[verdict].format(**words) if verdict in _STEPS else None,
        section="models",
        severity="asked",
    )


def _in_figures(audit: Lookup, run: ModelRun) -> str:
    first, changes = audit.record.models[0], []
    if first.disparity is not None and run.disparity is not None:
        by_ratio = run.measure == "impact_ratio"
        what = "lowest impact ratio" if by_ratio else f"spread in {audit.words.metric(run.measure)}"
        before, after = map(ratio if by_ratio else points, (first.disparity, run.disparity))
        unit = " points" * (not by_ratio)
        changes.append(f"the {what} by {audit.label(run.attribute)} from {before} to {after}{unit}")
    if first.performance is not None and run.performance is not None:
        changes.append(
            f"{audit.performance} from {percent(first.performance)} to {percent(run.performance)}"
        )
    if run.auc_sign and first.auc is not None and run.auc is not None:
        changes.append(f"AUC from {first.auc:.3f} to {run.auc:.3f}")
    if abs(run.share - first.share) >= 0.005:
        changes.append(
            f"the share {audit.decision} from {percent(first.share)} to {percent(run.share)}"
        )
    return f"{audit.model_named(run.model)} takes {listed(changes)}." if changes else ""


def _beside_a_cutoff(audit: Lookup, best: ModelRun) -> str:
    """Does a better model or a better threshold do more?"""
    found = audit.record.alternatives
    if not found or (found.attribute, found.measure) != (best.attribute, best.measure):
        return ""
    if best.verdict != "alternative":
        return " Another cut-off does lessen the disparity, in this sample." * bool(found.better)
    if not found.better:
        passed_over = found.more_lopsided or found.worse_elsewhere
        return f" No other cut-off does so{' without a harm elsewhere' * bool(passed_over)}."
    lead = (best.disparity or 0) - found.better[0].disparity
    more = (lead > 0) == (best.measure == "impact_ratio")
    return f" In this sample, it does {'more' if more else 'no more'} than another cut-off could."


def _of_the_others(audit: Lookup, best: ModelRun, others: Sequence[ModelRun]) -> str:
    def named(verdict: Verdict) -> list[str]:
        return [audit.model_named(run.model) for run in others if run.verdict == verdict]

    told = ""
    if also := named("alternative"):
        told += (
            f" {listed(also, 4)} also {'qualify' if also[1:] else 'qualifies'}, and may be as good."
        )
    worse = [audit.model_named(best.model)] * (best.verdict == "worse" and bool(others)) + named(
        "worse"
    )
    return told + f" {listed(worse, 4)} {'do' if worse[1:] else 'does'} worse." * bool(worse)


def _how_sure(audit: Lookup, run: ModelRun, others: int) -> str:
    text = ""
    if run.performance_low is not None:
        bounds = interval(audit, run.performance_low, run.performance_high, signed_points)
        text += f" The change in {audit.performance} has a {bounds} points."
    if run.disparity_sign > 0 and run.least_gain is not None:
        least = (
            f"{run.least_gain:.2f}"
            if run.measure == "impact_ratio"
            else f"{points(run.least_gain)} points"
        )
        among = f"{'both' if others == 1 else f'all {others + 1}'} challengers and " * bool(others)
        text += (
            f" Allowing for {among}every pair of groups, the disparity lessens by at least {least}."
        )
    elif others:
        text += f" The tests allow for {counted(others + 1, 'challenger', 'challengers')}."
    return text


def _check(audit: Lookup, row: NoWorse) -> Finding:
    on_a_scale = row.measure in ("impact_ratio", "auc")
    what = {
        "performance": audit.performance,
        "auc": "AUC",
        "impact_ratio": "the lowest impact ratio",
    }
    subject = what.get(row.measure) or f"the spread in {audit.words.metric(row.measure)}"
    margin = audit.settings.margin

    def shown(value: float) -> str:
        return f"{value:+.3f}".replace("-", "−") if on_a_scale else signed_points(value)

    unit = " points" * (not on_a_scale)
    limit = f"{margin:g}" if on_a_scale else f"{margin * 100:g} point{'s' * (margin != 0.01)}"
    if row.identical:
        message = "It is the same for every person here."
    elif row.change is None:
        message = "It cannot be compared, for want of outcomes or of groups with a value."
    else:
        pair = (
            f", for “{row.groups[0]}” against “{row.groups[1]}”" if len(set(row.groups)) > 1 else ""
        )
        message = (
            f"Against the model in use{pair}, the change is {shown(row.change)}{unit} "
            f"({interval(audit, row.low, row.high, shown)}), where less is worse."
        )
        message += {
            "fail": " That loss is beyond the margin, and more than chance.",
            "inconclusive": " A loss beyond the margin cannot be ruled out.",
        }.get(row.status, "")
    status, lacking = row.status, audit.unscored_by(row.model)
    if status == "pass" and lacking > margin:
        status = "inconclusive"
        message += f" But it has no result for {percent(lacking)} of the people, who are left out."
    return Finding(
        code="no_worse",
        status=status,
        strategy=row.model,
        attribute=row.attribute,
        headline=f"No worse in {subject}, within {limit}",
        message=message,
        step="To settle the checks, compare the models on more people."
        if row.status == "inconclusive"
        else None,
        section="checks",
        groups=row.groups,
        check=True,
    )
