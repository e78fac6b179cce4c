"""List a table's columns, and write an audit.toml to edit."""

import argparse
import json
import os
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from ..settings import OPTIONS, Settings, make_settings
from ..settings.models import MODEL_OPTIONS
from ..settings.shell import command_line
from ..words import folded, printable
from .options import add_options, describe, given, is_repeatable
from .output import print_written


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA", help=OPTIONS["data"].help)
    parser.add_argument(
        "--out",
        dest="config",
        type=Path,
        default=Path("audit.toml"),
        metavar="FILE",
        help="(default: audit.toml)",
    )
    parser.add_argument(
        "--force",
        dest="replace",
        action="store_true",
        help="replace the file, and keep it in superseded/",
    )
    add_options(parser, ["join", "sheet", "encoding", "decimal"])


def execute(arguments: argparse.Namespace) -> int:
    config: Path = arguments.config
    options = given(arguments)
    join = options.pop("join", None)
    settings = make_settings(options)
    from ..files import write_file
    from ..read import describe_columns, roles_in, suggested_settings
    from ..read.describe import SAMPLE_ROWS

    columns, keys = describe_columns(arguments.data, settings), []
    options["data"] = _as_seen_from(config.parent, arguments.data).as_posix()
    if join:
        theirs = describe_columns(join, settings.model_copy(update={"sheet": None}))
        names = {folded(column.name) for column in columns}
        shared = [column for column in theirs if folded(column.name) in names]
        # The key is the most varied column that both have or, failing that, one of each table.
        may_be_keys = [[c for c in table if c.may_be_key] for table in (columns, theirs)]
        choices = [shared] if shared else may_be_keys
        keys = [max(among, key=lambda column: column.distinct).name for among in choices if among]
        columns += [column for column in theirs if column not in shared]
        options["join"] = _as_seen_from(config.parent, Path(join)).as_posix()
    roles = roles_in(columns) | dict.fromkeys(keys, "on")
    suggested = suggested_settings(columns, roles) | ({"on": "=".join(keys)} if keys else {})
    width = min(max(len(column.name) for column in columns), 30)
    listing = [
        printable(" ".join(f"{c.name:{width}}  {c.kind}{_values(c.values)}".splitlines()))
        + f"  → {roles.get(c.name)}?" * (c.name in roles)
        for c in columns
    ]
    text = "\n".join(_toml(listing, options, suggested)) + "\n"
    write_file(
        config,
        lambda draft: draft.write_text(text, encoding="utf-8"),
        inputs=[arguments.data, Path(join)] if join else [arguments.data],
        force=arguments.replace,
    )
    print(f"The columns, going by the first {SAMPLE_ROWS:,} rows at most:")
    print("\n".join(listing), end="\n\n")
    print_written([config])
    command = command_line(["fairness-audit", "run", "--config", config.as_posix()])
    print(printable(f"Switch on the settings that are right, then run: {command}"))
    return 0


def _as_seen_from(folder: Path, path: Path) -> Path:
    try:
        return Path(os.path.relpath(path, folder))
    except ValueError:  # on Windows, it is on another drive
        return path.absolute()


def _values(values: tuple[str, ...]) -> str:
    return f": {', '.join(values)}" if values else ""


def _toml(listing: list[str], options: dict[str, Any], suggested: dict[str, Any]) -> Iterator[str]:
    yield "# To use a setting, remove its # and fill it in. Paths are relative to this file."
    yield "#\n# The table's columns, and the settings that their names and values suggest:"
    yield from (f"#   {line}" for line in listing)
    for section, names in groupby(OPTIONS, lambda name: OPTIONS[name].section):
        yield f"\n# ---- {section.capitalize()} ----"
        for name in names:
            value = json.dumps((suggested | options).get(name, _example(name)), ensure_ascii=False)
            setting = f"{'' if name in options else '# '}{name} = {value}"
            yield f"{setting:44}  # {describe(name).removesuffix('; repeatable')}"


def _example(name: str) -> Any:
    default = Settings.model_fields[name].default
    if is_repeatable(name) and name not in MODEL_OPTIONS:
        return [OPTIONS[name].metavar]
    if default is False:
        return True
    return OPTIONS[name].metavar if default is None else default
