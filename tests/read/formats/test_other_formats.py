"""The files of statistical packages, Feather and JSON arrays, and the limits on workbooks."""

import json
import struct
import sys
import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter

from fairness_audit.errors import AuditError
from fairness_audit.read import read
from fairness_audit.settings import make_settings
from tests.tables import people

WRITERS = {
    "dta": lambda frame, path: frame.to_stata(path, write_index=False, version=118),
    "sav": pyreadstat.write_sav,
    "xpt": pyreadstat.write_xport,
    "sas7bdat": lambda frame, path: pyreadstat.write_sas7bdat(frame, path),
    "feather": lambda frame, path: frame.to_feather(path),
    "json": lambda frame, path: path.write_text(json.dumps(frame.to_dict("records"), indent=1)),
}
CODED = pd.DataFrame(
    {"race": [5, 3, 6, 7, 5], "hired": [1, 0, 9, 1, 0], "age": [20, 99, 50, 98, 9]}
)
LABELS = {
    "race": {3: "Black", 5: "White", 6: "Not provided"},
    "hired": {0: "Rejected", 1: "Hired", 9: "Withdrew"},
    "age": {98: "Too old", 99: "Refused"},
}
SETTINGS = make_settings({"score": "s", "group": "g"})


@pytest.mark.parametrize("suffix", WRITERS)
def test_formats(tmp_path, census, command, suffix):
    frame = people(60, ["Māori", "001", ""], decimals=3)
    path = tmp_path / f"t.{suffix}"
    WRITERS[suffix](frame, path)
    settings = make_settings({"score": "score", "outcome": "outcome", "group": "group"})
    assert census(read(path, settings)) == census(read(frame, settings))
    assert command(f"init {path}")[0] == 0
    columns = "--score score --outcome outcome --group group"
    assert command(f"run {path} {columns} --format json --out r")[0] == 0
    assert command(f"apply r {path} --strategy single --out decided.csv")[0] == 0
    assert pd.read_csv("decided.csv").score.tolist() == frame.score.tolist()
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(AuditError, match=rf't\.{suffix}" (cannot be read|is not valid)'):
        read(path, settings)


@pytest.fixture(params=["dta", "sav"])
def labelled(request, tmp_path):
    def run(labels=LABELS, **options):
        path = tmp_path / f"t.{request.param}"
        getattr(pyreadstat, f"write_{request.param}")(CODED, path, variable_value_labels=labels)
        return read(path, make_settings(options))

    return run


def test_value_labels_name_the_groups(labelled, names):
    (race,) = labelled(group="race").attributes
    assert race.labels == ("Black", "White", "7")
    assert names(race) == ["White", "Black", None, "7", "White"]
    for unknown in ("race=5", "race=white", "White", "5"):
        assert labelled(group="race", unknown=unknown).attributes[0].labels == ("Black", "7")
    alike = {"race": {3: "Other", 7: "Other"}}
    assert labelled(alike, group="race").attributes[0].labels == ("Other", "5", "6")


def test_a_labelled_code_among_numbers(labelled, names):
    (age,) = labelled(group="age", bins="age=40", unknown="age=Too old").attributes
    assert names(age) == ["under 40", None, "40 and over", None, "under 40"]


@pytest.mark.parametrize("unknown", ["hired=9", "Withdrew"])
@pytest.mark.parametrize("positive", [None, "1", "Hired"])
def test_an_outcome_is_named_by_code_or_label(labelled, positive, unknown):
    found = labelled(outcome="hired", positive=positive, unknown=unknown)
    assert found.outcome.tolist() == [1, 0, 2, 1, 0]


def test_a_label_that_contradicts_its_code(labelled):
    turned = {"hired": {0: "Yes", 1: "No", 9: "Unknown"}}
    with pytest.raises(AuditError, match=r'0 labelled "Yes".*--positive'):
        labelled(turned, outcome="hired")
    assert labelled(turned, outcome="hired", positive="Yes").outcome.tolist() == [0, 1, 2, 0, 1]


def test_a_stata_float_meets_its_cutoff(tmp_path):
    pd.DataFrame({"s": np.float32([0.7, np.nan])}).to_stata(tmp_path / "t.dta")
    found = read(tmp_path / "t.dta", make_settings({"score": "s", "cutoff": 0.7}))
    assert found.score.tolist() == [0.7]


def test_the_extra_is_named(read_text, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    with pytest.raises(AuditError, match=r"SPSS.*pip install pyreadstat"):
        read_text(b"$FL2", "t.sav")


@pytest.mark.parametrize("name", ["t.rda", "t.RData", "t.rds"])
def test_an_r_file_is_named_as_one(read_text, name):
    with pytest.raises(AuditError, match=r"is an R file.*write\.csv"):
        read_text(b"\x1f\x8b\x08", name)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[{"s": 1, "g": "a"}, [1]]', "Item 2 of the array"),
        ('[{"s": 1, "g": "a"}, {"s": "high"}]', '"high" at item 2'),
        ('[{"s": 1, "s": 2}]', '"s" comes twice'),
        ("[]", "empty"),
    ],
)
def test_bad_arrays(read_text, text, message):
    with pytest.raises(AuditError, match=message):
        read_text(text, "t.json")


def test_a_stray_cell_far_away_is_refused_unloaded(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        good, far = book.add_worksheet("Good"), book.add_worksheet("Far")
        good.write_column("A1", ["s", 0.5])
        good.write_column("B1", ["g", "a"])
        good.write_blank("XFD1048576", None, book.add_format({"bold": True}))
        far.write("A1", "x")
        far.write("XFD5000", " ")
    with pytest.raises(AuditError, match='"Far" reaches row 5,000 and column 16,384'):
        read(tmp_path / "t.xlsx", SETTINGS)
    assert read(tmp_path / "t.xlsx", SETTINGS.model_copy(update={"sheet": "good"})).data.people == 1


def test_an_opendocument_sheet(tmp_path, names):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    row = f"<table:table-row>{cell}{cell}</table:table-row>"
    rows = row.format("s", "g") + row.format(0.5, "a")
    with zipfile.ZipFile(tmp_path / "t.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Q1">{rows}</table:table>')
    found = read(tmp_path / "t.ods", SETTINGS)
    assert (found.score.tolist(), names(found.attributes[0])) == ([0.5], ["a"])


FAR_CELL = {
    "ods": (
        "content.xml",
        '<table:table><table:table-row table:number-rows-repeated="4999"/><table:table-row>'
        '<table:table-cell table:number-columns-repeated="16383"/>'
        '<table:table-cell office:value-type="string"/></table:table-row>'
        '<table:table-row table:number-rows-repeated="99999"><table:table-cell/></table:table-row>'
        "</table:table>",
    ),
    "xlsb": ("xl/worksheets/sheet1.bin", b"\x94\x01\x10" + struct.pack("<4I", 0, 4999, 0, 16383)),
}


@pytest.mark.parametrize("suffix", FAR_CELL)
def test_the_extent_of_other_workbooks(tmp_path, suffix):
    with zipfile.ZipFile(tmp_path / f"t.{suffix}", "w") as archive:
        archive.writestr(*FAR_CELL[suffix])
    with pytest.raises(AuditError, match="row 5,000 and column 16,384"):
        read(tmp_path / f"t.{suffix}", SETTINGS)


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("orient", [None, "split", "index", "table"])
def test_what_pandas_writes_as_json(read_text, names, orient, indent):
    frame = pd.DataFrame({"s": [0.1, 0.2, 0.3], "g": ["b", None, "a"]}, index=[7, 2, 5])
    found = read_text(frame.to_json(orient=orient, indent=indent), "t.json")
    assert found.score.tolist() == [0.1, 0.2, 0.3]
    assert names(found.attributes[0]) == ["b", None, "a"]
