"""Set two audits side by side, such as the model in use and its challenger."""

import argparse
from pathlib import Path

from .history import add_shared, check_shared, save_and_print
from .options import add_record


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_record(parser, "a")
    parser.add_argument("b", type=Path, metavar="B", help="the audit to set beside it")
    add_shared(parser, "compare", "the strategy of both (default: each one's first)")


def execute(arguments: argparse.Namespace) -> int:
    check_shared(arguments)
    from ..api import compare

    options = {"strategy": arguments.strategy, "suppress_below": arguments.suppress_below}
    save_and_print(compare(arguments.a, arguments.b, **options), arguments)
    return 0
