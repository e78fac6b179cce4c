"""Keywords can be discovered and checked, and errors name them."""

import doctest
import inspect
import pickle
import pydoc
import subprocess
import sys

import pandas as pd
import pytest

import fairness_audit
from fairness_audit import AuditError, audit, history, load
from fairness_audit.api.base import BaseResult
from fairness_audit.api.keywords import stub
from fairness_audit.pipeline.apply import AuditedRule
from fairness_audit.settings import OPTIONS
from fairness_audit.settings.keywords import with_keywords
from tests.api.renew_stub import STUB
from tests.tables import COLUMNS, ROOT, people
from tests.test_docs import write_tables


def test_the_stub_is_current():
    assert STUB.read_text(encoding="utf-8") == stub(), "Run: python -m tests.api.renew_stub"


def test_help_has_every_keyword_with_its_description():
    text = " ".join(pydoc.render_doc(audit, renderer=pydoc.plaintext).split())
    assert set(inspect.signature(audit).parameters) == {*OPTIONS, "config"}
    assert all(option.help in text for name, option in OPTIONS.items() if name != "data")
    assert "audit" in dir(fairness_audit)


def test_mypy_rejects_a_wrong_keyword_or_value(tmp_path):
    pytest.importorskip("mypy")
    # The stub alone, as following its imports into the libraries would take a minute.
    (tmp_path / "api").mkdir()
    (tmp_path / "api" / "__init__.py").touch()
    (tmp_path / "api" / "result.py").write_text("class Result: ...")
    for name in ("entry.pyi", "types.py"):
        (tmp_path / "api" / name).write_bytes((ROOT / "audit" / "api" / name).read_bytes())
    (tmp_path / "use.py").write_text(
        "from api.entry import audit\n"
        "audit('t.csv', group=['a'], cutoff=0.5, tolerance={'recall': 0.1}, rules=audit())\n"
        "audit(outcom='y')\n"
        "audit(flag_means='good')\n"
    )
    command = [sys.executable, "-m", "mypy", "--no-site-packages", "--ignore-missing-imports"]
    said = subprocess.run([*command, "use.py"], cwd=tmp_path, capture_output=True, text=True).stdout
    assert [line[:8] for line in said.splitlines() if "error:" in line] == ["use.py:3", "use.py:4"]


def test_the_examples_in_docstrings_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_tables()
    frame = pd.read_csv("scores.csv")
    public = {name: getattr(fairness_audit, name) for name in fairness_audit.__all__}
    result = audit(frame, score="score", outcome="outcome", group="race", cutoff=0.5)
    names = public | {"pd": pd, "frame": frame, "result": result}
    runner = doctest.DocTestRunner()
    for item in [*public.values(), BaseResult, AuditedRule, fairness_audit.Comparison.save]:
        for test in doctest.DocTestFinder().find(item, globs=names):
            runner.run(test)
    assert runner.tries > 20 and not runner.failures


@pytest.mark.parametrize(
    ("flags", "keywords"),
    [
        ("Give --flag-means benefit or --cutoff.", 'Give flag_means="benefit" or cutoff=.'),
        ("--cutoff and --decision clash", "cutoff= and decision= clash"),
        ("--cutoff --decision", "cutoff= decision="),
        (
            '--cutoff ">1" but --lower-is-positive is',
            'cutoff=">1" but lower_is_positive=True is',
        ),
        ("Add --unknown age=9 (--suppress-below 11).", 'Add unknown="age=9" (suppress_below=11).'),
        ("--seed: too low", "seed: too low"),
        ('Column "a --score b" (--group)', 'Column "a --score b" (group=)'),
        ('"5" --id x", “ --id ” or a--id/--id', '"5" --id x", “ --id ” or a--id/--id'),
    ],
)
def test_flags_become_keywords(flags, keywords):
    assert with_keywords(flags, ['5" --id x'], {}) == keywords


def test_python_names_keywords_and_the_command_flags(command):
    people().to_csv("t.csv")
    with pytest.raises(AuditError, match='Give flag_means="benefit"') as caught:
        audit("t.csv", **COLUMNS, tolerance="impact_ratio=0.9")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    said = command("run t.csv --score score --group group --tolerance impact_ratio=0.9")[1]
    assert "Give --flag-means benefit" in said
    assert command("run t.csv --score score --group group --cutoff 0.5 --format json")[0] == 0
    assert "--into takes" in command("card reports/t --into x.txt")[1]
    with pytest.raises(AuditError, match="another folder with folder="):
        load("reports/t").save(suppress_below=11)
    with pytest.raises(AuditError, match="my --force audit"):
        load("my --force audit")


def test_reprs_are_short_and_print_gives_the_summary(example):
    followed = history(example)
    for item in (example, example.record, example.rule("varying"), followed, followed.record):
        assert len(repr(item)) < 160 and "\n" not in repr(item)
    assert str(example).startswith("Audited ") and "Strategy" in str(example)
