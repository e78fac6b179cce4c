"""Printed commands reach the program unchanged, in each shell."""

import json
import os
import re
import shlex
import subprocess
import sys

import pytest

from fairness_audit.settings.command import command_of
from fairness_audit.settings.stored import StoredSettings
from tests.tables import people

EVERYWHERE = [
    ">0.5", "<=3", "a,b", "ppv=5%", "5% to 10%", "%PATH%", "@team", "two words", "race×sex",
    "race × sex", "$25k-$50k", "income=under $25k a year", "$10% - $20%", "US$", "$HOME, $HOME",
    "O'Brien", "O’Brien", "R&D (EU); x|y", "#1", "~", "*", "a^b", "{a,b}", "[a]", "-x", "-1,0.5",
    "-$5", "–x", "1e3", "007", "1kb", "--%", "=x", "Yes!", r"C:\data\a.csv", "Zoë", "",
]  # fmt: skip
NOT_IN_CMD = ['say "no"', "it's `x`", "“no”", "$(x)", "$$", "a!b", "ends\\", "two\nlines"]
VALUES = [*EVERYWHERE, *NOT_IN_CMD]


def line(value):
    return command_of("t.csv", StoredSettings(purpose=value)).removeprefix(
        "fairness-audit run t.csv "
    )


def value_in(words):
    return "=".join(words).removeprefix("--purpose=")


def test_only_double_quotes_are_used_and_only_where_needed():
    stored = StoredSettings(group=["race×sex", "age band"], cutoff=">0.5", capacity="5%")
    assert command_of("Q1 scores.csv", stored) == (
        'fairness-audit run "Q1 scores.csv" --group race×sex --group "age band" --cutoff ">0.5" '
        "--capacity 5%"
    )
    assert line("$25k-$50k") == '--purpose="$"25k-"$"50k'
    assert command_of("$1.csv", StoredSettings()) == 'fairness-audit run ./"$"1.csv'


@pytest.mark.parametrize("shell", ["sh", "bash", "pwsh"])
def test_a_shell_passes_on_each_value(shell, tool, tmp_path):
    (tmp_path / "echo.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    start = f"{'& ' if shell == 'pwsh' else ''}{shlex.quote(sys.executable)} -IS echo.py"
    script = "".join(f"{start} {line(value)}\n" for value in VALUES)
    (tmp_path / "lines.ps1").write_text(script, encoding="utf-8")
    offline = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    done = subprocess.run(
        [tool(shell), "lines.ps1"],
        cwd=tmp_path,
        env=os.environ | offline,
        capture_output=True,
        text=True,
    )
    read = [value_in(json.loads(words)) for words in done.stdout.splitlines()]
    assert read == VALUES, done.stderr


@pytest.mark.parametrize("value", EVERYWHERE)
def test_the_rules_of_cmd_exe_leave_each_value_whole(value):
    """It knows only double quotes, acts on & | < > ^ outside them, and on %NAME% anywhere."""
    typed = line(value)
    assert not re.search(r'%\w+%|\\"|"[^"]*""[^"]', typed)
    assert not re.search(r"[&|<>^]", "".join(typed.split('"')[::2]))
    words = re.findall(r'(?:"[^"]*"|[^\s"])+', typed)
    assert value_in(word.replace('"', "") for word in words) == value


def test_init_quotes_the_command_that_it_prints(command):
    people().to_csv("scores.csv", index=False)
    assert '--config "my audit.toml"' in command("init scores.csv --out 'my audit.toml'")[1]
