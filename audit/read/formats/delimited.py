"""CSV and its kin. Arrow parses the regular stretches of a file, and the csv module the rest."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ...errors import AuditError
from ...settings.model import Settings
from ..cells import Batch, Table, shown
from ..total_words import totals_column
from .layout import HEAD_ROWS, TAIL_ROWS, Row, batch_of, count_position, find_header, is_blank
from .text_files import open_text, wrong_encoding

SEPARATORS = (",", ";", "\t", "|")
BLOCK_CHARACTERS = 4_000_000

_NUMBER = re.compile(r" *-?[\d.,]+%? *")


@dataclass(frozen=True)
class _Layout:
    separator: str
    names: list[str]
    header_line: int  # the last, where a name spans lines
    padded: bool  # a space follows each separator, so may come before a quote


def open_delimited(path: Path, settings: Settings, wanted: Sequence[str]) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), 2**26))  # free text can be long
    with open_text(path, settings.encoding) as text:
        head = list(islice(text, HEAD_ROWS))
    if head and "\0" in head[0]:
        raise wrong_encoding(path, settings.encoding)
    layout = _find_layout(head, wanted)
    count = count_position(layout.names, settings.count)

    def batches(positions: Sequence[int]) -> Iterator[Batch]:
        with open_text(path, settings.encoding) as text:
            yield from _Body(text, layout, positions, count).batches()

    return Table(layout.names, batches, layout.separator)


def _find_layout(head: list[str], wanted: Sequence[str]) -> _Layout:
    """The header is the first line that holds the wanted names, and it shows the separator."""
    separators: Sequence[str] = SEPARATORS
    if head and (stated := re.match(r'"?sep=([^"\w\n])', head[0], re.IGNORECASE)):
        separators, head = [stated[1]], ["\n", *head[1:]]
    candidates = []
    for separator in separators:
        reader = csv.reader(head, delimiter=separator, skipinitialspace=separator != " ")
        parsed = [(row, reader.line_num) for row in reader] or [([], 0)]
        index, held = find_header([row for row, _ in parsed], wanted)
        widths = Counter(len(row) for row, _ in parsed if len(row) > 1)
        padded = any(f'{separator} "' in line for line in head)
        names, line = parsed[index]
        rank = (held, max(widths.values(), default=0), len(names))
        candidates.append((rank, _Layout(separator, names, line, padded)))
    return max(candidates, key=lambda candidate: candidate[0])[1]


class _Body:
    """The lines under the header, a block at a time."""

    def __init__(self, text: TextIO, layout: _Layout, positions: Sequence[int], count: int | None):
        self.text, self.layout, self.positions, self.count = text, layout, positions, count
        self.lines_read = len(list(islice(text, layout.header_line)))
        self.width = len(layout.names)
        self.spare = 0  # separators that the rows have lately ended in

    def batches(self) -> Iterator[Batch]:
        while block := self.text.read(BLOCK_CHARACTERS) + self.text.readline():
            yield self._regular(block) or self._irregular(block)

    def _regular(self, block: str) -> Batch | None:
        """The block's rows, if each line is one full row of data."""
        end = len(block)
        while end and block[end - 1] == "\n":
            end -= 1
        if self.count is not None or self.layout.padded or not self._ends_plainly(block, end):
            return None
        encoded = np.frombuffer(block.encode(), np.uint8)
        line_ends = int(np.count_nonzero(encoded == ord("\n")))
        names = [str(position) for position in range(self.width + self.spare)]
        wanted, spare = [names[position] for position in self.positions], names[self.width :]
        # Arrow's threads can let go of a Python object while Python ends, which aborts it.
        (copy := pa.BufferOutputStream()).write(encoded)
        with suppress(pa.ArrowInvalid):
            table = pyarrow.csv.read_csv(
                copy.getvalue(),
                pyarrow.csv.ReadOptions(column_names=names, block_size=2**19),
                pyarrow.csv.ParseOptions(
                    delimiter=self.layout.separator, newlines_in_values='"' in block
                ),
                pyarrow.csv.ConvertOptions(
                    check_utf8=False,
                    column_types=dict.fromkeys(names, pa.string()),
                    include_columns=list(dict.fromkeys(wanted + spare)),
                ),
            )
            one_row_a_line = len(table) == line_ends - (len(block) - end) + 1
            overflows = any(pc.any(pc.not_equal(table[name], "")).as_py() for name in spare)
            if one_row_a_line and not overflows and not _may_have_blank_row(table):
                first = self.lines_read + 1
                self.lines_read += line_ends
                return Batch([table[name] for name in wanted], lambda row: f"line {first + row:,}")
        return None

    def _ends_plainly(self, block: str, end: int) -> bool:
        """No totals row, and no quotation that runs on into the next block."""
        lines: list[str] = []
        while end > 0 and len(lines) < TAIL_ROWS:
            start = block.rfind("\n", 0, end)
            lines.append(block[start + 1 : end])
            end = start
        try:
            rows = list(csv.reader(reversed(lines), delimiter=self.layout.separator, strict=True))
        except csv.Error:
            return False
        return len(rows) == len(lines) and all(totals_column(row) is None for row in rows)

    def _irregular(self, block: str) -> Batch:
        lines = io.StringIO(block).readlines()
        # A quoted value may run past the block's end, and the reader then draws on the file.
        reader = csv.reader(
            chain(lines, self.text),
            delimiter=self.layout.separator,
            skipinitialspace=self.layout.padded,
            strict=True,
        )
        rows: list[Row] = []
        numbers = []
        while reader.line_num < len(lines):
            number = self.lines_read + reader.line_num + 1
            try:
                row = next(reader)
            except csv.Error:
                raise AuditError(
                    f"A quotation mark on line {number:,} is not closed at the end of its value. "
                    'Close it, and write a quotation mark inside a value twice ("").'
                ) from None
            last = self.lines_read + reader.line_num
            if last > number and _swallows_rows(row, self.layout.separator, self.width):
                raise AuditError(
                    f"The quotation marks on lines {number:,} and {last:,} make one value of all "
                    "between them, but those lines look like rows of their own. Remove the marks, "
                    'or write a lone one as """". If it is one value, take out its line breaks.'
                )
            if not is_blank(row):
                rows.append(row if len(row) == self.width else self._fitted(row, number))
                numbers.append(number)
        self.lines_read += reader.line_num
        return batch_of(rows, lambda row: f"line {numbers[row]:,}", self.positions, self.count)

    def _fitted(self, row: list[str], number: int) -> Row:
        if not is_blank(row[self.width :]):
            raise AuditError(
                f"The row at line {number:,} has {len(row)} values, but the header has "
                f"{self.width} names. Put quotation marks around any value that holds "
                f"{shown(self.layout.separator)}, or give each column a name."
            )
        self.spare = max(len(row) - self.width, 0)
        return row[: self.width] + [""] * (self.width - len(row))


def _swallows_rows(row: list[str], separator: str, width: int) -> bool:
    """Whether a value of several lines is rather rows that two stray quotation marks enclose."""
    for position, cell in enumerate(row):
        if "\n" not in cell:
            continue
        if separator == "\t" and cell.count("\t") >= max(width - 1, 1):  # prose has few tabs
            return True
        opening, *_, closing = (line.split(separator) for line in cell.split("\n"))
        first, last = [*row[:position], *opening], [*closing, *row[position + 1 :]]
        if min(len(first), len(last)) >= width:
            # An address can have the right number of commas, but no numbers in line with a row's.
            pairs = zip(first, last, strict=False)
            in_line = any(_NUMBER.fullmatch(one) and _NUMBER.fullmatch(two) for one, two in pairs)
            if in_line or opening[0] == closing[-1] == "":
                return True
    return False


def _may_have_blank_row(table: pa.Table) -> bool:
    """Only the whole line can tell a blank row from a person with these columns blank."""
    blank = None
    for column in table.columns:
        here = pc.less(column, "!")  # empty, or starting with a space
        if pc.any(here).as_py():
            here = pc.equal(pc.utf8_trim_whitespace(column), "")
        blank = here if blank is None else pc.and_(blank, here)
        if not pc.any(blank).as_py():
            return False
    return True
