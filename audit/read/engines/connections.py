"""Hand a relation, a Spark frame or large files to the counting query."""

import os
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import narwhals as nw
import pyarrow as pa
import pyarrow.parquet

from ...errors import AuditError
from ...settings.model import Settings
from ...settings.roles import Kind
from ...words import folded
from ..cells import as_text, shown, sql_path, sql_text
from ..formats.frames import library_of, open_frame
from ..formats.paths import File, reading
from ..prepare import Preparation, in_engine
from ..roles import Role, locate, twins, twins_differ
from .entries import Coded
from .memory import MOST_ROWS_IN_MEMORY, Gatherer, too_many_rows, typed_batches
from .query import count_in_engine
from .query_columns import collect

_DUCKDB = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "memory_limit": "800MB",
    "preserve_insertion_order": False,
    "threads": min(os.cpu_count() or 1, 4),  # each needs its share of the memory
}


def from_engine(source: Any, roles: list[Role], steps: Preparation, keep: Sequence[float]) -> Coded:
    with _engine_errors(), tempfile.TemporaryDirectory(prefix="fairness-audit-") as folder:
        # By position, so that nothing in a column's name can act in a query.
        names, keys = steps.names_with_joined(source.columns), [role.key for role in roles]
        positions = dict(zip(keys, locate(roles, names), strict=True))
        ruled = {each.role.key: locate([each.role], names)[0] for each in steps.rules}
        copies = {key: [k for k in keys if positions[k] == at] for key, at in ruled.items()}
        further = {f"{role.key}_twin_{at}": (role, at) for role, at in twins(roles, names)}
        positions |= ruled | {key: at for key, (_, at) in further.items()}
        if steps.joined:
            positions[in_engine.KEY] = locate([steps.joined.own_key], source.columns)[0]
        width = len(source.columns)
        frame = _picked(source, roles, {key: at for key, at in positions.items() if at < width})
        for key, (role, _) in further.items():
            one, other = (nw.col(name).cast(nw.String).fill_null("") for name in (role.key, key))
            if len(collect(frame.filter(one != other).select(nw.col(key)).head(1))):
                raise twins_differ(role, names)
        if steps.joined:
            theirs = {key: at - width for key, at in positions.items() if at >= width}
            frame = in_engine.with_joined(frame, steps.joined, theirs, Path(folder))
        if steps:
            frame = in_engine.prepared(frame, steps, copies)
        if steps.settings.needs_every_row:
            return _fetched(frame.select(nw.col(keys)), roles, steps.settings)
        # DuckDB 1 would take a lone name for SQL, so columns are selected as expressions.
        return count_in_engine(frame.select(nw.col(keys)), roles, steps.settings, keep)


def _fetched(frame: Any, roles: list[Role], settings: Settings) -> Coded:
    if collect(frame.select(rows=nw.len()))["rows"][0].as_py() > MOST_ROWS_IN_MEMORY:
        raise too_many_rows(settings)
    rows, gatherer = collect(frame), Gatherer(roles, settings)
    table = open_frame(pa.table({role.column: rows[role.key] for role in roles}))
    for batch in typed_batches(table, roles, settings):
        gatherer.add(batch)
    return gatherer.coded()


def _picked(source: Any, roles: list[Role], positions: dict[str, int]) -> Any:
    if library_of(source, "DataFrame") == "pyspark":
        numbered = source.toDF(*(f"c{position}" for position in range(len(source.columns))))
        return nw.from_native(
            numbered.select(*(numbered[f"c{at}"].alias(key) for key, at in positions.items()))
        )
    _check_not_renamed(roles, source.columns)
    picks = (f'{_plain(at, source.types[at])} AS "{key}"' for key, at in positions.items())
    return nw.from_native(source.project(", ".join(picks)))


def _plain(position: int, kind: object) -> str:
    """A relation's column, in a type that means the same on any connection."""
    column = f"#{position + 1}"
    if str(kind) == "TIMESTAMPTZ_NS":  # a cast would round, perhaps into the next month
        return f"make_timestamptz(epoch_ns({column}) // 1000)"
    # Under a connection's own collation, different ids or groups can be equal.
    return f'({column} COLLATE "binary")' if str(kind) == "VARCHAR" else column


def _check_not_renamed(roles: list[Role], names: list[str]) -> None:
    """DuckDB calls the columns score and Score "score" and "Score_1"."""
    for role in roles:
        if role.column not in names and (renamed := f"{role.column}_1") in names:
            raise AuditError(
                f"The relation has no {role} of just that spelling, and DuckDB may have renamed "
                f"it {shown(renamed)}. Spell the name as the relation does."
            )


def duckdb_reads_alike(files: list[File], roles: list[Role], settings: Settings) -> bool:
    """Whether DuckDB would find in these Parquet files the values that are found in memory.

    It takes names that differ in case for one, fills a column that a file spells otherwise with
    blanks, and widens numbers without a trace of the precision that they had.
    """
    layouts = set()
    for file in files:
        with reading(file.path, among_others=len(files) > 1):
            names = file.open(settings, []).names
            used = [names[position] for position in locate(roles, names)]
            types = {field.name: field.type for field in pyarrow.parquet.read_schema(file.path)}
        spellings = Counter(map(folded, names))
        if any(spellings[folded(name)] > 1 or types.get(name) == pa.float16() for name in used):
            return False
        layouts.add(tuple((name, types.get(name)) for name in used))
    return len(layouts) == 1


def from_parquet(
    files: list[File], roles: list[Role], steps: Preparation, keep: Sequence[float]
) -> Coded:
    with _connection() as (connection, _):
        dated = [folded(role.column) for role in roles if role.kind is Kind.DATE]
        _use_zone(connection, files[-1], dated)
        partitioned = any(file.partition for file in files)
        relation = connection.sql(
            f"FROM read_parquet([{', '.join(sql_path(file.path) for file in files)}], "
            f"union_by_name = true, hive_partitioning = {partitioned}, hive_types_autocast = false)"
        )
        return from_engine(relation, roles, steps, keep)


def from_batches(
    batches: Iterator[pa.Table], roles: list[Role], settings: Settings, keep: Sequence[float]
) -> Coded:
    """The files are parsed by the one reader, and only the wanted columns are spooled to disk."""
    with _connection() as (connection, folder):
        path = folder / "rows.parquet"
        kinds = [(role.key, pa.float64() if role.is_number else pa.string()) for role in roles]
        repetitive = [role.key for role in roles if role.is_coded and not role.is_number]
        with pyarrow.parquet.ParquetWriter(
            path, pa.schema(kinds), use_dictionary=repetitive, write_statistics=False
        ) as writer:
            for batch in batches:
                columns = {key: batch[key] for key in writer.schema.names}
                columns |= {key: as_text(batch[key]) for key in repetitive}
                writer.write_table(pa.table(columns).cast(writer.schema))
        relation = connection.sql(f"FROM read_parquet({sql_path(path)}, hive_partitioning = false)")
        return count_in_engine(nw.from_native(relation), roles, settings, keep)


def _use_zone(connection: Any, file: File, dated: list[str]) -> None:
    """Dates count in their column's own time zone, as they do in memory."""
    for field in pyarrow.parquet.read_schema(file.path):
        if folded(field.name) in dated and (zone := getattr(field.type, "tz", None)):
            if zone[0] in "+-" and zone.endswith(":00"):
                zone = f"Etc/GMT{-int(zone[:-3]):+d}"  # DuckDB 1 knows offsets only by these names
            elif zone[0] in "+-":
                zone = f"GMT{zone}"
            connection.execute(f"SET TimeZone = {sql_text(zone)}")


@contextmanager
def _connection() -> Iterator[tuple[Any, Path]]:
    import duckdb

    with _engine_errors(), tempfile.TemporaryDirectory(prefix="fairness-audit-") as folder:
        config: dict[str, Any] = {**_DUCKDB, "temp_directory": str(Path(folder) / "spill")}
        with duckdb.connect(config=config) as connection:
            connection.execute("SET enable_progress_bar = false")
            yield connection, Path(folder)


@contextmanager
def _engine_errors() -> Iterator[None]:
    """Matches errors by their package, so that neither engine has to be imported."""
    try:
        yield
    except Exception as error:
        package = type(error).__module__.lstrip("_").partition(".")[0]
        theirs = package in ("duckdb", "pyspark", "py4j", "narwhals", "pyarrow")
        if not (theirs or isinstance(error, OSError)):
            raise
        if isinstance(error.__cause__ or error.__context__, KeyboardInterrupt):
            raise KeyboardInterrupt from None
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise AuditError(
            f"The table could not be counted: {cause}. Check that it can be queried, and that the "
            "temporary folder (TMPDIR) has room."
        ) from error
