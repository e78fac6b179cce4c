"""Findings on the scores, and on rules that could not be had or tell no one apart."""

from collections.abc import Iterator, Sequence

from ...fit import find_strategy
from ...record import Finding, Lookup
from ...record.finding import TERMINAL
from ...record.lookup import gathered
from ...verdicts.degenerate import cutoff_meant
from ...verdicts.gap import Gap
from ...verdicts.gaps import GapFinder
from ...verdicts.phrases import interval
from ...words import group_key, listed, number, percent, points, quoted
from .gaps import in_scores
from .wording import between_groups, slope_means

# Scores are too poorly calibrated when, beyond noise, they miss by more than this on average,
_MISCALIBRATION = 0.05


_RELATIVE_MISCALIBRATION = 0.25  # or by this part of the rarer outcome's share
_USUAL_SLOPES = 0.8, 1.25


def gaps(finder: GapFinder) -> Iterator[Gap]:
    return in_scores(finder)


def findings(audit: Lookup, gaps: Sequence[Gap]) -> Iterator[Finding]:
    yield from between_groups(audit, gaps)
    for find in (trivial_rules, strategies_not_run, unseen_groups, calibration):
        yield from find(audit)
    if not any(gap.metric == "slope" for gap in gaps):  # or one group may account for it
        yield from slope(audit)


def unseen_groups(audit: Lookup) -> Iterator[Finding]:
    """Groups that thresholds from another table do not cover."""
    borrowed = [
        s.name for s in audit.record.strategies if s.basis in ("frozen", "fitted elsewhere")
    ]
    withheld = audit.record.withheld.thresholds if audit.record.withheld else []
    for name in filter(audit.varies_by_group, borrowed):
        covered = {group_key(rule.group or "") for rule in audit.rules[name]}
        groups = audit.known_groups(audit.record.vary_by)
        if name not in withheld and (
            unseen := [g for g in groups if group_key(g.group or "") not in covered]
        ):
            labels = [group.group or "" for group in unseen]
            yield Finding(
                code="unseen_groups",
                status="note",
                strategy=name,
                attribute=audit.record.vary_by,
                headline="Some groups are new to the thresholds",
                message=f"Under {audit.under(name)}, the "
                f"{audit.counted(sum(g.people for g in unseen))} in "
                f"{listed(map(quoted, labels), 4)} get the overall threshold, as the table that "
                "the rule was fitted on had no such group.",
                section="scores",
                groups=labels,
                severity="limit",
            )


def strategies_not_run(audit: Lookup) -> Iterator[Finding]:
    for search in (skipped for skipped in audit.record.not_run if skipped.searched):
        yield Finding(
            code="no_rule_found",
            status="not_assessable",
            strategy=search.strategy,
            headline="The search for the "
            f"{find_strategy(search.strategy, audit.settings).label.lower()} found no rule",
            step="Widen the limits, or look beyond thresholds, at the model itself.",
            message=search.reason,
            section="scores",
            check=search.strategy == audit.settings.gate,
            severity="context",
        )
    left_out = gathered(
        (skipped for skipped in audit.record.not_run if not skipped.searched), "reason"
    )
    if left_out:
        reasons = " ".join(
            f"Strategy {listed((s.strategy for s in alike), last='or')} {reason}."
            for reason, alike in left_out.items()
        )
        yield Finding(
            code="strategy_left_out",
            status="not_assessable",
            headline="Not every strategy could be run",
            message=reasons,
            hint=reasons,
            section=TERMINAL,
        )


def trivial_rules(audit: Lookup) -> Iterator[Finding]:
    for name, strategy in audit.strategies.items():
        nearly = "nearly everyone" if audit.value(name, "positive_rate") > 0.5 else "hardly anyone"
        if whom := audit.flags_all_or_none(name) or (cutoff_meant(audit, name) and nearly):
            message = "Such a rule tells next to no one apart, so an even result means little."
            if audit.rules[name] and not strategy.searched:
                message = (
                    f"The rule is {audit.rule_in_brief(name)}, {_scores(audit, name)} {message}"
                )
            if strategy.searched and audit.settings.tolerance:
                message = f"No other rule within the tolerances was found to do better. {message}"
            yield Finding(
                code="trivial_rule",
                status="note",
                strategy=name,
                headline=f"Under {audit.under(name)}, {whom} is {audit.decision}",
                step="Make sure that the rule is the one meant, and audit again."
                if name == audit.lead
                else None,
                message=message,
                section="scores",
                severity="voiding"
                if name == audit.lead
                else "context"
                if strategy.searched
                else "choice",
            )


def _scores(audit: Lookup, strategy: str) -> str:
    """Where the scores lie and, for a stated cut-off, the one that may have been meant."""
    bars, overall = audit.record.histogram, audit.quality[None, None]
    if overall.score_sd is not None and overall.score_sd <= 1e-12 * abs(overall.mean_score or 0):
        return "and every score is the same."
    if not bars:
        return "and all the scores lie on one side of it."
    lowest, highest = bars.edges[0], bars.edges[-1]
    message = f"and scores run from about {number(lowest)} to {number(highest)}."
    if meant := cutoff_meant(audit, strategy):
        message += f" Was a cut-off of {number(meant, 6)} meant?"
    return message


def calibration(audit: Lookup) -> Iterator[Finding]:
    overall = audit.quality.get((None, None))
    if (
        not overall
        or audit.record.scale.calibrated
        or not {"single", "varying"} & set(audit.strategies)
    ):
        return
    if overall.miscalibration is None or overall.observed is None or overall.expected is None:
        return
    rarer = min(overall.observed, 1 - overall.observed)
    if rarer and overall.miscalibration > min(_MISCALIBRATION, _RELATIVE_MISCALIBRATION * rarer):
        yield Finding(
            code="poor_calibration",
            status="note",
            headline="The scores are poorly calibrated",
            message="Read as chances, they miss the observed rates by at least "
            f"{points(overall.miscalibration)} points on average. They predict "
            f"{percent(overall.expected)}, and {percent(overall.observed)} of people "
            f"{audit.words.outcome}. A threshold at the average chance may then pick the wrong "
            "people." + " Combining each person's rows can be a cause." * bool(audit.settings.id),
            brief="Read as chances, they are too far from what happened. A threshold at the "
            "average chance may then pick the wrong people.",
            hint="The scores are poorly calibrated. To correct the thresholds for that, give "
            "--calibrate.",
            section="scores",
            severity="limit" if audit.lead in ("single", "varying") else "choice",
        )


def slope(audit: Lookup) -> Iterator[Finding]:
    own = audit.quality.get((None, None))
    if not own or own.slope is None or own.slope_low is None or own.slope_high is None:
        return
    if own.slope_high < _USUAL_SLOPES[0] or own.slope_low > _USUAL_SLOPES[1]:
        high, low = ("low", "high") if own.slope > 1 else ("high", "low")
        figure = f"The calibration slope is {own.slope:.2f}"
        meaning = f"Read as chances, high scores are too {high} and low ones too {low}."
        bounds = interval(audit, own.slope_low, own.slope_high, "{:.2f}".format)
        yield Finding(
            code="calibration_slope",
            status="note",
            metric="slope",
            headline=f"The scores {slope_means(own.slope)}",
            message=f"{figure} ({bounds}), where 1 is right. {meaning} Their order is not "
            "affected.",
            brief=f"{figure}, where 1 is right. {meaning}",
            step="Recalibrate the scores before anyone reads them as chances.",
            section="scores",
            severity="limit"
            if audit.settings.is_of_health
            else None
            if any(calibration(audit))
            else "choice",
        )
