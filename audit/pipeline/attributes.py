"""Decide which columns and intersections an audit compares groups by."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..people import People
from ..record.data import Note
from ..record.record import AttributeColumns
from ..settings.options import Options
from ..tally import Tally, build_tally
from ..tally.build import mix_sizes
from ..tally.further import further_cells
from ..verdicts.standard import standards_of
from ..words import CROSS

_TINY = 5
_MOST_TINY_GROUPS = 50


def tally_of(
    people: People, settings: Options, attributes: Sequence[AttributeColumns] = ()
) -> Tally:
    """Give `attributes` for a tally that must match another's."""
    chosen = attributes or attributes_of(people, settings)
    columns = [each.columns for each in chosen]
    keep_rows = bool(settings.challengers or settings.needs_every_row or people.given)
    tally = build_tally(people, settings.direction, columns, keep_rows=keep_rows)
    if not (people.given and tally.rows):
        return tally
    first, task = next(iter(people.given)), settings.kind_of_task
    return replace(tally, further=further_cells(tally.rows, first, task, len(settings.tiers)))


def attributes_of(people: People, settings: Options) -> list[AttributeColumns]:
    """Each group column, the mix that thresholds vary by, and the full intersection."""
    columns = tuple(settings.group_columns)
    chosen: list[tuple[str, ...]] = [(column,) for column in columns]
    if any(standard.pairs for standard in standards_of(settings)):
        chosen += itertools.combinations(columns, 2)
    chosen.append(tuple(settings.varying_columns))
    if columns not in chosen and not _is_mostly_tiny(people):
        chosen.append(columns)
    return [
        AttributeColumns(name=CROSS.join(own), columns=list(own)) for own in dict.fromkeys(chosen)
    ]


def _is_mostly_tiny(people: People) -> bool:
    """Such an intersection is close to a list of the people, and no gap could show in it."""
    entries, possible = len(people.attributes[0].codes), 1.0
    for grouping in people.attributes:
        possible *= len(grouping.labels) + 1
    if possible * _TINY < entries / 2:  # saves a pass over a large table
        return False
    sizes = mix_sizes(people)
    tiny = sizes[sizes < _TINY]
    return len(tiny) > _MOST_TINY_GROUPS and bool(np.sum(tiny) > np.sum(sizes) / 2)


def with_note_if_not_crossed(attributes: Sequence[AttributeColumns], people: People) -> People:
    columns = len(people.attributes)
    if any(len(each.columns) == columns for each in attributes):
        return people
    message = (
        f"The {columns} group columns are not crossed, as most people would be in groups of fewer "
        f"than {_TINY}."
    )
    hint = "To compare the intersections of the group columns, audit two or three at a time."
    notes = [*people.data.notes, Note(code="intersection_left_out", message=message, hint=hint)]
    return replace(people, data=people.data.model_copy(update={"notes": notes}))
