"""Writing the same rows back, with their decisions."""

import json

import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from fairness_audit.errors import AuditError
from fairness_audit.export import write_with_decisions
from fairness_audit.export.tables import _write_json_lines
from fairness_audit.read import read
from fairness_audit.settings.model import Settings

TEXT = 'id;s;g;note\n001;1,10;NA;"a;b"\n002;;b;=1+1\n003;0,5;;\nTotal;1,6;;\n'
SETTINGS = Settings(score="s", group=["g"], outcome="not there")
DECISIONS = pd.array([1, None, 0, None], "Int8")


@pytest.fixture
def source(tmp_path):
    (tmp_path / "in.csv").write_text("Title\n\n" + TEXT)
    return tmp_path / "in.csv"


def written(source, name, decisions=DECISIONS):
    write_with_decisions(source, SETTINGS, "flag", decisions, source.with_name(name))
    return source.with_name(name)


def test_text_stays_as_typed(source):
    lines = zip(TEXT.splitlines(), ["flag", "1", "", "0", ""], strict=True)
    assert written(source, "out.csv").read_text().splitlines() == list(map(";".join, lines))
    assert written(source, "out.tsv").read_text().splitlines()[1] == "001\t1,10\tNA\ta;b\t1"
    second = {"id": "002", "s": "", "g": "b", "note": "=1+1", "flag": None}
    assert json.loads(written(source, "out.jsonl").read_text().splitlines()[1]) == second
    assert pd.read_parquet(written(source, "out.parquet")).id.tolist()[:2] == ["001", "002"]
    with CalamineWorkbook.from_path(written(source, "out.xlsx")) as book:
        rows = book.get_sheet_by_name("Sheet1", load_merged_cells=False).to_python()
    assert rows[1:3] == [["001", "1,10", "NA", "a;b", 1], ["002", "", "b", "=1+1", ""]]


@pytest.mark.parametrize("to", ["csv", "parquet", "xlsx", "jsonl"])
@pytest.mark.parametrize("start", ["parquet", "xlsx", "jsonl"])
def test_typed_tables_come_back_the_same(tmp_path, start, to):
    frame = pd.DataFrame({"s": [0.25, None], "g": ["001", "b"], "t": pd.Timestamp("2026-01-31")})
    path = tmp_path / f"in.{start}"
    if start == "jsonl":
        frame.to_json(path, orient="records", lines=True, date_format="iso")
    else:
        (frame.to_parquet if start == "parquet" else frame.to_excel)(path, index=False)
    out = written(path, f"out.{to}", DECISIONS[:2])
    options = {"decision": "flag", "date_column": "t", "every": "month"}
    people = read(out, Settings(score="s", group="g", **options))
    assert (people.data.rows_read, people.score[0], people.decision[0]) == (2, 0.25, True)
    assert (people.attributes[0].labels, people.period.labels) == (("001",), ("2026-01",))


def test_what_cannot_be_written(source):
    with pytest.raises(AuditError, match=r'ends in "\.doc"'):
        written(source, "out.doc")
    with pytest.raises(AuditError, match='already has a column "flag"'):
        written(written(source, "once.csv"), "twice.csv")
    with pytest.raises(AuditError, match="changed while it was read"):
        written(source, "out.csv", DECISIONS[:2])


def test_json_lines_hold_no_bare_infinity(tmp_path):
    _write_json_lines(tmp_path / "t.jsonl", ["x"], [[[float("inf"), float("nan"), 1.5]]])
    lines = (tmp_path / "t.jsonl").read_text(encoding="utf-8").splitlines()
    assert lines == ['{"x": "inf"}', '{"x": null}', '{"x": 1.5}']
