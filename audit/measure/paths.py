"""What other thresholds would have done: the sweep of one cut-off, and of the shrinkage."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import rates
from ..fit import CannotFit, Cut
from ..metrics import FLAGGED
from ..people import Floats
from ..record.curves import Path, Step
from ..tally import WEIGHT
from ..tolerances import bounded_metrics
from .histogram import MOST_GROUPS
from .impact import named_reference
from .printing import on_own_scale
from .study import Study

_SWEEP_STEPS = 100
_SHRINKAGES = np.linspace(0, 1, 21).round(2)


def followed_metric(study: Study) -> str:
    """The metric whose spread the sweep follows."""
    settings = study.settings
    named = (settings.primary, *bounded_metrics(settings.tolerance), "accuracy", "positive_rate")
    return next(name for name in named if name in study.metrics)


def lowest_ratio(study: Study, by_group: Floats, named: int | None) -> Any:
    """The lowest impact ratio at each step, among the groups that are not small."""
    settings = study.settings
    if not settings.flag_means or len(by_group) < 2:
        return np.full(by_group.shape[1], np.nan)
    favoured = rates.total(by_group, rates.favoured_cells(settings.flag_means))
    shares = favoured / rates.total(by_group)
    eligible = rates.may_be_reference(by_group[:, 0], settings.min_group_size)
    large = ~rates.is_small(by_group[:, 0], settings.min_group_size)
    compared = shares[large] if large.sum() > 1 else shares
    reference = shares[eligible].max(axis=0) if named is None else shares[named]
    ratios = rates.divide(compared.min(axis=0), reference)
    return np.where(rates.total(by_group, FLAGGED).any(axis=0), ratios, np.nan)


def sweep_path(study: Study) -> Path:
    """The sweep at about a hundred cut-offs, and at each strategy's own."""
    sweep, tally = study.problem.sweep, study.tally
    starts = sweep.overall.starts
    by_rank = np.linspace(0, len(starts), _SWEEP_STEPS).round().astype(int)
    by_score = starts.searchsorted(np.linspace(starts[0], starts[-1], _SWEEP_STEPS // 2))
    own = [rule.overall.bound for rule in study.rules.values() if rule.overall]
    picked = np.concatenate([by_rank, by_score, starts.searchsorted(own, "right")])
    picked = np.unique(picked.clip(max=len(starts) - 1)).astype(int)
    cuts = [[sweep.overall.cut(index).on_grid_of(tally)] for index in picked]
    settings = [on_own_scale(cut, tally) for (cut,) in cuts]
    counts = sweep.overall.counts[picked], sweep.by_group[:, picked]
    return _path(study, followed_metric(study), settings, cuts, *counts)


def shrinkage_path(study: Study) -> Path | None:
    tally, groups = study.tally, study.problem.groups
    try:
        rules = [study.problem.prevalence_rule(w).on_grid_of(tally) for w in _SHRINKAGES.tolist()]
    except CannotFit:
        return None
    bounds = np.array(
        [[cut.bound for cut in [*rule.by_group.values(), rule.cuts[0]]] for rule in rules]
    )
    flagged = tally.above(bounds.T[groups.codes])
    counts = np.stack([tally.count(flagged[:, step], groups) for step in range(len(rules))], axis=1)
    cuts = [rule.cuts for rule in rules]
    metric = "accuracy" if tally.has_outcomes else "positive_rate"
    return _path(study, metric, _SHRINKAGES.tolist(), cuts, counts.sum(axis=0), counts[:-1])


def _path(
    study: Study,
    metric: str,
    settings: Sequence[float],
    cuts: Sequence[Sequence[Cut]],
    overall: Floats,
    by_group: Floats,
) -> Path:
    labels = study.problem.groups.labels
    shown = len(labels) if len(labels) <= MOST_GROUPS else 0
    cells = np.concatenate([overall[None], by_group[:shown]])[..., WEIGHT].swapaxes(0, 1).tolist()
    performance = study.problem.performance(overall)
    spreads = rates.spread(rates.rate(metric, by_group))
    ratios = lowest_ratio(study, by_group, named_reference(study.settings, study.problem.groups))
    steps = [
        Step(
            setting=setting,
            operators=[cut.operator(study.tally.direction) for cut in cuts[step][: shown + 1]],
            thresholds=[on_own_scale(cut, study.tally) for cut in cuts[step][: shown + 1]],
            cells=cells[step],
            performance=rates.defined(performance[step]),
            spread=rates.defined(spreads[step]),
            lowest_ratio=rates.defined(ratios[step]),
        )
        for step, setting in enumerate(settings)
    ]
    return Path(metric=metric, groups=list(labels[:shown]), steps=steps)
