import json
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pandas as pd
import pytest

from fairness_audit import AuditError, audit, load
from fairness_audit.settings import OPTIONS
from tests.tables import COLUMNS, STRATA, metric, people

RUN = "run scores.csv --score score --outcome outcome --group group --format json"


@pytest.fixture(autouse=True)
def scores(tmp_path):
    shutil.copy(STRATA, tmp_path / "scores.csv")


def test_run_summarises_and_writes_under_the_datas_name(command):
    status, said = command(RUN)
    assert status == 0 and "40.2 points" in said
    assert f"Wrote {Path('reports/scores/audit.json')}" in said


@pytest.mark.parametrize(
    ("extra", "says"),
    [
        ("--group gruop", 'Did you mean "group"'),
        ("--strategy quantil", 'Did you mean "quantile"'),
        ("--shrinkge 0.3", 'Did you mean "--shrinkage"'),
        ("--shrinkage 2", "from 0 to 1"),
        ("--cutoff =>0.5", "expected a number or a rule"),
        ("--tolerance accuracy", "such as accuracy=0.05"),
        ("--tolerance fairness=0.1", "Choose from: prevalence"),
        ("--strategy top", "needs --capacity"),
        ("--gate current --tolerance accuracy=0.1", "--cutoff or --decision"),
        ("--gate single", "no checks"),
        ("--vary-by sex", "take a --group column"),
        ("--logo missing.png", "Check --logo"),
        ("--config missing.toml", "Check --config"),
    ],
)
def test_a_mistake_names_its_fix_and_writes_nothing(command, extra, says):
    status, said = command(f"{RUN} {extra}")
    assert (status, says in said, Path("reports").exists()) == (2, True, False), said


def test_an_error_keeps_what_the_command_prints(command):
    with pytest.raises(AuditError) as raised:
        audit("scores.csv", **COLUMNS, shrinkage="much")
    assert command(f"{RUN} --shrinkage much")[1] == f"Error: {raised.value.with_flags}\n"


@pytest.mark.parametrize("arguments", ["run --help", f"{RUN} --strategy nope", "run scores.csv"])
def test_help_and_mistakes_import_nothing_heavy(arguments):
    traced = [sys.executable, "-X", "importtime", "-m", "fairness_audit", *arguments.split()]
    imports = subprocess.run(traced, capture_output=True, text=True).stderr
    assert "fairness_audit.settings" in imports
    assert not re.search(r"\| +(numpy|pandas|matplotlib|jinja2)$", imports, re.MULTILINE)


@pytest.mark.parametrize(("tolerance", "status"), [(0.05, 1), (0.4, 3), (0.6, 0)])
def test_the_gate_sets_the_exit_status_and_still_writes(command, tolerance, status):
    assert command(f"{RUN} --gate single --tolerance accuracy={tolerance}")[0] == status
    assert load("reports/scores").exit_status == status


def test_names_cannot_act_on_the_terminal(command):
    people(groups=["\x1b[2Ja", "b"]).to_csv("scores.csv")
    said = command(RUN)[1]
    assert "\x1b" not in said and r"\x1b[2Ja" in said


def test_init_writes_a_config_that_runs_from_anywhere(command):
    status, said = command("init scores.csv --out settings/audit.toml")
    assert status == 0 and "numbers from 0 to 1" in said
    config = Path("settings/audit.toml")
    text = config.read_text(encoding="utf-8")
    assert set(tomllib.loads(re.sub(r"^# (\w+ = )", r"\1", text, flags=re.MULTILINE))) == set(
        OPTIONS
    )
    assert "--force" in command("init scores.csv --out settings/audit.toml")[1]

    config.write_text(
        f'{text}score = "score"\noutcome = "outcome"\ngroup = "group"\nshrinkage = 1\nout = "q1"\n',
        encoding="utf-8",
    )
    assert command("run --config settings/audit.toml --shrinkage 0.4 --format json")[0] == 0
    assert load("settings/q1").record.settings["shrinkage"] == 0.4
    config.write_text("shrinkge = 1")
    assert (
        'Did you mean "shrinkage"? The settings are: data, score'
        in command("run --config settings/audit.toml")[1]
    )


def test_the_stored_command_repeats_the_audit(command, tmp_path):
    options = "--cutoff '>0.5' --prevalence 0.7 --prevalence a=0.6 --tolerance ppv=5% --calibrate"
    options += " --system=-x --group x --bins x=-1,0.5"
    run = RUN.replace("scores.csv", shlex.quote(str(tmp_path / "scores.csv")))
    assert command(f"{run} {options} --out one")[0] == 0
    again = load("one").record.provenance.command.removeprefix("fairness-audit")
    assert command(f"{again} --out two --format json")[0] == 0
    assert Path("one/audit.json").read_bytes() == Path("two/audit.json").read_bytes()
    assert str(tmp_path) not in again


def test_verify_notices_a_changed_outcome_and_an_edited_figure(command):
    command(f"{RUN} --format pdf --out q1")
    assert command("verify q1/report.pdf scores.csv")[0] == 0

    frame = pd.read_csv("scores.csv")
    frame.loc[0, "outcome"] = 0
    frame.to_csv("changed.csv", index=False)
    status, said = command("verify q1/audit.json changed.csv --all")
    assert status == 1 and "data sha256" in said and "metrics [single, accuracy] value" in said

    record = json.loads(Path("q1/audit.json").read_bytes())
    record["spreads"][2]["value"] -= 0.001
    Path("q1/audit.json").write_text(json.dumps(record))
    status, said = command("verify q1 scores.csv")
    assert (
        status == 1 and "1 difference" in said and "spreads [single, group, accuracy] value" in said
    )


def test_verify_matches_a_frames_audit_with_its_file(command):
    frame = pd.read_csv("scores.csv", engine="pyarrow")  # before 3.1, pandas' own reader rounds
    audit(frame, **COLUMNS, fit_on="scores.csv").save("q1", format="json")
    assert "with --fit-on" in command("verify q1 scores.csv")[1]
    assert command("verify q1 scores.csv --fit-on scores.csv")[0] == 0


def test_apply_keeps_the_file_as_it_was_typed(command):
    command(f"{RUN} --out q1")
    Path("new.csv").write_text("id;score;group\n001;0,70;a\n002;0,70;NA\n003;;a\n")
    line = "apply q1/audit.json new.csv --strategy varying --out decisions.csv"
    status, said = command(line)
    assert status == 0 and "1 row had no score" in said and "never saw" in said
    assert Path("decisions.csv").read_text().splitlines() == [
        "id;score;group;flagged",
        "001;0,70;a;1",
        "002;0,70;NA;0",
        "003;;a;",
    ]
    assert "--force" in command(line)[1]


@pytest.mark.parametrize("example", ["hiring", "lending"])
def test_the_simulated_examples_say_so_and_verify(command, example):
    assert command(f"demo {example} --format json")[0] == 0
    result = load(f"reports/{example}")
    assert "(simulated)" in result.record.settings["system"]
    assert 0 < metric(result, "current", "positive_rate").value < 1
    tables = f"reports/{example}/simulated-{example}.csv"
    tables += " --join reports/hiring/simulated-demographics.csv" * (example == "hiring")
    assert command(f"verify reports/{example} {tables}")[0] == 0


def test_another_tools_keyword_gets_ours():
    frame = people()
    with pytest.raises(AuditError, match='Did you mean "cutoff"'):
        audit(frame, **COLUMNS, threshold=0.5)
