"""What every kind of source hands over: raw cells, a batch of rows at a time."""

import datetime
import glob
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..words import listed, printable

# An Arrow array, or a list where cells may differ in type, as they do in a workbook.
Column = Any
Place = Callable[[int], str]

LONGEST_NAME = 1_000  # characters, of a group, of another label or of a column

# A formula's error, as a spreadsheet saves it in text. Also in German, French and Spanish.
_ERRORS = (
    *("#n/a", "#ref!", "#div/0!", "#value!", "#name?", "#num!", "#null!", "#spill!", "#calc!"),
    *("#field!", "#connect!", "#blocked!", "#busy!", "#unknown!", "#getting_data", "#error!"),
    *("#nv", "#bezug!", "#wert!", "#zahl!", "#valeur!", "#nom?", "#nombre!", "#nul!"),
    *("#n/d", "#¡ref!", "#¡div/0!", "#¡valor!", "#¿nombre?", "#¡num!"),
)
# What programs write in place of nothing, in lower case.
BLANKS = frozenset({"", "nan", "null", "<na>", "nat", "\\n", ".", "-", "–", "—", *_ERRORS})
# These mean the same among numbers, dates and ids, but could be the name of a group.
MAYBE_BLANKS = frozenset({"na", "n/a", "n.a.", "none"})
MISSING = BLANKS | MAYBE_BLANKS | {"?"}
SPACES = " \t\r\n\u00a0"  # what a query strips from the ends of a value


@dataclass(frozen=True)
class Batch:
    columns: list[Column]
    place: Place  # where a row is, in the user's terms: "line 7"
    totals: Sequence[int] = ()  # rows that sum up the others


@dataclass(frozen=True)
class Table:
    names: list[str]
    batches: Callable[[Sequence[int]], Iterator[Batch]]  # of the columns at these positions
    separator: str | None = None
    value_labels: Mapping[int, Mapping[str, str]] = field(default_factory=dict)  # by position, code


def cell_text(cell: object) -> str:
    """A typed cell as a person would have typed it: 1.0 is "1", and nothing is ""."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float | np.floating):
        if np.isnan(cell):
            return ""
        return str(int(cell)) if float(cell).is_integer() and abs(float(cell)) < 1e16 else str(cell)
    if isinstance(cell, Decimal):  # whose own text for zero may be 0E-10
        return f"{cell:.0f}" if cell.is_finite() and cell == int(cell) else f"{cell:f}"
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    if isinstance(cell, bytes):
        return cell.decode()
    return "" if cell is None else str(cell)


def cell_texts(column: Column) -> list[str]:
    if not isinstance(column, list):
        # A NumPy float32 prints as 0.1, where its Python float is 0.10000000149.
        single = column.type == pa.float32()
        column = column.to_numpy(zero_copy_only=False) if single else column.to_pylist()
    return [cell if type(cell) is str else cell_text(cell) for cell in column]


def as_arrow(column: Column) -> Any:
    """The column as a chunked Arrow array. Cells of mixed types become text."""
    if isinstance(column, list):
        column = pa.array(cell_texts(column), pa.string())
    if not isinstance(column, pa.ChunkedArray):
        column = pa.chunked_array([column])
    if pa.types.is_string_view(column.type) or pa.types.is_null(column.type):
        return column.cast(pa.large_string())
    return column


def decoded(column: Column) -> Any:
    """As `as_arrow`, with a dictionary's codes replaced by its values."""
    column = as_arrow(column)
    if not pa.types.is_dictionary(column.type):
        return column
    chunks = [as_arrow(chunk.dictionary).take(chunk.indices).chunks for chunk in column.chunks]
    return pa.chunked_array([part for parts in chunks for part in parts] or [pa.array([], "str")])


def is_text(column: Any) -> bool:
    return bool(pa.types.is_string(column.type) or pa.types.is_large_string(column.type))


def shown(value: object) -> str:
    """A name or value from the user's table, fit for a message."""
    text = printable(cell_text(value)).replace("\n", "\\n")
    return f'"{text if len(text) <= 60 else text[:59] + "…"}"'


def all_shown(values: Iterable[object], most: int = 10) -> str:
    return listed(map(shown, values), most)


def as_text(column: Any) -> Any:
    """Labels as they are spelled in memory. Arrow's own cast would write "0E-10" for 0."""
    column = decoded(column)
    if is_text(column) or pa.types.is_nested(column.type):
        return column
    values = pc.unique(column)
    return pa.array(cell_texts(values), pa.string()).take(pc.index_in(column, values))


def sql_text(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def sql_path(path: Path) -> str:
    """An absolute path cannot be taken for an address, nor an escaped one for a pattern."""
    return sql_text(glob.escape(str(path.absolute())))
