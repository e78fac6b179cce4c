"""An option that is given twice."""

import pytest

from fairness_audit.settings import make_settings


@pytest.mark.parametrize(
    "line",
    [
        "run t.csv --margin 0.3 --margin 0.5",
        "run t.csv --config a.toml --config=b.toml",
        "apply r t.csv --out o.csv --strategy single --strategy varying",
        "history r --gate single --gate varying",
        "compare a b --out x --out y",
        "card r --into a.md --into b.md",
        "render r --paper a4 --paper letter",
        "verify r t.csv --rules a --rules b",
        "init t.csv --sheet a --sheet b",
        "demo --out a --out b",
    ],
)
def test_a_single_option_twice(command, line):
    status, said = command(line)
    assert (status, "takes one value, but got" in said) == (2, True)


@pytest.mark.parametrize(
    "flags",
    [
        "--bins age=25 --bins Age=40",
        "--reference race=a --reference race=b",
        "--tolerance impact_ratio=0.8 --tolerance impact-ratio=0.9",
        "--prevalence 0.1 --prevalence 0.2",
        "--prevalence 1=0.1 --prevalence 1.0=0.2",
    ],
)
def test_one_name_twice(command, flags):
    status, said = command(f"run t.csv {flags}")
    assert (status, "got both" in said) == (2, True)


def test_the_same_value_twice_is_no_conflict(command):
    assert "no file" in command("run t.csv --score s --score s --group g")[1]
    assert make_settings({"prevalence": ["0.1", "10%"]}).prevalence == {"": 0.1}
