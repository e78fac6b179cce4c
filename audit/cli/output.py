"""What the commands print."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..progress import told_to
from ..words import printable

_PATIENCE = 3.0  # seconds between the lines of a log; a terminal has one line, which is rewritten


@contextmanager
def showing_progress() -> Iterator[None]:
    is_terminal, last, shown = sys.stderr.isatty(), time.monotonic(), ""

    def show(step: str) -> None:
        nonlocal last, shown
        if is_terminal:
            print(f"\r{step.ljust(len(shown))}\r", end="", file=sys.stderr, flush=True)
            shown = step
        elif step and time.monotonic() - last > _PATIENCE:
            print(step, file=sys.stderr)
            last = time.monotonic()

    try:
        with told_to(lambda step: show(f"{step}…")):
            yield
    finally:
        show("")


def print_written(paths: Iterable[Path]) -> None:
    for path in paths:
        print(printable(f"Wrote {path}"))
