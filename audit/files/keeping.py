"""Set files aside, where nothing overwrites them later."""

import itertools
import os
import shutil
import warnings
from contextlib import suppress
from pathlib import Path

from ..words import listed

SUPERSEDED = "superseded"


def keep(folder: Path, names: list[str]) -> Path:
    """Copy files that belong together to the first place where none of their names is taken."""
    places = (folder / SUPERSEDED / f"{n if n > 1 else ''}" for n in itertools.count(1))
    aside = next(p for p in places if not any(os.path.lexists(p / name) for name in names))
    try:
        for name in names:
            aside.mkdir(parents=True, exist_ok=True)
            shutil.copy2(folder / name, aside / name, follow_symlinks=False)
    except OSError:
        take_back(aside, names)
        raise
    return aside


def take_back(aside: Path, names: list[str]) -> None:
    """Remove what `keep` copied, when the files stay where they were after all."""
    with suppress(OSError):
        for name in names:
            (aside / name).unlink(missing_ok=True)
        if names:
            aside.rmdir()


def tell_kept(aside: Path, names: list[str]) -> None:
    if names:
        warnings.warn(f"Kept the earlier {listed(names)} in {aside}.", stacklevel=5)
