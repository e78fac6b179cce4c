"""Swap files so that a failure, or a second writer, never leaves half of them or a mix."""

import contextlib
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from filelock import FileLock

from ..errors import AuditError
from ..words import listed
from .content import Content, sha256
from .keeping import keep, tell_kept

_WORK = ".fairness-audit"


def recover(folder: Path) -> bool:
    """Put back the earlier files if a writer was killed at work, and say whether one was."""
    if not (folder / _WORK).is_dir():
        return False
    with locked(folder) as interrupted:
        return interrupted


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[bool]:
    """Take the folder's turn, and undo whatever is left half done, on the way in and out."""
    lock = folder / f"{_WORK}.lock"
    with explained(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(lock):
            try:
                yield _roll_back(folder)
            finally:
                try:
                    _roll_back(folder)
                finally:
                    with contextlib.suppress(OSError):  # Windows keeps an open file
                        lock.unlink()


def swap(folder: Path, files: Mapping[str, Content], removed: Sequence[str] = ()) -> None:
    """Call it with the folder locked."""
    work = folder / _WORK
    new, earlier = work / "new", work / "earlier"
    new.mkdir(parents=True)
    for name, content in files.items():
        if isinstance(content, Path):
            content.replace(new / name)
        with (new / name).open("ab") as file:
            file.write(content if isinstance(content, bytes) else b"")
            file.flush()
            os.fsync(file.fileno())
        if (folder / name).is_file():
            shutil.copymode(folder / name, new / name)
    (work / "names").write_text("\n".join(files), encoding="utf-8")
    (work / "digests").write_text("\n".join(sha256(new / name) for name in files), encoding="utf-8")

    # While "earlier" exists, the swap is unfinished, and `_roll_back` undoes it.
    earlier.mkdir()
    for name in [*files, *removed]:
        if os.path.lexists(folder / name):
            (folder / name).replace(earlier / name)
    for name in files:
        (new / name).replace(folder / name)
    earlier.rename(work / "replaced")


def _roll_back(folder: Path) -> bool:
    """Each file on its own, so that one that is held open does not cost the others."""
    work = folder / _WORK
    new, earlier = work / "new", work / "earlier"
    unfinished = work.is_dir() and not (work / "replaced").exists()
    stuck: list[str] = []
    if earlier.is_dir():
        names = work / "names"
        added = names.read_text(encoding="utf-8").splitlines() if names.exists() else []
        placed = [Path(name).name for name in added if not (new / Path(name).name).exists()]
        _keep_those_saved_since(folder, {*placed, *(path.name for path in earlier.iterdir())})
        stuck += [name for name in placed if not _moved(folder / name, new / name)]
        waiting = [path for path in sorted(earlier.iterdir()) if path.name not in stuck]
        stuck += [path.name for path in waiting if not _moved(path, folder / path.name)]
    if stuck:
        raise AuditError(
            f"Cannot finish writing to {folder}, nor put back {listed(stuck)}. If a program has "
            f"that open, close the file. The earlier files that are not back are safe in "
            f"{earlier}, and the next command on this folder restores them."
        )
    shutil.rmtree(work, ignore_errors=True)
    return unfinished


def _keep_those_saved_since(folder: Path, names: set[str]) -> None:
    """Days can pass between a kill and the next command, and someone may use these names."""
    digests = folder / _WORK / "digests"
    ours = digests.read_text(encoding="utf-8").split() if digests.exists() else []
    theirs = []
    for name in sorted(names):
        with contextlib.suppress(OSError):  # it is not there, or is held and so cannot move
            if sha256(folder / name) not in ours:
                theirs.append(name)
    tell_kept(keep(folder, theirs), theirs)


def _moved(source: Path, target: Path) -> bool:
    try:
        source.replace(target)
    except FileNotFoundError:  # it was removed by hand
        target.touch()
    except OSError:
        return False
    return True


@contextlib.contextmanager
def explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        named = (Path(os.fsdecode(name)) for name in (error.filename, error.filename2) if name)
        path = next((path for path in named if path.parent == folder), folder)
        advice = "Free some space, check the permissions, or name another place with --out."
        if isinstance(error, PermissionError):
            advice = (
                "If a program such as Excel has it open, close the file. Otherwise check the "
                "permissions, or name another place with --out."
            )
        raise AuditError(
            f"Cannot write to {path}: {error.strerror or error}. What was there is unchanged. "
            f"{advice}"
        ) from None
