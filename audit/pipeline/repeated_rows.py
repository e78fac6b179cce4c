"""Under --id, combining rows treats groups unevenly where some have more rows a person."""

from collections.abc import Sequence

import numpy as np

from ..fit import Problem
from ..people import People
from ..record.record import AttributeColumns
from ..rows import Counts
from ..study.counts import count_rows
from ..study.study import Study
from .attributes import tally_of

_UNEVEN = 1.2  # one group's rows a person, over another's
_ENOUGH_PEOPLE = 11


def rows_are_uneven(people: People) -> bool:
    if people.rows is None:
        return False
    for grouping in people.attributes:
        sizes = np.bincount(grouping.codes, people.count)[: len(grouping.labels)]
        rows = np.bincount(grouping.codes, people.rows)[: len(grouping.labels)]
        each = rows[sizes >= _ENOUGH_PEOPLE] / sizes[sizes >= _ENOUGH_PEOPLE]
        if len(each) and each.max() >= _UNEVEN * each.min():
            return True
    return False


def row_counts(rows: People, study: Study, attributes: Sequence[AttributeColumns]) -> list[Counts]:
    """The lead rule on the rows as they stand, for the groups that the audit has."""
    problem = Problem(tally_of(rows, study.settings, attributes), study.settings)
    audited = {(name, label) for name, labels in study.labels.items() if name for label in labels}
    counts = count_rows(Study(problem, {study.lead: study.rules[study.lead]}))
    return [row for row in counts if (row.attribute, row.group) in audited]
