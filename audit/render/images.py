"""Images in the colours of the PDF, which declares sRGB and so may hold no CMYK."""

import contextlib
import io
import re

import numpy as np
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

_CMYK = re.compile(rb"device-cmyk\(" + rb"\s*(\d*\.?\d+%?)[\s,]*" * 4, re.IGNORECASE)


def in_srgb(content: bytes) -> bytes:
    """A raster image as 8-bit sRGB or grey, or an SVG without CMYK colours."""
    try:
        image = Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "TIFF", "WEBP", "GIF"))
    except UnidentifiedImageError:
        return _CMYK.sub(_as_rgb, content)
    is_jpeg, profile = image.format in ("JPEG", "MPO"), image.info.get("icc_profile")
    if is_jpeg and image.mode != "CMYK" and not profile:
        return content

    upright = _eight_bit(ImageOps.exif_transpose(image))
    colours = _converted(upright, profile)
    colours.info = {}
    if upright.has_transparency_data:
        colours.putalpha(upright.convert("RGBA").getchannel("A"))
    result = io.BytesIO()
    colours.save(result, "JPEG" if is_jpeg else "PNG", quality=95, subsampling=0)
    return result.getvalue()


def _as_rgb(match: re.Match[bytes]) -> bytes:
    *inks, black = (float(n[:-1]) / 100 if b"%" in n else float(n) for n in match.groups())
    return b"rgb(%d %d %d " % tuple(round(255 * (1 - ink) * (1 - black)) for ink in inks)


def _eight_bit(image: Image.Image) -> Image.Image:
    if not image.mode.startswith("I"):
        return image.convert("RGBA") if image.mode == "P" else image
    # Pillow would clip 16-bit grey to white.
    levels = np.asarray(image)
    grey = Image.fromarray((levels >> 8).astype(np.uint8))
    if "transparency" in image.info:
        grey.putalpha(Image.fromarray(levels != image.info["transparency"]))
    return grey


def _converted(image: Image.Image, profile: bytes | None) -> Image.Image:
    opaque = image.convert({"CMYK": "CMYK", "L": "L", "LA": "L"}.get(image.mode, "RGB"))
    if profile:
        with contextlib.suppress(ImageCms.PyCMSError):  # browsers, too, ignore a broken profile
            srgb = ImageCms.createProfile("sRGB")
            if result := ImageCms.profileToProfile(
                opaque, io.BytesIO(profile), srgb, outputMode="RGB"
            ):
                return result
    return opaque.convert("RGB")
