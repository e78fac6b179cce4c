"""What other thresholds would have done: the sweep of one cut-off, and of the shrinkage."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...arrays import Floats
from ...fit import CannotFit, Cut
from ...fit.rounding import FEWEST_WITH_SCORE_FIGURES
from ...metrics import rates
from ...metrics.cells import FLAGGED, PEOPLE, WEIGHT
from ...study.disparity import followed_metric, lowest_ratio
from ...study.printing import on_own_scale
from ...study.selection import named_reference
from ...study.steps import FEWEST_A_STEP, MOST_GROUPS, far_enough, round_cutoffs
from ...study.study import Study
from .rows import Path, Step

_SWEEP_STEPS = 100
_SHRINKAGES = np.linspace(0, 1, 21).round(2)


def sweep_path(study: Study) -> Path | None:
    """Each shared threshold and up to a hundred round cut-offs, with enough people between them."""
    tally, groups = study.drawn, study.problem.groups
    shared = [rule.overall for rule in study.rules.values() if rule.overall and not rule.by_group]
    stops = [Cut(at, inclusive=True) for at in round_cutoffs(tally.everyone, _SWEEP_STEPS)]
    cuts = [*shared, *(cut.on_grid_of(tally) for cut in stops)]
    flagged = tally.everyone.above([cut.bound for cut in cuts])[:, PEOPLE]
    kept = far_enough(flagged, FEWEST_A_STEP, [*range(len(shared) + 1), len(cuts) - 1])
    distinct = {flagged[stop]: cuts[stop] for stop in reversed(kept)}
    cuts = sorted(distinct.values(), key=lambda cut: cut.bound)
    if len(cuts) < 2:
        return None
    above = tally.above(np.tile([cut.bound for cut in cuts], (len(tally.scores), 1)))
    counts = np.stack([tally.count(above[:, step], groups) for step in range(len(cuts))], axis=1)
    settings = [on_own_scale(cut, tally) for cut in cuts]
    return _path(study, followed_metric(study), settings, [[cut] for cut in cuts], counts)


def shrinkage_path(study: Study) -> Path | None:
    tally, groups = study.drawn, study.problem.groups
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
    path = _path(study, metric, _SHRINKAGES.tolist(), cuts, counts)
    # Counts are given only at weights that decide otherwise for enough people.
    moved = abs(np.diff(flagged[..., PEOPLE], axis=1, prepend=flagged[:, :1, PEOPLE])).sum(axis=0)
    used = [at for at, w in enumerate(_SHRINKAGES.tolist()) if w in (study.settings.shrinkage, 1)]
    kept = far_enough(moved.cumsum(), FEWEST_A_STEP, used)
    bare: dict[str, Any] = {"cells": [], "operators": [], "thresholds": [], "flagged": None}
    steps = [s if at in kept else s.model_copy(update=bare) for at, s in enumerate(path.steps)]
    return path.model_copy(update={"steps": steps})


def _path(
    study: Study,
    metric: str,
    settings: Sequence[float],
    cuts: Sequence[Sequence[Cut]],
    counts: Floats,
) -> Path:
    """`counts` has a row for each group, the unknown one last."""
    labels, overall, by_group = study.problem.groups.labels, counts.sum(axis=0), counts[:-1]
    large = rates.total(by_group[:, 0], mass=PEOPLE) >= FEWEST_WITH_SCORE_FIGURES
    largest = np.argsort(-rates.total(by_group[:, 0], mass=PEOPLE), kind="stable")[:MOST_GROUPS]
    shown = sorted(largest[large[largest]].tolist())
    cells = np.concatenate([overall[None], by_group[shown]])[..., WEIGHT].swapaxes(0, 1).tolist()
    cuts = [[own[0], *(own[1 + code] for code in shown if own[1:])] for own in cuts]
    performance = study.problem.performance(overall)
    small = rates.is_small(by_group[:, 0], study.settings.min_group_size)
    compared = by_group[large & ~small] if (large & ~small).sum() > 1 else by_group[large]
    spreads = rates.spread(rates.rate(study.metrics[metric], compared))
    ratios = lowest_ratio(study, by_group, named_reference(study.settings, study.problem.groups))
    steps = [
        Step(
            setting=setting,
            operators=[cut.operator(study.tally.direction) for cut in cuts[step]],
            thresholds=[on_own_scale(cut, study.tally) for cut in cuts[step]],
            cells=cells[step],
            flagged=round(rates.total(overall[step], FLAGGED, PEOPLE)),
            performance=rates.defined(performance[step]),
            spread=rates.defined(spreads[step]),
            lowest_ratio=rates.defined(ratios[step]),
        )
        for step, setting in enumerate(settings)
    ]
    return Path(metric=metric, groups=[labels[code] for code in shown], steps=steps)
