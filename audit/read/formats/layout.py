"""Rows as people lay them out: titles, a header, gaps, data and perhaps totals."""

import re
import statistics
from collections import Counter
from collections.abc import Sequence
from typing import Any

from ...errors import AuditError
from ...words import folded
from ..cells import Batch, Place, cell_text, shown
from ..total_words import about_the_sum, reads_like_total, says_total, totals_column

Row = Sequence[Any]

HEAD_ROWS = 200  # the header is looked for this far down
TAIL_ROWS = 4  # and a totals row this far up, as footnotes may follow it


def is_blank(row: Row) -> bool:
    for cell in row:  # noqa: SIM110 - a generator here doubles the time to read a workbook
        if not isinstance(cell, str) or cell.strip():
            return False
    return True


def find_header(head: Sequence[Row], wanted: Sequence[str]) -> tuple[int, int]:
    """The header's index, and how many of the wanted names it holds."""
    names = set(map(folded, wanted))
    filled = [[text for cell in row if (text := folded(cell_text(cell)))] for row in head]
    held = [len(names.intersection(cells)) for cells in filled]
    if any(held):
        index = held.index(max(held))
        return index, sum(folded(name) in filled[index] for name in wanted)
    # Titles are narrower than the table. A header may leave one column without a name.
    usual = statistics.median_high([len(cells) for cells in filled if cells] or [0])
    least = max(usual - 1, min(usual, 2))
    wide = [index for index, cells in enumerate(filled) if len(cells) >= least]
    if len(wide) > 1 and len(filled[wide[0]]) == 2 < len(filled[wide[1]]) and wide[1] > wide[0] + 1:
        return wide[1], 0  # "Exported, 1 March", and then a gap
    return (wide[0] if wide else 0), 0


def count_position(names: Sequence[str], count: str | None) -> int | None:
    """Where the column of --count is, if there is one."""
    spelled = list(map(folded, names))
    return spelled.index(folded(count)) if count and folded(count) in spelled else None


def batch_of(rows: list[Row], place: Place, positions: Sequence[int], count: int | None) -> Batch:
    """A batch from rows of equal width, none of them blank."""
    totals: list[int] = []
    for index in reversed(range(max(len(rows) - TAIL_ROWS, 1), len(rows))):
        column = totals_column(rows[index])
        # A word that other rows have too is a value like any other.
        if column is not None and sum(row[column] == rows[index][column] for row in rows) == 1:
            totals.append(index)
        elif not is_blank(rows[index][1:]):
            break  # only footnotes follow a totals row
    if count is not None:
        _refuse_margins(rows, place, totals, count)
    return Batch([[row[position] for row in rows] for position in positions], place, totals)


def _refuse_margins(rows: list[Row], place: Place, totals: list[int], count: int) -> None:
    """Subtotals count people twice, even where they are marked in a column that is not used."""
    texts = {cell for row in rows for cell in row if isinstance(cell, str)}
    marks = set(filter(says_total, texts))
    if suspects := set(filter(reads_like_total, texts - marks)):
        marks |= _like_sums(
            [row for at, row in enumerate(rows) if at not in totals], suspects, count
        )
    for index, row in enumerate(rows if marks else []):
        if index not in totals and (found := marks.intersection(row)):
            raise AuditError(
                f"The row at {place(index)} says {shown(min(found))}, so it seems to count people "
                "that other rows count too. Remove the totals, or reword the value if it is data."
            )


def _like_sums(rows: list[Row], suspects: set[str], count: int) -> set[str]:
    """The suspects that have about as many people as two or more other values of their column."""
    sizes = [int(re.sub(r"[.,]0{1,2}$|\D", "", cell_text(row[count]))[:20] or 0) for row in rows]
    found = set()
    for column in zip(*rows, strict=True):
        people: Counter[str] = Counter()
        for cell, size in zip(column, sizes, strict=True):
            people[cell] += size
        if len(+people) > 2:
            everyone = people.total()
            found |= {c for c in suspects if about_the_sum(people[c], everyone - people[c])}
    return found
