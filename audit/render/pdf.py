"""Turn a page into a tagged, archivable PDF. Nothing is fetched but the page's own data."""

import contextlib
import datetime
import hashlib
import io
import logging
import warnings
import zlib
from collections.abc import Callable, Iterator
from typing import Any

from ..errors import AuditError
from ..progress import tell
from .fonts import FONT_FILES
from .images import in_srgb
from .lock import DRAWING
from .pages import Layout

_VARIANTS = {"pdf/a": "pdf/a-3a", "pdf/ua": "pdf/ua-1"}
_SQUEEZES, _MANY_CELLS = 4, 1500
_PAGE_TWO = 'id="page-two">'
_MISSING_GLYPHS = (
    "Some characters are in no installed font, and show as boxes in the PDF. Install "
    "fonts-noto-core and fonts-noto-cjk, or another font for that script, and render again."
)


class NoPango(AuditError):
    """WeasyPrint's system library is missing."""


def write_pdf(
    page: Callable[[int], str],
    layout: Layout,
    date: datetime.date,
    attachment: tuple[str, bytes] | None = None,
) -> bytes:
    """`page(squeeze)` gives the HTML. Squeeze rises until the anchor "page-two" is on page two."""
    weasyprint = _weasyprint()

    class Fetcher(weasyprint.urls.URLFetcher):  # type: ignore[misc, name-defined]
        def fetch(self, url: str, headers: Any = None) -> Any:
            if font := FONT_FILES.get(url.removeprefix("font:")):
                return weasyprint.urls.URLFetcherResponse(url, font.read_bytes())
            # Every image passes here: a stored logo, one inside an SVG, one in a user's template.
            with contextlib.closing(super().fetch(url, headers)) as response:
                content = in_srgb(response.read())
                return weasyprint.urls.URLFetcherResponse(url, content, response.headers)

    options: dict[str, Any] = {"pdf_variant": _VARIANTS[layout.pdf_standard], "pdf_tags": True}
    if attachment:
        when = datetime.datetime.combine(date, datetime.time())
        options["attachments"] = [
            weasyprint.Attachment(
                file_obj=io.BytesIO(attachment[1]),
                name=attachment[0],
                description="The record that this document was made from",
                created=when,
                modified=when,
                relationship="Source",
            )
        ]

    def laid_out(html: str) -> Any:
        source = weasyprint.HTML(string=html, url_fetcher=Fetcher(allowed_protocols={"data"}))
        return source.render(font_config=weasyprint.text.fonts.FontConfiguration(), **options)

    for squeeze in range(_SQUEEZES):
        html = page(squeeze)  # outside the lock, as it takes others in another order
        may_squeeze, opening = squeeze < _SQUEEZES - 1, html.partition(_PAGE_TWO)
        with DRAWING, _missing_glyphs() as missing:
            # A long report is laid out only once its first page is known to fit.
            is_long = html.count("<td") > _MANY_CELLS and opening[1]
            if may_squeeze and is_long and _overflows(laid_out("".join(opening[:2]))):
                continue
            tell("Laying out the PDF")
            document = laid_out(html)
            if may_squeeze and _overflows(document):
                continue
            tell(f"Writing the PDF: {len(document.pages):,} pages")
            identifier = hashlib.sha256(html.encode()).hexdigest()[:32].encode()
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", ResourceWarning)  # it leaves its profile open
                content: bytes = document.write_pdf(
                    pdf_identifier=identifier, finisher=_finished, **options
                )
            if missing:
                warnings.warn(_MISSING_GLYPHS, stacklevel=2)
            break
    return content


def _overflows(document: Any) -> bool:
    return any("page-two" in later.anchors for later in document.pages[2:])


def _finished(_: Any, pdf: Any) -> None:
    for item in pdf.objects:
        extra = getattr(item, "extra", {})
        if "Interpolate" in extra:  # PDF/A forbids it, and no style reaches an image in an SVG
            extra["Interpolate"] = "false"
        if extra.get("Type") == "/EmbeddedFile":  # its usual level takes seven times as long
            item.stream, item.compress = [zlib.compress(item.stream[0], 3)], False
            extra["Filter"] = "/FlateDecode"


def _weasyprint() -> Any:
    try:
        with DRAWING, contextlib.redirect_stdout(io.StringIO()):  # it prints advice of its own
            import weasyprint
    except OSError:
        raise NoPango(
            "A PDF needs the Pango library. Install it with `sudo apt install libpango-1.0-0 "
            "libpangoft2-1.0-0` (Debian, Ubuntu), `brew install pango` (macOS) or `pacman -S "
            "mingw-w64-ucrt-x86_64-pango` (Windows, in the UCRT64 shell of MSYS2). Then run "
            "`fairness-audit render` on audit.json."
        ) from None
    return weasyprint


@contextlib.contextmanager
def _missing_glyphs() -> Iterator[list[logging.LogRecord]]:
    missing: list[logging.LogRecord] = []

    def note(entry: logging.LogRecord) -> bool:
        if ".notdef" in entry.getMessage():
            missing.append(entry)
        return False  # the rest is about style rules that only browsers know

    logger = logging.getLogger("weasyprint")
    logger.addFilter(note)
    try:
        yield missing
    finally:
        logger.removeFilter(note)
