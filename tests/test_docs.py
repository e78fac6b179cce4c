"""The manual's examples run, in order, and its reference is complete."""

import json
import re
import shlex
import warnings

import numpy as np
import pandas as pd
import pytest

from fairness_audit.cli import main
from fairness_audit.errors import flag
from fairness_audit.metrics.definitions import METRICS
from fairness_audit.settings import OPTIONS
from tests.tables import ROOT, people

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(
        r"^```(python|console|toml)\n(.*?)^```",
        page.read_text(encoding="utf-8"),
        re.MULTILINE | re.DOTALL,
    )


def write_tables():
    rng = np.random.default_rng(0)
    frame = people(1200, ["Asian", "Black", "White"], decimals=3).rename(columns={"group": "race"})
    frame = frame.assign(
        sex=frame.sex.map({"F": "Female", "M": "Male"}),
        patient=np.arange(1200),
        screened=pd.Timestamp("2026-01-01") + pd.to_timedelta(rng.integers(0, 365, 1200), "D"),
        job=rng.choice(["Engineer", "Support"], 1200),
        hired=(frame.score > 0.55).astype(int),
        age=rng.integers(18, 80, 1200),
    )
    frame.to_csv("scores.csv", index=False)
    for quarter, rows in frame.groupby(frame.screened.dt.quarter):
        rows.to_csv(f"q{quarter}.csv", index=False)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page)], ids=lambda page: page.stem
)
def test_the_examples_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_tables()
    names = {}
    for language, code in blocks(page):
        if language == "toml":
            (tmp_path / "audit.toml").write_text(code, encoding="utf-8")
        elif language == "python":
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Kept the earlier ")
                exec(code, names)
        else:
            for line in code.replace("\\\n", " ").splitlines():
                if line.startswith("fairness-audit "):
                    allowed = (0, 1, 3) if "--gate" in line or "--config" in line else (0,)
                    assert main(shlex.split(line, comments=True)[1:]) in allowed, (
                        line,
                        capsys.readouterr().err,
                    )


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
