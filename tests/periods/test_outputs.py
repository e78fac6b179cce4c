"""The command, the files, and the part of a report."""

import json

import numpy as np
import pandas as pd
import pytest

from fairness_audit import AuditError, history, load
from fairness_audit.cli import main


def command(*words):
    return main(list(map(str, words)))


@pytest.fixture
def reports(tmp_path, steady, audited, table):
    for number, result in enumerate([*steady, audited(table(4, wrong={"b": 0.2}), 4)], 1):
        result.save(tmp_path / f"q{number}", format="json")
    return tmp_path


def test_history_of_a_parent_folder(reports):
    out = reports / "history"
    assert command("history", reports, "--out", out, "--gate") == 1
    assert (out / "history.pdf").read_bytes().startswith(b"%PDF")
    stored = json.loads((out / "history.json").read_text(encoding="utf-8"))
    assert (stored["format_version"], stored["findings"][0]["code"]) == (2, "drift")
    assert command("history", reports, "--out", out, "--format", "json") == 0
    assert (out / "history.pdf").exists()  # it is of the same history


def test_a_history_does_not_replace_another(reports):
    history(reports / "q1", reports / "q2").save(reports / "h", format="json")
    with pytest.raises(AuditError, match="force=True"):
        history(reports / "q3", reports / "q4").save(reports / "h", format="json")
    history(reports / "q2", reports / "q3").save(reports / "h", format="json")


@pytest.mark.parametrize(
    ("words", "fix"),
    [(["--gate", "varying"], "It has current"), (["--format", "xlsx"], "html, pdf and json")],
)
def test_bad_options_name_the_fix(reports, capsys, words, fix):
    assert command("history", reports, "--out", reports / "h", *words) == 2
    assert fix in capsys.readouterr().err


def test_compare(reports):
    words = "--out", reports / "c", "--format", "html"
    assert command("compare", reports / "q1", reports / "q4", *words) == 0
    assert "“b” (race) does worse in B" in (reports / "c/compare.html").read_text(encoding="utf-8")


def test_previous_fails_the_gate_and_verifies(reports, audited, table):
    data, out = reports / "new.csv", reports / "new"
    table(7, wrong={"b": 0.2}).to_csv(data, index=False)
    result = audited(data, previous=reports / "q3", gate="current", tolerance={"accuracy": 0.5})
    assert result.exit_status == 1
    assert result.record.provenance.inputs["previous"] == load(reports / "q3").record.data.sha256
    assert "1 of 2 checks fails" in result.findings.query("code == 'checks'")["headline"].item()
    result.save(out, format=["json", "html"])
    assert "Since the last audit" in (out / "report.html").read_text(encoding="utf-8")
    assert command("verify", out, data, "--previous", reports / "q3") == 0
    assert command("verify", out, data, "--previous", reports / "q2") == 1
    assert audited(data, previous=out, gate="current").exit_status == 1  # it has not recovered
    assert audited(table(3), previous=reports / "q3", gate="current").exit_status == 3  # the same


def test_every_equals_separate_audits_and_renders_again(by_quarter, table, steady, tmp_path):
    result = by_quarter([table(quarter) for quarter in (1, 2, 3)])
    own, separate = result.record.over_time.history, history(steady).record
    assert (own.metrics, own.spreads, own.impact) == (
        separate.metrics,
        separate.spreads,
        separate.impact,
    )
    written = result.save(tmp_path / "one", format=["json", "html"])
    again = load(tmp_path / "one").save(tmp_path / "two", format=["json", "html"])
    assert "history.html" in {path.name for path in written}
    assert [path.read_bytes() for path in written] == [path.read_bytes() for path in again]


def test_odd_periods_do_not_stop_the_run(by_quarter, table, tmp_path):
    backwards = table(2, {"a": 60, "b": 60}, wrong={"a": 1, "b": 1})
    frames = [table(1), backwards, table(3, {"<b>": 1}), table(4, {"b": 80}).assign(outcome=1)]
    result = by_quarter(frames, reference={"race": "a"})
    assert [p.people for p in result.record.over_time.history.periods] == [4000, 120, 1, 80]
    result.save(tmp_path, format="html")
    assert "<b>" not in (tmp_path / "history.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("seed", range(4))
def test_tiny_random_tables_render(by_quarter, table, seed):
    rng = np.random.default_rng(seed)
    frames = [
        table(q, dict(zip("abc", rng.integers(1, 4, 3), strict=True))) for q in range(seed + 1)
    ]
    result = by_quarter(
        [f.assign(w=rng.random(len(f))) for f in frames], weight="w", gate="current"
    )
    assert result.exit_status == 3
    assert "Over time" in result._repr_html_()


def test_a_group_that_is_small_in_one_period_leaves_them_all(by_quarter, table):
    sizes = {"a": 2000, "b": 1500, "c": 1000}
    frames = [table(1, sizes | {"d": 3}), table(2, sizes | {"d": 50}, wrong={"c": 0.3})]
    result = by_quarter(frames, suppress_below=11, gate="current", reference={"race": "a"})
    found = result.record.over_time.history
    assert {row.group for row in [*found.metrics, *found.impact]} == {None, "a", "b", "c"}
    assert [period.people for period in found.periods] == [4500, 4500]
    assert "“d”" not in found.model_dump_json()
    assert result.exit_status == 1


def test_too_many_to_leave_out_of_the_periods_take_another_group_along(by_quarter, table):
    sizes = {"a": 2000, "b": 1500, "c": 1000}
    frames = [table(1, sizes | {"d": 3}), table(2, sizes | {"d": 500}, wrong={"c": 0.3})]
    result = by_quarter(frames, suppress_below=11, gate="current", reference={"race": "a"})
    found = result.record.over_time.history
    assert {row.group for row in [*found.metrics, *found.impact]} == {None, "a", "b"}
    assert "“c”" not in found.model_dump_json()
    assert result.exit_status == 1  # the fall among the withheld still counts


def test_the_total_does_not_give_back_a_few_undated_people(audited, table):
    days = ["2026 Q1", "2026 Q2", "2026 Q3", None]
    sizes = [100, 50, 100, 2]
    frames = (
        table(n, {"a": n, "b": n}).assign(day=day) for n, day in zip(sizes, days, strict=True)
    )
    result = audited(pd.concat(frames), date_column="day", every="quarter", suppress_below=11)
    assert [p.people for p in result.record.over_time.history.periods] == [200, 100, 200]
    assert result.record.data.people == 500
