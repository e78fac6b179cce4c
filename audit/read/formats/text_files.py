"""Open a file as text, whatever it is compressed with."""

import bz2
import gzip
import io
import lzma
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import pyarrow as pa

from ...errors import AuditError
from ..cells import shown


def _only_member(path: Path) -> Any:
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/")]
        names = [name for name in names if not name.startswith("__MACOSX")]
        if len(names) != 1:
            raise AuditError(
                f"{shown(path.name)} holds {len(names)} files. Unpack it, and name the table."
            )
        return archive.open(names[0])


_UNPACKERS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": _only_member,
    ".zst": lambda path: pa.input_stream(path, compression="zstd"),
}


def extension(path: Path) -> str:
    """The extension that tells the format: ".csv" for scores.CSV.gz."""
    suffix = path.suffix.lower()
    return Path(path.stem).suffix.lower() if suffix in _UNPACKERS else suffix


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    """Any line end reads as a line feed, and a byte order mark is skipped."""
    try:
        is_utf8 = "é".encode(encoding, "replace") == "é".encode()
    except (LookupError, ValueError):
        raise AuditError(
            f"--encoding {shown(encoding)} is not known. Usual ones are utf-8, cp1252 and utf-16."
        ) from None
    unpack = _UNPACKERS.get(path.suffix.lower())
    try:
        with (
            unpack(path) if unpack else path.open("rb") as raw,
            io.TextIOWrapper(raw, "utf-8-sig" if is_utf8 else encoding) as text,
        ):
            yield text
    except UnicodeError:
        raise wrong_encoding(path, encoding) from None


def wrong_encoding(path: Path, encoding: str) -> AuditError:
    return AuditError(
        f"{shown(path.name)} is not {encoding} text. Name its encoding with --encoding (cp1252 "
        'and utf-16 are usual on Windows), or save it as "CSV UTF-8".'
    )
