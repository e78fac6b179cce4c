"""Prepare a table a batch at a time."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Bools
from ..cells import Batch, Column, Table, cell_texts, decoded
from ..roles import locate, not_plain
from .rules import ValueRules
from .steps import Preparation


def prepared(table: Table, steps: Preparation) -> Table:
    if not steps:
        return table
    joined, width = steps.joined, len(table.names)
    names = steps.names_with_joined(table.names)
    key_at = locate([joined.own_key], table.names) if joined else []
    ruled = [(locate([each.role], names)[0], each) for each in steps.rules]
    labels = dict(table.value_labels)
    if joined:
        labels |= {names.index(name): own for name, own in joined.value_labels.items()}

    def batches(positions: Sequence[int]) -> Iterator[Batch]:
        needed = dict.fromkeys([*positions, *(at for at, _ in ruled), *key_at])
        own = [at for at in needed if at < width]
        for batch in table.batches(own):
            columns = dict(zip(own, batch.columns, strict=True))
            is_data = np.ones(len(batch.columns[0]), bool)
            is_data[list(batch.totals)] = False
            matched, kept = is_data, is_data.copy()
            if joined:
                rows = joined.rows_for(columns[key_at[0]])
                matched = np.asarray(pc.is_valid(rows))
                columns |= {at: c.take(rows) for at, c in enumerate(joined.columns.values(), width)}
            for at, rules in ruled:
                columns[at], stays = _judged(rules, columns[at], labels.get(at, {}), is_data)
                steps.dropped[rules.reason] += int(np.count_nonzero(kept & ~stays))
                kept &= stays
            steps.matched |= bool(matched.any())
            steps.kept += int(np.count_nonzero(kept))
            steps.unmatched += int(np.count_nonzero(kept & ~matched))
            if (stay := kept | ~is_data).any():
                yield _only(batch, [columns[at] for at in positions], stay)

    return Table(names, batches, table.separator, labels)


def _judged(
    rules: ValueRules, column: Column, labels: Mapping[str, str], is_data: Bools
) -> tuple[Column, Bools]:
    """The column with its new names, and the rows that stay."""
    cells = decoded(column)
    if pa.types.is_nested(cells.type):
        raise not_plain(rules.role)
    if cells.type == pa.float16():
        cells = cells.cast(pa.float32())
    encoded = cells.dictionary_encode(null_encoding="encode").combine_chunks()
    texts, codes = cell_texts(encoded.dictionary), encoded.indices.to_numpy()
    held = np.bincount(codes[is_data], minlength=len(texts)) > 0
    judged = [
        rules.judge(text, labels) if is_held else (None, True)
        for text, is_held in zip(texts, held, strict=True)
    ]
    stays = np.array([stays for _, stays in judged], bool)[codes]
    if rules.new_names:
        names = [text if new is None else new for text, (new, _) in zip(texts, judged, strict=True)]
        column = pa.chunked_array([pa.DictionaryArray.from_arrays(codes, pa.array(names, "str"))])
    return column, stays


def _only(batch: Batch, columns: list[Column], stay: Bools) -> Batch:
    rows = np.flatnonzero(stay)

    def taken(column: Any) -> Column:
        if isinstance(column, list):
            return [column[row] for row in rows.tolist()]
        if batch.totals:  # such a batch holds lists
            return decoded(column).take(rows).to_pylist()
        return column if stay.all() else _takeable(column).take(rows)

    totals = rows.searchsorted(batch.totals).tolist()
    return Batch(list(map(taken, columns)), lambda row: batch.place(int(rows[row])), totals)


def _takeable(column: Any) -> Any:
    """Arrow cannot take from the string views that Polars gives."""
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    return decoded(column) if pa.types.is_string_view(kind) else column
