"""One table, saved in every way that people save tables."""

import bz2
import gzip
import hashlib
import io
import lzma
import shutil
import zipfile

import pandas as pd
import pyarrow as pa
import pytest
import xlsxwriter

from fairness_audit.errors import AuditError
from fairness_audit.read import read
from fairness_audit.read.formats import delimited
from fairness_audit.settings.model import Settings

PLAIN = "g,s,note\nMāori,0.632,x\n001,0.07,y\nNA,1,z\n"
SETTINGS = Settings(score="s", group=["g"])
LAYOUTS = {
    "plain": PLAIN,
    "semicolons and commas": PLAIN.replace(",", ";").replace(".", ","),
    "tabs": PLAIN.replace(",", "\t"),
    "bars": PLAIN.replace(",", "|"),
    "crlf": PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "no last line end": PLAIN.strip(),
    "bom": "\ufeff" + PLAIN,
    "sep line": "sep=^\n" + PLAIN.replace(",", "^"),
    "titles": 'Scores; by "g"\ns,all of them\n\n' + PLAIN,
    "blank rows": PLAIN.replace("\n", "\n\n,,\n , ,\n"),
    "trailing separators": PLAIN.replace("\n", ",,\n"),
    "trailing separators under the header": "g,s\nMāori,0.632,\n001,0.07,\nNA,1,\n",
    "short rows": PLAIN.replace(",y", ""),
    "header case": PLAIN.replace("g,s", " G ,S"),
    "padding": 'note, g, s\n"x", "Māori", 0.632\n"y,y", "001", 0.07\nz, NA, 1\n',
    "percent": "g,s\nMāori,63.2%\n001,7 %\nNA,100%\n",
    "lines in a value": PLAIN.replace("x", '"one\ntwo,0.9,\n\nthree"'),
    "inch marks": PLAIN.replace("x", "5'10\""),
    "identical twins": "g,s,s,G\nMāori,0.632,0.632,x\n001,0.07,0.07,y\nNA,1,1,z\n",
    "an address": PLAIN.replace("x", '"1 Main St\nSpringfield, IL, 62701"'),
    "unused twins": PLAIN.replace("note", "note,note"),
}


@pytest.fixture(params=[3, 10**6], ids=["many blocks", "one block"])
def blocks(request, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", request.param)


@pytest.fixture
def is_the_table(names):
    def check(people):
        assert people.score.tolist() == [0.632, 0.07, 1]
        assert names(people.attributes[0]) == ["Māori", "001", "NA"]
        assert (people.data.rows_read, people.data.left_out) == (3, [])

    return check


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(read_text, is_the_table, blocks, layout):
    is_the_table(read_text(LAYOUTS[layout]))


def zipped(content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("t.csv", content)
    return buffer.getvalue()


PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zip": zipped}
PACKERS["zst"] = lambda content: pa.compress(content, "zstd", asbytes=True)


@pytest.mark.parametrize("suffix", PACKERS)
def test_compressed(read_text, is_the_table, suffix):
    content = PACKERS[suffix](PLAIN.encode())
    people = read_text(content, f"t.csv.{suffix}")
    is_the_table(people)
    assert people.data.name == f"t.csv.{suffix}"
    assert people.data.sha256 == hashlib.sha256(content).hexdigest()
    with pytest.raises(AuditError, match="cannot be read"):
        read_text(content[:-12], f"t.csv.{suffix}")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1257"])
def test_other_encodings_are_named_not_guessed(read_text, is_the_table, encoding):
    with pytest.raises(AuditError, match="--encoding"):
        read_text(PLAIN.encode(encoding))
    is_the_table(read_text(PLAIN.encode(encoding), encoding=encoding))


def test_json_lines(read_text, is_the_table):
    lines = '{"s": 0.632, "g": "Māori"}\n\n{"G": "001", "s": "0.07"}\n{"g": "NA", "s": 1, "x": []}'
    is_the_table(read_text(lines, "t.jsonl"))
    with pytest.raises(AuditError, match='"s" comes twice on line 1'):
        read_text('{"s": 1, "s": 2, "g": 1}', "t.jsonl")
    with pytest.raises(AuditError, match="line 5 is not a JSON object"):
        read_text(lines + "\n[1]", "t.jsonl")


def test_parquet(tmp_path, is_the_table):
    frame = pd.DataFrame({"S": [0.632, 0.07, 1], "g": ["Māori", "001", "NA"]})
    frame.to_parquet(tmp_path / "t.parquet")
    is_the_table(read(tmp_path / "t.parquet", SETTINGS))


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 1, row)
    return path


def test_workbooks(tmp_path, is_the_table):
    rows = [["Scores"], [], ["g", "s"], ["Māori", 0.632], [], ["001", "0,07"], ["NA", 1]]
    is_the_table(read(workbook(tmp_path / "a.xlsx", Notes=[["hi"]], Empty=[], Q1=rows), SETTINGS))
    two = workbook(tmp_path / "b.xlsx", Q1=rows, Q2=[*rows, ["a", "high"]])
    is_the_table(read(two, Settings(score="s", group=["g"], sheet="q1")))
    for sheet, message in [
        (None, '"Q1" and "Q2".*--sheet'),
        ("Q3", 'no sheet "Q3"'),
        ("Q2", '"high" at row 8 of sheet "Q2"'),
    ]:
        with pytest.raises(AuditError, match=message):
            read(two, Settings(score="s", group=["g"], sheet=sheet))


def test_a_merged_cell_belongs_to_each_of_its_rows(tmp_path, names):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["g", "s"])
        sheet.merge_range(1, 0, 2, 0, "a")
        sheet.write_column(1, 1, [0.1, 0.2, 0.3])
    assert names(read(tmp_path / "t.xlsx", SETTINGS).attributes[0]) == ["a", "a", None]


def test_a_blank_score_is_not_a_blank_row(read_text, blocks):
    data = read_text("name,g,s\nAl,a,0.5\n,,\nBo,,\nCy,a,NA\nDi,b,null\nEd,b, NaN\n").data
    assert (data.rows_read, data.rows_used) == (5, 1)
    assert [(part.reason, part.rows) for part in data.left_out] == [("no score", 4)]
    missing = {part.group: part.people for part in data.missing_scores}
    assert missing == {"a": 1, "b": 2, "(unknown)": 1}


def test_a_totals_row_is_left_out_and_counted(read_text):
    people = read_text(
        "name,g,s,y\nAl,a,0.5,1\nBo,a,0.4,1\nTOTAL:,,0.9,2\nSource: HR\n", outcome="y"
    )
    assert people.score.tolist() == [0.5, 0.4]
    assert people.data.rows_read == 4
    assert {p.reason: p.rows for p in people.data.left_out} == {"totals row": 1, "no score": 1}


@pytest.mark.parametrize(
    "text", ["surgery,g,s\nTotal,a,1\nPartial,a,2\nTotal,b,3", "g,s\nLow,1\nAverage,2\nHigh,3"]
)
def test_a_value_that_only_sounds_like_a_total_is_data(read_text, text):
    assert read_text(text).data.rows_used == 3


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "empty"),
        ("g,s\n\n", {}, "no rows"),
        ("g,s\na,\n", {}, r"Every row is left out: no score \(1\)"),
        ("g,score\na,1\n", {"score": "scroe"}, 'no column "scroe".*Did you mean "score"'),
        ("g,s,s\na,1,2\n", {}, r'2 columns are called "s" \(columns 2 and 3\)'),
        ("g,s\na,1\n", {"outcome": "S"}, "both --score and --outcome"),
        ('Title\n\ng,s\n"a\nb",1\n\nb,high\n', {}, '"s".*"high" at line 7, which is not a number'),
        ("g,s\na,1\nb,-inf\n", {}, '"-inf" at line 3, which is infinite'),
        ("s,g\n1,a\n2,Asian, other\n", {}, "line 3 has 3 values"),
        ("s,g\n1,a,\n2,Asian, other\n", {}, "line 3 has 3 values"),
        ('s,g\n1,a\n2,"b\n3,c\n', {}, "quotation mark on line 3"),
        ("s,g\n1,Total\n2,a\n", {}, '"Total", which looks like a totals row'),
        ("job,g,s,n\nA,a,1,5\nTotal,a,1,5\nA,b,1,4\n", {"count": "n"}, 'line 3 says "Total"'),
        ("g,s\na,1\n", {"encoding": "klingon"}, '--encoding "klingon" is not known'),
    ],
)
def test_bad_files(read_text, blocks, text, options, message):
    with pytest.raises(AuditError, match=message):
        read_text(text, **options)


def test_a_missing_file_gets_a_suggestion(tmp_path):
    (tmp_path / "scores.csv").touch()
    with pytest.raises(AuditError, match=r'Did you mean "scores\.csv"'):
        read(tmp_path / "score.csv", SETTINGS)


def test_folders_and_globs(tmp_path, names):
    for group, text in {"a%2Fb": "s\n0.1\n", "__HIVE_DEFAULT_PARTITION__": "x;S\n1;0,2\n"}.items():
        (tmp_path / "lake" / f"g={group}").mkdir(parents=True)
        (tmp_path / "lake" / f"g={group}" / "part.csv").write_text(text)
    shutil.copytree(tmp_path / "lake", tmp_path / "moved")
    people, moved = read(tmp_path / "lake", SETTINGS), read(f"{tmp_path}/moved/*/*.csv", SETTINGS)
    assert dict(zip(names(people.attributes[0]), people.score, strict=True)) == {
        "a/b": 0.1,
        None: 0.2,
    }
    assert (people.data.name, moved.data.name) == ("lake", "moved")
    assert people.data.notes[0].message == "The table was put together from 2 files."
    assert people.data.sha256 == moved.data.sha256
    (tmp_path / "moved" / "g=a%2Fb").rename(tmp_path / "moved" / "g=c")
    assert read(tmp_path / "moved", SETTINGS).data.sha256 != people.data.sha256
    (tmp_path / "lake" / "_delta_log").mkdir()
    with pytest.raises(AuditError, match="deleted rows"):
        read(tmp_path / "lake", SETTINGS)


@pytest.mark.parametrize("separator", ["\t", ",", ";"])
@pytest.mark.parametrize(("opening", "closing"), [('"', '"'), ('"tall', "5'10\"")])
@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1), (0, 2, 1)])
def test_stray_quotation_marks_swallow_no_rows(
    read_text, blocks, separator, opening, closing, order
):
    rows = [("g", "s", "note"), ("a", "1", opening), ("b", "2", "x"), ("a", "3", closing)]
    text = "".join(separator.join(row[at] for at in order) + "\n" for row in rows)
    with pytest.raises(AuditError, match="quotation marks on lines 2 and 4"):
        read_text(text)


@pytest.mark.parametrize("error", ["#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#WERT!"])
def test_a_formulas_error_is_blank(read_text, names, error):
    text = f"g,s,y\n{error},1,Hired\na,{error},No\na,2,{error}\na,3,No\n"
    people = read_text(text, outcome="y", positive="Hired")
    assert names(people.attributes[0]) == [None, "a", "a"]
    assert people.outcome.tolist() == [1, 2, 0]
