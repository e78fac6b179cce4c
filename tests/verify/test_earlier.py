"""A record of an earlier version: its figures are checked, and its verdicts set beside today's."""

import json
from pathlib import Path

import pytest

from fairness_audit import audit
from fairness_audit.record import Lookup
from fairness_audit.verify.earlier_verdicts import changed_verdicts
from tests.tables import COLUMNS, ROOT, STRATA, people, selected


@pytest.fixture
def record():
    return json.loads((ROOT / "tests" / "stored" / "version-1.json").read_bytes())


@pytest.fixture
def verify(command, record):
    def run(data=STRATA):
        Path("audit.json").write_text(json.dumps(record))
        return command(f"verify audit.json {data}")

    return run


def test_it_is_verified_in_part(verify):
    status, said = verify()
    assert status == 0 and "Verified in part" in said and "version 0.1.0" in said
    assert "findings and verdicts" in said.partition("Not checked:")[2]


def test_it_names_the_finding_that_would_lead_today():
    today = audit(STRATA, **COLUMNS).record
    first, *others = Lookup(today).page_one
    earlier = today.model_copy(update={"findings": others})
    assert f"Page one would lead with: {first.headline}" in changed_verdicts(earlier, today)


def test_a_verdict_that_would_change_is_listed_and_is_no_failure(verify, record):
    record["settings"]["gate"] = "current"
    for finding in record["findings"]:
        if finding["check"]:
            finding["status"] = "pass"
    status, said = verify()
    changed = said.partition("That is no failure:")[2]
    assert status == 0 and "Gate on current: was passed, now failed" in changed
    assert "under current: was pass, now fail" in changed


@pytest.mark.parametrize(
    ("section", "field"),
    [("metrics", "value"), ("metrics", "low"), ("spreads", "value"), ("impact", "ratio"),
     ("categories", "rate"), ("quality", "auc"), ("rules", "threshold")],
)  # fmt: skip
def test_an_edited_figure_fails(verify, record, section, field):
    record[section][-1][field] *= 0.8
    assert verify()[0] == 1


def test_an_edited_count_fails(verify, record):
    record["counts"][1]["people"][0] += 1
    status, said = verify()
    assert status == 1 and "counts [current, group, a] people" in said


def test_other_data_fails(verify):
    Path("other.csv").write_bytes(STRATA.read_bytes() + b"\n")
    status, said = verify("other.csv")
    assert status == 1 and "is not the table that was audited" in said


def test_figures_are_checked_under_its_own_thresholds(verify, record):
    record["settings"]["shrinkage"] = 0.9  # stands for a method that fits otherwise today
    status, said = verify()
    assert status == 0 and "would flag other people under varying" in said


def test_a_withheld_row_is_not_missed(verify, record):
    for section, rows in record.items():
        if isinstance(rows, list) and section not in ("rules", "findings"):
            record[section] = [row for row in rows if row.get("group") != "a"]
    record["settings"]["suppress_below"] = 70
    assert verify()[0] == 1
    record["withheld"] = {"below": 70, "people": {"group": 100}}
    status, said = verify()
    assert status == 0 and "where groups are withheld" in said.partition("Not checked:")[2]


def test_people_whom_an_earlier_version_left_out_are_left_out_again(verify, record):
    table = people(600).assign(group=lambda t: t.group.where(t.index > 3))
    table.to_csv("few.csv", index=False)
    made = audit("few.csv", **COLUMNS, suppress_below=11).record
    assert made.withheld.left_out_under == 11
    record.clear()
    record |= made.model_dump(mode="json")
    record["provenance"]["versions"]["fairness-audit"] = "0.1.9"
    assert verify("few.csv")[0] == 0
    record["counts"][-1]["people"][0] += 1
    assert verify("few.csv")[0] == 1


def test_a_reference_under_two_percent_was_right_in_format_1(command):
    selected(a=(1000, 2000), b=(900, 2000), c=(30, 40)).to_csv("t.csv", index=False)
    columns = {"decision": "hired", "group": "group", "flag_means": "benefit"}
    stored = audit("t.csv", **columns, reference={"group": "c"}).record.model_dump(mode="json")
    stored["settings"]["reference"], stored["made_in_format"] = {}, 1
    Path("audit.json").write_text(json.dumps(stored))
    status, said = command("verify audit.json t.csv")
    assert status == 0 and "Verified in part" in said
