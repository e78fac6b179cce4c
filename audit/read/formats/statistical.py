"""The files of Stata, SAS and SPSS. Values stay codes, and their labels come beside them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from ...errors import AuditError
from ...settings.model import Settings
from ..cells import Table, cell_text, shown
from .frames import open_frame
from .text_files import extension


def open_stata(path: Path, settings: Settings, wanted: Sequence[str]) -> Table:
    with (
        _reading_as("Stata", path),
        pd.read_stata(path, convert_categoricals=False, iterator=True) as reader,
    ):
        frame, label_sets = reader.read(), reader.value_labels()
        # pandas has no public way to tell which set of labels a column uses.
        used = zip(frame.columns, reader._lbllist, strict=True)
    return _labelled(frame, {column: label_sets.get(name, {}) for column, name in used})


def open_sas(path: Path, settings: Settings, wanted: Sequence[str]) -> Table:
    with _reading_as("SAS", path):
        frame = pd.read_sas(path, format="sas7bdat", encoding=_encoding(settings) or "infer")
    return open_frame(frame)


def open_spss_or_transport(path: Path, settings: Settings, wanted: Sequence[str]) -> Table:
    is_transport = extension(path) == ".xpt"
    kind = "SAS transport" if is_transport else "SPSS"
    try:
        import pyreadstat
    except ImportError:
        raise AuditError(
            f"{shown(path.name)} is in {kind} format, which needs one more library. Install it "
            "with: pip install pyreadstat"
        ) from None
    read = pyreadstat.read_xport if is_transport else pyreadstat.read_sav
    with _reading_as(kind, path):
        frame, about = read(str(path), encoding=_encoding(settings))
    return _labelled(frame, about.variable_value_labels)


def _encoding(settings: Settings) -> str | None:
    """None leaves it to the file, which usually states its own."""
    is_default = settings.encoding == Settings.model_fields["encoding"].default
    return None if is_default else settings.encoding


def _labelled(frame: Any, labels: Mapping[str, Mapping[Any, str]]) -> Table:
    by_position = {
        position: {cell_text(code): label for code, label in labels.get(name, {}).items()}
        for position, name in enumerate(frame.columns)
    }
    return replace(open_frame(frame), value_labels=by_position)


@contextmanager
def _reading_as(kind: str, path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # these readers meet a damaged file with errors of any type
        cause = str(error).partition("\n")[0][:200].rstrip(".") or type(error).__name__
        fix = "Name its encoding with --encoding" if isinstance(error, UnicodeError) else None
        raise AuditError(
            f"{shown(path.name)} cannot be read in {kind} format ({cause}). "
            f"{fix or 'Check that it is whole'}, or export it as CSV."
        ) from None
