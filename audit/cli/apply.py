"""Add an audited rule's decisions to a new table."""

import argparse
from pathlib import Path

from ..settings import Settings
from ..words import counted
from .options import add_options, add_record
from .output import print_written

_READING = ("score", "id", "unknown", "sheet", "encoding", "decimal")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_record(parser)
    parser.add_argument("data", type=Path, metavar="DATA", help="the people to decide on")
    parser.add_argument("--strategy", required=True, metavar="NAME", help="whose rule to use")
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="FILE",
        help="a .csv, .tsv, .parquet, .xlsx or .jsonl",
    )
    parser.add_argument(
        "--column", default="flagged", metavar="NAME", help="the new column (default: flagged)"
    )
    parser.add_argument(
        "--force", action="store_true", help="replace the file, and keep it in superseded/"
    )
    add_options(parser, _READING)


def execute(arguments: argparse.Namespace) -> int:
    out: Path = arguments.out
    from ..api import load
    from ..files import write_file
    from ..pipeline.provenance import input_files
    from ..record import record_file

    rule = load(arguments.record).rule(arguments.strategy)
    reading = {name: getattr(arguments, name) for name in _READING}
    made = write_file(
        out,
        lambda draft: rule.write(arguments.data, draft, arguments.column, reading),
        inputs=[*input_files(arguments.data, Settings()), record_file(arguments.record)],
        force=arguments.force,
    )
    print(f"Flagged {made.flagged:,} of {counted(made.rows, 'row', 'rows')}.")
    for rows, what in (
        (made.no_score, "had no score, and got no decision"),
        (made.unseen_group, "had a group that the audit never saw, and got the overall threshold"),
        (made.unknown_group, "had no known group, and got the overall threshold"),
    ):
        if rows:
            print(f"{counted(rows, 'row', 'rows')} {what}.")
    print_written([out])
    return 0
