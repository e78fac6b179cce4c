"""Tell our own, unedited output from everything else."""

import re
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, JsonValue, field_validator

from .content import sha256

MANIFEST = ".fairness-audit.json"
# The kind of a single file, such as a table of decisions, which can be data in turn.
SINGLE = "file"
_SEAL = re.compile(rb"\n<!-- fairness-audit ([0-9a-f]{64}) -->\n$")


class Output(BaseModel):
    """What one kind of command last wrote in a folder."""

    files: dict[str, str] = {}  # each one's SHA-256; empty where it may have been edited
    stamp: dict[str, JsonValue] = {}  # what they were made from

    @field_validator("files")
    @classmethod
    def _in_this_folder(cls, files: dict[str, str]) -> dict[str, str]:
        return {name: sha for name, sha in files.items() if Path(name).name == name != ".."}


class Manifest(BaseModel):
    outputs: dict[str, Output] = {}

    @classmethod
    def of(cls, folder: Path) -> "Manifest":
        """Empty where there is none to read, so that nothing is taken for ours."""
        with suppress(OSError, ValueError):
            return cls.model_validate_json((folder / MANIFEST).read_bytes())
        return cls()

    def lists(self, name: str) -> bool:
        return any(name in output.files for output in self.outputs.values())

    def with_output(self, kind: str, output: Output) -> "Manifest":
        """A file belongs to whichever kind wrote it last."""
        others = {
            name: Output(
                files={f: sha for f, sha in own.files.items() if f not in output.files},
                stamp=own.stamp,
            )
            for name, own in self.outputs.items()
        }
        outputs = {name: own for name, own in (others | {kind: output}).items() if own.files}
        return Manifest(outputs=dict(sorted(outputs.items())))


def is_our_output(path: Path) -> bool:
    """Whether it is part of a report, and so is not data."""
    outputs = Manifest.of(path.parent).outputs
    return any(path.name in own.files for kind, own in outputs.items() if kind != SINGLE)


def sealed(svg: bytes) -> bytes:
    """A card's figures travel into other people's folders, so each vouches for itself."""
    return svg + f"\n<!-- fairness-audit {sha256(svg)} -->\n".encode()


def seal_is_whole(path: Path) -> bool | None:
    """None for a file with no seal. A checkout may have changed its line ends."""
    if path.suffix != ".svg":
        return None
    content = path.read_bytes().replace(b"\r\n", b"\n")
    if seal := _SEAL.search(content):
        return sha256(content[: seal.start()]) == seal[1].decode()
    return False if b"<!-- fairness-audit " in content else None
