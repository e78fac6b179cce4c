"""The way in for tables that fit in memory: every row, with its exact score."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import AuditError
from ...settings.model import Settings
from ...settings.options import BY_DATE
from ...settings.roles import Kind
from ..cells import Batch, Column, Table, as_arrow, cell_texts
from ..roles import Role, check_unknown_codes, locate, twins, twins_differ
from ..values.amounts import against_bound
from ..values.by_kind import coding_of
from ..values.coding import Coding, Encoder, recoded
from ..values.dates import time_of_day, without_time
from ..values.factors import part_of
from ..values.groups import code_bands
from ..values.numbers import NumberReader
from ..values.value_labels import with_labels
from .chosen_rows import each_as_a_decision, only_first_or_last
from .entries import Coded, Entries, no_rows
from .repeated_rows import by_person, clean_ids, number_people, split_people

TOTALS = "totals"
MOST_ROWS_IN_MEMORY = 15_000_000


def too_many_rows(settings: Settings) -> AuditError:
    return AuditError(
        f"{settings.needs_every_row} needs every row in memory, and takes {MOST_ROWS_IN_MEMORY:,} "
        "at most. Audit a random sample of the people."
    )


def typed_batches(table: Table, roles: Sequence[Role], settings: Settings) -> Iterator[pa.Table]:
    """Batches with a column for each role's key, and numbers parsed.

    A totals row is blank but for its mark in a further column, which other batches lack.
    """
    numbers = NumberReader(settings, table.separator)
    positions = dict(zip(roles, locate(roles, table.names), strict=True))
    further = twins(roles, table.names)

    def typed(role: Role, column: Column, batch: Batch) -> Any:
        if batch.totals:
            column = [None if row in batch.totals else cell for row, cell in enumerate(column)]
        if labels := table.value_labels.get(positions[role]):
            column = with_labels(role, column, labels, settings)
        if role.part == "time":
            return time_of_day(column)
        if role.declared.kind is Kind.FACTOR and not (role.edges or role.as_labels):
            column = part_of(role, column)
        if role.is_number:
            return pa.array(numbers.read(role, column, batch.place))
        if role.bound:
            return against_bound(role, column, numbers, batch.place)
        if role.kind is Kind.ID:
            return clean_ids(role, column)
        return without_time(role, column) if role.kind is Kind.DATE else as_arrow(column)

    for batch in _read_ahead(table.batches([*positions.values(), *(at for _, at in further)])):
        cells = dict(zip(roles, batch.columns, strict=False))
        for (role, _), twin in zip(further, batch.columns[len(roles) :], strict=True):
            if cell_texts(twin) != cell_texts(cells[role]):
                raise twins_differ(role, table.names)
        columns = {role.key: typed(role, column, batch) for role, column in cells.items()}
        if batch.totals:
            columns[TOTALS] = np.isin(np.arange(len(batch.columns[0])), batch.totals)
        yield pa.table(columns)


def _read_ahead(batches: Iterator[Batch]) -> Iterator[Batch]:
    """Parse the next batch while this one is converted."""
    with ThreadPoolExecutor(1) as pool:
        batch = next(batches, None)
        while batch is not None:
            coming = pool.submit(lambda: next(batches, None))
            yield batch
            batch = coming.result()


def without_totals(batch: pa.Table) -> pa.Table:
    if TOTALS not in batch.column_names:
        return batch
    return batch.filter(pc.invert(batch[TOTALS])).drop_columns(TOTALS)


class Gatherer:
    """Holds rows as numbers and small codes, so that their text can be let go."""

    def __init__(self, roles: Sequence[Role], settings: Settings) -> None:
        self.settings = settings
        self.encoders = {role: Encoder(role) for role in roles if role.is_coded and not role.edges}
        self.pieces: dict[Role, list[Any]] = {r: [] for r in roles if r not in self.encoders}
        self.roles = roles
        self.rows = 0

    def add(self, batch: pa.Table) -> None:
        self.rows += len(batch)
        for role, pieces in self.pieces.items():
            pieces += batch[role.key].chunks
        self._for_each_coded(lambda role: self.encoders[role].add(batch[role.key]), len(batch))

    def _for_each_coded(self, work: Any, rows: int) -> list[Any]:
        """Columns are independent, and Arrow lets go of the interpreter's lock."""
        if rows < 500_000:
            return list(map(work, self.encoders))
        with ThreadPoolExecutor() as pool:
            return list(pool.map(work, self.encoders))

    def by_row(self) -> tuple[Entries, dict[Role, Coding]]:
        rows: Entries = {}
        for role, pieces in self.pieces.items():
            column = _joined(role, pieces)
            pieces.clear()
            rows[role.key] = column if role.kind is Kind.ID else column.to_numpy()
        people = np.nan_to_num(rows["count"]) if "count" in rows else None

        def code(role: Role) -> Coding:
            distinct, codes = self.encoders[role].finish(people)
            coding = coding_of(role, distinct, self.settings)
            rows[role.key] = recoded(codes, coding.codes).astype(coding.dtype, copy=False)
            return coding

        codings = dict(zip(self.encoders, self._for_each_coded(code, self.rows), strict=True))
        check_unknown_codes(self.roles)
        for role in self.roles:
            if role.edges:
                coding = codings[role] = code_bands(role)
                bands = np.searchsorted(role.edges, rows[role.key], "right").astype(coding.dtype)
                bands[np.isnan(rows[role.key])] = coding.blank
                rows[role.key] = bands
        return rows, {role: codings[role] for role in self.roles if role.is_coded}

    def coded(self) -> Coded:
        if not self.rows:
            raise no_rows()
        entries, codings = self.by_row()
        coded, aggregate = Coded(entries, codings), self.settings.aggregate
        if self.settings.keeps_each_row:
            each_as_a_decision(entries, *number_people(entries.pop("id")))
        elif "id" in entries:
            person, people = number_people(entries.pop("id"))
            if aggregate in BY_DATE:
                person, aggregate = only_first_or_last(coded, person, people, aggregate), "mean"
            for role in codings:
                if role.splits_people:
                    person, people = split_people(person, people, entries[role.key])
            coded.entries = by_person(entries, person, people, self.roles, codings, aggregate)
        elif "count" in entries and "weight" in entries:
            entries["weight_squares"] = entries["count"] * entries["weight"] ** 2
            entries["weight"] = entries["count"] * entries["weight"]
        pa.default_memory_pool().release_unused()
        return coded


def _joined(role: Role, pieces: list[Any]) -> Any:
    if len({piece.type for piece in pieces}) > 1:  # ids, from files that differ
        try:
            pieces = [piece.cast(pa.large_string()) for piece in pieces]
        except pa.ArrowException:
            raise AuditError(f"{role.title} differs in type from file to file.") from None
    return pa.chunked_array(pieces, None if pieces else pa.float64())
