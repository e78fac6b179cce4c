"""Any logo leaves the PDF archivable, and shows in its own colour."""

import base64
import datetime
import io
import json
import subprocess

import numpy as np
import pypdf
import pytest
from PIL import Image, ImageCms

from fairness_audit import AuditError, audit, load
from fairness_audit.render.pages import Layout
from fairness_audit.render.pdf import write_pdf
from tests.tables import COLUMNS, ROOT, people

RED, BLUE, GREY, PINK, WHITE = (255, 0, 0), (0, 0, 255), (128,) * 3, (255, 127, 127), (255,) * 3
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
RED_IS_BLUE = SRGB.replace(b"rXYZ", b"swap").replace(b"bXYZ", b"rXYZ").replace(b"swap", b"bXYZ")


def raster(kind, mode, colour, **options):
    if mode == "I;16":
        image = Image.fromarray(np.full((16, 16), colour, np.uint16))
    else:
        image = Image.new(mode, (16, 16), colour)
    content = io.BytesIO()
    image.save(content, kind, **options)
    return content.getvalue()


def uri(content):
    kind = {b"<": "svg+xml", b"\x89": "png"}.get(content[:1], "jpeg")
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def svg(body):
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16">{body}</svg>'.encode()


def holding(content):
    return svg(f'<image width="16" height="16" href="{uri(content)}"/>')


def square(attributes):
    return f'<rect width="16" height="16" {attributes}/>'


CMYK = raster("JPEG", "CMYK", (0, 255, 255, 0))
ALPHA = raster("PNG", "RGBA", (*RED, 128))
# Each with the colour that it has on white paper.
LOGOS = {
    "PNG": (raster("PNG", "RGB", RED), RED),
    "PNG, alpha": (ALPHA, PINK),
    "PNG, grey and alpha": (raster("PNG", "LA", (0, 127)), GREY),
    "PNG, one bit": (raster("PNG", "1", 0), (0, 0, 0)),
    "PNG, palette": (raster("PNG", "P", RED), RED),
    "PNG, palette and alpha": (raster("PNG", "P", RED, transparency=b"\x80"), PINK),
    "PNG, a clear colour": (raster("PNG", "RGB", RED, transparency=RED), WHITE),
    "PNG, 16 bits": (raster("PNG", "I;16", 0x8000), GREY),
    "PNG, 16 bits, clear": (raster("PNG", "I;16", 0x8000, transparency=0x8000), WHITE),
    "PNG, profile": (raster("PNG", "RGBA", (*BLUE, 128), icc_profile=RED_IS_BLUE), PINK),
    "JPEG": (raster("JPEG", "RGB", RED), RED),
    "JPEG, grey": (raster("JPEG", "L", 128), GREY),
    "JPEG, CMYK": (CMYK, RED),
    "JPEG, profile": (raster("JPEG", "RGB", RED, icc_profile=RED_IS_BLUE), BLUE),
    "JPEG, wrong profile": (raster("JPEG", "CMYK", (0, 255, 255, 0), icc_profile=SRGB), RED),
    "JPEG, broken profile": (raster("JPEG", "RGB", RED, icc_profile=b"broken"), RED),
    "SVG": (svg(square('fill="red"')), RED),
    "SVG, CMYK": (svg(square('fill="device-cmyk(0, 100%, 1.0, 0)"')), RED),
    "SVG, opacity": (svg('<g opacity="0.5">' + square('fill="red"') + "</g>"), PINK),
    "SVG, mask": (
        svg('<mask id="m">' + square('fill="white"') + "</mask>" + square('mask="url(#m)"')),
        (0, 0, 0),
    ),
    "SVG, gradient": (
        svg(
            '<linearGradient id="g"><stop stop-color="red" stop-opacity="0.49"/>'
            '<stop offset="1" stop-color="red" stop-opacity="0.51"/></linearGradient>'
            + square('fill="url(#g)"')
        ),
        PINK,
    ),
    "SVG with a PNG": (holding(ALPHA), PINK),
    "SVG with a CMYK JPEG": (holding(CMYK), RED),
    "SVG within an SVG": (holding(holding(CMYK)), RED),
}


def assert_conforms(verapdf, flavour, *pdfs):
    verdicts = subprocess.run(
        [verapdf, "--format", "text", "-v", "-f", flavour, *pdfs], capture_output=True, text=True
    )
    assert verdicts.stdout.count("PASS ") == len(pdfs), verdicts.stdout


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    """One PDF with every logo, each filling a page."""
    images = "".join(f'<img alt="Logo" src="{uri(content)}">' for content, _ in LOGOS.values())
    page = (
        '<html lang="en"><title>Logos</title><style>@page { size: 40px; margin: 0 } '
        f"body {{ margin: 0 }} img {{ display: block; width: 40px }}</style>{images}"
    )
    path = tmp_path_factory.mktemp("logos") / "logos.pdf"
    path.write_bytes(write_pdf(lambda _: page, Layout(), datetime.date(2027, 1, 2)))
    return path


def test_every_kind_of_logo_shows_in_its_colour(sheet, tool):
    subprocess.run([tool("pdftocairo"), "-png", "-r", "96", sheet, sheet.parent / "p"], check=True)
    pages = sorted(sheet.parent.glob("p-*.png"))
    for (name, (_, colour)), page in zip(LOGOS.items(), pages, strict=True):
        with Image.open(page) as shown:
            assert shown.getpixel((20, 20)) == pytest.approx(colour, abs=6), name


def test_logos_given_now_or_stored_earlier_keep_pdf_a(sheet, tool, tmp_path):
    verapdf = tool("verapdf")
    (tmp_path / "logo.svg").write_bytes(holding(ALPHA))
    result = audit(people(), **COLUMNS, strategy="single", logo=tmp_path / "logo.svg")
    stored = json.loads((ROOT / "tests/stored/version-1.json").read_bytes())
    (tmp_path / "stored.json").write_text(json.dumps(stored | {"logo": uri(CMYK)}))
    pdfs = [
        *result.save(tmp_path / "now", format="pdf"),
        *load(tmp_path / "stored.json").save(tmp_path / "earlier", format="pdf"),
    ]
    assert all(pypdf.PdfReader(path).pages[0].images for path in pdfs)
    assert_conforms(verapdf, "3a", sheet, *pdfs)


def test_a_logo_is_known_by_its_content(tmp_path):
    (tmp_path / "logo.png").write_bytes(CMYK)
    assert audit(people(), **COLUMNS, logo=tmp_path / "logo.png").record.logo == uri(CMYK)


@pytest.mark.parametrize(
    "content",
    [b"", b"<html/>", b"<svg", ALPHA[:20], raster("GIF", "P", RED), svg(" " * 2_000_000)],
    ids=["empty", "HTML", "broken SVG", "broken PNG", "GIF", "too large"],
)
def test_what_is_no_logo_is_refused(content, tmp_path):
    (tmp_path / "logo.png").write_bytes(content)
    with pytest.raises(AuditError, match="logo= takes a PNG, JPEG or SVG"):
        audit(people(), **COLUMNS, logo=tmp_path / "logo.png")
