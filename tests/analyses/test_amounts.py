"""Prices and predicted amounts, against scikit-learn, Fairlearn and statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from fairlearn.metrics import MetricFrame
from sklearn.metrics import mean_absolute_error, root_mean_squared_error

from fairness_audit import AuditError, audit, history
from tests.render.test_page_one import answer, assert_numbers_stand_again, page_of
from tests.tables import findings, metric, page_one, row

PRICES = {"task": "regression", "score": "amount", "group": "g", "flag_means": "harm"}
ERRORS = PRICES | {"outcome": "real"}


def priced(size=3000, more=0.0, seed=0):
    """Group b pays so much more, and its amounts are predicted so much too high."""
    rng = np.random.default_rng(seed)
    group, amount = rng.choice(list("abc"), size, p=[0.5, 0.3, 0.2]), rng.lognormal(1.5, 0.4, size)
    return pd.DataFrame(
        {
            "g": group,
            "amount": amount + more * (group == "b"),
            "real": amount + rng.normal(0, 1, size),
            "w": rng.integers(1, 9, size) / 4,
            "job": rng.choice(["x", "y"], size),
        }
    )


THEIRS = {
    "mean_absolute_error": mean_absolute_error,
    "root_mean_squared_error": root_mean_squared_error,
    "mean_error": lambda real, given, sample_weight: np.average(
        given - real, weights=sample_weight
    ),
}


@pytest.mark.parametrize(("size", "weighted"), [(80, 0), (700, 1)])
def test_the_errors_equal_row_level_fairlearn(size, weighted):
    table = priced(size, 0.5, seed=size)
    table["w"] **= weighted
    result = audit(table, **ERRORS, weight="w" if weighted else None)
    frame = MetricFrame(
        metrics=THEIRS,
        y_true=table.real,
        y_pred=table.amount,
        sensitive_features=table.g,
        sample_params={name: {"sample_weight": table.w} for name in THEIRS},
    )
    ours = result.metric_frame("current", "g")
    for name in THEIRS:
        values = [metric(result, "current", name, group).value for group in "abc"]
        assert values == pytest.approx(frame.by_group[name].tolist())
        assert ours.overall[name] == pytest.approx(frame.overall[name])


def test_a_gap_in_prices_is_given_in_their_units():
    table = priced(more=1)
    result = audit(table, **PRICES)
    by_group = table.groupby("g").amount
    gap = row(result.record.amount_gaps, group="b")
    assert gap.value == pytest.approx(by_group.mean()["b"] - by_group.mean()["a"])
    assert gap.low < 1 < gap.high and page_one(result)[0].harmed == "b" and "“b”" in answer(result)
    median = row(result.record.distributions, group="b").median
    assert median == pytest.approx(by_group.median()["b"], abs=0.01)
    assert_numbers_stand_again(page_of(result))
    assert page_one(audit(table, **PRICES | {"flag_means": "benefit"}))[0].harmed != "b"


@pytest.mark.parametrize(("limit", "status"), [(0.5, 1), (1, 3), (2, 0)])
def test_a_tolerance_is_in_the_amounts_units(limit, status):
    result = audit(priced(more=1), **PRICES, tolerance={"mean": limit}, gate="current")
    assert result.exit_status == status


def test_over_prediction_is_judged_at_the_same_prediction():
    result = audit(priced(more=0.6), **ERRORS)
    assert findings(result, "prediction_bias")[0].harmed == "b"
    assert row(result.record.amount_gaps, group="b").value == pytest.approx(0.6, abs=0.1)
    assert_numbers_stand_again(page_of(result))
    # Group b's outcomes are higher, and are predicted as well as anyone's.
    higher = priced(more=3).assign(real=lambda t: t.real + 3 * (t.g == "b"))
    assert not audit(higher, **ERRORS).findings.disparity.any()


def test_interest_rates_in_hmda_equal_statsmodels(shared):
    controls, black = ["income", "loan_amount", "loan_purpose"], "Black or African American"
    record = audit(
        shared / "hmda.csv",
        **PRICES | {"score": "interest_rate", "group": "derived_race"},
        only={"action_taken": 1},
        reference={"derived_race": "White"},
        control=controls,
        bins={"loan_purpose": "each"},
    ).record
    table = pd.read_csv(shared / "hmda.csv").query("action_taken == 1")
    table["rate"] = pd.to_numeric(table.interest_rate, errors="coerce")
    race = "C(derived_race, Treatment('White'))"
    raw = smf.ols(f"rate ~ {race}", table).fit().params[f"{race}[T.{black}]"]
    assert row(record.amount_gaps, group=black).value == pytest.approx(raw)
    formula = f"rate ~ {race} + income + loan_amount + C(loan_purpose)"
    fit = smf.ols(formula, table).fit(cov_type="HC1")
    ours, term = row(record.adjusted, group=black), f"{race}[T.{black}]"
    assert ours.adjusted == pytest.approx(fit.params[term])
    assert (ours.low, ours.high) == pytest.approx(fit.conf_int().loc[term].tolist(), abs=0.02)


def test_amounts_are_never_guessed():
    with pytest.raises(AuditError, match="regression"):
        audit(priced(), score="amount", outcome="real", group="g")
    with pytest.raises(AuditError, match="yes or no"):
        audit(priced().assign(real=lambda t: (t.real > 4) * 1), **ERRORS)


def test_a_challenger_that_runs_high_for_a_group_is_no_alternative():
    table = priced(9000).assign(real=lambda t: t.amount)
    noise, b = np.random.default_rng(1).normal(0, 1, 9000), table.g == "b"
    table = table.assign(
        amount=table.real + noise * (1 + b), new=table.real + np.where(b, 0.8, noise)
    )
    result = audit(table, **ERRORS | {"score": ["amount", "new"]})
    assert result.models.verdict[1] == "worse elsewhere" and "mean error" in answer(result)


def test_a_code_among_the_prices_hides_no_gap():
    table = priced(more=0.8)
    table.loc[::100, "amount"] = 9999
    first, second = page_one(result := audit(table, **PRICES))[:2]
    assert (first.code, first.harmed, second.code) == ("distribution_gap", "b", "extreme_amounts")
    assert_numbers_stand_again(page_of(result))


def test_a_wider_distribution_is_told_without_naming_anyone_worse_off():
    table = priced().assign(amount=lambda t: 5 + (t.real - t.amount) * (1 + (t.g == "b")))
    first = page_one(audit(table, **PRICES))[0]
    assert (first.code, first.harmed) == ("distribution_gap", None)


def test_predictions_in_other_units_are_noticed():
    assert findings(audit(priced().eval("amount = amount / 1000"), **ERRORS), "off_scale")


def test_predictions_that_begin_to_run_low_are_a_regression():
    later = priced(seed=1).assign(real=lambda t: t.real + 0.35 * (t.g == "b"))
    periods = {"2026 Q1": priced(), "2026 Q2": later}
    result = history([audit(own, **ERRORS, period=name) for name, own in periods.items()])
    assert "mean_error" in set(result.changes.query("standing and group == 'b'").metric)
