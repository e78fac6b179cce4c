"""The table of --join, held in memory with one row for each key."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import narwhals as nw
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import AuditError
from ...settings.model import Settings
from ...words import folded
from ..cells import MISSING, SPACES, Column, Table, all_shown, as_text, decoded, shown
from ..formats.frames import is_remote, open_frame
from ..formats.paths import find_files, reading, sha256_of
from ..roles import Role, locate

MOST_ROWS = 15_000_000


def as_key(column: nw.Expr, dtype: Any, *, loose: bool) -> nw.Expr:
    """Keys as they are compared, in any engine. Spreadsheets turn 007 into 7, and 7 into 7.0."""
    if dtype.is_float():
        column = column.fill_nan(None)
        whole = nw.when((column % 1 == 0) & (column.abs() < 1e18)).then(column).cast(nw.Int64)
        column = nw.coalesce(whole.cast(nw.String), column.cast(nw.String))
    text = column.cast(nw.String).str.strip_chars(SPACES)
    text = nw.when(~text.str.to_lowercase().is_in(sorted(MISSING))).then(text)
    if not loose:
        return text
    return text.str.to_lowercase().str.replace_all(r"\.0+$", "").str.replace_all("^0+", "")


def keys_of(column: Column, *, loose: bool) -> Any:
    frame = nw.from_native(pa.table({"key": decoded(column)}))
    if frame.schema["key"].is_nested():
        raise AuditError("The column of --on holds lists or records. Name a plain column.")
    keys = frame.select(key=as_key(nw.col("key"), frame.schema["key"], loose=loose))
    return keys.to_native()["key"].cast(pa.large_string()).combine_chunks()


@dataclass(frozen=True)
class Joined:
    name: str | None
    own_key: Role  # in the audited table
    keys: Any
    loose: bool  # case and leading zeros are ignored, as no two keys differ only in them
    columns: dict[str, Any]  # those that the audit reads, by name
    value_labels: dict[str, Mapping[str, str]]
    file_sha256: str | None

    def rows_for(self, keys: Column) -> Any:
        """Null where a key has none."""
        return pc.index_in(keys_of(keys, loose=self.loose), self.keys, skip_nulls=True)

    @cached_property
    def in_text(self) -> pa.Table:
        """For an engine. Nothing in it is null, so a null after the join means no match."""
        texts = [as_text(column).fill_null("") for column in self.columns.values()]
        table = pa.table([self.keys, *texts], ["key", *(f"j{at}" for at in range(len(texts)))])
        return table.filter(pc.is_valid(self.keys))

    @cached_property
    def sha256(self) -> str:
        if self.file_sha256:
            return self.file_sha256
        digest = hashlib.sha256()
        for column in self.in_text.sort_by("key").columns:
            digest.update("\0".join(column.to_pylist()).encode(errors="replace"))
        return digest.hexdigest()


def load_joined(settings: Settings, wanted: Sequence[str]) -> Joined:
    own, _, theirs = (part.strip() for part in (settings.on or "").partition("="))
    key = Role("key", "on", theirs or own)
    wanted = [column for column in wanted if folded(column) not in map(folded, (own, key.column))]
    try:
        name, sha256, parts = _read(settings, key, wanted)
        names = list(parts[0].columns)
        if not all(list(map(folded, part.columns)) == list(map(folded, names)) for part in parts):
            raise AuditError("Its files do not all have the same columns.")
        keys, loose = _distinct_keys([chunk for part in parts for chunk in part.keys], key)
    except AuditError as error:
        raise AuditError(f"In the table of --join: {error}") from None
    by_place = zip(*(part.columns.values() for part in parts), strict=True)
    chunks = ([chunk for own in each for chunk in own] for each in by_place)
    columns = dict(zip(names, map(_together, chunks), strict=True))
    return Joined(name, Role("key", "on", own), keys, loose, columns, parts[0].labels, sha256)


@dataclass(frozen=True)
class _Part:
    keys: list[Any]
    columns: dict[str, list[Any]]
    labels: dict[str, Mapping[str, str]]


def _read(
    settings: Settings, key: Role, wanted: Sequence[str]
) -> tuple[str | None, str | None, list[_Part]]:
    source = settings.join
    if not isinstance(source, str | os.PathLike):
        if is_remote(source):
            lazy = nw.from_native(source).head(MOST_ROWS + 1)
            source = lazy.collect(backend="pyarrow").to_native()
        return None, None, [_part(open_frame(source), key, wanted)]
    name, files = find_files(Path(source))
    alone, parts = settings.model_copy(update={"sheet": None, "count": None}), []
    for file in files:
        with reading(file.path, among_others=len(files) > 1):
            parts.append(_part(file.open(alone, [key.column, *wanted]), key, wanted))
    return name, sha256_of(files), parts


def _part(table: Table, key: Role, wanted: Sequence[str]) -> _Part:
    (key_at,) = locate([key], table.names)
    spelled = list(map(folded, table.names))
    held = {name: None for name in map(folded, wanted) if name in spelled}
    if twice := [table.names[spelled.index(name)] for name in held if spelled.count(name) > 1]:
        raise AuditError(f"Two columns are called {shown(twice[0])}. Rename or remove one.")
    places = {table.names[spelled.index(name)]: spelled.index(name) for name in held}
    labels = {
        name: table.value_labels[at] for name, at in places.items() if at in table.value_labels
    }
    part, rows = _Part([], {name: [] for name in places}, labels), 0
    for batch in table.batches([key_at, *places.values()]):
        if (rows := rows + len(batch.columns[0])) > MOST_ROWS:
            raise AuditError(f"It has over {MOST_ROWS:,} rows. Join the tables in a query first.")
        for chunks, column in zip((part.keys, *part.columns.values()), batch.columns, strict=True):
            if batch.totals:
                column = [cell for row, cell in enumerate(column) if row not in batch.totals]
            chunks += decoded(column).chunks
    if not rows:
        raise AuditError("It has its columns, but no rows.")
    if not places:
        others = [name for at, name in enumerate(table.names) if at != key_at and name.strip()]
        raise AuditError(
            f"No option names any of its columns, which are {all_shown(others, 20) or 'none'}. "
            "Name one, as with --group."
        )
    return part


def _together(chunks: list[Any]) -> Any:
    if len({chunk.type for chunk in chunks}) > 1:
        chunks = [c.cast(pa.large_string()) for own in chunks for c in as_text(own).chunks]
    return pa.chunked_array(chunks)


def _distinct_keys(chunks: list[Any], key: Role) -> tuple[Any, bool]:
    for loose in (True, False):
        keys = keys_of(_together(chunks), loose=loose)
        if pc.count_distinct(keys).as_py() == pc.count(keys).as_py():
            return keys, loose
    counts = pc.value_counts(keys.drop_null())
    repeated = counts.filter(pc.greater(counts.field("counts"), 1)).field("values")
    noun = "keys" if len(repeated) > 1 else "key"
    raise AuditError(
        f"{key.title} has {len(repeated):,} repeated {noun}, such as "
        f"{shown(repeated[0].as_py())}, so the join would multiply rows. Keep one row for each."
    )
