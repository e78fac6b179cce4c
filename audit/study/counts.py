"""Sizes and counts of each group, as the record holds them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..arrays import Floats
from ..metrics import rates
from ..metrics.cells import FURTHER, KNOWN, PEOPLE, PRODUCTS, SQUARES, WEIGHT
from ..people import Grouping
from ..rows import Counts, Group, MixCounts
from ..words import CROSS, UNKNOWN
from .study import Study


def group_rows(study: Study) -> Iterator[Group]:
    for attribute, labels in study.labels.items():
        counts = study.counts[study.lead, attribute]
        members = study.tally.attributes[attribute].members if attribute else ()
        sizes = rates.effective_size(counts)
        small = rates.is_small(counts, study.settings.min_group_size)
        persons = _persons(study, attribute)
        for row, label in enumerate(labels):
            yield Group(
                attribute=attribute,
                group=label,
                members=list(members[row]) if row < len(members) else [],
                people=round(counts[row, :FURTHER, PEOPLE].sum()),
                known_outcomes=round(counts[row, KNOWN, PEOPLE].sum()),
                effective_size=sizes[row],
                small=bool(small[row]),
                persons=persons[row] if persons else None,
            )


def _persons(study: Study, attribute: str | None) -> list[int]:
    rows = study.tally.rows
    if rows is None or not study.tally.clustered:
        return []
    _, groups = rows.clusters(study.tally.attributes[attribute] if attribute else None)
    return list(np.bincount(groups).tolist())


def count_rows(study: Study) -> Iterator[Counts]:
    for (strategy, attribute), counts in study.counts_for_intervals.items():
        by = study.tally.attributes[attribute] if attribute else None
        stored = stored_cells(study, counts, study.further(strategy, by))
        for label, cells in zip(study.labels[attribute], stored, strict=True):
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
    for strategy in study.rules:
        cells = stored_cells(study, study.count(strategy, by)[:-1], study.further(strategy, by))
        for label, mix, counts in zip(by.labels, members, cells, strict=True):
            yield MixCounts(
                strategy=strategy, attribute=by.name, group=label, members=mix, **counts
            )


def stored_cells(study: Study, counts: Floats, further: Floats | None) -> Iterator[dict[str, Any]]:
    """Each row of counts as the fields of `Counts`."""
    weighted, has_squares = study.tally.weighted, study.tally.weighted or study.tally.clustered
    sums = None if further is None else further.reshape(-1, *further.shape[-2:]).swapaxes(1, 2)
    for row, masses in enumerate(counts[:, :FURTHER].swapaxes(1, 2).tolist()):
        yield {
            "people": masses[PEOPLE],
            "weights": masses[WEIGHT] if weighted else None,
            "weight_squares": masses[SQUARES] if has_squares else None,
            "products": masses[PRODUCTS:] if any(map(any, masses[PRODUCTS:])) else None,
            "further": [] if sums is None else sums[row, : 3 if has_squares else 1].tolist(),
        }
