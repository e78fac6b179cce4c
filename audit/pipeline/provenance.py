"""What it takes to repeat an audit, with no private paths."""

import os
import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ..read import find_files
from ..record import record_file
from ..record.data import Data
from ..record.record import Provenance
from ..settings import PATHS, Settings
from ..settings.command import command_of

_NOT_STORED = ("data", "out", "force", "format")  # they change no figure
_PACKAGES = (
    "fairness-audit", "fairlearn", "numpy", "pandas", "scipy", "statsmodels", "matplotlib",
    "weasyprint",
)  # fmt: skip


def stored_settings(settings: Settings) -> dict[str, Any]:
    stored = settings.model_dump(mode="json", exclude={*_NOT_STORED, *PATHS})
    for name in PATHS:
        source = getattr(settings, name)
        if name not in _NOT_STORED:
            stored[name] = Path(source).name if isinstance(source, str | Path) else None
            if source is not None and not stored[name]:
                stored[name] = "RECORD" if name in ("rules", "previous") else "DATA"
    return stored


def provenance(settings: Settings, data: Data, inputs: dict[str, str]) -> Provenance:
    command = command_of(data.name, stored_settings(settings))
    return Provenance(versions=_versions(), command=command, inputs=inputs)


@cache
def _versions() -> dict[str, str]:
    return {"python": platform.python_version(), **{name: version(name) for name in _PACKAGES}}


def input_files(source: object, settings: Settings) -> list[Path]:
    """Every file that an audit reads."""
    tables = (table for table in (source, settings.fit_on) if isinstance(table, str | os.PathLike))
    earlier = (settings.rules, settings.previous)
    records = (record_file(path) for path in earlier if isinstance(path, Path))
    files = [file.path for table in tables for file in find_files(Path(table))[1]]
    return [*files, *records, *filter(None, [settings.logo])]
