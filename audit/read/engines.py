"""Hand a relation, a Spark frame or large files to the counting query."""

import glob
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import narwhals as nw
import pyarrow as pa
import pyarrow.parquet

from ..errors import AuditError
from ..settings.model import Settings
from .files import File, reading
from .frames import library_of
from .ledger import Coded
from .roles import Role, locate
from .shrink import shrink

_DUCKDB = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "memory_limit": "800MB",
    "preserve_insertion_order": False,
    "threads": min(os.cpu_count() or 1, 4),  # each needs its share of the memory
}


def from_engine(source: Any, roles: list[Role], settings: Settings, keep: Sequence[float]) -> Coded:
    with _engine_errors():
        # By position, so that nothing in a column's name can act in a query.
        pairs = list(zip(roles, locate(roles, source.columns), strict=True))
        if library_of(source, "DataFrame") == "pyspark":
            numbered = source.toDF(*(f"c{position}" for position in range(len(source.columns))))
            native = numbered.select(*(numbered[f"c{at}"].alias(role.key) for role, at in pairs))
        else:
            native = source.project(", ".join(f'#{at + 1} AS "{role.key}"' for role, at in pairs))
        return shrink(nw.from_native(native), roles, settings, keep)


def from_parquet(
    files: list[File], roles: list[Role], settings: Settings, keep: Sequence[float]
) -> Coded:
    # DuckDB would fill a column that some file lacks with blanks.
    for file in files:
        with reading(file.path, among_others=len(files) > 1):
            names = file.open(settings, []).names
            positions = dict(zip(roles, locate(roles, names), strict=True))
    with _connection() as (connection, _):
        dated = [names[at] for role, at in positions.items() if role.option == "date_column"]
        _use_zone(connection, files[-1], dated)
        partitioned = any(file.partition for file in files)
        relation = connection.sql(
            f"FROM read_parquet([{', '.join(_literal(file.path) for file in files)}], "
            f"union_by_name = true, hive_partitioning = {partitioned}, hive_types_autocast = false)"
        )
        return from_engine(relation, roles, settings, keep)


def from_batches(
    batches: Iterator[pa.Table], roles: list[Role], settings: Settings, keep: Sequence[float]
) -> Coded:
    """Text files are parsed by the one reader, and only the wanted columns are spooled to disk."""
    with _connection() as (connection, folder):
        path = folder / "rows.parquet"
        kinds = [(role.key, pa.float64() if role.is_number else pa.string()) for role in roles]
        repetitive = [role.key for role in roles if role.is_coded and not role.is_number]
        with pyarrow.parquet.ParquetWriter(
            path, pa.schema(kinds), use_dictionary=repetitive, write_statistics=False
        ) as writer:
            for batch in batches:
                writer.write_table(batch.cast(writer.schema))
        relation = connection.sql(f"FROM read_parquet({_literal(path)}, hive_partitioning = false)")
        return shrink(nw.from_native(relation), roles, settings, keep)


def _literal(path: Path) -> str:
    """An absolute path cannot be taken for an address, nor an escaped one for a pattern."""
    return _quoted(glob.escape(str(path.absolute())))


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _use_zone(connection: Any, file: File, dated: list[str]) -> None:
    """Dates count in their column's own time zone, as they do in memory."""
    for field in pyarrow.parquet.read_schema(file.path):
        if field.name in dated and (zone := getattr(field.type, "tz", None)):
            if zone[0] in "+-" and zone.endswith(":00"):
                zone = f"Etc/GMT{-int(zone[:-3]):+d}"  # DuckDB 1 knows offsets only by these names
            elif zone[0] in "+-":
                zone = f"GMT{zone}"
            connection.execute(f"SET TimeZone = {_quoted(zone)}")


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
