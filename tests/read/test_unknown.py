"""--unknown, for one column or for all."""

import pandas as pd
import pytest

from fairness_audit import audit, history, load
from fairness_audit.errors import AuditError
from fairness_audit.read import read
from fairness_audit.settings import make_settings
from tests.tables import people

HMDA = "--decision action_taken --flagged 1 --flagged 2 --group applicant_race-1 --format json"
COLUMNS = {"score": "score", "outcome": "outcome", "group": ["group"]}


def test_a_code_means_something_else_in_each_column(shared, command):
    status, said = command(f"run {shared}/hmda.csv {HMDA} --unknown 5")
    assert status == 2
    assert "--unknown action_taken=5 or --unknown applicant_race-1=5" in said
    assert command(f"run {shared}/hmda.csv {HMDA} --unknown action_taken=5 --out r")[0] == 0
    table = pd.read_csv(shared / "hmda.csv")
    decided = table[table.action_taken != 5]
    record = load("r").record
    assert record.data.people == len(decided)
    white = next(group for group in record.groups if group.group == "5")
    assert white.people == (decided["applicant_race-1"] == 5).sum()
    assert command(f"verify r {shared}/hmda.csv")[0] == 0


def test_every_role_in_every_way_in(anywhere, census):
    columns = {
        "s": ([0.1, -1, 0.3, 0.4], [0.1, None, 0.3, 0.4]),
        "y": ([9, 1, 0, 1], [None, 1, 0, 1]),
        "d": (["no", "yes", "yes", "W"], ["no", "yes", "yes", None]),
        "g": ([9, 1, 5, 1], [9, 1, None, 1]),
        "age": (["999", "30", "XX", "9"], [None, 30, None, 9]),
        "job": ([">=65", "5", "5", "a"], [None, "5", "5", "a"]),
        "seen": (["9999-12-31", "2026-01-01", "TBD", "2026-02-01"], [None, "2026-01-01"] * 2),
    }
    coded, blank = (pd.DataFrame({n: pair[i] for n, pair in columns.items()}) for i in (0, 1))
    options = {"score": "s", "outcome": "y", "decision": "d", "group": ["g", "age"]}
    options |= {"within": "job", "bins": "age=25", "date_column": "seen", "every": "month"}
    unknown = {"s": -1, "Y": 9, "d": "w", "g": 5.0, "age": [999, "xx"], "job": ">=65"}
    unknown["seen"] = ["31 Dec 9999", "tbd"]
    found = read(anywhere(coded), make_settings(options | {"unknown": unknown}))
    assert census(found)[:2] == census(read(blank, make_settings(options)))[:2]
    assert "unknown_unmatched" not in [note.code for note in found.data.notes]


def test_a_typed_date_is_unknown_by_its_day(anywhere, names):
    frame = pd.DataFrame({"s": 0.5, "seen": pd.to_datetime(["1970-01-01", "1970-01-02"])})
    options = {"score": "s", "date_column": "seen", "every": "month", "unknown": "seen=1970-01-01"}
    found = read(anywhere(frame), make_settings(options))
    assert set(names(found.period)) == {None, "1970-01"}


@pytest.mark.parametrize(("code", "ages"), [("9", [9, 30]), ("9", ["9", "30"]), ("X", ["x", "30"])])
def test_a_bare_code_is_ambiguous_with_a_binned_column_too(anywhere, code, ages):
    options = {"score": "s", "group": ["g", "age"], "bins": "age=25", "unknown": code}
    frame = pd.DataFrame({"s": 0.5, "g": [code, "a"], "age": ages})
    with pytest.raises(AuditError, match=f"--unknown g={code} or --unknown age={code}"):
        read(anywhere(frame), make_settings(options))
    found = read(anywhere(frame.assign(g="a")), make_settings(options))
    assert found.attributes[1].labels == ("25 and over",)


def test_a_bare_word_holds_everywhere_and_a_bare_zero_spares_outcomes(read_columns, names):
    options = {"unknown": ["Withdrew", "0", ">=65", "9=Other"], "positive": "1"}
    groups = ["Withdrew", "0", ">=65", "9=Other", "a"]
    found = read_columns(options, group=groups, outcome=["Withdrew", 0, 1, 0, 1])
    assert names(found.attributes[0]) == [None, None, None, None, "a"]
    assert found.outcome.tolist() == [2, 0, 1, 0, 1]
    with pytest.raises(AuditError, match="--unknown outcome=0 or"):
        read_columns({"unknown": "0", "positive": "1"}, group=[0, 1, 1], outcome=[0, 1, 2])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"unknown": "gruop=5"}, 'column "gruop".*Did you mean "group"'),
        ({"unknown": {"sex": "F"}}, 'column "sex", which is not among those that are read'),
        ({"unknown": "sex=F", "id": "sex"}, "column of id="),
        ({"unknown": "outcome=1", "positive": 1}, "both positive= and unknown="),
    ],
)
def test_an_entry_is_never_ignored(options, message):
    with pytest.raises(AuditError, match=message):
        audit(people(60), **COLUMNS, **options)


def test_toml_takes_a_table(tmp_path):
    (tmp_path / "audit.toml").write_text('unknown = { age = [999, "XX"], race = 6 }')
    assert make_settings({}, tmp_path / "audit.toml").unknown == ["age=999", "age=XX", "race=6"]


def test_entries_outlive_the_columns_that_later_steps_drop(tmp_path):
    frame = people(300, ["1", "2", "5"]).assign(hired=[1, 0, 5] * 100)
    frame.loc[:9, "score"] = -1
    unknown = {"hired": 5, "score": -1, "group": 2}
    options = {**COLUMNS, "decision": "hired", "unknown": unknown, "flag_means": "benefit"}
    audit(frame, **options, fit_on=frame[::2], strategy=["median", "varying"]).save(
        tmp_path, format="json"
    )
    renamed = frame.rename(columns={"score": "p"})
    counts = load(tmp_path).rule("varying").apply(renamed, score="p").attrs["decisions"]
    assert (counts["no_score"], counts["unseen_group"]) == (10, 0)
    assert counts["unknown_group"] == (frame.group[10:] == "2").sum()
    again = audit(renamed, rules=tmp_path, score="p")
    assert again.record.settings["unknown"] == ["p=-1", "group=2"]
    with pytest.raises(AuditError, match='column "gruop"'):
        load(tmp_path).rule("varying").apply(frame, unknown="gruop=1")


def test_apply_adds_to_the_audits_entries():
    frame = people(300, ["1", "2", "9"])
    rule = audit(frame, **COLUMNS, unknown="9").rule("varying")
    frame.loc[0, ["score", "group"]] = [-1, "1"]
    counts = rule.apply(frame, unknown="score=-1").attrs["decisions"]
    assert (counts["no_score"], counts["unknown_group"]) == (1, (frame.group == "9").sum())


def test_naming_the_column_does_not_break_a_history():
    frame = people(300, ["1", "2", "9"])
    audits = [
        audit(frame[start::2], **COLUMNS, cutoff=0.5, unknown=unknown, period=f"2026 Q{start + 1}")
        for start, unknown in enumerate(["9", "group=9"])
    ]
    assert not any(period.differs_in for period in history(audits).record.periods)


def test_an_entry_that_matches_nothing_gets_a_note(anywhere):
    frame = pd.DataFrame({"s": [0.5, -1, 0.2], "race": ["1", "9", "Unknown"]})
    unknown = ["race=8", "race=9", "race=unknown", "s=-1", "s=-2", "Withdrew"]
    found = read(
        anywhere(frame), make_settings({"score": "s", "group": "race", "unknown": unknown})
    )
    said = [note.message for note in found.data.notes if note.code == "unknown_unmatched"]
    assert [message.split()[1] for message in said] == ["s=-2", "race=8", "“Withdrew”"]
