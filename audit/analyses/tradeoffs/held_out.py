"""Cross-fitted figures: each person is judged by a rule that was fitted without them."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from ...arrays import Floats
from ...fit import CannotFit, NoRule, Problem, find_strategy
from ...metrics.definitions import Metric
from ...metrics.frames import metric_tables
from ...stats.intervals import Estimates
from ...study.study import Study
from ...tally.folds import folds
from .rows import HeldOut


def held_out_rows(study: Study, strategies: Sequence[str]) -> Iterator[HeldOut]:
    if not (strategies and study.tally.has_outcomes):
        return
    metrics = [
        study.metrics[n] for n in dict.fromkeys(["accuracy", *study.settings.bounded_metrics])
    ]
    counts = _cross_fitted_counts(study, strategies)
    # Everyone, then the known groups of each attribute.
    tables = {
        (strategy, attribute): own[:-1] if attribute else own[None]
        for strategy, by_attribute in counts.items()
        for attribute, own in by_attribute.items()
    }
    values = metric_tables(tables, metrics)
    for strategy, attribute in product(counts, study.labels):
        for column, metric in enumerate(metrics):
            blank = HeldOut(strategy=strategy, attribute=attribute, metric=metric.name, value=None)
            if (key := (strategy, attribute)) in tables:
                yield _figure(blank, metric, tables[key], values[key][:, column], study.alpha)
            else:
                yield blank.model_copy(update={"reason": "no rule could be fitted in some fold"})


def _cross_fitted_counts(
    study: Study, strategies: Sequence[str]
) -> dict[str, dict[str | None, Floats]]:
    """Empty for a strategy that could not be fitted in every fold."""
    bounds = [cut.bound for rule in study.rules.values() for cut in rule.cuts]
    keep = np.array(bounds if len(bounds) <= 200 else [])
    by = {name: study.tally.attributes[name] if name else None for name in study.labels}
    counts = {
        strategy: {name: np.zeros_like(study.tally.sizes(groups)) for name, groups in by.items()}
        for strategy in strategies
    }
    for fitted, judged in folds(study.tally, study.settings.seed, keep):
        problem = Problem(fitted, study.settings)
        for strategy in filter(counts.get, strategies):
            try:
                if not fitted.mass.any():
                    raise CannotFit
                flagged = find_strategy(strategy, study.settings).fit(problem).flagged(judged)
            except (CannotFit, NoRule):
                counts[strategy] = {}
                continue
            for name, groups in by.items():
                counts[strategy][name] += judged.count(flagged, groups)
    return counts


def _figure(
    blank: HeldOut, metric: Metric, counts: Floats, values: Floats, alpha: float
) -> HeldOut:
    defined = ~np.isnan(values)
    estimates, values = Estimates.of(metric, counts[defined]), values[defined]
    if len(values) < (2 if blank.attribute else 1):
        return blank.model_copy(update={"reason": "it is defined in too few groups"})
    if blank.attribute:
        figures = np.ptp(values), *estimates.spread_interval(alpha)
    else:
        figures = values[0], *np.ravel(estimates.interval(alpha))
    return blank.model_copy(
        update=dict(zip(("value", "low", "high"), map(float, figures), strict=True))
    )
