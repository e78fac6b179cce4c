"""Write rows in the format that a path's extension names, changing no value."""

import csv
import datetime
import json
import math
from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

import pyarrow as pa

from ..errors import AuditError
from ..read.cells import Column, as_arrow, cell_text, shown

Batches = Iterable[list[Column]]

_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CHARACTERS = 1_048_575, 16_384, 32_767


def write_table(
    path: Path, names: list[str], batches: Batches, rows: int, separator: str | None, encoding: str
) -> None:
    """Text read with a `separator` is written with it, and in its own encoding."""
    match path.suffix.lower():
        case ".csv" | ".txt":
            _write_delimited(path, names, batches, separator or ",", encoding)
        case ".tsv":
            _write_delimited(path, names, batches, "\t", encoding)
        case ".jsonl" | ".ndjson":
            _write_json_lines(path, _distinct(names), batches)
        case ".parquet":
            _write_parquet(path, _distinct(names), batches)
        case ".xlsx" if rows <= _EXCEL_ROWS and len(names) <= _EXCEL_COLUMNS:
            _write_workbook(path, names, batches)
        case ".xlsx":
            raise AuditError(f"{rows:,} rows do not fit a workbook. Give --out a .csv or .parquet.")
        case other:
            raise AuditError(
                f"--out ends in {shown(other)}. End it in .csv, .tsv, .parquet, .xlsx or .jsonl."
            )


def _distinct(names: list[str]) -> list[str]:
    names = [name or f"column {position}" for position, name in enumerate(names, 1)]
    if len(set(names)) < len(names):
        raise AuditError(
            f"Several columns are called {shown(max(names, key=names.count))}, which this format "
            "cannot hold. Rename them, or give --out a .csv or .xlsx."
        )
    return names


def _cells(column: Column) -> list[Any]:
    if isinstance(column, list):
        return column
    if column.type == pa.float32():
        column = column.cast(pa.string()).cast(pa.float64())  # 0.1, not 0.10000000149
    return list(column.to_pylist())


def _rows(batches: Batches) -> Iterator[tuple[Any, ...]]:
    for columns in batches:
        yield from zip(*map(_cells, columns), strict=True)


def _text(cell: object) -> str:
    if isinstance(cell, Decimal):
        return f"{cell:f}"  # with all its places
    return json.dumps(cell, default=str) if isinstance(cell, list | dict) else cell_text(cell)


def _write_delimited(
    path: Path, names: list[str], batches: Batches, separator: str, encoding: str
) -> None:
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, delimiter=separator, lineterminator="\n")
        writer.writerow(names)
        for columns in batches:
            texts = [[c if type(c) is str else _text(c) for c in _cells(each)] for each in columns]
            writer.writerows(zip(*texts, strict=True))


def _write_json_lines(path: Path, names: list[str], batches: Batches) -> None:
    encoder = json.JSONEncoder(ensure_ascii=False, default=_text)
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        for row in _rows(batches):
            cells = map(_for_json, row)
            file.write(encoder.encode(dict(zip(names, cells, strict=True))) + "\n")


def _for_json(cell: Any) -> Any:
    """JSON has no NaN and no infinity."""
    if cell != cell:
        return None
    return str(cell) if isinstance(cell, float) and math.isinf(cell) else cell


def _write_parquet(path: Path, names: list[str], batches: Batches) -> None:
    import pyarrow.parquet

    # A column's type is known only when all its cells are.
    columns = [_one_column(pieces) for pieces in zip(*batches, strict=True)]
    pyarrow.parquet.write_table(pa.table(columns, names), path)


def _one_column(pieces: tuple[Column, ...]) -> Any:
    if not any(isinstance(piece, list) for piece in pieces):
        return pa.chunked_array([chunk for piece in pieces for chunk in as_arrow(piece).chunks])
    cells = [cell for piece in pieces for cell in _cells(piece)]
    if any(isinstance(cell, str) and cell for cell in cells):
        return pa.array([None if cell is None else _text(cell) for cell in cells], pa.string())
    try:
        kinds = set(map(type, cells)) - {str, type(None)}
        if len(kinds) <= 1 or kinds == {int, float}:
            return pa.array([None if cell == "" else cell for cell in cells])
    except (pa.ArrowException, OverflowError):
        pass
    return pa.array(map(_text, cells), pa.string())


def _write_workbook(path: Path, names: list[str], batches: Batches) -> None:
    import xlsxwriter

    try:
        with xlsxwriter.Workbook(path, {"constant_memory": True, "remove_timezone": True}) as book:
            sheet = book.add_worksheet()
            day = book.add_format({"num_format": "yyyy-mm-dd"})
            moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
            for column, name in enumerate(names):
                sheet.write_string(0, column, name)
            for row, cells in enumerate(_rows(batches), 1):
                for column, cell in enumerate(cells):
                    if isinstance(cell, bool):
                        sheet.write_boolean(row, column, cell)
                    elif _is_exact_in_excel(cell):
                        sheet.write_number(row, column, cell)
                    elif isinstance(cell, datetime.date) and cell.year > 1900:
                        shape = moment if isinstance(cell, datetime.datetime) else day
                        sheet.write_datetime(row, column, cell, shape)
                    elif len(text := _text(cell)) > _EXCEL_CHARACTERS:
                        raise AuditError(
                            f"Column {shown(names[column])} has text too long for a workbook. "
                            "Give --out a .csv or .parquet."
                        )
                    elif text:
                        sheet.write_string(row, column, text)  # never a formula or a link
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None  # the OSError, as for any other format


def _is_exact_in_excel(cell: object) -> bool:
    """Excel would round a long id, and has no NaN or infinity."""
    return isinstance(cell, int | float | Decimal) and abs(float(str(cell))) < 1e15
