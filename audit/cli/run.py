"""Audit a table, and write the report."""

import argparse
import warnings
from pathlib import Path

from ..progress import tell
from ..settings import OPTIONS, Settings, make_settings, require_columns
from ..settings.options import STATED_RULES
from ..words import printable
from .options import add_options, given
from .output import print_written, showing_progress

_VERDICTS = {0: "every check passes", 1: "failed", 3: "undecided"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s DATA --score COLUMN --outcome COLUMN --group COLUMN [options]"
    parser.epilog = "Exit status: 0 done; 2 could not run; with --gate, 1 failed and 3 undecided."
    parser.add_argument("data", nargs="?", metavar="DATA", help=OPTIONS["data"].help)
    parser.add_argument(
        "--config", type=Path, metavar="FILE", help="an audit.toml; flags override it"
    )
    add_options(parser, [name for name in OPTIONS if name != "data"], grouped=True)


def execute(arguments: argparse.Namespace) -> int:
    settings = make_settings(given(arguments), arguments.config)
    if not settings.rules:  # frozen rules bring their own columns
        require_columns(settings)
    return audit_and_save(settings)


def audit_and_save(settings: Settings) -> int:
    with showing_progress():
        tell("Starting")
        from ..api import audit_with
        from ..pipeline.unused import unused_options
        from ..render.terminal import summary

        result = audit_with(None, settings)
        written = result.save()
    for note in unused_options(settings, result.record):
        warnings.warn(note, stacklevel=1)
    print(f"{summary(result.record)}\n")
    print_written(written)
    if settings.gate:
        kind = "" if settings.gate in STATED_RULES else ", a hypothetical rule"
        if settings.gated_challenger:
            kind = ", a challenger"
        print(printable(f"Gate on {settings.gate}{kind}: {_VERDICTS[result.exit_status]}."))
        for check in result.record.findings:
            if check.check and check.strategy == settings.gate and check.status != "pass":
                by = f", by {check.attribute}" if check.attribute else ""
                state = "fail" if check.status == "fail" else "undecided"
                print(printable(f"  {state}: {check.headline}{by}. {check.message}"))
    return result.exit_status
