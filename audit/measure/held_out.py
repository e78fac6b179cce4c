"""Cross-fitted figures: each person is judged by a rule that was fitted without them."""

from collections.abc import Iterator, Sequence

import numpy as np

from .. import rates
from ..fit import CannotFit, NoRule, Problem, find_strategy
from ..people import Floats
from ..record.figures import HeldOut
from ..stats.intervals import Estimates
from ..tally.folds import folds
from ..tolerances import bounded_metrics
from .study import Study


def held_out_rows(study: Study, strategies: Sequence[str]) -> Iterator[HeldOut]:
    if not (strategies and study.tally.has_outcomes):
        return
    metrics = list(dict.fromkeys(["accuracy", *bounded_metrics(study.settings.tolerance)]))
    for strategy, by_attribute in _cross_fitted_counts(study, strategies).items():
        for attribute in study.labels:
            for metric in metrics:
                blank = HeldOut(strategy=strategy, attribute=attribute, metric=metric, value=None)
                if by_attribute:
                    yield _figure(blank, by_attribute[attribute], study.alpha)
                else:
                    yield blank.model_copy(
                        update={"reason": "no rule could be fitted in some fold"}
                    )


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
                flagged = find_strategy(strategy).fit(problem).flagged(judged)
            except (CannotFit, NoRule):
                counts[strategy] = {}
                continue
            for name, groups in by.items():
                counts[strategy][name] += judged.count(flagged, groups)
    return counts


def _figure(blank: HeldOut, counts: Floats, alpha: float) -> HeldOut:
    counts = counts[:-1] if blank.attribute else counts[None]
    estimates = Estimates.of(blank.metric, counts[~np.isnan(rates.rate(blank.metric, counts))])
    if len(estimates.values) < (2 if blank.attribute else 1):
        return blank.model_copy(update={"reason": "it is defined in too few groups"})
    if blank.attribute:
        figures = np.ptp(estimates.values), *estimates.spread_interval(alpha)
    else:
        figures = estimates.values[0], *np.ravel(estimates.interval(alpha))
    return blank.model_copy(
        update=dict(zip(("value", "low", "high"), map(float, figures), strict=True))
    )
