"""JSON objects as rows: one a line, all in one array, or in one object as pandas writes."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from ...errors import AuditError
from ...settings.model import Settings
from ...words import folded
from ..cells import Batch, Table, shown
from .text_files import open_text

BATCH_LINES = 50_000
_LEADING_CHARACTERS = 4096
_EXAMPLE = '{"score": 0.6, "race": "Asian"}'

Records = dict[int, dict[str, Any]]  # by their number in the file


def open_json(
    path: Path, settings: Settings, wanted: Sequence[str], *, every_key: bool = False
) -> Table:
    """A key may be absent from any row, so names are gathered until the wanted ones are seen."""
    array = _array(path, settings.encoding)
    if array is None:
        array = _one_object(path, settings.encoding)
    unit = "line" if array is None else "item"

    def in_batches() -> Iterable[Records]:
        return _lines(path, settings.encoding) if array is None else [array]

    found: dict[str, None] = {}
    for records in in_batches():
        found |= _keys(records)
        if not every_key and set(map(folded, wanted)) <= set(map(folded, found)):
            break
    names = list(found)

    def batches(positions: Sequence[int]) -> Iterator[Batch]:
        for records in in_batches():
            yield _batch(records, [names[position] for position in positions], not every_key, unit)

    return Table(names, batches)


def _keys(records: Records) -> dict[str, None]:
    layouts = dict.fromkeys(map(tuple, records.values()))
    return dict.fromkeys(key for layout in layouts for key in layout)


def _batch(records: Records, names: list[str], any_spelling: bool, unit: str) -> Batch:
    keys, numbers = _keys(records), list(records)
    columns = []
    for name in names:
        column = [record.get(name) for record in records.values()]
        for key in keys if any_spelling else ():
            if key != name and folded(key) == folded(name):
                pairs = zip(records.values(), column, strict=True)
                column = [
                    cell if name in record else record.get(key, cell) for record, cell in pairs
                ]
        columns.append(column)
    return Batch(columns, lambda row: f"{unit} {numbers[row]:,}")


def _array(path: Path, encoding: str) -> Records | None:
    """The file's objects, if it is one array."""
    with open_text(path, encoding) as text:
        start = text.read(_LEADING_CHARACTERS)
        if not start.lstrip().startswith("["):
            return None
        content = start + text.read()
    try:
        items = _DECODER.decode(content)
    except KeyError as error:
        raise _repeated(error, "in one object") from None
    except (ValueError, RecursionError) as error:
        raise AuditError(
            f"{shown(path.name)} is not valid JSON ({error}). Check that it is whole."
        ) from None
    for number, item in enumerate(items, 1):
        if not isinstance(item, dict):
            raise AuditError(
                f"Item {number:,} of the array is not a JSON object. Give one for each row, such "
                f"as {_EXAMPLE}."
            )
    return dict(enumerate(items, 1))


def _one_object(path: Path, encoding: str) -> Records | None:
    """The rows, if the file is one object that holds a whole table."""
    with open_text(path, encoding) as text:
        lines = (line for line in text if line.strip())
        content = next(lines, "")
        if content.strip() == "{":  # indented
            content += "".join(lines)
        elif next(lines, None):
            return None
    try:
        whole = _DECODER.decode(content)
    except (KeyError, ValueError, RecursionError):
        return None  # reading it by lines says what is wrong
    rows = _rows_of(whole) if isinstance(whole, dict) else None
    return dict(enumerate(rows, 1)) if rows else None


def _rows_of(whole: dict[str, Any]) -> list[dict[str, Any]] | None:
    """From the layouts of pandas' `to_json`: "split", "table", "index" and "columns"."""
    data, names = whole.get("data"), whole.get("columns")
    if isinstance(data, list) and isinstance(names, list):
        if all(isinstance(row, list) and len(row) == len(names) for row in data):
            keys = list(map(str, names))
            if len(set(keys)) < len(keys):
                raise _repeated(KeyError(max(keys, key=keys.count)), 'in "columns"')
            return [dict(zip(keys, row, strict=True)) for row in data]
    elif isinstance(data, list) and "schema" in whole:
        return data if all(isinstance(row, dict) for row in data) else None
    elif all(isinstance(part, dict) for part in whole.values()):
        index = dict.fromkeys(key for part in whole.values() for key in part)
        if all(map(str.isdigit, whole)) and not all(map(str.isdigit, index)):
            return list(whole.values())
        return [{name: column.get(row) for name, column in whole.items()} for row in index]
    return None


def _lines(path: Path, encoding: str) -> Iterator[Records]:
    with open_text(path, encoding) as text:
        lines = ((number, line) for number, line in enumerate(text, 1) if line.strip())
        while batch := list(islice(lines, BATCH_LINES)):
            yield {number: _record(line, number) for number, line in batch}


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        keys = [key for key, _ in pairs]
        raise KeyError(max(keys, key=keys.count))
    return record


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)


def _repeated(error: KeyError, where: str) -> AuditError:
    return AuditError(f"The key {shown(error.args[0])} comes twice {where}. Rename or remove one.")


def _record(line: str, number: int) -> dict[str, Any]:
    try:
        record = _DECODER.decode(line)
    except KeyError as error:
        raise _repeated(error, f"on line {number:,}") from None
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise AuditError(
            f"The text at line {number:,} is not a JSON object. Give one whole object on each "
            f"line, such as {_EXAMPLE}, or one array of them."
        )
    return record
