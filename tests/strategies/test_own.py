"""A user's own strategy, passed as a function."""

import numpy as np
import pytest
from sklearn.metrics import roc_curve

from fairness_audit import AuditError, audit, history, load
from tests.tables import COLUMNS, people


def youden(score, outcome, sample_weight):
    """The cut-off that best parts the two outcomes."""
    false_alarms, hits, thresholds = roc_curve(outcome, score, sample_weight=sample_weight)
    return thresholds[np.argmax(hits - false_alarms)]


def above_own_mean(score, group, sample_weight):
    own = {g: np.average(score[group == g], weights=sample_weight[group == g]) for g in set(group)}
    return own | {None: np.average(score, weights=sample_weight)}


def test_it_decides_as_it_would_on_the_rows():
    frame = people(900, decimals=2)
    result = audit(frame, **COLUMNS, strategy=["single", youden, above_own_mean])
    expected = {
        "youden": frame.score >= youden(frame.score, frame.outcome, None),
        "above_own_mean": frame.score >= frame.groupby("group").score.transform("mean"),
    }
    for name, flags in expected.items():
        assert result.rule(name).apply(frame).flagged.tolist() == flags.astype(int).tolist()
        rates = result.metric_frame(name, "group").by_group["positive_rate"]
        assert rates.tolist() == pytest.approx(flags.groupby(frame.group).mean().tolist())
    assert {row.strategy for row in result.record.held_out} == {"single", "youden"}


def test_its_rule_outlives_the_function(command):
    people(900, decimals=2).to_csv("q1.csv", index=False)
    people(900, seed=1, decimals=2).to_csv("q2.csv", index=False)
    first = audit(
        "q1.csv",
        **COLUMNS,
        strategy=youden,
        gate=youden,
        tolerance={"accuracy": 0.3},
        period="2026 Q1",
    )
    first.save("q1", format="json")
    assert first.exit_status == 0 and "best parts the two outcomes" in load("q1")._repr_html_()
    assert "Verified in part" in command("verify q1 q1.csv")[1]
    again = "run q2.csv --rules q1 --gate youden --period '2026 Q2' --format json --out q2"
    assert command(again)[0] == 0 and command("verify q2 q2.csv --rules q1")[0] == 0
    assert load("q2").rules.threshold.tolist() == first.rules.threshold.tolist()
    assert history(["q1", "q2"], strategy="youden").exit_status == 0


def test_a_bare_number_flags_the_positive_side():
    frame = people(300).assign(score=lambda f: 1 - f.score)
    fixed = {"fixed": lambda score, sample_weight: 0.4}
    result = audit(frame, **COLUMNS, lower_is_positive=True, strategy=fixed)
    assert result.rules.printed.tolist() == ["≤ 0.4"]


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda score: 0.5, "must take arguments named score and sample_weight"),
        (lambda score, sample_weight, k: 0.5, "can need no others"),
        (lambda score, sample_weight: 1 / 0, "failed with ZeroDivisionError"),
        (lambda score, sample_weight: np.nan, "must give a finite number"),
        (lambda score, sample_weight: score > 0.5, "must give a finite number"),
        (lambda score, sample_weight: "<0.5", "must give a finite number"),
        (lambda score, sample_weight: {"a": 0.5}, "for everyone else"),
        (lambda score, sample_weight: {"z": 0.5, None: 0.5}, 'threshold for "z"'),
    ],
)
def test_a_function_that_gives_no_rule_is_refused(function, message):
    with pytest.raises(AuditError, match=message):
        audit(people(), **COLUMNS, strategy={"mine": function})


def test_tied_scores_are_a_row_each():
    frame = people(900, decimals=1)
    result = audit(
        frame, **COLUMNS, strategy={"fifth": lambda score, sample_weight: np.quantile(score, 0.8)}
    )
    assert result.rules.threshold.tolist() == [frame.score.quantile(0.8)]
