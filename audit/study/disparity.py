"""The disparity that an alternative must lessen, be it another cut-off or another model."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Bools, Codes, Floats
from ..metrics import rates
from ..metrics.cells import FLAGGED, FURTHER, WEIGHT
from ..metrics.tolerances import IMPACT_RATIO
from ..record.counts import at_cut
from ..stats.contrasts import cohens_h
from ..stats.ratios import Favoured
from ..tally import Attribute
from .selection import named_reference
from .study import Study

# The least gain that is material, outright and as a part of today's figure. A ratio must gain the
# smaller of its two, and a spread the larger.
_RATIO_GAIN, _RELATIVE_RATIO_GAIN = 0.05, 0.2
_SPREAD_GAIN, _RELATIVE_SPREAD_GAIN = 0.01, 0.1
UNCHANGED = 0.005  # a ratio or a spread that moves less than this is no worse
_MOST_PAIRED = 100  # groups, the largest


def followed_metric(study: Study) -> str:
    """The metric whose spread is followed."""
    settings = study.settings
    if settings.task:
        return study.main_metric.name
    named = (settings.primary, *settings.bounded_metrics, "accuracy", "positive_rate")
    metrics = (study.metrics[name] for name in named if name in study.metrics)
    return next(metric.name for metric in metrics if metric.searchable and metric.is_share)


def measure_of(study: Study) -> str:
    return IMPACT_RATIO if study.settings.favours else followed_metric(study)


def _compared(study: Study, counts: Floats) -> Bools:
    large = ~rates.is_small(counts, study.settings.min_group_size)
    return np.asarray(large | (large.sum() < 2))


def lowest_ratio(study: Study, by_group: Floats, named: int | None) -> Any:
    """The lowest impact ratio at each step, among the groups that are not small."""
    settings = study.settings
    if not settings.favours or len(by_group) < 2:
        return np.full(by_group.shape[1], np.nan)
    eligible = rates.may_be_reference(by_group[:, 0], settings.min_group_size)
    ratios = Favoured(by_group, settings.favours).lowest_ratio(
        _compared(study, by_group[:, 0]), eligible if named is None else [named]
    )
    return np.where(rates.total(by_group, FLAGGED).any(axis=0), ratios, np.nan)


def sizeable(study: Study, counts: Floats) -> Bools:
    """The groups that may be a reference; or all of them, where fewer than two may."""
    groups = rates.may_be_reference(counts, study.settings.min_group_size)
    return np.asarray(groups | (groups.sum() < 2))


@dataclass(frozen=True)
class Disparity:
    """One attribute's figures for each of many rules. The last rule is today's."""

    study: Study
    by_group: Floats  # (groups, rules, 6, 3)
    reference: int | None = None  # None: the best-treated group under each rule
    metric: str | None = None  # whose spread it is; None: the one that the audit follows

    @cached_property
    def value(self) -> Any:
        """The lowest impact ratio; or, where a flag has no meaning, a spread."""
        if self.study.settings.favours or len(self.by_group) < 2:
            return lowest_ratio(self.study, self.by_group, self.reference)
        compared = self.by_group[_compared(self.study, self.by_group[:, 0])]
        metric = self.study.metrics[self.metric or followed_metric(self.study)]
        return rates.spread(rates.rate(metric, compared))

    @property
    def pairs(self) -> tuple[Codes, Codes]:
        """Every group that could be the lowest, with every one that it could be held against."""
        counts, settings = self.by_group[:, 0], self.study.settings
        low = high = np.flatnonzero(_compared(self.study, counts))
        if not settings.favours:
            low = high = np.sort(
                low[np.argsort(-rates.total(counts[low]), kind="stable")][:_MOST_PAIRED]
            )
        elif self.reference is None:
            high = np.flatnonzero(rates.may_be_reference(counts, settings.min_group_size))
        else:
            high = np.array([self.reference])
        return np.repeat(low, len(high)), np.tile(high, len(low))

    @property
    def gain(self) -> Any:
        return (self.value - self.value[-1]) * (1 if self.study.settings.favours else -1)

    @cached_property
    def times_unfavourable(self) -> Any:
        """How many times as often the worst-off group gets that decision as the best-off."""
        groups = self.by_group[sizeable(self.study, self.by_group[:, 0])]
        shares = 1 - rates.share_of(rates.favourable(self.study.settings.favours), groups)
        with np.errstate(all="ignore"):
            return shares.max(axis=0) / shares.min(axis=0)

    @property
    def more_lopsided(self) -> Any:
        """Flagging fewer lifts the ratio of those spared, although a harm falls more unevenly."""
        times = self.times_unfavourable
        return (times > times[-1] * (1 + UNCHANGED)) & (self.study.settings.favours == "harm")


def is_material(disparity: Disparity) -> Any:
    return disparity.gain >= least_material(disparity.study, disparity.value[-1]) - rates.SLACK


def least_material(study: Study, today: Any) -> Any:
    if study.settings.favours:
        return np.clip(_RELATIVE_RATIO_GAIN * today, UNCHANGED, _RATIO_GAIN)
    return max(_SPREAD_GAIN * study.unit_size, _RELATIVE_SPREAD_GAIN * today)


def most_uneven(study: Study, strategy: str, cut: int = 1) -> Attribute | None:
    """The attribute of --vary-by, or else the column whose disparity is worst."""
    columns = [study.attribute(name) for name in (*study.settings.group, *study.probable)]
    today = {
        attribute.name: Disparity(
            study,
            study.of_known_groups(strategy, attribute.name, cut)[:, None],
            named_reference(study.settings, attribute),
        ).value[0]
        for attribute in ([study.problem.groups] if study.settings.vary_by else columns)
        if attribute.labels
    }
    defined = [name for name, value in today.items() if np.isfinite(value)]
    worst = min if study.settings.favours else max
    return study.attribute(worst(defined, key=today.__getitem__)) if defined else None


def cost_is_known(known: Any, changed: Any, usual: float) -> Any:
    """Whether outcomes are known about as often as usual for those whose decision would change.

    A lender knows none for those it refused, and approving them would look free.
    """
    return known >= changed * usual / 2


def most_uneven_cut(study: Study) -> int:
    """With tiers, how many of the best ones part the groups most. Otherwise 1."""
    rows, tiers = study.tally.rows, len(study.settings.tiers)
    if not (tiers > 2 and rows and study.lead == "current"):
        return 1
    tables = [study.further(study.lead, study.tally.attributes[by]) for by in study.settings.group]
    known = [own[:-1] for own in tables if own is not None and len(own) > 2]
    known += [
        own.masses(next(iter(rows.people.given.values())), tiers)[: len(own.attribute.labels)]
        for own in study.probable.values()
    ]
    apart = np.zeros(tiers - 1)
    for further in known:
        counts = np.concatenate([np.zeros((len(further), FURTHER, 3)), further], axis=1)
        groups = further[sizeable(study, at_cut(counts, 1))][..., WEIGHT].cumsum(axis=1)
        shares = rates.divide(groups[:, :-1], groups[:, -1:])
        apart = np.fmax(apart, cohens_h(np.fmax.reduce(shares), np.fmin.reduce(shares)))
    return int(apart.round(9).argmax()) + 1
