"""Strategies compared in pairs, on the same people."""

from collections.abc import Iterator

import numpy as np
from scipy.special import ndtri
from scipy.stats import binom

from ...metrics import rates
from ...metrics.cells import FLAGGED, FP, KNOWN, PEOPLE, SQUARES, TP, WEIGHT
from ...study.study import Study
from .rows import Change


def change_rows(study: Study) -> Iterator[Change]:
    pairs = [(study.lead, strategy) for strategy in study.rules if strategy != study.lead]
    if study.lead != "single" and {"single", "varying"} <= set(study.rules):
        pairs.append(("single", "varying"))
    for baseline, strategy in pairs:
        for attribute in study.labels:
            yield from _changes(study, baseline, strategy, attribute)


def _changes(study: Study, baseline: str, strategy: str, attribute: str | None) -> Iterator[Change]:
    # In a segment, one rule flags all whom the other does, so a difference is a set of people.
    difference = study.flagged[strategy] - study.flagged[baseline]
    gained = study.rows(difference.clip(min=0), attribute)
    lost = study.rows((-difference).clip(min=0), attribute)
    mended, made = gained[:, TP] + lost[:, FP], gained[:, FP] + lost[:, TP]

    counts = study.counts[baseline, attribute]
    change = rates.divide(mended[:, WEIGHT] - made[:, WEIGHT], rates.total(counts, KNOWN))
    # Those whose decision differs count as their effective number: people, without weights.
    differing = mended + made
    per_weight = np.nan_to_num(rates.divide(differing[:, WEIGHT], differing[:, SQUARES]))
    better, worse = mended[:, WEIGHT] * per_weight, made[:, WEIGHT] * per_weight
    size = np.where(
        per_weight > 0, rates.total(counts, KNOWN) * per_weight, rates.effective_size(counts, KNOWN)
    )
    # McNemar's exact test, and Bonett and Price's interval.
    fewer, trials = np.minimum(better, worse).round(), better.round() + worse.round()
    p_values = np.minimum(2 * binom.cdf(fewer, trials, 0.5), 1)
    up, down = (better + 1) / (size + 2), (worse + 1) / (size + 2)
    margin = -ndtri(study.alpha / 2) * np.sqrt((up + down - (up - down) ** 2) / (size + 2))
    low = np.minimum(up - down - margin, change).clip(-1, 1)
    high = np.maximum(up - down + margin, change).clip(-1, 1)

    newly, no_longer = (rates.total(cells, FLAGGED, PEOPLE) for cells in (gained, lost))
    for row, label in enumerate(study.labels[attribute]):
        known = not np.isnan(change[row])
        yield Change(
            strategy=strategy,
            baseline=baseline,
            attribute=attribute,
            group=label,
            newly_flagged=round(newly[row]),
            no_longer_flagged=round(no_longer[row]),
            errors_made=round(made[row, PEOPLE]),
            errors_mended=round(mended[row, PEOPLE]),
            accuracy=rates.defined(change[row]),
            low=rates.defined(low[row]),
            high=rates.defined(high[row]),
            p_value=p_values[row] if known else None,
            significant=bool(known and p_values[row] * len(counts) < study.alpha),
        )
