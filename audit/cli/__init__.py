"""The command. Its modules import the engine only once the options are known to be sound."""

import gc
import io
import os
import signal
import sys
import warnings
from collections.abc import Sequence

from ..errors import AuditError
from ..words import printable
from . import apply, card, compare, demo, history, init, render, run, verify
from .options import Parser

_COMMANDS = (run, demo, init, render, verify, apply, history, compare, card)


def start() -> int:
    """`main`, with the set-up that suits a process of its own."""
    gc.set_threshold(200_000)  # imports and page layout make millions of objects that all live on
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # end quietly when piped into `head`
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # not every terminal can show "≥"
    status = main()
    gc.freeze()  # or the interpreter would go through them all as it ends
    return status


def main(argv: Sequence[str] | None = None) -> int:
    parser = build_parser()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", UserWarning)
            warnings.showwarning = lambda message, *_: _tell(f"Note: {message}")
            arguments = parser.parse_args(argv)
            if "execute" not in arguments:
                parser.print_help()
                return 2
            return int(arguments.execute(arguments))
    except AuditError as error:
        _tell(f"Error: {error.with_flags}")
    except MemoryError:
        _tell("Error: out of memory. Save the table as Parquet, which is read in pieces.")
    except KeyboardInterrupt:
        _tell("Stopped. Nothing was left half-written.")
        return 130
    except Exception as error:  # Python's own status for a crash, 1, would read as a failed check
        if os.environ.get("FAIRNESS_AUDIT_DEBUG"):
            raise
        _tell(
            f"Error: this is a fault in fairness-audit, not in your input: {error!r}. Please "
            "report it, with what FAIRNESS_AUDIT_DEBUG=1 prints."
        )
    return 2


def build_parser() -> Parser:
    parser = Parser(
        prog="fairness-audit",
        description="From a table of scores, outcomes and groups to an audit that can be filed.",
        epilog="Start with: fairness-audit demo",
    )
    parser.add_version()
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in _COMMANDS:
        name, summary = module.__name__.rpartition(".")[2], module.__doc__ or ""
        command = commands.add_parser(name, help=summary.splitlines()[0], description=summary)
        module.add_arguments(command)
        command.set_defaults(execute=module.execute)
    return parser


def _tell(message: str) -> None:
    print(printable(message), file=sys.stderr)
