"""Less discriminatory alternatives: single cut-offs beside the current rule."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...arrays import Bools, Codes, Floats
from ...fit import Cut, candidates
from ...metrics import rates
from ...metrics.cells import FLAGGED, FP, KNOWN, TP
from ...study.printing import on_own_scale, printed
from ...study.selection import named_reference
from ...study.study import Study
from ...tally import Attribute
from .paths import followed_metric, lowest_ratio
from .rows import Alternative, Alternatives

# A gain is material from so much of a ratio, or a fifth of a ratio that is very low,
_RATIO_GAIN, _RELATIVE_RATIO_GAIN = 0.05, 0.2
_SPREAD_GAIN, _RELATIVE_SPREAD_GAIN = 0.01, 0.1  # and from a point and a tenth of a spread.
_UNCHANGED = 0.005  # a ratio or a spread that moves less than this is no worse
_MOST_CELLS = 300_000  # groups × cut-offs, counted at a time


@dataclass(frozen=True)
class _Disparity:
    """One attribute's figures for each of many rules. The last rule is today's."""

    study: Study
    by_group: Floats  # (groups, rules, 6, 3)
    reference: int | None = None  # None: the best-treated group under each rule

    @cached_property
    def value(self) -> Any:
        """The lowest impact ratio; or, where a flag has no meaning, a spread."""
        if self.study.settings.flag_means:
            return lowest_ratio(self.study, self.by_group, self.reference)
        small = rates.is_small(self.by_group[:, 0], self.study.settings.min_group_size)
        compared = self.by_group[~small] if (~small).sum() > 1 else self.by_group
        return rates.spread(rates.rate(self.study.metrics[followed_metric(self.study)], compared))

    @property
    def gain(self) -> Any:
        return (self.value - self.value[-1]) * (1 if self.study.settings.flag_means else -1)

    @property
    def gains_materially(self) -> Any:
        if self.study.settings.flag_means:
            least = np.clip(_RELATIVE_RATIO_GAIN * self.value[-1], _UNCHANGED, _RATIO_GAIN)
        else:
            least = max(_SPREAD_GAIN, _RELATIVE_SPREAD_GAIN * self.value[-1])
        return self.gain >= least - rates.SLACK

    @cached_property
    def times_unfavourable(self) -> Any:
        """How many times as often the worst-off group gets that decision as the best-off."""
        groups = self.by_group[_sizeable(self.study, self.by_group[:, 0])]
        shares = 1 - rates.share_of(rates.favourable(self.study.settings.flag_means), groups)
        with np.errstate(all="ignore"):
            return shares.max(axis=0) / shares.min(axis=0)

    @property
    def more_lopsided(self) -> Any:
        """Flagging fewer lifts the ratio of those spared, although a harm falls more unevenly."""
        times = self.times_unfavourable
        return (times > times[-1] * (1 + _UNCHANGED)) & (self.study.settings.flag_means == "harm")


def _sizeable(study: Study, counts: Floats) -> Bools:
    """Those groups, as long as two of them can be compared."""
    groups = rates.may_be_reference(counts, study.settings.min_group_size)
    return np.asarray(groups | (groups.sum() < 2))


def less_discriminatory(study: Study) -> Alternatives | None:
    """Cut-offs with a materially smaller disparity than today's, at nearly its performance."""
    if "current" not in study.rules or not study.tally.has_outcomes:
        return None
    problem, tally = study.problem, study.tally
    attribute = _most_uneven(study)
    if attribute is None:
        return None
    sweep = problem.sweep if attribute is problem.groups else candidates.sweep(tally, attribute)
    overall = np.concatenate([sweep.overall.counts, study.counts["current", None]])
    by_group = _beside_today(sweep.by_group, _today(study, attribute))
    disparity = _Disparity(study, by_group, named_reference(study.settings, attribute))
    performance = problem.performance(overall)

    gains = disparity.gains_materially & ~rates.is_trivial(overall)
    unknown_cost = gains & ~_cost_is_known(overall)
    floor = study.settings.margin + rates.SLACK
    qualifies = gains & ~unknown_cost & (performance >= performance[-1] - floor)
    # Where flagging no one (or everyone) is within the margin, performance alone rules out nothing.
    holds_balance = bool(max(performance[0], performance[-2]) >= performance[-1] - floor)
    if holds_balance:
        balanced = rates.rate("balanced_accuracy", overall)
        qualifies &= balanced >= balanced[-1] - floor
    lopsided = qualifies & disparity.more_lopsided
    found, worse_elsewhere = np.flatnonzero(qualifies & ~lopsided), {}
    for other in tally.attributes.values():
        if other is not attribute and len(other.labels) > 1 and len(found):
            worse = _made_worse(study, other, sweep.overall.starts[found])
            found, worse_elsewhere[other.name] = found[~worse], int(worse.sum())

    def described(role: str, index: int, cut: Cut | None) -> Alternative:
        errors = ("sensitivity", "false_positive_rate", "ppv")
        times = disparity.times_unfavourable[index] if study.settings.flag_means else np.nan
        return Alternative(
            role=role,
            rule=printed(cut, tally) if cut else None,
            operator=cut.operator(tally.direction) if cut else None,
            threshold=on_own_scale(cut, tally) if cut else None,
            performance=performance[index],
            disparity=disparity.value[index],
            positive_rate=rates.rate("positive_rate", overall[index]),
            times_unfavourable=rates.defined(times),
            **{name: rates.defined(rates.rate(name, overall[index])) for name in errors},
        )

    roles = _best(found, disparity.gain, performance)
    return Alternatives(
        attribute=attribute.name,
        measure="impact_ratio" if study.settings.flag_means else followed_metric(study),
        cutoffs_tried=len(sweep.overall.counts),
        exact=sweep.exact and tally.grid_digits is None,
        holds_balanced_accuracy=holds_balance,
        current=described("Current rule", -1, study.rules["current"].overall),
        better=[
            described(role, i, problem.rounded(sweep.overall.cut(i)).on_grid_of(tally))
            for i, role in roles.items()
        ],
        lacking_outcomes=int(unknown_cost.sum()),
        worse_elsewhere={name: count for name, count in worse_elsewhere.items() if count},
        more_lopsided=int(lopsided.sum()),
    )


def _today(study: Study, attribute: Attribute) -> Floats:
    return study.counts["current", attribute.name][: len(attribute.labels)]


def _beside_today(by_group: Floats, today: Floats) -> Floats:
    return np.concatenate([by_group, today[:, None]], axis=1)


def _most_uneven(study: Study) -> Attribute | None:
    """The attribute of --vary-by, or else the column whose disparity is worst today."""
    columns = [study.tally.attributes[name] for name in study.settings.group]
    today = {
        attribute.name: _Disparity(
            study, _today(study, attribute)[:, None], named_reference(study.settings, attribute)
        ).value[0]
        for attribute in ([study.problem.groups] if study.settings.vary_by else columns)
        if attribute.labels
    }
    defined = [name for name, value in today.items() if np.isfinite(value)]
    worst = min if study.settings.flag_means else max
    return study.tally.attributes[worst(defined, key=today.__getitem__)] if defined else None


def _made_worse(study: Study, attribute: Attribute, starts: Floats) -> Bools:
    """Which cut-offs raise this attribute's disparity. Its tiny groups would only add noise."""
    kept = _sizeable(study, _today(study, attribute))
    groups = [own for own, keep in zip(study.tally.groups(attribute), kept, strict=False) if keep]
    worse = []
    for part in np.array_split(starts, 1 + len(starts) * len(groups) // _MOST_CELLS):
        counts = np.array([candidates.Candidates.at(part, own).counts[:-1] for own in groups])
        disparity = _Disparity(study, _beside_today(counts, _today(study, attribute)[kept]))
        worse.append(((disparity.gain < -_UNCHANGED) | disparity.more_lopsided)[:-1])
    return np.concatenate(worse)


def _best(found: Codes, gain: Floats, performance: Floats) -> dict[int, str]:
    roles: dict[int, str] = {}
    for role, keys in (
        ("Least disparity", (performance, gain)),
        ("Best of these in performance", (gain, performance)),
    ):
        for index in found[np.lexsort([key[found] for key in keys])[-1:]].tolist():
            roles.setdefault(index, role)
    return roles


def _cost_is_known(counts: Floats) -> Bools:
    """Whether outcomes are known about as often for those whose decision would change from the
    last rule's. A lender knows none for those it refused, and approving them would look free."""
    changed = abs(rates.total(counts, FLAGGED) - rates.total(counts[-1], FLAGGED))
    known = abs(rates.total(counts, (FP, TP)) - rates.total(counts[-1], (FP, TP)))
    usual = rates.total(counts[-1], KNOWN) / rates.total(counts[-1])
    return np.asarray(known >= changed * usual / 2)
