"""`verify` on a PDF checks its pages against the record that it carries."""

import json
import re
import shutil
from functools import cache
from pathlib import Path

import pytest
from pypdf import PdfReader, PdfWriter
from pypdf.annotations import FreeText, Link, Rectangle
from pypdf.generic import (
    ArrayObject,
    ContentStream,
    DictionaryObject,
    NameObject,
    RectangleObject,
    TextStringObject,
)

from fairness_audit import audit, load
from fairness_audit.api import Result
from fairness_audit.render.documents import Documents
from fairness_audit.verify import document
from tests.tables import COLUMNS, ROOT, STRATA, people

BOX = b"1 1 1 rg 50 400 300 80 re f"
read_once = cache(document.read_pdf)


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    """Today's report, and a record of format 1 in a layout that today's version does not give."""
    folder = tmp_path_factory.mktemp("reports")
    audit(STRATA, **COLUMNS, strategy="single").save(folder / "today", format="pdf")
    (folder / "look").mkdir()
    (folder / "look" / "custom.css").write_text("body { font-size: 9pt } h1 { color: red }")
    stored = load(ROOT / "tests" / "stored" / "version-1.json")
    stored.save(folder / "earlier", format="pdf", templates=folder / "look")
    return folder


@pytest.fixture
def verify(command, reports, monkeypatch):
    """Verify a report after an edit. The copy to compare it with is made once, to save time."""
    monkeypatch.setattr(Documents, "files", lambda *_: [("report.pdf", today.read_bytes())])
    monkeypatch.setattr(document, "read_pdf", read_once)
    today = reports / "today" / "report.pdf"

    def run(which, edit):
        pdf = PdfWriter(clone_from=reports / which / "report.pdf")
        (edit(pdf) or pdf).write("edited.pdf")
        return command(f"verify edited.pdf {STRATA} --all")

    return run


def sign_off(pdf):
    return next(n for n, page in enumerate(pdf.pages) if ". Signatures" in page.extract_text())


def redraw(page, change):
    stream = ContentStream(None, None)
    stream.set_data(change(page.get_contents().get_data()))
    page.replace_contents(stream)


def paint(page):
    redraw(page, lambda content: b"q\n" + content + b"\nQ\n" + BOX)


def sign(pdf, page, box):
    names = {"/Type": "/Annot", "/Subtype": "/Widget", "/FT": "/Sig"}
    widget = DictionaryObject({NameObject(k): NameObject(v) for k, v in names.items()})
    widget[NameObject("/Rect")] = RectangleObject(box)
    widget[NameObject("/T")] = TextStringObject("Reviewer")
    widget[NameObject("/V")] = DictionaryObject({NameObject("/Type"): NameObject("/Sig")})
    fields = ArrayObject([pdf.add_annotation(page, widget).indirect_reference])
    pdf.root_object[NameObject("/AcroForm")] = DictionaryObject({NameObject("/Fields"): fields})


def blank(pdf, change=lambda record: record):
    record = json.loads(pdf.attachments["audit.json"][0])
    empty = PdfWriter()
    empty.add_blank_page(595, 842)
    empty.add_attachment("audit.json", json.dumps(change(record)).encode())
    return empty


def turn_digits(pdf):
    """Swap two digits near the end of each line, on the page with the first table of rates."""
    page = next(page for page in pdf.pages if "Brackets hold" in page.extract_text())
    around_the_point = rb"(<\w{4}>)(-?\d*<\w{4}>-?\d*)(<\w{4}>)(-?\d*<\w{4}>-?\d*\] TJ)"
    redraw(page, lambda content: re.sub(around_the_point, rb"\3\2\1\4", content))


def reorder(pdf):
    kids = pdf.root_object["/Pages"]["/Kids"]
    kids[1], kids[2] = kids[2], kids[1]


def annotate(annotation):
    return lambda pdf: pdf.add_annotation(0, annotation) and None


EDITS = {
    "blank": (blank, "page 1"),
    "figures": (
        turn_digits,
        r"page \d has .*(where the record gives|which is not in the record)",
    ),
    "removed": (lambda pdf: pdf.remove_page(1), "page 2"),
    "added": (lambda pdf: pdf.insert_blank_page(index=1) and None, "page 2"),
    "reordered": (reorder, "page [23]"),
    "box": (lambda pdf: paint(pdf.pages[0]), "page 1 has added text or drawing"),
    "note": (annotate(FreeText(text="Passed", rect=(50, 400, 300, 480))), "page 1 has an annot"),
    "square": (annotate(Rectangle((50, 400, 300, 480), interior_color="ffffff")), "page 1 has"),
    "border": (annotate(Link(rect=(50, 400, 99, 480), url="x", border=[0, 0, 40])), "page 1 has"),
    "signature": (lambda pdf: sign(pdf, 0, (50, 400, 300, 480)), "Only the sign-off page"),
}


@pytest.mark.parametrize(
    ("which", "edit"),
    [("today", edit) for edit in EDITS]
    + [("earlier", edit) for edit in ("blank", "figures", "reordered", "box", "note")],
)
def test_an_edited_page_is_named(verify, which, edit):
    change, named = EDITS[edit]
    status, said = verify(which, change)
    assert status == 1 and re.search(named, said) and "Verified" not in said


@pytest.mark.parametrize("which", ["today", "earlier"])
def test_a_signed_report_is_accepted_and_said_to_be_signed(verify, which):
    def edit(pdf):
        sign(pdf, sign_off(pdf), (200, 100, 400, 140))
        paint(pdf.pages[sign_off(pdf)])

    status, said = verify(which, edit)
    assert status == 0 and "was signed afterwards" in said and "look at that page" in said
    assert "whether a signature is valid" in said.partition("Not checked:")[2]


def test_a_signature_that_is_not_seen_may_be_anywhere(verify):
    status, said = verify("today", lambda pdf: sign(pdf, 0, (0, 0, 0, 0)))
    assert status == 0 and "was signed afterwards" in said and "the marks" not in said


def test_the_sign_off_pages_own_words_may_not_change(verify):
    def edit(pdf):
        redraw(pdf.pages[sign_off(pdf)], lambda content: re.sub(rb"\[<\w{4}>", b"[", content))

    assert verify("today", edit)[0] == 1


def test_drawings_count_where_the_same_versions_made_them(verify):
    def recolour(pdf):
        redraw(pdf.pages[0], lambda content: content.replace(b"1 1 1 rg", b"1 0 0 rg"))

    def elsewhere(pdf):
        recolour(pdf)
        pdf.add_metadata({"/Producer": "WeasyPrint 1.0"})

    status, said = verify("today", recolour)
    assert status == 1 and "page 1 has its text, but is not drawn" in said
    status, said = verify("today", elsewhere)
    assert status == 0 and "the drawings on page 1" in said.partition("Not checked:")[2]


def test_claiming_an_earlier_version_does_not_get_a_blank_page_through(verify):
    def aged(record):
        record["provenance"]["versions"]["fairness-audit"] = "0.1.0"
        return record | {"findings": []}

    status, said = verify("today", lambda pdf: blank(pdf, aged))
    assert status == 1 and "no page has the record's rates" in said


def test_an_earlier_layout_is_verified_in_part(command, reports):
    status, said = command(f"verify {reports / 'earlier' / 'report.pdf'} {STRATA}")
    assert status == 0 and "Verified in part" in said
    assert "the pages' other words" in said.partition("Not checked:")[2]


def test_paper_standard_and_templates_can_be_matched(command, reports):
    shutil.copytree(reports / "look", "look")
    result = audit(STRATA, **COLUMNS, strategy="single", templates="look")
    result.save("r", format="pdf", paper="letter", pdf_standard="pdf/ua")
    assert PdfReader(Path("r/report.pdf")).pages[0].mediabox.width == 612
    status, said = command(f"verify r/report.pdf {STRATA}")
    assert status == 2 and "with --templates" in said
    status, said = command(f"verify r/report.pdf {STRATA} --templates look")
    assert status == 0 and "text, drawings" in said


@pytest.mark.filterwarnings("ignore:Some characters")
def test_names_in_other_scripts_do_not_fail_an_earlier_report(command, reports):
    people(600, ["عربي", "汉族\U00013000", "Māori (NZ)*"]).to_csv("scores.csv", index=False)
    record = audit("scores.csv", **COLUMNS, strategy="single").record
    earlier = Result(record.model_copy(update={"made_in_format": 1}))
    earlier.save("r", format="pdf", templates=reports / "look")
    status, said = command("verify r/report.pdf scores.csv")
    assert status == 0 and "the pages' other words" in said, said
