"""Every command replaces only its own, unedited output, and never its input."""

import errno
import json
import os
import shutil
from pathlib import Path

import pandas as pd
import pytest

from fairness_audit import load
from fairness_audit.files import swap
from tests.tables import ROOT, STRATA, contents, people

OPTIONS = "--score score --outcome outcome --group group --cutoff 0.5 --strategy single"
RUN = f"run scores.csv {OPTIONS} --date 2027-01-02"
JSON = "--format json"


@pytest.fixture(autouse=True)
def scores(command):
    shutil.copy(STRATA, "scores.csv")


@pytest.fixture
def quarters(command):
    for number in (1, 2):
        people(seed=number).to_csv(f"q{number}.csv", index=False)
        line = f"run q{number}.csv {OPTIONS} {JSON} --period '2026 Q{number}' --out r/q{number}"
        assert command(line)[0] == 0


def kept(folder):
    return set(contents(Path(folder, "superseded")).values())


@pytest.mark.parametrize("force", ["", "--force"])
def test_data_that_has_the_name_of_an_output_is_untouched(command, force):
    people().to_excel("tables.xlsx", index=False)
    data, line = Path("tables.xlsx").read_bytes(), f"run tables.xlsx {OPTIONS} --out . {force}"
    assert command(f"{line} {JSON}")[0] == 0
    status, said = command(f"{line} --format xlsx")
    assert status == 2 and "is an input" in said
    assert command(f"{line} {JSON} --system other")[0] == 0
    assert Path("tables.xlsx").read_bytes() == data


def test_a_decision_and_an_edited_report_outlive_a_second_run(command):
    line = f"{RUN} {JSON} --format html --out r --review-decision"
    command(f"{line} Keep")
    Path("r/report.html").write_text("with my remarks")
    status, said = command(f"{line} Retire")
    assert status == 0 and "Kept the earlier audit.json and report.html" in said
    assert load("r").record.settings["review_decision"] == "Retire"
    assert load("r/superseded").record.settings["review_decision"] == "Keep"
    assert Path("r/superseded/report.html").read_text() == "with my remarks"


def test_our_own_unedited_output_is_replaced_without_a_word(command):
    command(f"{RUN} {JSON} --out r")
    status, said = command(f"{RUN} {JSON} --out r --system other")
    assert status == 0 and "Kept" not in said and set(contents("r")) == {"audit.json"}


@pytest.mark.parametrize("line", ["history r/q1 r/q2", "compare r/q1 r/q2"])
def test_a_users_history_or_comparison_is_refused_or_kept(command, quarters, line):
    mine = Path(f"{line.split()[0]}.json")
    mine.write_text("[1]")
    status, said = command(f"{line} {JSON} --out .")
    assert status == 2 and "in the way" in said and mine.read_text() == "[1]"
    assert command(f"{line} {JSON} --out . --force")[0] == 0
    assert kept(".") == {b"[1]"}
    assert command(f"{line} {JSON} --out .")[0] == 0


def test_a_record_that_has_the_name_of_a_comparison_is_untouched(command, quarters):
    shutil.copy("r/q1/audit.json", "compare.json")
    status, said = command(f"compare compare.json r/q2 {JSON} --out . --force")
    assert status == 2 and "is an input" in said


def test_what_is_kept_is_never_overwritten(command):
    for number in range(3):
        command(f"{RUN} {JSON} --format xlsx --out r --system v{number}")
        Path("r/tables.xlsx").write_text(f"edit {number}")
    assert kept("r") == {b"edit 0", b"edit 1"}


def test_rendering_an_old_record_keeps_the_newer_one(command):
    command(f"{RUN} {JSON} --out r")
    shutil.copy("r/audit.json", "r/old.json")
    command(f"{RUN} {JSON} --out r --system newer")
    newer = Path("r/audit.json").read_bytes()
    assert command(f"render r/old.json {JSON}")[0] == 2
    assert Path("r/audit.json").read_bytes() == newer
    assert command(f"render r/old.json {JSON} --force")[0] == 0
    assert kept("r") == {newer}


def test_rendering_from_a_pdf_does_not_replace_that_pdf(command):
    command(f"{RUN} --format pdf --out r")
    before = contents("r")
    status, said = command("render r/report.pdf --format pdf --paper letter --force")
    assert status == 2 and "is an input" in said and contents("r") == before


def test_apply_and_init_never_write_over_what_they_read(command):
    command(f"{RUN} {JSON} --out r")
    with pd.ExcelWriter("book.xlsx") as book:
        for sheet in ("Q1", "Q2"):
            people().to_excel(book, sheet_name=sheet)
    before = contents(".")
    for line in (
        "apply r book.xlsx --sheet Q1 --strategy single --out book.xlsx",
        "apply r scores.csv --strategy single --out r/audit.json",
        "init scores.csv --out ./scores.csv",
    ):
        status, said = command(f"{line} --force")
        assert status == 2 and "is an input" in said
    assert contents(".") == before


@pytest.mark.parametrize("line", ["apply r scores.csv --strategy single", "init scores.csv"])
def test_force_keeps_a_single_file(command, line):
    command(f"{RUN} {JSON} --out r")
    Path("out.csv").write_text("mine")
    assert command(f"{line} --out out.csv")[0] == 2
    assert command(f"{line} --out out.csv --force")[0] == 0
    assert kept(".") == {b"mine"}


def test_a_table_of_decisions_that_was_written_twice_is_still_data(command):
    command(f"{RUN} {JSON} --out r")
    for name in ("a", "b", "b"):
        command(f"apply r scores.csv --strategy single --out decided/{name}.csv --force")
    assert command(f"run decided {OPTIONS} {JSON} --out both")[0] == 0
    assert load("both").record.data.people == 2 * len(pd.read_csv(STRATA))


def test_the_demo_keeps_an_edited_copy_of_its_table(command):
    command(f"demo lending {JSON} --out r")
    Path("r/simulated-lending.csv").write_text("mine")
    assert command(f"demo lending {JSON} --out r")[0] == 0
    assert kept("r") == {b"mine"}


def test_a_card_does_not_replace_an_edited_figure(command):
    command(f"{RUN} {JSON} --out r")
    command("card r")
    figure = next(Path("r").glob("*.svg"))
    figure.write_bytes(edited := figure.read_bytes().replace(b"<svg", b"<svg id='mine'", 1))
    status, said = command("card r")
    assert status == 2 and "in the way" in said and "--force" not in said
    assert figure.read_bytes() == edited


def test_a_gate_restores_an_audit_that_was_cut_short(command, quarters, monkeypatch):
    before, real = contents("r/q2"), os.replace

    def dying(source, target):
        if Path(source).parent.name == "new":
            raise KeyboardInterrupt
        real(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", dying)
        patch.setattr(swap, "_roll_back", lambda folder: False)  # a killed process tidies nothing
        command(f"run q2.csv {OPTIONS} {JSON} --out r/q2 --system other")
    assert not contents("r/q2")
    command(f"history r --gate {JSON} --out h")
    assert contents("r/q2") == before
    periods = json.loads(Path("h/history.json").read_bytes())["periods"]
    assert [period["label"] for period in periods] == ["2026 Q1", "2026 Q2"]


def test_a_workbook_that_is_held_open_costs_nothing(command, monkeypatch):
    line = f"{RUN} {JSON} --format xlsx --out r"
    command(f"{line} --review-decision Keep")
    before, real = contents("r"), os.replace

    def held(source, target):
        if Path("r/tables.xlsx") in (Path(source), Path(target)):
            raise PermissionError(errno.EACCES, "Access is denied", source, None, target)
        real(source, target)

    monkeypatch.setattr(os, "replace", held)
    status, said = command(f"{line} --review-decision Retire".replace("0.5", "0.6"))
    assert status == 2 and "tables.xlsx" in said and "close the file" in said
    assert contents("r") == before


@pytest.mark.parametrize("out", ["", "--out ."])
def test_a_folder_of_data_can_be_audited_twice(command, out):
    for _ in range(2):
        status, said = command(f"run . {OPTIONS} {JSON} --format csv --format xlsx {out}")
        assert status == 0 and "Kept" not in said
    assert load(next(Path().rglob("audit.json"))).record.data.people == len(pd.read_csv(STRATA))


@pytest.mark.parametrize("first", [None, "render r --format csv", "card r"])
def test_a_folder_with_no_manifest_is_written_again_and_all_of_it_kept(command, first):
    Path("r").mkdir()
    shutil.copy(ROOT / "tests" / "stored" / "version-1.json", "r/audit.json")
    Path("r/report.pdf").write_text("signed")
    before = contents("r")
    assert not first or command(first)[0] == 0
    assert command(f"{RUN} {JSON} --out r")[0] == 0
    assert kept("r") >= set(before.values())
    assert {name for name in contents("r") if "/" not in name} == {"audit.json"}


def test_a_manifest_has_no_say_outside_its_folder(command):
    command(f"{RUN} {JSON} --out r")
    manifest = Path("r/.fairness-audit.json")
    manifest.write_text(
        manifest.read_text().replace('"files": {', '"files": {"../scores.txt": "",')
    )
    Path("scores.txt").write_text("mine")
    assert command(f"{RUN} {JSON} --out r --system other")[0] == 0
    assert Path("scores.txt").read_text() == "mine"


def test_a_decision_outlives_a_second_card(command):
    line = f"{RUN} --format card --out c --review-decision"
    command(f"{line} Rejected")
    first = Path("c/model-card.md").read_bytes()
    status, said = command(f"{line} Approved")
    assert status == 0 and "Kept the earlier model-card.md" in said
    assert command(f"{line} Approved")[0] == 0
    assert kept("c") == {first}


@pytest.mark.parametrize(
    ("to", "card"), [("--out k", "k/model-card.md"), ("--into k/README.md", "k/README.md")]
)
def test_a_decision_outlives_the_command_card(command, to, card):
    for decision in ("Rejected", "Approved"):
        command(f"{RUN} {JSON} --out {decision} --review-decision {decision}")
    command(f"card Rejected {to}")
    first = Path(card).read_bytes()
    for _ in range(2):
        assert command(f"card Approved {to}")[0] == 0
    assert kept("k") == {first}


def test_a_card_that_shows_more_is_not_kept_beside_a_withheld_one(command):
    people(300, ["a"] * 15 + ["b"] * 15 + ["c"]).to_csv("scores.csv", index=False)
    for decision in ("Rejected", "Approved"):
        command(f"{RUN} {JSON} --out {decision} --review-decision {decision}")
    command("card Rejected --out k --suppress-below 0")
    before = contents(Path("k"))
    status, said = command("card Approved --out k --suppress-below 30")
    assert status == 2 and "records another decision" in said
    assert contents(Path("k")) == before
