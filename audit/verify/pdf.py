"""Read what a PDF's pages show: their text, what they draw, and what lies over them."""

import hashlib
import io
import re
from dataclasses import dataclass
from typing import Any

import pypdf
from pypdf.generic import IndirectObject, NameObject, StreamObject

Step = tuple[bytes, list[Any]]  # an operator and its operands

_RESOURCES = {
    b"Do": "/XObject", b"gs": "/ExtGState", b"sh": "/Shading", b"scn": "/Pattern",
    b"SCN": "/Pattern", b"cs": "/ColorSpace", b"CS": "/ColorSpace",
}  # fmt: skip
_PAINTING = {*b"S s f F f* B B* b b* sh Do Tj TJ ' \"".split(), b"INLINE IMAGE"}
_NOT_SHOWN = {"/Length", "/Filter", "/DecodeParms", "/Font"}


@dataclass(frozen=True)
class Page:
    text: str
    frame: tuple[float, ...]  # its size, the part of it that is shown, and its turn
    drawing: list[Step]  # pictures and the like stand in it by their digests
    fonts: dict[str, str]
    overlays: list[str]  # the kinds of its annotations that can be seen

    @property
    def has_untagged_paint(self) -> bool:
        """Our pages are tagged throughout, so this was put there afterwards."""
        depth = 0
        for operator, _ in self.drawing:
            depth += (operator in (b"BMC", b"BDC")) - (operator == b"EMC")
            if operator in _PAINTING and depth <= 0:
                return True
        return False


@dataclass(frozen=True)
class Pdf:
    pages: list[Page]
    weasyprint: str | None  # the version that it names
    is_pdf_ua: bool
    sign_off: set[int]  # the pages of that section, from 0
    signatures: int


def read_pdf(content: bytes) -> Pdf:
    reader = pypdf.PdfReader(io.BytesIO(content))
    digests: dict[int, str] = {}
    pages = [_page(page, digests) for page in reader.pages]
    made_by = re.search(r"WeasyPrint ([\d.]+)", str(reader.metadata and reader.metadata.producer))
    xmp = reader.root_object.get("/Metadata")
    fields = (reader.get_fields() or {}).values()
    return Pdf(
        pages=pages,
        weasyprint=made_by[1] if made_by else None,
        is_pdf_ua=xmp is not None and b"pdfuaid:part=" in xmp.get_object().get_data(),
        sign_off=_sign_off(reader, pages),
        signatures=sum(field.get("/FT") == "/Sig" and "/V" in field for field in fields),
    )


def _sign_off(reader: pypdf.PdfReader, pages: list[Page]) -> set[int]:
    """Where that section starts, and where its table of signatures is, if further on."""
    start = reader.named_destinations.get("signoff")
    first = None if start is None else reader.get_destination_page_number(start)
    if first is None:
        return set()
    tables = (n for n in range(first, len(pages)) if re.search(r"\d\. Signatures", pages[n].text))
    return {first, next(tables, first)}


def _page(page: pypdf.PageObject, digests: dict[int, str]) -> Page:
    resources = _entry(page, "/Resources", {})
    contents = page.get_contents()
    drawing: list[Step] = []
    for operands, operator in [] if contents is None else contents.operations:
        if operator in _RESOURCES:
            named = _entry(resources, _RESOURCES[operator], {})
            operands = [_digest(named.get(name, name), digests) for name in operands]
        drawing.append((operator, operands))
    fonts = _entry(resources, "/Font", {})
    shapes = {name: _digest(font, digests) for name, font in fonts.items()}
    # Where a glyph is missing, WeasyPrint writes an encoding of its own, which pypdf cannot follow.
    for font in (font.get_object() for font in fonts.values()):
        if isinstance(_entry(font, "/Encoding", None), StreamObject):
            font[NameObject("/Encoding")] = NameObject("/Identity-H")
    annotations = (each.get_object() for each in _entry(page, "/Annots", []))
    return Page(
        text=page.extract_text(),
        frame=tuple(
            round(float(n), 1) for n in (*page.mediabox, *page.cropbox, page.rotation % 360)
        ),
        drawing=drawing,
        fonts=shapes,
        overlays=[_kind(each) for each in annotations if _can_be_seen(each)],
    )


def _entry(holder: Any, key: str, default: Any) -> Any:
    """`get` would leave a reference unresolved."""
    return holder[key] if key in holder else default  # noqa: SIM401


def _can_be_seen(annotation: Any) -> bool:
    left, bottom, right, top = map(float, _entry(annotation, "/Rect", [0, 0, 0, 0]))
    subtype = annotation.get("/Subtype")
    if subtype == "/Link" and "/AP" not in annotation:
        width = _entry(annotation, "/Border", [0, 0, 1])[2]
        return bool(_entry(_entry(annotation, "/BS", {}), "/W", width))
    return not (subtype == "/Widget" and (left == right or bottom == top))


def _kind(annotation: Any) -> str:
    field = annotation.get("/FT") or _entry(annotation, "/Parent", {}).get("/FT")
    return "signature" if field == "/Sig" else str(annotation.get("/Subtype", "")).lstrip("/")


def _digest(item: Any, digests: dict[int, str]) -> str:
    """Of what an object holds, however a later program numbered or compressed it."""
    if isinstance(item, IndirectObject):
        if item.idnum not in digests:
            digests[item.idnum] = ""  # it may refer to itself
            digests[item.idnum] = _digest(item.get_object(), digests)
        return digests[item.idnum]
    if isinstance(item, dict):
        parts = [k + _digest(v, digests) for k, v in sorted(item.items()) if k not in _NOT_SHOWN]
    elif isinstance(item, list):
        parts = [_digest(each, digests) for each in item]
    else:
        return f"{item:.5g}" if isinstance(item, int | float) else str(item)
    data = item.get_data() if isinstance(item, StreamObject) else b""
    return hashlib.sha256(ascii(parts).encode() + data).hexdigest()
