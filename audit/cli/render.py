"""Write an audit's documents again, from its record alone."""

import argparse
from pathlib import Path

from ..errors import AuditError
from ..settings import make_settings
from .options import LAYOUT, add_options, add_record, given
from .output import print_written


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_record(parser)
    parser.add_argument(
        "--out", metavar="FOLDER", help="where to write (default: beside the record)"
    )
    add_options(parser, ["format", "force", "suppress_below", *LAYOUT])


def execute(arguments: argparse.Namespace) -> int:
    settings = make_settings(given(arguments))
    record: Path = arguments.record
    beside = record if record.is_dir() else record.parent
    folder = settings.out or beside
    if settings.suppress_below and folder.resolve() == beside.resolve():
        raise AuditError(
            "--suppress-below writes a copy to publish, which must not be mixed with the record "
            "that it is made from. Name another folder with --out."
        )
    from ..api import history, load
    from ..record.files import stored_history

    layout = {name: getattr(arguments, name) for name in LAYOUT}
    if stored_history(record):
        pages = settings.format or ["html", "pdf"]
        saved = history(record, suppress_below=settings.suppress_below)
        print_written(saved.save(folder, format=pages, force=settings.force, **layout))
        return 0
    options = {name: getattr(settings, name) for name in ("format", "force", "suppress_below")}
    print_written(load(record).save(folder, **options, **layout))
    return 0
