"""What goes into a file, and its digest."""

import hashlib
from pathlib import Path

Content = bytes | Path  # a path is a draft, which is moved into place


def sha256(content: Content) -> str:
    if isinstance(content, bytes):
        return hashlib.sha256(content).hexdigest()
    with content.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
