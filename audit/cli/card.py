"""Write a model card, or update our section of one."""

import argparse
from pathlib import Path

from ..settings import make_settings
from .options import add_options, add_record
from .output import print_written


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_record(parser)
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--into", type=Path, metavar="FILE", help="a card to update, such as README.md"
    )
    where.add_argument(
        "--out",
        type=Path,
        metavar="FOLDER",
        help="where to write model-card.md (default: beside the record)",
    )
    parser.add_argument(
        "--strategy", metavar="NAME", help="the rule to describe (default: the audit's first)"
    )
    add_options(parser, ["suppress_below", "templates"])


def execute(arguments: argparse.Namespace) -> int:
    settings = make_settings({n: getattr(arguments, n) for n in ("suppress_below", "templates")})
    from ..api import load

    record: Path = arguments.record
    beside = record if record.is_dir() else record.parent
    written = load(record).card(
        None if arguments.into else arguments.out or beside,
        into=arguments.into,
        strategy=arguments.strategy,
        suppress_below=settings.suppress_below,
        templates=settings.templates,
    )
    print_written(written)
    return 0
