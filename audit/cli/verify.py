"""Compute an audit again from its data, and name any figure or page that differs."""

import argparse
from pathlib import Path

from ..errors import flag
from ..words import counted, listed, printable
from .options import add_record
from .output import showing_progress

_FURTHER_INPUTS = ("join", "fit_on", "rules", "previous")
_MOST_NAMED = 12


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Exit status: 0 all that was checked agrees; 1 something differs; 2 could not run."
    )
    add_record(parser)
    parser.add_argument("data", type=Path, metavar="DATA", help="the table that was audited")
    for name in _FURTHER_INPUTS:
        parser.add_argument(flag(name), type=Path, metavar="FILE", help="if the audit was given it")
    parser.add_argument(
        "--templates", type=Path, metavar="FOLDER", help="if the PDF was made with them"
    )
    parser.add_argument("--all", action="store_true", help="name every difference")


def execute(arguments: argparse.Namespace) -> int:
    from ..verify import verify

    inputs = {name: getattr(arguments, name) for name in _FURTHER_INPUTS}
    with showing_progress():
        outcome = verify(arguments.record, arguments.data, inputs, arguments.templates)
    if found := outcome.differences:
        named = found if arguments.all else found[:_MOST_NAMED]
        rest = ["Give --all to see the rest."] * (len(named) < len(found))
        _print(f"Not verified: {counted(len(found), 'difference', 'differences')}.", named + rest)
    elif outcome.own_functions:
        names = listed(outcome.own_functions)
        print(printable(f"Verified in part, as the record cannot hold the code of {names}."))
    elif outcome.earlier:
        print(printable(f"Verified in part, as the record says that {outcome.earlier} made it."))
    else:
        print("Verified: all that was checked agrees.")
    for note in outcome.notes:
        print(printable(note))
    if found:
        return 1
    _print("Checked:", outcome.checked)
    _print("Not checked:", outcome.unchecked)
    if outcome.changed_verdicts:
        _print(
            "Today's method would change these verdicts. That is no failure:",
            outcome.changed_verdicts,
        )
    elif outcome.earlier and not outcome.own_functions:
        print("Today's method gives the same checks and gate, and the same subjects on page one.")
    return 0


def _print(heading: str, lines: list[str]) -> None:
    print(heading)
    for line in dict.fromkeys(lines):
        print(printable(f"  {line}"))
