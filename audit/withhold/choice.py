"""Choose the rows to withhold, so that no sum or difference of the rest covers only a few people.

Each published row is a sum of cells. A cell is a vector with a 1 for every row that holds it,
and a combination of rows is a linear function of those vectors. A cell is *covered* once every
combination that involves it is known to involve enough people. Whatever covered cells span is
covered too, and withholding a row adds its own axis to that span.
"""

from collections import Counter
from dataclasses import dataclass

from ..record import Lookup
from ..words import UNKNOWN
from .mixes import Inferred, Mixes, Row
from .subspace import Subspace, Vector

_KEPT_IN_VIEW = ("impact_ratio", "error_rate_gap", "even_accuracy_uneven_errors")
_EVERYONE = 0  # the axis of the total, which is always published


@dataclass(frozen=True)
class _Cell:
    vector: Vector
    people: int


def rows_to_withhold(audit: Lookup, below: int, *tables: Mixes) -> set[Row]:
    """A row that one table withholds is gone for the others too, which only helps them."""
    return {row for mixes in tables for row in _in_one_table(audit, below, mixes)}


def _in_one_table(audit: Lookup, below: int, cells: Mixes) -> set[Row]:
    sizes = cells.sizes()
    rows = [row for row in _by_worth(audit) if row[0] in cells.places]
    if cells.people.total() < below:  # not even their total is covered
        return set(rows)
    if isinstance(cells, Inferred):  # an attribute that the arrangement does not fit goes whole
        unfit = {row[0] for row in rows if sizes[row] != audit.group[row].people}
        hidden = {row for row in rows if row[0] in unfit}
    else:
        rows, hidden = [row for row in rows if sizes[row]], set()
    hidden |= {row for row in rows if sizes[row] < below}
    axes = {row: axis for axis, row in enumerate(rows, _EVERYONE + 1)}
    exposed = [
        _Cell({_EVERYONE: 1} | {axes[r]: 1 for r in cells.rows(mix) if r in axes}, people)
        for mix, people in cells.people.most_common()
    ]
    covered = Subspace({axes[row]: 1} for row in hidden)
    while exposed := _still_exposed(exposed, covered, below):
        needed = _covering_axes(exposed, covered, len(rows))
        # A few at a time, as pooling some cells often covers the others.
        for axis in needed[: 1 + len(needed) // 4]:
            hidden.add(rows[axis - 1])
            covered.add({axis: 1})
    return _tidied(rows, hidden)


def _by_worth(audit: Lookup) -> list[Row]:
    """Most valued first: columns, known groups, those that findings are about, large ones."""
    widths = {attribute.name: len(attribute.columns) for attribute in audit.record.attributes}
    references = {
        (r.attribute, r.reference) for r in audit.record.impact if r.strategy == audit.lead
    }
    claims = (f for f in audit.record.findings if f.disparity and f.code in _KEPT_IN_VIEW)
    references |= {(f.attribute, group) for f in claims if f.attribute for group in f.groups[:2]}
    return sorted(
        ((name, group.group or "") for name in widths for group in audit.groups[name]),
        key=lambda row: (
            widths[row[0]],
            row[1] == UNKNOWN,
            row not in references,
            -audit.group[row].people,
        ),
    )


def _still_exposed(cells: list[_Cell], covered: Subspace, below: int) -> list[_Cell]:
    """Widen `covered` as far as can be proved, and return the cells outside it."""
    for cell in cells:
        if cell.people >= below:
            covered.add(cell.vector)
    while True:
        cells = [_Cell(rest, c.people) for c in cells if (rest := covered.rest(c.vector))]
        if not (spare := _left_after_bases(cells, below - 1)):
            return cells
        for cell in spare:
            covered.add(cell.vector)


def _left_after_bases(cells: list[_Cell], rounds: int) -> list[_Cell]:
    """Each round takes one person from every cell of a basis of the cells that still hold any.

    A cell that outlasts the rounds lies in the span of each basis. So a combination that
    involves it involves a person from every round, and one more of its own.
    """
    while cells and rounds:
        span = Subspace()
        taken = [span.add(cell.vector) for cell in cells]
        repeats = min(rounds, *(c.people for c, used in zip(cells, taken, strict=True) if used))
        rounds -= repeats
        cells = [
            _Cell(cell.vector, left)
            for cell, used in zip(cells, taken, strict=True)
            if (left := cell.people - repeats * used)
        ]
    return cells


def _covering_axes(exposed: list[_Cell], covered: Subspace, count: int) -> list[int]:
    """The least valued rows whose loss would cover these cells, in that order."""
    traced = Subspace({**covered.rest({axis: 1}), -axis: 1} for axis in range(count, _EVERYONE, -1))
    traces = {place for cell in exposed for place in traced.rest(cell.vector) if place < 0}
    return [-place for place in sorted(traces)]


def _tidied(rows: list[Row], hidden: set[Row]) -> set[Row]:
    with_known = {name for name, group in rows if group != UNKNOWN}
    with_shown = {row[0] for row in rows if row[1] != UNKNOWN and row not in hidden}
    # An unknown row says nothing by itself.
    hidden |= {row for row in rows if row[0] in with_known - with_shown}
    # A row that is withheld alone is the total less the others, so it hides nothing.
    counts = Counter(name for name, _ in hidden)
    return {row for row in hidden if counts[row[0]] > 1}
