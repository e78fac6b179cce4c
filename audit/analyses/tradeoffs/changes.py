"""Strategies compared in pairs, on the same people."""

from collections.abc import Iterator

import numpy as np

from ...metrics import rates
from ...metrics.cells import FLAGGED, FP, KNOWN, PEOPLE, TN, TP
from ...stats.paired import PairedShares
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
    right = rates.mass_of(counts, (TN, TP))
    wrong = rates.mass_of(counts, KNOWN) - right
    accuracy = PairedShares(
        np.array([[wrong - mended, mended], [made, right - made]]).transpose(2, 0, 1, 3)
    )
    change, p_values, (low, high) = accuracy.value, accuracy.p_value, accuracy.interval(study.alpha)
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
