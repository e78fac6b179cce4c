import re
import tomllib

import pytest

from fairness_audit.errors import AuditError
from fairness_audit.read import describe_columns
from fairness_audit.settings.model import Settings


def test_columns_are_described_without_showing_anyone(tmp_path):
    lines = ["Export, final", "", "name;ssn;p;y;race;age;seen;spare"]
    lines += [
        f"Smith {n};{123456700 + n};0,{n};{n % 2};{'abc'[n % 3]};{20 + n % 9};{n % 28 + 1}/3/2026;"
        for n in range(40)
    ]
    (tmp_path / "t.csv").write_text("\n".join(lines))
    columns = describe_columns(tmp_path / "t.csv", Settings())
    assert [(column.name, column.kind, column.values) for column in columns] == [
        ("name", "many different values", ()),
        ("ssn", "whole numbers", ()),
        ("p", "numbers from 0 to 1", ()),
        ("y", "two values", ("0", "1")),
        ("race", "3 values", ("a", "b", "c")),
        ("age", "whole numbers from 20 to 28", ()),
        ("seen", "dates", ()),
        ("spare", "blank", ()),
    ]


def test_a_few_names_are_not_shown_either(tmp_path):
    (tmp_path / "t.jsonl").write_text('{"name": "Al"}\n{"name": "Bo"}\n')
    assert describe_columns(tmp_path / "t.jsonl", Settings())[0].values == ()


def test_an_empty_file(tmp_path):
    (tmp_path / "t.csv").touch()
    with pytest.raises(AuditError, match="no rows"):
        describe_columns(tmp_path / "t.csv", Settings())


def test_init_suggests_roles_and_switches_none_on(command, tmp_path):
    command("demo hiring --out d --format json")
    assert command("init d/simulated-hiring.csv --join d/simulated-demographics.csv")[0] == 0
    written = (tmp_path / "audit.toml").read_text("utf-8")
    assert set(tomllib.loads(written)) == {"data", "join"}
    on = re.sub(r"^# (?=(on|group|stage|within|ethnicity) =)", "", written, flags=re.MULTILINE)
    (tmp_path / "audit.toml").write_text(on, "utf-8")
    status, said = command("run --config audit.toml --format json")
    assert status == 0 and "at step “test” in job “Technician”" in said
