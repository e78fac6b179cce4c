"""From a path to the files that it stands for, each opened as a table."""

import glob
import lzma
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote

import pyarrow as pa

from ...errors import AuditError, suggestion
from ...files import SUPERSEDED, is_our_output
from ...files.content import sha256
from ...record import RECORD_NAME
from ...settings.model import Settings
from ..cells import Batch, Table, shown
from .delimited import open_delimited
from .frames import open_feather, open_parquet
from .json_records import open_json
from .statistical import open_sas, open_spss_or_transport, open_stata
from .text_files import extension
from .workbook import open_workbook

_OPENERS = {
    **dict.fromkeys((".csv", ".tsv", ".tab", ".psv"), open_delimited),
    **dict.fromkeys((".parquet", ".pq", ".parq"), open_parquet),
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), open_workbook),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), open_json),
    **dict.fromkeys((".feather", ".arrow"), open_feather),
    **dict.fromkeys((".sav", ".zsav", ".xpt"), open_spss_or_transport),
    ".dta": open_stata,
    ".sas7bdat": open_sas,
}
_R_FILES = (".rda", ".rdata", ".rds")
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, pa.ArrowException)


@dataclass(frozen=True)
class File:
    path: Path
    partition: dict[str, str]  # columns that its folders stand for: year=2026/

    @property
    def is_parquet(self) -> bool:
        return _OPENERS.get(extension(self.path)) is open_parquet

    @property
    def is_json(self) -> bool:
        return _OPENERS.get(extension(self.path)) is open_json

    def open(self, settings: Settings, wanted: Sequence[str]) -> Table:
        if extension(self.path) in _R_FILES:
            raise AuditError(
                f"{shown(self.path.name)} is an R file, which cannot be read. In R, save the table "
                'with write.csv(table, "table.csv", row.names = FALSE).'
            )
        opener = _OPENERS.get(extension(self.path), open_delimited)
        table = opener(self.path, settings, wanted)
        width = len(table.names)
        extra = {name: value for name, value in self.partition.items() if name not in table.names}
        values = list(extra.values())

        def batches(positions: Sequence[int]) -> Iterator[Batch]:
            inner = [position for position in positions if position < width] or [0]
            for batch in table.batches(inner):
                rows = len(batch.columns[0])
                columns = [
                    batch.columns[inner.index(at)]
                    if at < width
                    else pa.repeat(values[at - width], rows)
                    for at in positions
                ]
                yield replace(batch, columns=columns)

        return replace(table, names=[*table.names, *extra], batches=batches) if extra else table


@contextmanager
def reading(path: Path, *, among_others: bool = False) -> Iterator[None]:
    """Turn what can go wrong with a file into a message that names it."""
    try:
        yield
    except AuditError as error:
        if among_others:
            raise AuditError(f"In {printable_path(path)}: {error}") from None
        raise
    except (OSError, UnicodeError, *_DAMAGE) as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise AuditError(
            f"{shown(path.name)} cannot be read: {cause.rstrip('.')}. Check that it is whole, "
            "that you may read it, and that its extension tells its format."
        ) from None


def printable_path(path: Path) -> str:
    return shown("/".join(path.parts[-2:]))


def find_files(source: Path) -> tuple[str, list[File]]:
    """A name for the data, and its files in a fixed order."""
    with reading(source):
        source = source.expanduser() if source.parts[:1] == ("~",) else source
        if source.is_file():
            return source.name, [File(source, {})]
        if source.is_dir():
            root, found = source, _tables_under(source)
        elif source.exists():
            raise AuditError(
                f"{shown(source.name)} is a pipe or a device. Save it to a file first."
            )
        else:
            root, found = _matches(source)
        files = [File(path, _partition(path.relative_to(root))) for path in sorted(set(found))]
    if not files:
        raise AuditError(
            f"There are no CSV, Parquet, Excel or other table files in {shown(source.name)}."
        )
    if len({_OPENERS.get(extension(file.path)) for file in files}) > 1:
        raise AuditError(
            f"{shown(source.name)} holds files of several formats. Choose among them with a "
            f"pattern, such as {shown('*' + files[0].path.suffix)}."
        )
    return root.resolve().name, files


def _tables_under(folder: Path) -> list[Path]:
    for log in ("_delta_log", ".hoodie", "metadata/version-hint.text"):
        if (folder / log).exists():
            raise AuditError(
                f"{shown(folder.name)} is a versioned table, whose files include deleted rows. "
                "Open it in Spark or DuckDB, and pass the frame or relation to audit()."
            )
    return [
        path
        for path in folder.rglob("*")
        if extension(path) in _OPENERS
        and path.is_file()
        and not any(_is_aside(part) for part in path.relative_to(folder).parts)
        and not _is_a_report(path, folder)
    ]


def _is_a_report(path: Path, folder: Path) -> bool:
    """One of our own files under the folder: listed, set aside, or beside a record."""
    inner = path.relative_to(folder).parts[:-1]
    return (
        is_our_output(path)
        or SUPERSEDED in inner
        or path.name == RECORD_NAME
        or (bool(inner) and (path.parent / RECORD_NAME).exists())
    )


def _is_aside(name: str) -> bool:
    """Spark's and Excel's own files, and hidden ones."""
    return name.startswith((".", "_", "~$")) and "=" not in name


def _matches(pattern: Path) -> tuple[Path, list[Path]]:
    root = next((up for up in pattern.parents if not glob.has_magic(str(up))), pattern)
    matches = [Path(match) for match in glob.glob(str(pattern), recursive=True)]  # noqa: PTH207
    matches = [
        match for match in matches if not (_is_aside(match.name) or _is_a_report(match, root))
    ]
    if not matches:
        beside = [path.name for path in root.iterdir()] if root.is_dir() else []
        raise AuditError(
            f'There is no file "{pattern}".'
            + (suggestion(pattern.name, beside) or " Check the path.")
        )
    return root, [path for at in matches for path in (_tables_under(at) if at.is_dir() else [at])]


def _partition(relative: Path) -> dict[str, str]:
    pairs = (part.split("=", 1) for part in relative.parent.parts if "=" in part)
    return {
        unquote(name): "" if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value)
        for name, value in pairs
    }


def sha256_of(files: Sequence[File]) -> str:
    """Of the file or, for several, of their hashes and partitions in sorted order."""
    lines = []
    for file in files:
        with reading(file.path):
            digest = sha256(file.path)
        lines.append("/".join([digest, *map("=".join, file.partition.items())]))
    if len(files) == 1 and not files[0].partition:
        return lines[0]
    return sha256("\n".join(sorted(lines)).encode(errors="replace"))
