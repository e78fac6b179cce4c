"""The logo, in a form that the record can hold."""

import base64
import io
from pathlib import Path
from xml.etree import ElementTree

from ..errors import AuditError

_LARGEST_LOGO = 2_000_000
_MOST_PIXELS = 50_000_000


def embedded_logo(path: Path | None) -> str | None:
    """The record holds the logo, so that it renders anywhere and fetches nothing."""
    if path is None:
        return None
    try:
        with path.open("rb") as file:
            content = file.read(_LARGEST_LOGO + 1)
    except OSError as error:
        raise AuditError(f"Cannot read {path}: {error.strerror}. Check --logo.") from None
    # By content, as a name can mislead, and Windows lets any program redefine a suffix.
    kind = len(content) <= _LARGEST_LOGO and (_svg_type(content) or _raster_type(content))
    if not kind:
        raise AuditError(
            "--logo takes a PNG, JPEG or SVG file of up to 2 MB and 50 million pixels, but "
            f"{path} is larger, damaged or of another kind."
        )
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _svg_type(content: bytes) -> str | None:
    try:
        root = ElementTree.fromstring(content)
    except (ElementTree.ParseError, LookupError, ValueError):  # or its encoding is unknown
        return None
    return "image/svg+xml" if root.tag.rpartition("}")[2] == "svg" else None


def _raster_type(content: bytes) -> str | None:
    from PIL import Image  # few audits have a logo

    try:
        with Image.open(io.BytesIO(content), formats=("PNG", "JPEG")) as image:
            if image.width * image.height > _MOST_PIXELS:
                return None
            image.load()
            return "image/png" if image.format == "PNG" else "image/jpeg"
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return None
