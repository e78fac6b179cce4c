"""A gap between probable groups is claimed only where both estimates show it."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from ...arrays import Floats
from ...metrics import rates
from ...metrics.tasks import MEAN, MEAN_ERROR
from ...record import Finding, Lookup
from ...record.lookup import gathered
from ...stats.contrasts import cohens_h, pair_count
from ...stats.two_estimates import TwoEstimates
from ...verdicts.gap import Gap
from ...verdicts.gaps import HURTS, allowance_of
from ...verdicts.phrases import under_lead
from ...verdicts.ranking import severity_of
from ...verdicts.wording import verbs, who, words_for
from ...words import listed, quoted
from .checks import checks as checks
from .rows import Joint
from .wording import ASSUMPTIONS, pair_in_figures, ratio_in_figures, unknown_in_figures


class _Worst(NamedTuple):
    """The pair of groups whose gap the two estimates together make surest."""

    joint: Joint
    group: int
    other: int
    strengths: Floats  # by method; beyond chance above 1
    size: float
    detectable: float
    also: list[str]  # further groups that both estimates show to be worse off than the other


def findings(audit: Lookup, gaps: Sequence[Gap]) -> Iterator[Finding]:
    own = (row for row in audit.record.probable_joint if row.strategy == audit.lead)
    for joints in gathered(own, "attribute").values():
        strata = sum(row.stratum is not None for row in joints)
        found = [_worst(audit, row, strata) for row in joints if _is_sought(audit, row.metric)]
        clear = sorted(
            (each for each in found if each.strengths.min() > 1), key=lambda each: -each.size
        )
        overall = [each for each in clear if each.joint.stratum is None]
        on_errors = [each for each in overall if each.joint.metric != audit.received]
        told = [
            each
            for each in overall
            if each.joint.metric in (audit.received, audit.settings.primary)
        ]
        told += [each for each in on_errors[:1] if each not in told]
        yield from (_gap(audit, each) for each in told)
        yield from _in_strata(audit, [each for each in clear if each.joint.stratum], told)
        yield from _unlike_the_rest(audit, joints[0])
        if not clear:
            doubts = [each for each in found if each.strengths.max() > 1 and not each.joint.stratum]
            yield _disagreement(audit, doubts[0]) if doubts else _no_gap(audit, found[0])


def _in_strata(audit: Lookup, clear: list[_Worst], overall: list[_Worst]) -> Iterator[Finding]:
    """One finding for each group that is worst off somewhere, naming every such stratum."""
    for group, (first, *others) in gathered(clear, "group").items():
        finding, where = _gap(audit, first), [quoted(each.joint.stratum or "") for each in others]
        also = f" It also shows in {listed(where, 12)}." * bool(where)
        update: dict[str, object] = {"message": finding.message + also}
        if any((each.group, each.joint.metric) == (group, first.joint.metric) for each in overall):
            update["severity"] = "explained"
        yield finding.model_copy(update=update)


def _unlike_the_rest(audit: Lookup, joint: Joint) -> Iterator[Finding]:
    if sentence := unknown_in_figures(
        audit, joint, allowance_of(audit).share(audit.lead, "unknown")
    ):
        by, doubt = audit.label(joint.attribute), " They may belong mostly to one group."
        yield Finding(
            code="unknown_group_gap",
            status="note",
            strategy=audit.lead,
            attribute=joint.attribute,
            headline=f"People whose {by} has no probabilities fare unlike the rest",
            message=f"{sentence} That is more than chance.{doubt}",
            brief=sentence + doubt,
            step=f"Find the probabilities of {by} for those who lack them.",
            section="probable",
            disparity=True,
            severity="gap",
        )


def _is_sought(audit: Lookup, metric: str) -> bool:
    """An error in people's favour makes no group worse off."""
    meaning = audit.settings.flag_means
    favours = meaning and metric in HURTS.values() and metric != HURTS[meaning]
    return metric in (audit.settings.primary, MEAN_ERROR) or (
        audit.definitions[metric].headline and not favours
    )


def _worst(audit: Lookup, joint: Joint, strata: int) -> _Worst:
    own, settings, metric = TwoEstimates.of(joint), audit.settings, audit.definitions[joint.metric]
    higher_is_worse = metric.better == "lower" or (
        not metric.better and settings.flag_means == "harm"
    )
    good = own.complement() if higher_is_worse else own
    question, tables = ("strata", strata) if joint.stratum else (joint.metric, 1)
    alpha = allowance_of(audit).share(audit.lead, question) / tables / pair_count(len(own.groups))
    base = good.best(settings.named_reference(joint.attribute), settings.min_group_size)
    groups = np.flatnonzero((own.people >= settings.min_group_size) | own.large(0))
    others = np.union1d(np.flatnonzero(own.large(settings.min_group_size)), base)
    group, other = np.array(
        [(g, o) for o in others.tolist() for g in groups.tolist() if g != o] or [(0, 1)]
    ).T
    gap = good.gap(group, other)
    reach = -ndtri(alpha / 2) * gap.error
    strengths = np.nan_to_num(rates.divide(-gap.value, reach))
    shown = strengths.min(axis=0) > 1
    vouched = abs(cohens_h(gap.after[0] + reach[0], gap.before[0]))
    if metric.average:
        vouched = abs(gap.value[0] + reach[0]) / metric.two_deviations
    keys = strengths.max(axis=0), np.nan_to_num(vouched) * shown, shown & (other == base), shown
    at = int(np.lexsort(keys)[-1])
    detectable = np.fmin.reduce(reach[1] + ndtri(0.8) * gap.error[1])
    return _Worst(
        joint,
        int(group[at]),
        int(other[at]),
        strengths[:, at],
        round(float(vouched[at]), 9),
        detectable,
        [own.groups[g] for g in group[shown & (other == other[at])].tolist() if g != group[at]],
    )


def _finding(audit: Lookup, worst: _Worst, code: str) -> "partial[Finding]":
    joint = worst.joint
    return partial(
        Finding,
        code=code,
        status="note",
        strategy=audit.lead,
        attribute=joint.attribute,
        stratum=joint.stratum,
        metric=joint.metric,
        section="probable",
        groups=[joint.groups[worst.group], joint.groups[worst.other]],
    )


def _gap(audit: Lookup, worst: _Worst) -> Finding:
    joint, group, other = worst.joint, worst.group, worst.other
    meaning = audit.settings.flag_means
    own, on_decisions = TwoEstimates.of(joint), joint.metric == "positive_rate"
    on_errors = joint.metric not in (*audit.words.decisions, MEAN, MEAN_ERROR)
    more = own.values[0, group] > own.values[0, other]
    words, name = words_for(audit, joint.metric), quoted(own.groups[group])
    what = (
        f"{verbs(audit)['had']} a {'higher' if more else 'lower'} "
        f"{audit.words.metric(joint.metric)}"
    )
    what = f"{words.happens} {'more' if more else 'less'} often" if words else what
    if joint.metric == MEAN_ERROR:
        what = f"got predictions that run {'higher' if more else 'lower'}"
    subject = who(audit, joint.attribute, own.groups[group], joint.stratum).replace(
        "” (", "” (probable ", 1
    )
    brief, below = pair_in_figures(audit, own, joint.metric, group, other), []
    harms = bool(meaning or on_errors)
    if on_decisions and meaning:
        favourable = own.favourable(meaning)
        base = favourable.best(None, audit.settings.min_group_size)
        ratios = rates.divide(favourable.values, favourable.values[:, [base]])
        sizeable = own.large(audit.settings.min_group_size)
        below = [
            own.groups[at]
            for at in np.flatnonzero((ratios < rates.FOUR_FIFTHS).all(axis=0) & sizeable)
        ]
        is_tabled = other == favourable.best(
            audit.settings.named_reference(joint.attribute), audit.settings.min_group_size
        )
        if is_tabled and not joint.stratum:
            brief += f" {ratio_in_figures(audit, favourable, group, other)}"
    if worst.also:
        brief += f" It also holds for {listed(map(quoted, worst.also), 4)}."
    return _finding(audit, worst, "probable_error_gap" if on_errors else "probable_gap")(
        groups=[own.groups[group], own.groups[other], *worst.also],
        harmed=own.groups[group] if harms else None,
        headline=f"{subject} {what} than {quoted(own.groups[other])}",
        message=f"{under_lead(audit)}, both estimates show it. {brief} {ASSUMPTIONS}",
        brief=brief,
        step=f"Find out why {name} {what}, and record the reason.",
        below=below,
        disparity=True,
        size=worst.size,
        severity=severity_of(joint.metric, worst.size, audit.settings.primary, direct=harms),
    )


def _disagreement(audit: Lookup, worst: _Worst) -> Finding:
    joint, by = worst.joint, audit.label(worst.joint.attribute)
    brief = pair_in_figures(audit, TwoEstimates.of(joint), joint.metric, worst.group, worst.other)
    which = "weighted" if worst.strengths[0] > 1 else "regression"
    return _finding(audit, worst, "probable_unclear")(
        headline=f"A gap by probable {by} shows in the {which} estimate alone, so it is undecided",
        message=f"{brief} {ASSUMPTIONS}",
        brief=brief,
        step=f"Gather more people, or find out the {by} of a sample of them.",
        severity="doubt",
    )


def _no_gap(audit: Lookup, worst: _Worst) -> Finding:
    joint = worst.joint
    unit, by = audit.definitions[joint.metric], audit.label(joint.attribute)
    known = worst.detectable < unit.bounds[1] - unit.bounds[0]
    doubt = "The probabilities tell people apart too little to reveal a gap of any size."
    if known:
        doubt = (
            f"A real gap in the {audit.words.metric(joint.metric)} under "
            f"{unit.apart(worst.detectable)} could easily be missed."
        )
    return _finding(audit, worst, "no_probable_gap")(
        groups=[],
        headline=f"No clear gap by probable {by}"
        if known
        else f"Gaps by probable {by} cannot be told",
        message="Neither estimate shows one, which does not show that the groups are treated "
        f"alike. {doubt}",
        step="Audit again when the system or the people change.",
        severity="limit" if audit.settings.group else "no_gap",
    )
