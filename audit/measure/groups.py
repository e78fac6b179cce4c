"""Sizes, counts and metrics of each group."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..arrays import Floats
from ..metrics import rates
from ..metrics.cells import KNOWN, PEOPLE, SQUARES, WEIGHT
from ..metrics.definitions import METRICS
from ..people import Grouping
from ..record.figures import Counts, Group, MetricValue, MixCounts
from ..stats.intervals import Estimates
from ..study.study import Study
from ..words import CROSS, UNKNOWN


def group_rows(study: Study) -> Iterator[Group]:
    for attribute, labels in study.labels.items():
        counts = study.counts[study.lead, attribute]
        members = study.tally.attributes[attribute].members if attribute else ()
        sizes = rates.effective_size(counts)
        small = rates.is_small(counts, study.settings.min_group_size)
        for row, label in enumerate(labels):
            yield Group(
                attribute=attribute,
                group=label,
                members=list(members[row]) if row < len(members) else [],
                people=round(counts[row, :, PEOPLE].sum()),
                known_outcomes=round(counts[row, KNOWN, PEOPLE].sum()),
                effective_size=sizes[row],
                small=bool(small[row]),
            )


def count_rows(study: Study) -> Iterator[Counts]:
    for (strategy, attribute), counts in study.counts.items():
        for label, cells in zip(study.labels[attribute], stored_cells(study, counts), strict=True):
            yield Counts(strategy=strategy, attribute=attribute, group=label, **cells)


def partly_known_rows(study: Study) -> Iterator[MixCounts]:
    """With these, a few people can later be taken out of every row that holds them."""
    tally, columns = study.tally, study.settings.group
    finest = tally.attributes.get(CROSS.join(columns))
    if len(columns) < 2 or finest is None:
        return
    parts = [tally.attributes[column] for column in columns]
    partly = finest.codes == len(finest.labels)
    every = np.column_stack([part.codes for part in parts])
    mixes, own = np.unique(every[partly], axis=0, return_inverse=True)
    codes = np.full(len(partly), len(mixes))
    codes[partly] = own.ravel()
    names = [[*part.labels, UNKNOWN] for part in parts]
    members = [[labels[code] for labels, code in zip(names, mix, strict=True)] for mix in mixes]
    by = Grouping(finest.name, tuple(map(CROSS.join, members)), codes)
    for strategy, flagged in study.flagged.items():
        cells = stored_cells(study, tally.count(flagged, by)[:-1])
        for label, mix, counts in zip(by.labels, members, cells, strict=True):
            yield MixCounts(
                strategy=strategy, attribute=by.name, group=label, members=mix, **counts
            )


def stored_cells(study: Study, counts: Floats) -> Iterator[dict[str, Any]]:
    """Each row of counts as the fields of `Counts`."""
    weighted = study.tally.weighted
    for masses in counts.swapaxes(1, 2).tolist():
        yield {
            "people": masses[PEOPLE],
            "weights": masses[WEIGHT] if weighted else None,
            "weight_squares": masses[SQUARES] if weighted else None,
        }


def metric_rows(study: Study) -> Iterator[MetricValue]:
    keys = [(*key, label) for key in study.counts for label in study.labels[key[1]]]
    counts = np.concatenate(list(study.counts.values()))
    values = np.concatenate(list(study.values.values()))
    columns = [_column(name, counts, study.alpha) for name in study.metrics]
    for row, (strategy, attribute, group) in enumerate(keys):
        for name, value, column in zip(study.metrics, values[row].tolist(), columns, strict=True):
            numerator, denominator, low, high, reason = column[row]
            yield MetricValue(
                strategy=strategy,
                attribute=attribute,
                group=group,
                metric=name,
                value=None if reason else value,
                numerator=numerator,
                denominator=denominator,
                low=None if reason else low,
                high=None if reason else high,
                reason=reason,
            )


def _column(
    name: str, counts: Floats, alpha: float
) -> list[tuple[float | None, float | None, float, float, str | None]]:
    shares = METRICS[name].shares
    reasons = np.full(len(counts), None)
    for share in shares:
        reasons[rates.total(counts, share.denominator) == 0] = share.when_empty
    if METRICS[name].needs_outcomes:
        reasons[rates.total(counts, KNOWN) == 0] = "no known outcomes"
    parts = [
        rates.total(counts, cells).tolist() if len(shares) == 1 else [None] * len(counts)
        for cells in (shares[0].numerator, shares[0].denominator)
    ]
    low, high = Estimates.of(name, counts).interval(alpha)
    return list(
        zip(*parts, low.clip(0, 1).tolist(), high.clip(0, 1).tolist(), reasons, strict=True)
    )
