"""One table of groups against one limit: pass, fail or undecided, and why."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..metrics import rates
from ..record.finding import PartVerdict, Status
from ..stats.contrasts import lead
from ..stats.intervals import ratio_interval
from ..words import UNKNOWN, counted, listed, percent, quoted, ratio
from .gap import Gap, Pair
from .gaps import GapFinder
from .limits import MOST_SCALED, Evidence
from .obstacles import obstacles
from .phrases import both_tests, interval, ratio_bounds
from .withdrawals import rates_without_them


class Verdict(NamedTuple):
    status: Status
    message: str
    groups: Sequence[str] = ()  # those whose figures the message gives
    gaps: Sequence[Gap] = ()  # behind a failure, the worst first
    stratum: str | None = None
    not_judged: Sequence[str] = ()
    remedy: str | None = None  # where it is undecided: what would settle it
    stage: str | None = None
    parts: Sequence[PartVerdict] = ()


def verdict_on(evidence: Evidence) -> Verdict:
    table = evidence.table
    if table.unseen(evidence.limit.plain_metric).any() and len(evidence.defined) < 2:
        message = (
            "In all groups but one at most, hardly any outcome is known on a side of the rule."
        )
        return Verdict("not_assessable", message)
    if len(evidence.defined) < 2:
        return Verdict("not_assessable", "Fewer than two known groups have a value to compare.")
    if breaches := evidence.breaches():
        return failed(evidence, breaches)
    verdict = without_breach(evidence)
    left = np.setdiff1d(np.arange(len(table.labels)), evidence.judged)
    names = [table.labels[group] for group in left[np.argsort(-table.people[left], kind="stable")]]
    names += sorted({g for gone in table.missing.values() for g in gone} - {*table.labels, UNKNOWN})
    message = f" Too small to judge: {listed(map(quoted, names))}." * bool(names)
    written, named = _as_written(evidence)
    return verdict._replace(
        message=verdict.message + written + message,
        groups=[*verdict.groups, *named, *names[:6]],
        not_judged=names,
    )


def failed(evidence: Evidence, breaches: list[Pair]) -> Verdict:
    of_classes = evidence.table.audit.settings.task == "multiclass"
    excuse = _on_shared_classes if of_classes else _without_withdrawals
    excused = {pair: excuse(evidence, pair) for pair in breaches}
    if all(excused.values()):
        names = [evidence.table.labels[group] for group in breaches[0][:2]]
        message = _pair(evidence, *breaches[0][:2]) + excused[breaches[0]]
        remedy = "compare class by class" if of_classes else "find out why people withdraw"
        return Verdict("inconclusive", message, names, remedy=remedy)
    breaches = [pair for pair in breaches if not excused[pair]]
    table, limit, (low, high, _) = evidence.table, evidence.limit, breaches[0]
    message = _pair(evidence, low, high)
    if not limit.fails_if_significant:
        message += f" The interval lies {'below' if limit.is_ratio else 'above'} the tolerance."
    others = [table.labels[pair.better if limit.of_errors else pair.worse] for pair in breaches[1:]]
    if others:
        message += f" It also fails for {listed(map(quoted, others))}."
    finder = GapFinder(table)
    gaps = [finder.between(limit.plain_metric, p) for p in breaches[:20] if not limit.of_the_scores]
    gaps += [
        finder.gap("auc", evidence.estimates, p) for p in breaches[:20] if limit.metric == "auc"
    ]
    groups = [table.labels[low], table.labels[high], *others[:6]]
    return Verdict("fail", message, groups, gaps)


def _on_shared_classes(evidence: Evidence, pair: Pair) -> str:
    """A sentence, where the classes that both have keep this pair within the limit."""
    limit, own = evidence.limit, evidence.table.on_shared_classes(evidence.limit.metric, pair[:2])
    if own is None or own[0] < limit.ratio * own[1] - limit.spread:
        return ""
    return (
        " But one lacks some of the other's classes. Over those that both have, mean recall is "
        f"{percent(own[0])} and {percent(own[1])}."
    )


def _without_withdrawals(evidence: Evidence, pair: Pair) -> str:
    """A sentence, where the steps' own rates keep this pair within the limit."""
    table, limit = evidence.table, evidence.limit
    if table.stage or table.cut > 1 or limit.plain_metric != "positive_rate":
        return ""
    names = table.labels[pair.worse], table.labels[pair.better]
    own = rates_without_them(table.audit, table.strategy, table.attribute, table.stratum, names)
    if not own or own[0] < limit.ratio * own[1] - limit.spread:
        return ""
    return (
        " But the groups withdraw unevenly. Going by each step's pass rate, "
        f"{percent(own[0])} and {percent(own[1])} would pass them all."
    )


def without_breach(evidence: Evidence) -> Verdict:
    table = evidence.table
    if names := [table.labels[group] for group in evidence.without_value]:
        message = (
            f"{listed(map(quoted, names))} cannot be judged, for want of a value or of outcomes."
        )
        remedy = f"gather outcomes for {listed(map(quoted, names), 3)}"
        return Verdict("inconclusive", message, names, remedy=remedy)
    if pair := evidence.unproven():
        message = f"{_pair(evidence, *pair)} The interval does not lie within the limit."
        large = ~rates.is_small(table.counts, table.audit.settings.min_group_size)
        status: Status = "inconclusive" if (large | table.sizeable).sum() > 1 else "not_assessable"
        names = [table.labels[group] for group in pair]
        if status != "not_assessable" and not table.sizeable[list(pair)].all():
            message += " A pass needs two groups and nine people in ten, so a small group counts."
        if status == "not_assessable":
            tiny = min(pair, key=lambda group: table.people[group])
            message += f" Too small to judge: {quoted(table.labels[tiny])}."
        outlook, remedy = _to_settle(evidence)
        return Verdict(status, f"{message} {outlook}", names, remedy=remedy)
    pair = evidence.extremes(evidence.judged)
    names = [table.labels[group] for group in pair]
    if reason := next(obstacles(evidence), None):
        message = f"The intervals lie within the limit, but {reason.message}"
        return Verdict(
            "inconclusive",
            f"{message} {_pair(evidence, *pair)}",
            [*reason.groups, *names],
            remedy=reason.remedy,
        )
    opening = "For every pair of groups judged, the interval lies within the limit."
    return Verdict("pass", f"{opening} {_pair(evidence, *pair)}", names)


def _pair(evidence: Evidence, low: int, high: int) -> str:
    """The two groups' figures with their interval; under a rule of law, with its tests too."""
    table, limit, audit = evidence.table, evidence.limit, evidence.table.audit
    if limit.of_errors and not limit.is_ratio:
        low, high = high, low
    lower, higher = map(evidence.estimates[[low, high]].margins(audit.alpha).take, (0, 1))
    one, other = quoted(table.labels[low]), quoted(table.labels[high])
    spared = limit.metric != limit.plain_metric and audit.settings.flag_means == "harm"
    unit = audit.unit(limit.plain_metric)
    values = (
        f"{unit.shown(lower.values)} against "
        f"{unit.shown(higher.values)}{f' {audit.favourable}' * spared}"
    )
    if not limit.is_ratio:
        gap, bounds = higher.values - lower.values, (lead(higher, lower, side) for side in (-1, 1))
        side = "below" if gap >= 0 else "above"
        ends = sorted(bound * (1 if gap >= 0 else -1) for bound in bounds)
        figure = f"{one} is {unit.apart(abs(gap))} {side} {other}"
        return f"{figure} ({values}; {interval(audit, ends[0], ends[1], unit.figure)})."
    if not higher.values:
        return f"{one} has no ratio to {other} ({values})."
    ends = [end for v, down, up in (lower, higher) for end in (v, max(v - down, 1e-9 * v), v + up)]
    figure = f"{one} is at {ratio(lower.values / higher.values)} of {other}"
    figure += f" ({values}; {ratio_bounds(audit, *ratio_interval(*ends))})."
    if limit.fails_if_significant:
        figure += f" {both_tests(audit, *table.p_values(low, high))}"
    return figure


def _as_written(evidence: Evidence) -> tuple[str, list[str]]:
    """A rule of law takes the lowest and the highest group, however small."""
    if not evidence.limit.fails_if_significant:
        return "", []
    low, high = evidence.extremes(evidence.defined)
    own, base = evidence.estimates.values[[low, high]]
    undecided_on = evidence.unproven() or evidence.extremes(evidence.judged)
    if own >= evidence.limit.ratio * base - rates.SLACK or (low, high) == undecided_on:
        return "", []
    message = (
        f" As the rule is written, with every group however small, {_pair(evidence, low, high)}"
    )
    return message, [evidence.table.labels[group] for group in (low, high)]


def _to_settle(evidence: Evidence) -> tuple[str, str]:
    """Whether more people would, and what to do."""
    largest = evidence.scaled(MOST_SCALED)
    would_pass = not largest.unproven()
    if would_pass and (reason := next(obstacles(largest), None)):
        return f"More people would not make it pass, as {reason.message}", reason.remedy
    scale = evidence.scale_to_settle()
    if scale is None:
        return (
            f"Not even {MOST_SCALED:,} times the people would settle it at these rates.",
            "judge the gap itself, as it lies right at the limit",
        )
    table = evidence.table
    people = table.people.sum() if table.of_a_part else table.audit.record.data.people
    more = max((scale - 1) * people, 1)
    step = 10 ** max(math.floor(math.log10(more)) - 1, 0)
    rounded = counted(
        math.ceil(more / step) * step, *(f"more {unit}" for unit in table.audit.record.data.units)
    )
    return (
        f"About {rounded}, in the same groups and at the same rates, would settle "
        f"it{' there' * table.of_a_part}.",
        f"gather about {rounded}",
    )
