"""The manual's examples run, in order, and its reference is complete."""

import json
import re

import pytest

from fairness_audit.errors import flag
from fairness_audit.metrics.definitions import METRICS
from fairness_audit.settings import OPTIONS
from tests.manual import blocks, run_examples, write_tables
from tests.tables import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# What a guide tells its reader to expect.
CLAIMS = {
    "local-law-144": ["“Female”", "Technician"],
    "lender": ["“with_cash_flow” is a less discriminatory alternative", "mostly in"],
    "hospital": ["whose age is", "has done worse since 2026-09", "Gate on current: failed"],
    "notebook": ["“with cash flow” is a less discriminatory alternative"],
}


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page)], ids=lambda page: page.stem
)
def test_the_examples_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_tables()
    run_examples(page)
    said = " ".join(capsys.readouterr().out.split())
    assert all(claim in said for claim in CLAIMS.get(page.stem, ()))


def test_the_reference_lists_every_option_and_metric():
    reference = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    listed = set(re.findall(r"^\| `([\w-]+)", reference, re.MULTILINE))
    assert {*map(flag, OPTIONS), *METRICS, "f1", "mcc"} - listed == {"--data"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]+)#?([^)]*)\)", page.read_text(encoding="utf-8")
    ):
        assert (page.parent / target).exists(), target
        if anchor:
            headings = re.findall(
                r"^#+ (.*)", (page.parent / target).read_text(encoding="utf-8"), re.MULTILINE
            )
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_no_placeholder_is_left(page):
    assert not re.search(r"@[A-Z]+@|TODO", page.read_text(encoding="utf-8"))


def test_the_notebook_runs_and_shows_what_it_prints(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    cells = json.loads((ROOT / "docs" / "example.ipynb").read_bytes())["cells"]
    names = {}
    for cell in (cell for cell in cells if cell["cell_type"] == "code"):
        exec("".join(cell["source"]), names)
        shown = "".join(text for output in cell["outputs"] for text in output.get("text", ()))
        assert cell["execution_count"] and capsys.readouterr().out[:20] == shown[:20]
