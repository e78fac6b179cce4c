"""The user's table again, with one more column."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from ..errors import AuditError
from ..read.cells import Column, as_arrow, shown
from ..read.for_rules import one_file, whole_table
from ..read.formats.paths import reading
from ..settings.model import Settings
from ..words import folded
from .tables import write_table


def write_with_decisions(
    source_path: Path, settings: Settings, column_name: str, decisions: Any, out_path: Path
) -> None:
    """Write the table as it was, plus `decisions`: a nullable Int8 array with one entry a row."""
    file = one_file(Path(source_path))
    with reading(file.path):
        table = whole_table(file, settings)
    if folded(column_name) in map(folded, table.names):
        raise AuditError(
            f"{shown(file.path.name)} already has a column {shown(column_name)}. Rename or remove "
            "it, so that it is not taken for the new one."
        )
    flags = as_arrow(pa.array(decisions, pa.int8()))

    def batches() -> Iterator[list[Column]]:
        start = 0
        with reading(file.path):
            for batch in table.batches(range(len(table.names))):
                rows = len(batch.columns[0])
                start += rows
                if start <= len(flags):
                    yield [*batch.columns, flags.slice(start - rows, rows)]
        if start != len(flags):
            raise AuditError(f"{shown(file.path.name)} changed while it was read. Run again.")

    names = [*table.names, column_name]
    try:
        write_table(
            Path(out_path), names, batches(), len(flags), table.separator, settings.encoding
        )
    except UnicodeEncodeError as error:
        raise AuditError(
            f"The table holds {error.object[error.start]!a}, which cannot be written as "
            f"{error.encoding}. Remove it, or give --out a .jsonl."
        ) from None
