"""The rule for every command: replace only our own, unedited output, and never an input.

Anything else in the way is refused or kept, and what is kept is never overwritten.
"""

import os
import tempfile
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from pydantic import JsonValue

from ..errors import AuditError
from .content import Content, sha256
from .keeping import SUPERSEDED, keep, take_back, tell_kept
from .ownership import MANIFEST, SINGLE, Manifest, Output, seal_is_whole
from .swap import explained, locked, swap

Earlier = Output
Made = TypeVar("Made")


@dataclass(frozen=True)
class Plan:
    """What a command knows of the files that are there, beyond what the manifest says."""

    stamp: dict[str, JsonValue] = field(default_factory=dict)  # what the new files are made from
    outdated: Collection[str] = ()  # they must not stay beside the new files
    presumed: Collection[str] = ()  # ours by their content, but they may have been edited
    spent: Collection[str] = ()  # the new files hold all of them that counts
    precious: bool = False  # even unedited output is kept, as when it records a decision
    must_keep: Collection[str] = ()  # kept if they are replaced, whoever wrote them
    cannot_keep: AuditError | None = None  # raised where something would have to be kept


def write_folder(
    folder: Path,
    files: Mapping[str, Content],
    kind: str | None,
    plan_for: Callable[[Earlier], Plan] = lambda earlier: Plan(),
    *,
    inputs: Collection[Path] = (),
    force: bool | None = None,
) -> list[Path]:
    """Put all these files in the folder, or none, and list them in its manifest under `kind`.

    `plan_for` runs while the folder is locked, and may refuse by raising. `force` is None for a
    command that has no such option.
    """
    with locked(folder):
        manifest = Manifest.of(folder)
        earlier = manifest.outputs.get(kind or "", Output())
        plan, hashes = plan_for(earlier), {name: sha256(own) for name, own in files.items()}
        present = {name for name in [*files, *plan.outdated] if os.path.lexists(folder / name)}
        found = {name: sha256(folder / name) for name in present if (folder / name).is_file()}
        same = {name for name in files if found.get(name) == hashes[name]}
        untouched = {name for name in present - same if _is_input(folder / name, inputs)}
        replaced, kept = sorted(present - same - untouched), []
        if clashes := untouched.intersection(files):
            raise AuditError(
                f"{folder / min(clashes)} is an input of this command, and would be replaced. Name "
                "another place with --out."
            )
        for name in replaced:
            path, unedited = folder / name, earlier.files.get(name, "") == found.get(name)
            seal = seal_is_whole(path) if name in found else None
            if name in plan.must_keep and name in found:
                kept.append(name)
                continue
            if name in plan.spent and (unedited or seal is not False):
                continue
            if name in files and (unedited or seal) and not plan.precious:
                continue
            if path.is_dir() or not (force or manifest.lists(name) or name in plan.presumed):
                raise _in_the_way(path, can_force=force is not None and not path.is_dir())
            kept.append(name)
        if kept and plan.cannot_keep:
            raise plan.cannot_keep

        changed: dict[str, Content] = {name: files[name] for name in files if name not in same}
        if kind:
            # What was taken for ours is listed now, or the next write would take it for a user's.
            adopted = {n: "" for n in plan.presumed if (folder / n).is_file()}
            staying = {
                n: sha for n, sha in (adopted | earlier.files).items() if n not in plan.outdated
            }
            output = Output(files=dict(sorted((staying | hashes).items())), stamp=plan.stamp)
            listing = manifest.with_output(kind, output).model_dump_json(indent=2)
            changed[MANIFEST] = f"{listing}\n".encode()
        aside = keep(folder, kept)
        try:
            swap(folder, changed, [name for name in replaced if name not in files])
        except OSError:
            take_back(aside, kept)
            raise
    tell_kept(aside, kept)
    return [folder / name for name in files]


def write_file(
    path: Path, write: Callable[[Path], Made], *, inputs: Collection[Path], force: bool
) -> Made:
    """One file, which `write` drafts. Replacing one takes `force`, as its name is the user's."""
    if _is_input(path, inputs):
        raise AuditError(f"{path} is an input of this command. Name another file with --out.")
    if path.exists() and not force:
        raise AuditError(f"{path} exists. Name another file with --out, or give --force.")
    path = path.resolve() if path.is_symlink() else path
    with explained(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".draft-", dir=path.parent) as drafts:
            made = write(Path(drafts, path.name))
            # A folder gets a manifest only once a file in it is written again.
            kind = SINGLE if path.exists() else None
            write_folder(path.parent, {path.name: Path(drafts, path.name)}, kind, force=force)
    return made


def _is_input(path: Path, inputs: Collection[Path]) -> bool:
    return path.exists() and any(other.exists() and path.samefile(other) for other in inputs)


def _in_the_way(path: Path, *, can_force: bool) -> AuditError:
    force = f", or give --force, which keeps it in {SUPERSEDED}/" if can_force else ""
    return AuditError(
        f"{path} is in the way, and is not a file as fairness-audit wrote it. Move it, or write "
        f"elsewhere with --out{force}."
    )
