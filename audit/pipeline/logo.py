"""The logo, in a form that the record can hold."""

import base64
import mimetypes
from pathlib import Path

from ..errors import AuditError

_LOGO_TYPES = ("image/png", "image/jpeg", "image/svg+xml")
_LARGEST_LOGO = 2_000_000


def embedded_logo(path: Path | None) -> str | None:
    """The record holds the logo, so that it renders anywhere and fetches nothing."""
    if path is None:
        return None
    kind = mimetypes.guess_type(path)[0]
    try:
        if kind not in _LOGO_TYPES or path.stat().st_size > _LARGEST_LOGO:
            raise AuditError(f"--logo takes a PNG, JPEG or SVG file of up to 2 MB, but got {path}.")
        return f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
    except OSError as error:
        raise AuditError(f"Cannot read {path}: {error.strerror}. Check --logo.") from None
