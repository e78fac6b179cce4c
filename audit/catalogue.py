"""Analyses, strategies and standards are found by their file names, so none is listed anywhere.

Listing names imports nothing, so that a mistake in the options is reported at once.
"""

import importlib
import pkgutil
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Literal

Kind = Literal["analyses", "strategies", "standards"]
Stage = Literal["rows", "measure", "findings", "publish", "report", "tables"]


def names(kind: Kind) -> list[str]:
    found = pkgutil.iter_modules([str(Path(__file__).with_name(kind))])
    return sorted(module.name.replace("_", "-") for module in found)


def module(kind: Kind, name: str) -> ModuleType:
    return importlib.import_module(f".{kind}.{name.replace('-', '_')}", __package__)


@cache
def analyses(stage: Stage) -> dict[str, ModuleType]:
    """By name and in order, each analysis's module for this stage, where it has one."""
    folders = sorted(
        (module("analyses", name) for name in names("analyses")), key=lambda f: f.ORDER
    )
    return {
        folder.__name__.rpartition(".")[2]: importlib.import_module(name)
        for folder in folders
        if find_spec(name := f"{folder.__name__}.{stage}")
    }
