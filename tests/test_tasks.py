"""Tiers, classes and amounts go with everything else that an audit does, or refuse in words."""

import json

import openpyxl
import pandas as pd
import pytest

from fairness_audit import AuditError, audit, history, load
from tests.analyses.test_amounts import ERRORS, PRICES, priced
from tests.analyses.test_classes import CLASSES, classified, confused
from tests.analyses.test_tiers import TIERS, banded

EVEN = (0.2, 0.6, 0.2)
# The options, the table with and without a harm to b, and the task's own list in the record.
TASKS = {
    "tiers": (TIERS, banded(1500), banded(1500, 1, a=EVEN, b=EVEN), "tiers"),
    "classes": (CLASSES, confused(), classified(), "classes"),
    "prices": (PRICES, priced(more=1), priced(), "amount_gaps"),
    "errors": (ERRORS, priced(more=1.5), priced(), "amount_gaps"),
}
each_task = pytest.mark.parametrize(
    ("options", "harmed", "even", "rows"), TASKS.values(), ids=TASKS
)


@each_task
def test_it_is_saved_verified_and_in_the_workbook(options, harmed, even, rows, command):
    harmed.to_csv("people.csv", index=False)
    result = audit("people.csv", **options, within="job", weight="w")
    result.save("one", format=["json", "xlsx", "html"])
    assert load("one").record == result.record and command("verify one people.csv")[0] == 0
    sheet = openpyxl.load_workbook("one/tables.xlsx")[rows]
    assert sheet.max_row > len(getattr(result.record, rows)) > 0


@each_task
def test_a_harm_in_one_stratum_is_placed_there(options, harmed, even, rows):
    table = pd.concat([harmed.assign(job="x"), even.assign(job="y")])
    found = audit(table, **options, within="job").findings.query("disparity and harmed == 'b'")
    assert set(found.stratum.dropna()) == {"x"}


@each_task
def test_a_challenger_without_the_harm_is_found(options, harmed, even, rows):
    role = "score" if "score" in options else "decision"
    table = harmed.assign(new=even[options[role]])
    result = audit(table, **options | {role: [options[role], "new"]})
    assert result.models.verdict[1] == ("alternative" if "outcome" in options else "cost unknown")


@each_task
def test_a_harm_that_sets_in_is_a_regression(options, harmed, even, rows):
    def status(later):
        periods = {"2026 Q1": even, "2026 Q2": later}
        results = [audit(table, **options, period=name) for name, table in periods.items()]
        return history(results).exit_status

    assert status(harmed) == 1 and status(even.iloc[50:]) != 1


def test_prices_that_rise_for_everyone_are_no_regression():
    periods = {"2026 Q1": priced(), "2026 Q2": priced(seed=1).eval("amount = amount + 2")}
    results = [audit(table, **PRICES, period=name) for name, table in periods.items()]
    assert history(results).exit_status != 1


@each_task
def test_a_small_group_is_withheld(options, harmed, even, rows, tmp_path):
    table = pd.concat([harmed, *(even.head(7).assign(g=name) for name in ("few", "more"))])
    audit(table, **options, suppress_below=11).save(tmp_path, format="json")
    stored = json.loads((tmp_path / "audit.json").read_bytes())
    lists = (own for own in stored.values() if isinstance(own, list))
    named = {each.get("group") for own in lists for each in own if isinstance(each, dict)}
    assert not named & {"few", "more"} and "b" in {each["group"] for each in stored[rows]}


@pytest.mark.parametrize("options", [CLASSES, ERRORS], ids=["classes", "errors"])
@pytest.mark.parametrize(
    "option",
    [{"strategy": "varying"}, {"cutoff": 0.5}, {"explore": "job"}, {"standard": "nyc-ll144"}],
    ids=lambda option: next(iter(option)),
)
def test_what_needs_a_yes_or_no_is_refused_by_name(options, option):
    table = classified().assign(amount=1.5, real=2.5)
    with pytest.raises(AuditError, match=f"yes or no.*{next(iter(option))}"):
        audit(table, **options, **option)
