"""A few people are left out of every figure, where hiding them would cost a large group its row."""

import numpy as np
import pandas as pd
import pytest

from fairness_audit import AuditError, audit, catalogue, load
from fairness_audit.api import Result
from fairness_audit.record import Lookup, Record, record_bytes
from fairness_audit.withhold import withhold

OPTIONS = {"score": "p", "outcome": "y", "cutoff": 0.5, "flag_means": "benefit"}
FROM_COUNTS = ("groups", "counts", "metrics", "spreads", "categories")


def people(size=2232, seed=0):
    rng = np.random.default_rng(seed)
    p = rng.random(size).round(3)
    table = pd.DataFrame(
        {
            "p": p,
            "y": (rng.random(size) < p).astype(int),
            "sex": np.resize(["Male", "Female"], size),
            "race": rng.choice(["A", "B", "C"], size),
            "age": rng.choice(["young", "old", None], size),
            "w": rng.uniform(0.5, 2, size),
            "on": rng.choice(["2025-02-01", "2025-05-01", "2025-08-01"], size),
        }
    )
    table.loc[:3, "sex"] = None
    return table


def published(table, stored, **options):
    """From the rows, or as a copy of a stored record."""
    if stored:
        return Result(withhold(audit(table, **OPTIONS | options).record, 11))
    return audit(table, **OPTIONS | options, suppress_below=11)


@pytest.mark.parametrize("stored", [False, True])
@pytest.mark.parametrize(
    "options",
    [
        {"group": "sex"},
        {"group": ["race", "sex"], "standard": "uniform-guidelines", "strategy": "current"},
        {"group": ["race", "sex", "age"], "weight": "w"},
    ],
)
def test_four_people_of_unknown_sex_cost_no_row(options, stored, tmp_path):
    table = people()
    result = published(table, stored, **options)
    record, without = result.record, audit(table[4:], **OPTIONS | options).record
    assert {g.group: g.people for g in Lookup(record).groups["sex"]} == {
        "Female": 1114,
        "Male": 1114,
    }
    assert (record.data.people, record.data.rows_read, record.withheld.people) == (2228, 2228, {})
    for part in (*FROM_COUNTS, "impact"):
        ours, theirs = (
            pd.DataFrame(
                row.model_dump(exclude={"mean_difference", "unknown"})
                for row in getattr(each, part)
                if getattr(row, "strategy", "current") == "current"
            )
            for each in (record, without)
        )
        pd.testing.assert_frame_equal(ours, theirs)
    result.save(tmp_path, format=["html", "json", "csv", "card"])
    assert load(tmp_path).record == record
    for name in ("report.html", "model-card.md"):
        text = (tmp_path / name).read_text(encoding="utf-8")
        assert "Fewer than 11 people are left out of every figure" in text
        assert "2,232" not in text


def with_the_few_changed(table):
    other = table.copy()
    other.loc[:3, "y"], other.loc[:3, "p"] = 1 - other.y[:4], [0.11, 0.93, 0.52, 0.07]
    return other


def test_no_figure_moves_with_the_outcomes_or_scores_of_those_left_out():
    options = {"group": ["sex", "race"], "capacity": 240, "standard": "nyc-ll144"}
    one, two = (published(t, False, **options) for t in (people(), with_the_few_changed(people())))
    assert one.record.sweep and one.record.held_out
    assert one.record.model_dump(exclude={"data": {"sha256"}}) == two.record.model_dump(
        exclude={"data": {"sha256"}}
    )


def test_a_public_summary_does_not_say_that_no_one_is_of_unknown_sex(tmp_path):
    published(people(), False, group="sex", standard="nyc-ll144").save(tmp_path, format="html")
    page = (tmp_path / "public-summary.html").read_text(encoding="utf-8")
    assert "Unknown category</th><td>0 to 10</td>" in page


def test_a_copy_loses_a_rule_that_fills_a_share_or_else_leaves_no_one_out():
    record = published(people(), True, group="sex").record
    assert [strategy.name for strategy in record.strategies] == ["current", "single", "varying"]
    assert "the quantile threshold" in record.withheld.parts
    record = published(people(), True, group="sex", cutoff=None, capacity=240).record
    assert (record.data.people, record.withheld.people) == (2232, {"sex": 1118})


def test_a_copy_is_verified(command):
    people().to_csv("few.csv", index=False)
    audit("few.csv", **OPTIONS, group="sex").save("copy", format="json", suppress_below=11)
    assert command("verify copy few.csv")[0] == 0


def test_only_rounded_figures_of_a_copy_move_with_them():
    one, two = (
        published(each, True, group=["sex", "race"], strategy="current")
        .record.model_dump(exclude={"data": {"sha256"}})
        for each in (people(), with_the_few_changed(people()))
    )  # fmt: skip
    for row in (*one["quality"], *two["quality"]):
        assert row.pop("usual") in [None, *np.arange(101) / 100]
        if row["mean_score"] is None:
            assert row.pop("auc") in np.arange(101) / 100
            del row["auc_low"], row["auc_high"]
    assert one == two


def test_a_threshold_does_not_give_their_prevalence_back():
    table = people()
    record = published(table, True, group="sex").record
    assert str(table.y.mean())[:6].encode() not in record_bytes(record)
    assert Lookup(record).rules["single"][0].printed == f"> about {table.y.mean():.2f}"
    with pytest.raises(AuditError, match="withheld"):
        Result(record).rule("single")


def test_checks_are_decided_with_them():
    table = people().assign(sex=lambda t: t.sex.fillna("X"))
    table.loc[:9, ["sex", "p"]] = "X", 0.1
    options = OPTIONS | {"group": "sex", "tolerance": {"positive_rate": 0.1}, "gate": "current"}
    whole, public = (audit(table, **options, suppress_below=n) for n in (0, 11))
    assert public.exit_status == whole.exit_status == 1
    assert Lookup(public.record).page_one[0].code == "gap_withheld"
    assert '"X"' not in record_bytes(public.record).decode()


def test_periods_add_up_to_the_whole_without_them():
    table = people()
    options = {"group": "sex", "date_column": "on", "every": "quarter", "suppress_below": 11}
    history = audit(table, **OPTIONS, **options).record.over_time.history
    assert [period.people for period in history.periods] == list(table[4:].groupby("on").size())
    assert {"Male", "Female"} <= {reading.group for reading in history.metrics}


@pytest.mark.parametrize("stray", [None, "2026-02-01"])
def test_one_stray_date_costs_no_period(stray):
    table = people()[4:]
    table.loc[4, "on"] = stray
    record = published(table, False, group="sex", date_column="on", every="quarter").record
    sizes = [period.people for period in record.over_time.history.periods]
    assert sizes == list(table[1:].groupby("on").size())
    assert record.data.people == sum(sizes)


def test_a_period_may_hold_only_those_left_out():
    table = people()
    table.loc[:3, "on"] = "2026-02-01"
    record = published(table, False, group="sex", date_column="on", every="quarter").record
    assert len(record.over_time.history.periods) == 3


def test_the_last_audit_is_compared_with_the_people_published(tmp_path):
    options = {"group": "sex", "cutoff": None, "capacity": 240}
    audit(people(seed=1)[4:], **OPTIONS | options).save(tmp_path, format="json")
    record = published(people(), False, **options, previous=tmp_path).record
    assert [period.people for period in record.over_time.since.periods] == [2228, 2228]


def test_a_group_that_is_tiny_in_a_period_costs_no_other_its_history():
    table = people()
    table.loc[:17, "sex"] = None
    options = {"group": "sex", "date_column": "on", "every": "quarter", "suppress_below": 11}
    record = audit(table, **OPTIONS, **options).record
    history = record.over_time.history
    assert record.data.people == 2232
    assert [period.people for period in history.periods] == list(table[18:].groupby("on").size())
    assert {"Male", "Female"} <= {reading.group for reading in history.metrics}


def test_a_part_that_is_not_declared_is_not_published(monkeypatch):
    whole = audit(people()[4:], **OPTIONS, group="sex").record
    assert withhold(whole, 11).quality
    monkeypatch.delitem(catalogue.analyses("publish"), "tradeoffs")
    left = withhold(whole, 11)
    assert whole.frontier and left.frontier == [] and "held-out figures" in left.withheld.parts

    class Later(Record):
        secrets: list[str]

    later = Later(**dict(whole), secrets=["Zembla"])
    assert b"Zembla" in record_bytes(later)
    assert b"Zembla" not in record_bytes(withhold(later, 11))
