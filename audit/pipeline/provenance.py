"""What it takes to repeat an audit, with no private paths."""

import base64
import mimetypes
import os
import platform
import shlex
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ..errors import AuditError, flag
from ..read.files import find_files
from ..record import record_file
from ..record.data import Data
from ..record.record import Provenance
from ..settings import PATHS, Settings

_NOT_STORED = ("data", "out", "force", "format")  # they change no figure
_PACKAGES = ("fairness-audit", "fairlearn", "numpy", "pandas", "scipy", "statsmodels")
_LOGO_TYPES = ("image/png", "image/jpeg", "image/svg+xml")
_LARGEST_LOGO = 2_000_000


def stored_settings(settings: Settings) -> dict[str, Any]:
    stored = settings.model_dump(mode="json", exclude={*_NOT_STORED, *PATHS})
    for name in PATHS:
        source = getattr(settings, name)
        if name not in _NOT_STORED:
            stored[name] = Path(source).name if isinstance(source, str | Path) else None
            if source is not None and not stored[name]:
                stored[name] = "DATA"
    return stored


def provenance(settings: Settings, data: Data, inputs: dict[str, str]) -> Provenance:
    words = ["fairness-audit", "run", data.name or "DATA", *_flags(stored_settings(settings))]
    return Provenance(versions=_versions(), command=shlex.join(words), inputs=inputs)


@cache
def _versions() -> dict[str, str]:
    return {"python": platform.python_version(), **{name: version(name) for name in _PACKAGES}}


def _flags(stored: dict[str, Any]) -> Iterator[str]:
    for name, field in Settings.model_fields.items():
        value = stored.get(name, field.default)
        if value == field.default:
            continue
        if value is True:
            yield flag(name)
            continue
        if isinstance(value, dict):
            value = [f"{key}={_typed(item)}" if key else item for key, item in value.items()]
        for item in map(_typed, value if isinstance(value, list) else [value]):
            yield from [f"{flag(name)}={item}"] if item.startswith("-") else [flag(name), item]


def _typed(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(_typed, value))
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def input_files(source: object, settings: Settings) -> list[Path]:
    """Every file that an audit reads."""
    tables = (table for table in (source, settings.fit_on) if isinstance(table, str | os.PathLike))
    records = (record_file(path) for path in (settings.rules, settings.previous) if path)
    files = [file.path for table in tables for file in find_files(Path(table))[1]]
    return [*files, *records, *filter(None, [settings.logo])]


def embedded_logo(path: Path | None) -> str | None:
    """The record holds the logo, so that it renders anywhere and fetches nothing."""
    if path is None:
        return None
    kind = mimetypes.guess_type(path)[0]
    try:
        if kind not in _LOGO_TYPES or path.stat().st_size > _LARGEST_LOGO:
            raise AuditError(f"--logo takes a PNG, JPEG or SVG file of up to 2 MB, but got {path}.")
        return f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
    except OSError as error:
        raise AuditError(f"Cannot read {path}: {error.strerror}. Check --logo.") from None
