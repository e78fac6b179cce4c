import base64
import html
import re
import subprocess
import sys
from collections import Counter

import openpyxl
import pandas as pd
import pypdf
import pytest
from PIL import Image

from fairness_audit import AuditError, audit, load
from fairness_audit.render.documents import Documents
from fairness_audit.render.pages import Layout
from tests.tables import AWKWARD_NAMES, COLUMNS, people


def text_of(page):
    body = page.partition("<body>")[2].partition('<section id="explorer"')[0]
    return html.unescape(re.sub(r"<[^>]+>", " ", body))


def pages_of(path):
    return [page.extract_text() for page in pypdf.PdfReader(path).pages]


@pytest.fixture(scope="module")
def demo(example, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    example.save(folder)
    return folder


def test_the_pdf_is_short_and_can_be_found_ones_way_in(demo):
    pdf, pages = pypdf.PdfReader(demo / "report.pdf"), pages_of(demo / "report.pdf")
    assert len(pages) <= 8
    assert "falls from 40.2 to 12.4" in " ".join(pages[0].split()) and "Contents" in pages[1]
    assert all(f"Page {n} of {len(pages)}" in page for n, page in enumerate(pages, 1))
    assert all("Fairness audit: strata.csv" in page for page in pages[1:])
    assert "3 Who would get the wrong decision?" in [
        entry["/Title"] for entry in pdf.outline if isinstance(entry, dict)
    ]
    assert pdf.attachments["audit.json"] == [(demo / "audit.json").read_bytes()]


def test_the_record_alone_gives_the_same_bytes(demo, tmp_path):
    for path in load(demo / "report.pdf").save(tmp_path):
        assert path.read_bytes() == (demo / path.name).read_bytes()


def test_the_page_needs_nothing_outside_itself(demo):
    page = (demo / "report.html").read_text(encoding="utf-8")
    assert {link[:5] for link in re.findall(r'(?:src|href)="([^#][^"]*)', page)} == {"data:"}
    assert "url(" not in page and "2000e-2(l)" in page


def test_compas_fits_in_twenty_pages(compas, tmp_path):
    compas.save(tmp_path, format="pdf", paper="letter")
    pdf = pypdf.PdfReader(tmp_path / "report.pdf")
    assert len(pdf.pages) <= 20 and pdf.pages[0].mediabox[2:] == [612, 792]
    assert "44.8%" in pdf.pages[0].extract_text() and "Contents" in pdf.pages[1].extract_text()


def test_names_are_shown_as_typed_and_never_run(awkward):
    page = (awkward / "report.html").read_text(encoding="utf-8")
    assert "<b>x" not in page and "<script>alert" not in page and "<i>An" not in page
    histogram = base64.b64decode(re.search(r'base64,([^"]+)" alt="Histogram', page)[1]).decode()
    pdf = " ".join(pages_of(awkward / "report.pdf"))
    for name in AWKWARD_NAMES:
        assert name in text_of(page) and name in pdf and name in html.unescape(histogram)


def test_each_number_in_the_html_is_in_the_pdf_inside_the_margins(awkward, tool):
    def numbers(text):
        return Counter(re.findall(r"\d+\.\d+", text))

    inside = ["-x", "48", "-y", "50", "-W", "516", "-H", "700"]  # points, on Letter
    pdf = subprocess.check_output(
        [tool("pdftotext"), "-raw", *inside, awkward / "report.pdf", "-"], encoding="utf-8"
    )
    assert not numbers(text_of((awkward / "report.html").read_text(encoding="utf-8"))) - numbers(
        pdf
    )


def test_a_crowded_page_one_stays_one_page(awkward):
    assert "Contents" in pages_of(awkward / "report.pdf")[1]


def test_tables_hold_real_numbers_and_inert_text(awkward):
    book = openpyxl.load_workbook(awkward / "tables.xlsx")
    assert not any(cell.data_type == "f" for sheet in book for row in sheet for cell in row)
    sheet = pd.DataFrame(list(book["metrics"].values)[1:], columns=next(book["metrics"].values))
    assert set(AWKWARD_NAMES) <= set(sheet.group)
    expected = load(awkward).metrics
    assert sheet.value.tolist() == pytest.approx(expected.value.tolist(), nan_ok=True)
    csv = pd.read_csv(awkward / "table-metrics.csv", engine="pyarrow")
    assert "'=1+1" in set(csv.group) and csv.value.equals(expected.value)


def test_the_public_summary_stands_alone(awkward):
    text = " ".join(text_of((awkward / "public-summary.html").read_text(encoding="utf-8")).split())
    for needed in (
        "Selection rates",
        "Scoring rates",
        "Unknown category 0",
        "Distribution date Not supplied",
    ):
        assert needed in text
    assert not pypdf.PdfReader(awkward / "public-summary.pdf").attachments


@pytest.mark.parametrize(("standard", "flavour"), [("pdf/a", "3a"), ("pdf/ua", "ua1")])
def test_pdfs_meet_their_standard(awkward, tmp_path, tool, standard, flavour):
    verapdf = tool("verapdf")
    pdfs = load(awkward).save(tmp_path, format="pdf", pdf_standard=standard)
    verdicts = subprocess.run(
        [verapdf, "--format", "text", "-v", "-f", flavour, *pdfs], capture_output=True, text=True
    )
    assert verdicts.stdout.count("PASS ") == 2, verdicts.stdout


def test_templates_and_a_logo_can_be_set_and_nothing_else_is_read(tmp_path):
    Image.new("RGB", (60, 20), "navy").save(tmp_path / "logo.png")
    (tmp_path / "private.txt").write_text("private")
    (tmp_path / "signoff.html").write_text(
        f'Our own block <a rel="attachment" href="{(tmp_path / "private.txt").as_uri()}">x</a>'
        '{% include "built-in/signoff.html" %}'
    )
    (tmp_path / "custom.css").write_text("h1 { color: teal }")
    result = audit(people(), **COLUMNS, templates=tmp_path, logo=tmp_path / "logo.png")
    result.save(tmp_path / "out")
    page = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert all(part in page for part in ("Our own block", "Signatures", "teal", "data:image/png"))
    pdf = pypdf.PdfReader(tmp_path / "out" / "report.pdf")
    assert pdf.pages[0].images and list(pdf.attachments) == ["audit.json"]
    assert not any(
        a.get_object()["/Subtype"] == "/FileAttachment"
        for p in pdf.pages
        for a in p.annotations or []
    )
    assert str(tmp_path) not in (tmp_path / "out" / "audit.json").read_text(encoding="utf-8")

    (tmp_path / "signoff.html").write_text("{% if %}")
    with pytest.raises(AuditError, match=r"signoff\.html, line 1"):
        result.save(tmp_path / "out")


def test_many_groups_are_all_listed_but_not_all_drawn():
    names = [f"Region {n}" for n in range(60)]
    page = Documents(audit(people(3000, names), **COLUMNS).record, Layout()).page()
    assert "(24 of 60 groups)" in page and all(f">{name}<" in page for name in names)


def test_right_to_left_names_are_isolated_and_only_they_are_outlines_in_print():
    documents = Documents(audit(people(groups=["עברית", "中文"]), **COLUMNS).record, Layout())
    on_screen, in_print = (
        base64.b64decode(re.search(r"svg\+xml;base64,([^\"]+)", page)[1]).decode()
        for page in (documents.page(), documents.page(for_print=True))
    )
    assert "<bdi>עברית</bdi>" in documents.page()
    assert ">עברית</text>" in on_screen and ">עברית</text>" not in in_print
    assert ">中文</text>" in on_screen and ">中文</text>" in in_print


def test_without_pango_the_other_files_are_still_written(example, tmp_path, monkeypatch):
    (tmp_path / "weasyprint.py").write_text("raise OSError('cannot load library pango')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "weasyprint", raising=False)
    with pytest.raises(AuditError, match="apt install libpango"):
        example.save(tmp_path / "out")
    assert {path.name for path in (tmp_path / "out").glob("[!.]*")} == {"audit.json", "report.html"}


def test_a_notebook_shows_the_report(example):
    assert example._repr_html_().startswith("<iframe") and "40.2" in example._repr_html_()
