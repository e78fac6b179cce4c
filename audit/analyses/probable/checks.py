"""A check on probable groups passes or fails only where both estimates agree."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import permutations
from typing import Any

import numpy as np

from ...arrays import Bools
from ...metrics.tasks import cut_name
from ...record import Finding, Lookup
from ...record.finding import Status
from ...record.lookup import gathered
from ...stats.contrasts import pair_count
from ...stats.two_estimates import TwoEstimates
from ...verdicts.checks import WITHIN_EACH, cuts_under, why_no_verdict
from ...verdicts.limits import COVERED, Limit
from ...words import percent
from .rows import Joint
from .wording import pair_in_figures, ratio_in_figures, unknown_in_figures

_STRATA_COST = 5  # as for groups that are known
_TOO_FEW = "Fewer than two groups have enough people to compare."


def checks(audit: Lookup, limits: Sequence[Limit]) -> Iterator[Finding]:
    joints = gathered(audit.record.probable_joint, "strategy", "attribute", "metric")
    for strategy in dict.fromkeys([audit.lead, audit.checked]):
        for attribute in audit.settings.probable_group:
            for limit, metric in _at_each_cut(audit, strategy, limits):
                finding = partial(
                    Finding,
                    code=limit.code,
                    strategy=strategy,
                    attribute=attribute,
                    metric=metric,
                    section="checks",
                    check=True,
                )
                found = joints[strategy, attribute, metric]
                reason = why_no_verdict(audit, strategy, limit)
                if reason or not found:
                    message = reason or "It has no estimate for groups that are only probable."
                    yield finding(status="not_assessable", headline=limit.headline, message=message)
                    continue
                overall, *strata = found
                yield finding(headline=limit.headline, **_judged(audit, overall, limit, 1))
                # A stratum has too few people to be held to a pass.
                for joint in strata:
                    verdict = _judged(audit, joint, limit, _STRATA_COST * len(strata))
                    if verdict["status"] == "fail":
                        headline = limit.headline + WITHIN_EACH + audit.strata_name
                        yield finding(headline=headline, stratum=joint.stratum, **verdict)
                        break


def _at_each_cut(
    audit: Lookup, strategy: str, limits: Sequence[Limit]
) -> Iterator[tuple[Limit, str]]:
    for limit in limits:
        for cut, worded in cuts_under(audit, strategy, limit).items():
            yield worded, cut_name(cut) if cut > 1 else limit.plain_metric


def _judged(audit: Lookup, joint: Joint, limit: Limit, tables: int) -> dict[str, Any]:
    settings, named = audit.settings, TwoEstimates.of(joint)
    on_favour = limit.metric != limit.plain_metric
    own = named.favourable(settings.flag_means) if on_favour else named
    pairs = list(permutations(np.flatnonzero(own.people > 0).tolist(), 2))
    if not pairs:
        return {"status": "not_assessable", "message": _TOO_FEW}
    low, high = np.array(pairs).T
    room = own.gap(low, high, limit.ratio)
    strict = audit.alpha / tables / pair_count(len(own.groups))
    if limit.fails_if_significant:
        fails = (room.value < 0) & (own.gap(low, high).interval(strict)[1] < 0)
    else:
        fails = room.interval(strict)[1] + limit.spread < 0
    fails &= own.people[low] >= min(settings.min_group_size, own.people.max())
    large = own.large(settings.min_group_size)
    least = np.nan_to_num(room.interval(audit.alpha)[0], nan=-np.inf) + limit.spread
    least = np.where(large[low] & large[high], least, np.inf)
    failing = fails.all(axis=0)
    at = int(
        np.where(failing, room.value[0], np.inf).argmin()
        if failing.any()
        else least.min(axis=0).argmin()
    )
    pair = int(low[at]), int(high[at])
    figures = pair_in_figures(audit, named, joint.metric, *pair)
    figures += f" {ratio_in_figures(audit, own, *pair)}" if on_favour else ""
    status: Status = "inconclusive"
    opening = "The two estimates do not both settle it."
    if failing.any():
        status, opening = "fail", "Both estimates show it."
    elif (least >= 0).all():
        status, opening = _unless_in_doubt(audit, joint, named, large)
        if status == "pass" and (doubt := _unknown_could_overturn(audit, joint, limit, large)):
            status, opening = "inconclusive", doubt
    return {
        "status": status,
        "message": f"{opening} {figures}",
        "groups": [own.groups[each] for each in pair],
        "harmed": own.groups[pair[limit.of_errors]] if status == "fail" else None,
        "not_judged": [name for name, judged in zip(own.groups, large, strict=True) if not judged],
        "step": f"To settle the check by {audit.label(joint.attribute)}, find out the groups of a "
        "sample of the people."
        if status == "inconclusive"
        else None,
    }


def _unknown_could_overturn(audit: Lookup, joint: Joint, limit: Limit, large: Bools) -> str | None:
    """Let all those with no probabilities belong to any one group."""
    if not (joint.unknown and (figures := unknown_in_figures(audit, joint, audit.alpha))):
        return None
    own, unknown = TwoEstimates.of(joint), joint.unknown
    values, people = own.values[0, large], own.people[large]
    joined = (values * people + unknown.value * unknown.people) / (people + unknown.people)
    both = np.append(values, joined)
    if limit.metric != limit.plain_metric and audit.settings.flag_means == "harm":
        both = 1 - both
    if both.min() >= limit.ratio * both.max() - limit.spread:
        return None
    return f"The people with no probabilities could overturn it. {figures}"


def _unless_in_doubt(
    audit: Lookup, joint: Joint, own: TwoEstimates, large: Bools
) -> tuple[Status, str]:
    if large.sum() < 2:
        return "not_assessable", _TOO_FEW
    data = audit.record.data
    lacking = sum(part.rows for part in data.left_out if part.reason in ("no score", "no decision"))
    covered = own.people[large].sum() / (data.people + lacking)
    if covered < COVERED and not joint.stratum:
        return (
            "inconclusive",
            f"The intervals lie within the limit, but speak for only {percent(covered)} of people.",
        )
    if joint.metric in audit.words.decisions and audit.settings.flag_means:
        harms = own.favourable(audit.settings.flag_means).complement()
        one, other = np.array(list(permutations(np.flatnonzero(large), 2))).T
        if (harms.gap(one, other, 2).interval(audit.alpha / len(one))[0] > 0).any():
            return (
                "inconclusive",
                "The intervals lie within the limit, but one group may get the unfavourable "
                "decision over twice as often.",
            )
    return "pass", "By both estimates, the intervals lie within the limit."
