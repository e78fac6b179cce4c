import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.isotonic import IsotonicRegression

from fairness_audit import AuditError, audit
from fairness_audit.fit import shrinkage
from tests.tables import COLUMNS, findings, flags, metric, people, row, thresholds

NO_OUTCOMES = {"score": "score", "group": "group"}


@pytest.mark.parametrize("seed", range(3))
def test_quantiles_equal_numpys(seed):
    frame = people(237, seed=seed)
    result = audit(frame, **COLUMNS, strategy=["quantile", "group-quantile", "median"])
    overall = frame.outcome.mean()
    assert thresholds(result, "quantile") == {
        None: (">", approx(frame.score.quantile(1 - overall), rel=1e-12))
    }
    assert thresholds(result, "median") == {None: (">", frame.score.median())}
    for group, own in frame.groupby("group"):
        share = 0.8 * own.outcome.mean() + 0.2 * overall
        assert thresholds(result, "group-quantile")[group][1] == approx(
            own.score.quantile(1 - share)
        )


@pytest.mark.parametrize(("share", "operator", "flagged"), [(0.3, ">", 0.2), (0.6, ">=", 0.7)])
def test_ties_go_to_the_side_nearer_the_target(share, operator, flagged):
    frame = pd.DataFrame({"score": [1, 1, 1, 2, 2, 2, 2, 2, 3, 3], "group": list("ab" * 5)})
    result = audit(frame, **NO_OUTCOMES, prevalence=share)
    assert thresholds(result, "quantile") == {None: (operator, 2)}
    assert (result.record.rules[0].target, metric(result, "quantile", "positive_rate").value) == (
        share,
        flagged,
    )


def test_a_stated_prevalence_needs_no_outcomes():
    result = audit(people(), **NO_OUTCOMES, prevalence="2%")
    assert [s.name for s in result.record.strategies] == ["single", "quantile"]
    assert thresholds(result, "single") == {None: (">", 0.02)}
    assert "--prevalence GROUP=SHARE" in findings(result, "strategy_left_out")[0].message


def test_prevalences_can_be_stated_by_group():
    result = audit(people(groups="ab"), **NO_OUTCOMES, prevalence=["A=0.1", "b=0.3"])
    cuts = {group: cut for group, (_, cut) in thresholds(result, "varying").items()}
    assert cuts == approx({None: 0.2, "a": 0.12, "b": 0.28})
    with pytest.raises(AuditError, match='names "z", which is not a group'):
        audit(people(), **NO_OUTCOMES, prevalence="z=0.1")


def test_scores_alone_are_compared_at_their_median():
    assert [s.name for s in audit(people(), **NO_OUTCOMES).record.strategies] == ["median"]
    with pytest.raises(AuditError, match=r"Strategy single needs outcomes \(outcome=\)"):
        audit(people(), **NO_OUTCOMES, strategy="single")


@pytest.mark.parametrize(("seed", "decimals"), [(0, None), (1, 1), (2, 2)])
def test_other_scales_follow_scikit_learns_isotonic_fit(seed, decimals):
    frame = people(seed=seed, decimals=decimals).eval("score = 300 + 550 * score")
    result = audit(frame, **COLUMNS)
    chance = IsotonicRegression().fit_transform(frame.score, frame.outcome)
    overall, own = frame.outcome.mean(), frame.groupby("group").outcome.transform("mean")
    assert result.record.scale.calibrated
    assert (flags(frame, result, "single") == (chance > overall + 1e-12)).all()
    assert (flags(frame, result, "varying") == (chance > 0.8 * own + 0.2 * overall + 1e-12)).all()


def test_poor_calibration_is_found_and_can_be_mended():
    frame = people(3000)
    assert not findings(audit(frame, **COLUMNS), "poor_calibration")
    squashed = frame.assign(score=frame.score**3)
    assert "--calibrate" in findings(audit(squashed, **COLUMNS), "poor_calibration")[0].hint
    mended, sound = (audit(table, **COLUMNS, calibrate=True) for table in (squashed, frame))
    assert not findings(mended, "poor_calibration")
    assert metric(mended, "single", "accuracy") == metric(sound, "single", "accuracy")


@pytest.mark.parametrize("method", shrinkage.METHODS.values())
def test_shrinkage_pools_alike_groups_and_trusts_different_ones(method):
    sizes = np.array([1000.0, 1000])
    assert method(np.array([300.0, 301]), sizes) == approx([1, 1], abs=0.01)
    assert method(np.array([100.0, 700]), sizes) == approx([0, 0], abs=0.02)
    assert (
        method(np.zeros(2), sizes).tolist()
        == method(np.array([3.0]), sizes[:1]).tolist() * 2
        == [1, 1]
    )


def test_cross_validated_shrinkage_equals_leaving_out_each_row():
    frame = people(90, "abcdef", seed=4)
    own = frame.groupby("group").outcome
    without = (own.transform("sum") - frame.outcome) / (own.transform("size") - 1)
    overall = (frame.outcome.sum() - frame.outcome) / (len(frame) - 1)
    errors = [
        (((1 - w) * without + w * overall - frame.outcome) ** 2).mean()
        for w in np.arange(101) / 100
    ]
    result = audit(frame, **COLUMNS, shrinkage="cv")
    assert row(result.record.rules, group="a").shrinkage == np.argmin(errors) / 100


@pytest.mark.parametrize(("capacity", "places"), [(28, 28), ("7%", 28), (1, 1), (9999, 400)])
def test_top_fills_its_places(capacity, places):
    assert (
        metric(audit(people(), **COLUMNS, capacity=capacity), "top", "positive_rate").numerator
        == places
    )
    tied = people(decimals=1)
    fitting = [
        size
        for size in tied.score.value_counts().sort_index(ascending=False).cumsum()
        if size <= places
    ]
    assert metric(
        audit(tied, **COLUMNS, capacity=capacity), "top", "positive_rate"
    ).numerator == max(fitting, default=0)


def test_a_printed_rule_flags_the_people_counted():
    frame = people(2000)
    frame["score"] = 0.5 + frame.score * 1e-5
    result = audit(frame, **COLUMNS, strategy="quantile")
    printed = float(result.record.rules[0].printed.split()[1])
    assert (frame.score > printed).sum() == metric(result, "quantile", "positive_rate").numerator
