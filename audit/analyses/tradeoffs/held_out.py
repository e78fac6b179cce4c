"""Cross-fitted figures: each person is judged by a rule that was fitted without them."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from ...arrays import Floats
from ...metrics.definitions import Metric
from ...stats.intervals import Estimates
from ...study.study import Study
from .rows import HeldOut


def held_out_rows(study: Study) -> Iterator[HeldOut]:
    if not study.tally.has_outcomes:
        return
    names = list(study.metrics)
    for strategy, attribute in product(study.learned, study.labels):
        known = len(study.attribute(attribute).labels) if attribute else 1
        for name in dict.fromkeys(["accuracy", *study.settings.bounded_metrics]):
            blank = HeldOut(strategy=strategy, attribute=attribute, metric=name, value=None)
            if (key := (strategy, attribute)) in study.held_out:
                values = study.held_out_values[key][:known, names.index(name)]
                counts = study.held_out[key][:known]
                yield _figure(blank, study.metrics[name], counts, values, study.alpha)
            else:
                yield blank.model_copy(update={"reason": "no rule could be fitted in some fold"})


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
