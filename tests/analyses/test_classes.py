"""Several classes, against row-level scikit-learn and Fairlearn."""

import numpy as np
import pandas as pd
import pytest
from fairlearn.metrics import MetricFrame
from huggingface_hub import ModelCard
from sklearn.metrics import accuracy_score, f1_score, precision_score, recall_score

from fairness_audit import AuditError, audit, history
from tests.render.test_page_one import assert_numbers_stand_again, page_of
from tests.tables import findings, metric, page_one, row, spread

CLASSES = {"task": "multiclass", "decision": "given", "outcome": "true", "group": "g"}


def classified(size=3000, count=4, seed=0):
    rng = np.random.default_rng(seed)
    names = np.array([f"c{number}" for number in range(count)])
    true = rng.choice(names, size)
    return pd.DataFrame(
        {
            "g": rng.choice(list("abc"), size),
            "true": true,
            "given": np.where(rng.random(size) < 0.8, true, rng.choice(names, size)),
            "w": rng.integers(1, 9, size) / 4,
            "job": rng.choice(["x", "y"], size),
        }
    )


def confused(size=3000):
    table = classified(size)
    table.loc[(table.g == "b") & (table.true == "c1") & (table.index % 3 > 0), "given"] = "c2"
    return table


def over_own_classes(function):
    def averaged(true, given, sample_weight):
        terms = {"labels": np.unique(true), "sample_weight": sample_weight, "zero_division": 0}
        return function(true, given, average="macro", **terms)

    return averaged


THEIRS = {
    "accuracy": accuracy_score,
    "balanced_accuracy": over_own_classes(recall_score),
    "macro_f1": over_own_classes(f1_score),
}


@pytest.mark.parametrize(("size", "count", "weighted"), [(60, 12, 0), (500, 3, 1), (400, 100, 1)])
def test_the_figures_equal_row_level_fairlearn(size, count, weighted):
    table = classified(size, count, seed=size)
    table["w"] **= weighted
    result = audit(table, **CLASSES, weight="w" if weighted else None)
    frame = MetricFrame(
        metrics=THEIRS,
        y_true=table.true,
        y_pred=table.given,
        sensitive_features=table.g,
        sample_params={name: {"sample_weight": table.w} for name in THEIRS},
    )
    ours = result.metric_frame("current", "g")
    for name in THEIRS:
        values = [metric(result, "current", name, group).value for group in "abc"]
        assert values == pytest.approx(frame.by_group[name].tolist())
        assert values == pytest.approx(ours.by_group[name].tolist())
        assert metric(result, "current", name).value == pytest.approx(frame.overall[name])
        assert spread(result, "current", name, "g").value == pytest.approx(frame.difference()[name])
    own = table[table.g == "b"]
    found = result.classes.query("group == 'b'")
    terms = {
        "labels": found.label,
        "average": None,
        "sample_weight": own.w,
        "zero_division": np.nan,
    }
    for name, function in (("recall", recall_score), ("precision", precision_score)):
        expected = function(own.true, own.given, **terms)
        assert found[name].astype(float).tolist() == pytest.approx(expected, nan_ok=True)


def test_a_class_that_a_group_lacks_does_not_move_its_average():
    table = classified().query("not (g == 'b' and true == 'c3')").assign(given=lambda t: t.true)
    result = audit(table, **CLASSES)
    assert [metric(result, "current", name, "b").value for name in THEIRS] == [1, 1, 1]
    assert findings(result, "classes_lacking")[0].groups == ["b"]


def test_page_one_names_the_confusion_behind_a_gap():
    table = confused()
    result = audit(table, **CLASSES, tolerance="accuracy=0.05", gate="current")
    first, second = page_one(result)[:2]
    own = table[table.true == "c1"]
    ours, others = (own.given == "c2").groupby(own.g != "b").mean()
    assert (first.harmed, second.code, result.exit_status) == ("b", "confusion", 1)
    assert f"{ours:.1%} of “c1” were taken for “c2”, against {others:.1%}" in second.message
    assert row(result.record.confusions, group="b", label="c1", taken_for="c2").clear
    assert_numbers_stand_again(page_of(result))


def test_a_gap_that_comes_from_the_mix_of_classes_is_said_to():
    table = classified(9000)
    table.loc[(table.g == "b") & (table.index % 2 == 0), ["true", "given"]] = "c0"
    hard = table.true == "c0"
    table.loc[hard, "given"] = np.random.default_rng(1).choice(["c0", "c1"], hard.sum())
    assert findings(audit(table, **CLASSES), "gap_from_classes")


def test_the_card_reloads(tmp_path):
    table = confused()
    audit(table, **CLASSES, system="Triage").card(tmp_path)
    card = ModelCard(str(ModelCard.load(tmp_path / "model-card.md")))
    values = {each.metric_name: each.metric_value for each in card.data.eval_results}
    own = table[table.g == "b"]
    expected = f1_score(own.true, own.given, average="macro")
    assert values["Macro F1 (g: b)"] == pytest.approx(expected, abs=1e-4)


def test_classes_are_never_guessed():
    with pytest.raises(AuditError, match="multiclass"):
        audit(classified(), **CLASSES | {"task": None})
    numbers = classified().assign(given=np.linspace(0, 9, 3000), true=np.linspace(0, 9, 3000))
    with pytest.raises(AuditError, match="regression"):
        audit(numbers, **CLASSES)


def with_a_rare_class(size=9000):
    table = classified(size, 12)
    return table, (table.g == "b") & (table.true == "c1") & (table.index % 3 > 0)


def test_a_challenger_that_fails_one_class_of_one_group_is_no_alternative():
    table, among = with_a_rare_class()
    table["new"] = table.given.mask(among, "c2")
    table["given"] = table.given.mask((table.g == "b") & (table.index % 4 == 0), "c0")
    result = audit(table, **CLASSES | {"decision": ["given", "new"]}, gate="new")
    assert (result.models.verdict[1], result.exit_status) == ("worse elsewhere", 1)
    assert "recall of “c1”" in page_one(result)[0].message


def test_one_class_that_falls_is_a_regression_whatever_classes_each_audit_has():
    table, among = with_a_rare_class()
    earlier = table.query("true != 'c0' and given != 'c0'")
    later = table.assign(given=table.given.mask(among, "c2"))
    periods = {"2026 Q1": earlier, "2026 Q2": later}
    result = history([audit(own, **CLASSES, period=name) for name, own in periods.items()])
    moved = result.changes.query("standing and metric.str.startswith('recall')")
    assert result.exit_status == 1 and "“c1”" in result._repr_html_()
    assert moved[["group", "metric"]].dropna().to_numpy().tolist() == [["b", "recall of “c1”"]]


def test_a_hard_class_that_one_group_lacks_fails_no_check():
    table = classified(12_000).query("not (g == 'b' and true == 'c3')")
    table = table.assign(given=table.given.mask(table.true == "c3", "c0"))
    result = audit(table, **CLASSES, tolerance="balanced_accuracy=0.08", gate="current")
    assert result.exit_status == 3 and findings(result, "gap_from_classes")
    assert not findings(result, "metric_gap")
