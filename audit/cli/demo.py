"""Audit a built-in example on simulated data."""

import argparse
import tempfile
from pathlib import Path

from ..examples import EXAMPLES
from ..settings import make_settings
from .options import add_options, given
from .output import print_written
from .run import audit_and_save


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "example",
        nargs="?",
        default="thresholds",
        choices=[*EXAMPLES, "all"],
        help="thresholds (the default) compares one threshold with thresholds by group",
    )
    add_options(parser, ["out", "format", "force", "paper", "date"])


def execute(arguments: argparse.Namespace) -> int:
    from ..files import SINGLE, write_folder

    several = arguments.example == "all"
    for name in EXAMPLES if several else [arguments.example]:
        example = EXAMPLES[name]
        out = Path(
            arguments.out or "reports", example.folder if several or not arguments.out else ""
        )
        tables = {example.file_name: example.table()}
        tables |= {example.joined[0]: example.joined[1]()} if example.joined else {}
        with tempfile.TemporaryDirectory() as folder:
            paths = {
                option: Path(folder, name)
                for option, name in zip(("data", "join"), tables, strict=False)
            }
            for path in paths.values():
                path.write_bytes(tables[path.name])
            audit_and_save(make_settings(example.options | given(arguments) | paths | {"out": out}))
        if example.keeps_table:
            print_written(write_folder(out, tables, SINGLE, force=bool(arguments.force)))
    return 0
