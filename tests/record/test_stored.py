import json
import random
import shutil
from pathlib import Path

import pytest

from fairness_audit import AuditError, history, load
from fairness_audit.record import record_bytes
from tests.tables import ROOT, spread

STORED = ROOT / "tests" / "stored"
PROMISED = {
    "rules": "strategy group operator threshold",
    "metrics": "strategy attribute group metric value numerator denominator low high",
    "spreads": "strategy attribute metric value lowest highest low high by_chance",
    "impact": "strategy attribute group rate ratio reference below_four_fifths p_value",
    "findings": "code status strategy attribute harmed metric message disparity",
}


def test_the_promised_fields_are_there(example):
    stored = json.loads(record_bytes(example.record))
    assert stored["format_version"] == 2
    assert {"rows_read", "rows_used", "left_out", "sha256"} <= set(stored["data"])
    for key, fields in PROMISED.items():
        assert set(fields.split()) <= set(stored[key][0])


def test_a_record_of_version_1_loads_whole_and_renders(tmp_path):
    """Never write this file again: it stands for the records that users keep."""
    result = load(STORED / "version-1.json")
    assert spread(result, "single", "accuracy").value == pytest.approx(0.402, abs=5e-4)
    stored = json.loads((STORED / "version-1.json").read_bytes())
    added = {"format_version": 2, "made_in_format": 1}
    stored["settings"] |= {"primary": None, "within": []}
    assert result.record.model_dump(mode="json", exclude_unset=True) == stored | added
    written = result.save(tmp_path, format=["html", "pdf", "xlsx", "card"])
    assert all(path.stat().st_size > 1000 for path in written)
    assert (
        result.rule("varying").apply(ROOT / "audit" / "examples" / "strata.csv").flagged.sum()
        == 172
    )


def test_a_config_of_version_1_runs(command):
    shutil.copy(STORED / "version-1.toml", "audit.toml")
    shutil.copy(ROOT / "audit" / "examples" / "strata.csv", ".")
    assert command("run --config audit.toml --format json --out again")[0] == 0
    assert load("again").record.counts == load(STORED / "version-1.json").record.counts


@pytest.mark.parametrize(
    ("damage", "says"),
    [
        (lambda text: text.replace('"format_version": 2', '"format_version": 7'), "Upgrade"),
        (lambda text: text[:500], "not valid JSON"),
        (lambda text: "[]", "not an audit record"),
        (lambda text: "%PDF-1.7", "no readable audit record.*only report.pdf carries"),
        (
            lambda text: text.replace('"metric":"ppv"', '"metric":"npv"', 1),
            "metrics do not match",
        ),
    ],
)
def test_a_newer_or_damaged_record_gets_a_clear_message(example, tmp_path, damage, says):
    (tmp_path / "audit.json").write_text(
        damage(record_bytes(example.record).decode()), encoding="utf-8"
    )
    with pytest.raises(AuditError, match=says):
        load(tmp_path)


def damaged(record, rng):
    parent = record
    while True:
        key = rng.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        if not (isinstance(parent[key], dict | list) and parent[key] and rng.random() < 0.85):
            break
        parent = parent[key]
    if rng.random() < 0.3:
        del parent[key]
    else:
        parent[key] = rng.choice([None, "x", -1, 0, 1e300, [], {}, True, ["x"]])
    return record


@pytest.mark.parametrize("seed", range(4))
def test_any_damage_ends_in_a_result_or_an_audit_error(tmp_path, seed):
    rng, refused = random.Random(seed), 0
    for attempt in range(25):
        record = damaged(json.loads((STORED / "version-1.json").read_bytes()), rng)
        (tmp_path / "record.json").write_text(json.dumps(record))
        try:
            result = load(tmp_path / "record.json")
            assert str(result) and len(result.metrics)
            result.save(tmp_path / str(attempt), format="html")
        except AuditError:
            refused += 1
    assert refused > 10


def test_a_history_of_version_1_opens_whole_and_renders(command):
    shutil.copy(STORED / "history-1.json", "history.json")
    stored, opened = json.loads(Path("history.json").read_bytes()), history("history.json")
    kept = opened.record.model_dump(mode="json", exclude_unset=True)
    assert all(kept[key] == stored[key] for key in stored.keys() - {"format_version", "changes"})
    assert opened.exit_status == 1 and len(opened.changes) == len(stored["changes"])
    assert command("render history.json --format html")[0] == 0
    assert json.loads(Path("history.json").read_bytes()) == stored
    assert stored["findings"][0]["headline"] in Path("history.html").read_text(encoding="utf-8")
    with pytest.raises(AuditError, match="is a history"):
        load("history.json")
