"""Strata under a task: its main metric in each one, and the gap in it like with like."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats
from ...metrics import rates
from ...metrics.cells import CORRECT, FURTHER, KNOWN, PEOPLE
from ...metrics.frames import metric_values
from ...metrics.tasks import FEWEST_WITH_AMOUNTS, ONES
from ...people import Grouping
from ...stats.contrasts import pair_count
from ...stats.intervals import Estimates
from ...stats.like_with_like import agreement, like_with_like
from ...stats.paired import Difference
from ...study.selection import Yardstick
from ...study.study import Study
from ...tally import Attribute
from .cells import cells_in
from .rows import Pattern, StratumRate, Within


def rate_rows(study: Study, stratum: Grouping, strategy: str) -> Iterator[StratumRate]:
    metric = study.main_metric
    for attribute in study.tally.attributes.values():
        groups, strata, counts, _ = cells_in(study, strategy, attribute, stratum)
        counts = counts if metric.average else counts[:, :FURTHER]
        ends = np.clip(Estimates.of(metric, counts).interval(study.alpha), *metric.bounds)
        figures = np.column_stack([metric_values(counts, [metric]), *ends]).tolist()
        people = rates.total(counts, mass=PEOPLE)
        for at in np.lexsort((groups, strata)).tolist():
            rate, low, high = map(rates.defined, figures[at])
            yield StratumRate(
                strategy=strategy,
                attribute=attribute.name,
                group=attribute.labels[groups[at]],
                stratum=stratum.labels[strata[at]],
                people=round(people[at]),
                rate=rate,
                rate_low=low,
                rate_high=high,
            )


def within_rows(study: Study, stratum: Grouping) -> Iterator[Within]:
    for strategy, attribute, counts in study.panels():
        if not (study.is_in_full(strategy) and attribute.labels[1:]):
            continue
        labels, sums = attribute.labels, _sums(study, strategy, attribute, stratum)
        base = Yardstick(study, attribute).usual(labels, counts, np.zeros(len(labels)))
        claim = study.allowance.share(strategy, "strata") / 2 / pair_count(len(labels))
        for code in (code for code in range(len(labels)) if code != base):
            pair = sums[[code, base]]
            pair *= pair[:, :, 0, PEOPLE].sum(axis=1).min() >= FEWEST_WITH_AMOUNTS
            overall = like_with_like(*pair.sum(axis=1, keepdims=True))
            within = like_with_like(*pair)
            agree, (low, high) = agreement(*pair), within.interval(study.alpha)
            vouched = np.fmax(abs(within.value) - np.ptp(within.interval(claim)) / 2, 0)
            yield Within(
                strategy=strategy,
                attribute=attribute.name,
                group=labels[code],
                reference=labels[base],
                strata=int((pair[:, :, 0, PEOPLE] > 0).all(axis=0).sum()),
                overall_difference=rates.defined(overall.value),
                difference=rates.defined(within.value),
                low=rates.defined(low),
                high=rates.defined(high),
                p_value=rates.defined(within.p_value),
                size=rates.stable(vouched / study.main_metric.two_deviations),
                p_agreement=rates.stable(agree),
                reading=_reading(overall, within, agree, study.alpha, claim),
            )


def _sums(study: Study, strategy: str, attribute: Attribute, stratum: Grouping) -> Floats:
    """(groups, strata, the sums of 1, x and x², 3 masses)."""
    groups, strata, counts, further = cells_in(study, strategy, attribute, stratum, of_any=True)
    sums = np.zeros((len(attribute.labels), len(stratum.labels), 3, 3))
    if (average := study.main_metric.average) and further is not None:
        sums[groups, strata] = further[
            :, np.array([ONES, average.total, average.squares]) - FURTHER
        ]
    else:
        sums[groups, strata] = np.stack(
            [rates.mass_of(counts, own) for own in (KNOWN, CORRECT, CORRECT)], 1
        )
    return sums


def _reading(
    overall: Difference, within: Difference, agree: float, alpha: float, claim: float
) -> Pattern:
    gap_overall, gap_within = overall.p_value < claim, within.p_value < claim
    same_side = overall.value * within.value > 0
    if gap_within and (gap_overall or (same_side and overall.p_value < alpha / 10)):
        return "reverses" if not same_side else "varies" if agree < alpha else "persists"
    if gap_within:
        return "appears"
    if agree < (alpha if gap_overall else claim):
        return "varies"
    if not gap_overall:
        return "unclear" if np.isnan(within.value) else "no gap"
    # Thin strata also lose a real gap, so it vanishes only where they rule most of it out.
    ruled_out = np.abs(within.interval(alpha)).max() < abs(overall.value) / 3
    return "vanishes" if ruled_out and within.p_value >= alpha else "unclear"
