"""What it takes to repeat an audit, with no private paths."""

import os
import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path

from ..read import find_files
from ..record import record_file
from ..record.data import Data
from ..record.record import Provenance
from ..settings import Settings
from ..settings.command import command_of
from ..settings.options import Options
from ..settings.stored import StoredSettings

_PACKAGES = (
    "fairness-audit", "fairlearn", "numpy", "pandas", "scipy", "statsmodels", "matplotlib",
    "weasyprint",
)  # fmt: skip


def provenance(settings: Options, data: Data, inputs: dict[str, str]) -> Provenance:
    command = command_of(data.name, StoredSettings.of(settings))
    return Provenance(versions=_versions(), command=command, inputs=inputs)


@cache
def _versions() -> dict[str, str]:
    return {"python": platform.python_version(), **{name: version(name) for name in _PACKAGES}}


def input_files(source: object, settings: Settings) -> list[Path]:
    """Every file that an audit reads."""
    given = source, settings.join, settings.fit_on
    tables = (table for table in given if isinstance(table, str | os.PathLike))
    earlier = (settings.rules, settings.previous)
    records = (record_file(path) for path in earlier if isinstance(path, Path))
    files = [file.path for table in tables for file in find_files(Path(table))[1]]
    return [*files, *records, *filter(None, [settings.logo])]
