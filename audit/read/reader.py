"""Choose the way in: row by row in memory, or counted first by a query engine."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from ..errors import AuditError
from ..people import People
from ..progress import tell
from ..settings.model import Settings
from .engines.entries import Coded
from .engines.memory import (
    MOST_ROWS_IN_MEMORY,
    Gatherer,
    too_many_rows,
    typed_batches,
    without_totals,
)
from .formats.frames import is_remote, open_frame
from .formats.paths import File, find_files, reading, sha256_of
from .ledger import account
from .prepare import Preparation
from .prepare.in_memory import prepared
from .roles import Role, check_bins, roles_of


def read(
    source: object,
    settings: Settings,
    *,
    keep: Sequence[float] = (),
    apart: str | None = None,
    strict: bool = True,
) -> People:
    """Clean, typed columns and their ledger, from a path, a frame or a relation.

    Where scores have to be put on a grid, the oriented thresholds in `keep` are points of it.
    Under --id, a person's rows are not combined across the values of the option in `apart`.
    Unless `strict`, the values that prepare the table need not all be in it.
    """
    roles = roles_of(settings, apart=apart)
    check_bins(settings, roles)
    if isinstance(source, str) and not source.strip():  # or it would mean the current folder
        raise AuditError("The path of the data is empty. Name a file, a folder or a glob.")
    steps = Preparation(settings, roles, strict=strict and not settings.rules)
    if isinstance(source, str | os.PathLike):
        name, files = find_files(Path(source))
        with ThreadPoolExecutor(1) as pool:
            sha256 = pool.submit(sha256_of, files)
            coded = replace(_from_files(files, roles, steps, keep), files=len(files))
            return account(coded, roles, steps, name, sha256.result())
    if is_remote(source):
        from .engines.connections import from_engine

        return account(from_engine(source, roles, steps, keep), roles, steps, None, "")
    gatherer = Gatherer(roles, settings)
    with reading_frame():
        for batch in typed_batches(prepared(open_frame(source), steps), roles, settings):
            gatherer.add(batch)
        steps.check()
        return account(gatherer.coded(), roles, steps, None, "")


@contextmanager
def reading_frame() -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, UnicodeError) as error:
        raise AuditError(
            f"The frame cannot be read: {error}. Give its columns as plain text, numbers or dates."
        ) from None


class _Stream:
    """The rows of all the files, without their totals rows. Can be gone through again."""

    def __init__(self, files: list[File], roles: list[Role], steps: Preparation) -> None:
        self.files, self.roles, self.steps, self.settings = files, roles, steps, steps.settings
        self.totals_rows = 0

    def __iter__(self) -> Iterator[pa.Table]:
        self.totals_rows = rows = 0
        self.steps.start()
        for file in self.files:
            with reading(file.path, among_others=len(self.files) > 1):
                table = prepared(file.open(self.settings, self.steps.wanted), self.steps)
                for batch in typed_batches(table, self.roles, self.settings):
                    data = without_totals(batch)
                    self.totals_rows += len(batch) - len(data)
                    rows += len(data)
                    tell(f"Reading the data: {rows:,} rows")
                    yield data
        self.steps.check()


def _from_files(
    files: list[File], roles: list[Role], steps: Preparation, keep: Sequence[float]
) -> Coded:
    settings, stream, coded = steps.settings, _Stream(files, roles, steps), None
    if files[0].is_parquet and sum(map(_parquet_rows, files)) > MOST_ROWS_IN_MEMORY:
        from .engines.connections import duckdb_reads_alike, from_parquet

        if not steps and duckdb_reads_alike(files, roles, settings):
            tell("Counting the rows in DuckDB")
            return from_parquet(files, roles, steps, keep)
    else:
        with reading(files[0].path):
            coded = _in_memory(stream)
    if coded is None and settings.needs_every_row:
        raise too_many_rows(settings)
    if coded is None:
        from .engines.connections import from_batches

        coded = from_batches(iter(stream), roles, settings, keep)
    coded.totals_rows = stream.totals_rows
    return coded


def _in_memory(stream: _Stream) -> Coded | None:
    """Nothing if the rows prove too many: the size of a text file does not tell beforehand."""
    gatherer = Gatherer(stream.roles, stream.settings)
    for batch in stream:
        gatherer.add(batch)
        if gatherer.rows > MOST_ROWS_IN_MEMORY:
            return None
    return gatherer.coded()


def _parquet_rows(file: File) -> int:
    import pyarrow.parquet

    with reading(file.path):
        return int(pyarrow.parquet.read_metadata(file.path).num_rows)
