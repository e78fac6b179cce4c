"""Follow audits over time, from their records alone."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import AuditError
from ..settings import make_settings
from .options import LAYOUT, add_options
from .output import print_written

if TYPE_CHECKING:
    from ..api import Comparison, HistoryResult

_VERDICTS = {0: "no regression is seen", 1: "there is a regression", 3: "it cannot be decided"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Exit status: 0 done; 2 could not run; with --gate, 1 a regression in the latest period "
        "and 3 undecided."
    )
    parser.add_argument(
        "audits",
        type=Path,
        nargs="+",
        metavar="AUDIT",
        help="audits, or the folder that holds them",
    )
    parser.add_argument(
        "--gate",
        nargs="?",
        const="",
        metavar="STRATEGY",
        help="exit with 1 if the latest period is a regression, 3 if undecided",
    )
    add_shared(parser, "history", "the strategy to follow (default: the one with a lasting rule)")


def add_shared(parser: argparse.ArgumentParser, folder: str, strategy: str) -> None:
    """The options that `compare` has too."""
    parser.add_argument("--strategy", metavar="NAME", help=strategy)
    parser.add_argument(
        "--out", metavar="FOLDER", help=f"where to write (default: reports/{folder})"
    )
    parser.add_argument(
        "--format",
        action="append",
        metavar="NAME",
        help="html, pdf, json (default: all); repeatable",
    )
    parser.add_argument("--force", action="store_true", help="replace files made from other audits")
    parser.add_argument("--suppress-below", metavar="N", help="withhold groups under N people")
    add_options(parser, LAYOUT)


def execute(arguments: argparse.Namespace) -> int:
    check_shared(arguments)
    if arguments.gate and arguments.strategy not in (None, arguments.gate):
        raise AuditError("A history follows one strategy. Give --gate or --strategy, or the same.")
    strategy = arguments.gate or arguments.strategy
    from ..api import history

    result = history(arguments.audits, strategy=strategy, suppress_below=arguments.suppress_below)
    save_and_print(result, arguments)
    if arguments.gate is None:
        return 0
    print(f"Gate on {result.record.strategy}: {_VERDICTS[result.exit_status]}.")
    return result.exit_status


def check_shared(arguments: argparse.Namespace) -> None:
    names = ("format", "suppress_below", *LAYOUT)
    make_settings({name: getattr(arguments, name) for name in names})


def save_and_print(result: "HistoryResult | Comparison", arguments: argparse.Namespace) -> None:
    from ..render.history.terminal import summary

    layout = {name: getattr(arguments, name) for name in LAYOUT}
    written = result.save(arguments.out, format=arguments.format, force=arguments.force, **layout)
    print(f"{summary(result.record)}\n")
    print_written(written)
