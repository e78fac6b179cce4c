"""Find the audits that a user names."""

import re
from pathlib import Path

from ..errors import AuditError
from ..files import recover
from .files import RECORD_NAME


def audits_in(path: Path) -> list[Path]:
    """The path itself where it is an audit; else the audits in its folders, q2 before q10."""
    if path.is_dir():
        for folder in [path, *sorted(inner for inner in path.iterdir() if inner.is_dir())]:
            _recover(folder)
    if not path.is_dir() or (path / RECORD_NAME).exists():
        return [path]
    found = [record.parent for record in path.glob(f"*/{RECORD_NAME}")]
    if not found:
        raise AuditError(
            f"{path} holds no {RECORD_NAME}, and nor does any folder in it. Name the folders that "
            "`fairness-audit run` wrote, or the folder that holds them."
        )
    return sorted(found, key=lambda folder: re.sub(r"\d+", lambda n: n[0].zfill(20), folder.name))


def _recover(folder: Path) -> None:
    """A history that quietly lacked its latest audit would judge the one before."""
    if recover(folder) and not any(folder.glob("[!.]*")):
        raise AuditError(
            f"Writing to {folder} was cut short, and left no audit. Run that audit again."
        )


def name_of(path: Path) -> str:
    """Its folder's name, unless the file has a name of its own."""
    if path.is_dir():
        return path.resolve().name
    return path.resolve().parent.name if path.name in (RECORD_NAME, "report.pdf") else path.stem
