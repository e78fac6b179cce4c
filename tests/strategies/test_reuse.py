"""Rules that are fitted on one table and used on another."""

import duckdb
import numpy as np
import pandas as pd
import pytest

from fairness_audit import AuditError, audit, load
from tests.tables import COLUMNS, findings, flags, metric, people, thresholds


@pytest.mark.parametrize("options", [{}, {"lower_is_positive": True}])
def test_apply_gives_the_audited_decisions(options):
    frame = people(decimals=2)
    frame["score"] *= -100 if options else 1
    result = audit(frame, **COLUMNS, **options, strategy=["varying", "quantile", "best-varying"])
    for strategy in ("varying", "quantile", "best-varying"):
        decided = result.rule(strategy).apply(frame)
        pd.testing.assert_frame_equal(decided.drop(columns="flagged"), frame)
        assert decided.flagged.tolist() == flags(frame, result, strategy).tolist()
        assert decided.flagged.sum() == metric(result, strategy, "positive_rate").numerator
    assert "flagged" not in frame


def test_apply_counts_unseen_groups_and_missing_scores(example):
    new = pd.DataFrame(
        {"score": [0.7, 0.7, 0.8, 0.8, np.nan], "group": ["A ", "z", "z", "", "a"]},
        index=list("vwxyz"),
    )
    decided = example.rule("varying").apply(new)
    assert decided.flagged.to_dict() == {"v": 1, "w": 0, "x": 1, "y": 1, "z": None}
    assert decided.attrs["decisions"] == {
        "rows": 5,
        "flagged": 3,
        "no_score": 1,
        "unseen_group": 2,
        "unknown_group": 1,
    }
    assert example.rule("single").apply(new[["score"]]).flagged.sum() == 2


def test_apply_follows_persons_bands_and_intersections():
    frame = people(600).assign(patient=np.arange(600) // 2, age=np.arange(600) // 2 % 60 + 20)
    frame["sex"] = frame.groupby("patient").sex.transform("first")
    options = {
        "group": ["sex", "age"],
        "vary_by": ["sex", "age"],
        "bins": "age=40,60",
        "id": "patient",
    }
    result = audit(frame, **COLUMNS | options)
    decided = result.rule("varying").apply(frame)
    assert decided.flagged.sum() == 2 * metric(result, "varying", "positive_rate").numerator


def test_fit_on_judges_another_tables_rules():
    train, test = people(seed=1), people(groups="abcd", seed=2)
    result = audit(test, **COLUMNS, fit_on=train, capacity=50)
    assert thresholds(result, "varying") == thresholds(audit(train, **COLUMNS), "varying")
    assert (
        metric(result, "varying", "accuracy").value
        == (flags(test, result, "varying") == test.outcome).mean()
    )
    assert metric(result, "top", "positive_rate").numerator == 50
    assert {s.name: s.basis for s in result.record.strategies}["varying"] == "fitted elsewhere"
    assert not result.record.held_out


def test_frozen_rules_bring_their_columns_and_stay_as_they_were(tmp_path):
    first = audit(people(seed=1), **COLUMNS, cutoff=">0.5")
    first.save(tmp_path, format="json")
    later = people(seed=2)
    result = audit(later, rules=tmp_path / "audit.json")
    for strategy in ("current", "single", "varying", "quantile"):
        assert thresholds(result, strategy) == thresholds(load(tmp_path), strategy)
        assert (
            metric(result, strategy, "positive_rate").numerator
            == flags(later, first, strategy).sum()
        )
    assert {s.basis for s in result.record.strategies} == {"frozen"}
    with pytest.raises(AuditError, match="vary by group"):
        audit(later, rules=tmp_path, group="sex")
    with pytest.raises(AuditError, match='no strategy "top"'):
        audit(later, rules=tmp_path, strategy="top")


def test_single_precision_scores_meet_the_cutoff_wherever_it_is_used(tmp_path):
    frame = people(decimals=1).astype({"score": "float32"})
    result = audit(frame, **COLUMNS, cutoff=0.7)
    result.save(tmp_path, format="json")
    flagged = (people(decimals=1).score >= 0.7).sum()
    assert result.rule("current").apply(frame).flagged.sum() == flagged
    for audited in (result, audit(frame, rules=tmp_path)):
        assert metric(audited, "current", "positive_rate").numerator == flagged


def test_counts_on_a_grid_are_exact_for_the_printed_rule(monkeypatch):
    frame = people(20_000)
    monkeypatch.setattr("fairness_audit.read.engines.query.MOST_ENTRIES", 8000)
    strategies = ["single", "varying", "quantile", "group-quantile", "best-single", "best-varying"]
    result = audit(
        duckdb.from_df(frame), **COLUMNS, cutoff=0.51234567, strategy=strategies, capacity=777
    )
    assert result.record.data.score_digits
    for strategy in [*strategies, "current", "top"]:
        assert (
            metric(result, strategy, "positive_rate").numerator
            == flags(frame, result, strategy).sum()
        )
    assert all(float(rule.printed.split()[1]) == rule.threshold for rule in result.record.rules)
    assert metric(result, "top", "positive_rate").numerator <= 777


def test_frozen_rules_keep_their_checks_but_not_the_median_of_a_standard(tmp_path):
    options = {"tolerance": "positive_rate=0.01", "standard": "nyc-ll144", "flag_means": "benefit"}
    audit(people(), **COLUMNS, **options, capacity=10).save(tmp_path, format="json")
    later = people(3000, seed=2).eval("score = score ** 0.5")
    result = audit(later, rules=tmp_path, gate="single", capacity=50)
    assert result.exit_status == 1
    assert thresholds(result, "median")[None][1] == later.score.median()
    assert metric(result, "top", "positive_rate").numerator == 50


def test_groups_that_the_rule_never_saw_are_named_or_refused():
    (finding,) = findings(audit(people(groups="abz"), **COLUMNS, fit_on=people()), "unseen_groups")
    assert finding.groups == ["z"]
    with pytest.raises(AuditError, match="are for a, b and c, but the groups here are x and y"):
        audit(people(groups="xy"), **COLUMNS, fit_on=people())


def test_fitting_on_the_audited_table_holds_nothing_out():
    assert {s.basis for s in audit(people(), **COLUMNS, fit_on=people()).record.strategies} == {
        "in-sample"
    }
