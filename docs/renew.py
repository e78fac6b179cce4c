"""Write the manual's examples, pictures and notebook again: `python -m docs.renew`.

It needs Poppler's pdftoppm, and `pip install nbclient ipykernel`.
"""

import contextlib
import io
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from PIL import Image

from fairness_audit.cli import main
from tests.manual import run_examples, write_tables

DOCS = Path(__file__).resolve().parent
# Each guide's report, and words on the page that is shown beside page one.
PICTURED = {
    "first-audit": ("first", "wrong decision"),
    "local-law-144": ("filing", "Selection rates for"),
    "lender": ("decisions", "Figure 2"),
    "hospital": ("review", "Slope"),
}


def side_by_side(pdf, pages, picture):
    def drawn(page):
        command = ["pdftoppm", "-png", "-r", "80", "-f", str(page), "-l", str(page), pdf]
        return Image.open(io.BytesIO(subprocess.check_output(command)))

    images = list(map(drawn, pages))
    width = images[0].width + 6
    sheet = Image.new("RGB", (len(images) * width - 6, images[0].height), "#ccc")
    for place, image in enumerate(images):
        sheet.paste(image, (place * width, 0))
    sheet.quantize(64).save(picture, optimize=True)


def page_with(pdf, words):
    pages = subprocess.check_output(["pdftotext", pdf, "-"], text=True).split("\f")
    return next(number for number, text in enumerate(pages, 1) if number > 1 and words in text)


def write_examples():
    main(["demo", "all", "--out", "examples"])
    shutil.rmtree(DOCS / "examples")
    shutil.copytree("examples", DOCS / "examples", ignore=shutil.ignore_patterns(".*", "*.csv"))
    side_by_side("examples/demo/report.pdf", (1, 2, 3), DOCS / "report.png")


def write_notebook():
    text = (DOCS / "guides" / "notebook.md").read_text(encoding="utf-8")
    text = re.sub(r"!\[.*\n|This page is also .*?\)\. ", "", text)
    parts = enumerate(map(str.strip, re.split(r"```(?:python)?\n", text)))
    kinds = nbformat.v4.new_markdown_cell, nbformat.v4.new_code_cell
    cells = [kinds[at % 2](part, id=f"cell-{at}") for at, part in parts if part]
    notebook = nbformat.v4.new_notebook(cells=cells)
    NotebookClient(notebook, record_timing=False).execute()
    nbformat.write(notebook, DOCS / "example.ipynb")


def write_picture(guide):
    write_tables()
    names, picture = run_examples(guide), guide.with_suffix(".png")
    if guide.stem not in PICTURED:
        return names["result"].plot("models").savefig(picture, dpi=130)
    folder, words = PICTURED[guide.stem]
    pdf = f"reports/{folder}/report.pdf"
    return side_by_side(pdf, (1, page_with(pdf, words)), picture)


if __name__ == "__main__":
    guides = sorted((DOCS / "guides").glob("*.md"))
    for work, *terms in [[write_examples], [write_notebook], *([write_picture, g] for g in guides)]:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            work(*terms)
