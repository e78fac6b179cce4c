"""Figures that others have published, or that were computed without this package."""

import pytest
from pytest import approx

from fairness_audit import audit
from tests.tables import COLUMNS, STRATA, findings, metric, row, spread, thresholds

METRICS = ("prevalence", "positive_rate", "accuracy", "sensitivity", "specificity", "ppv", "npv")
# From the post "Adjusting classification threshold by strata".
TABLE = [
    (None, "single", 300, "79.7 61.0 69.3 69.0 70.5 90.2 36.8"),
    (None, "varying", 300, "79.7 57.3 67.7 65.7 75.4 91.3 35.9"),
    ("a", "single", 87, "63.2 13.8 46.0 18.2 93.8 83.3 40.0"),
    ("a", "varying", 87, "63.2 40.2 63.2 52.7 81.2 82.9 50.0"),
    ("b", "single", 61, "78.7 45.9 60.7 54.2 84.6 92.9 33.3"),
    ("b", "varying", 61, "78.7 45.9 60.7 54.2 84.6 92.9 33.3"),
    ("c", "single", 152, "89.5 94.1 86.2 94.9 12.5 90.2 22.2"),
    ("c", "varying", 152, "89.5 71.7 73.0 75.0 56.2 93.6 20.9"),
]


@pytest.mark.parametrize(("group", "strategy", "size", "cells"), TABLE)
def test_the_worked_examples_table(example, group, strategy, size, cells):
    assert row(example.record.groups, group=group).people == size
    values = (metric(example, strategy, name, group).value for name in METRICS)
    assert " ".join(f"{100 * value:.1f}" for value in values) == cells


def test_the_worked_examples_rules(example):
    assert [(rule.strategy, rule.group, rule.printed) for rule in example.record.rules] == [
        ("single", None, "> 0.796667"),
        ("varying", None, "> 0.796667"),
        ("varying", "a", "> 0.665080"),
        ("varying", "b", "> 0.788842"),
        ("varying", "c", "> 0.875123"),
        ("quantile", None, "> 0.669230"),
    ]
    flagged = [metric(example, "quantile", "positive_rate", g).numerator for g in (None, *"abc")]
    assert flagged == [239, 33, 55, 151]
    assert metric(example, "quantile", "accuracy").value == 0.8
    assert spread(example, "quantile", "accuracy").value == approx(0.269, abs=5e-4)


def test_the_worked_examples_uncertainty(example):
    accuracy = metric(example, "single", "accuracy", "a")
    assert (accuracy.low, accuracy.high) == approx((0.35897, 0.56397), abs=5e-6)
    for strategy, expected in (("single", (0.402, 0.252, 0.535)), ("varying", (0.124, 0, 0.294))):
        found = spread(example, strategy, "accuracy")
        assert (found.value, found.low, found.high) == approx(expected, abs=5e-4)
    a, b, c, overall = (
        row(example.record.changes, strategy="varying", group=g) for g in (*"abc", None)
    )
    assert (a.newly_flagged, b.newly_flagged, b.no_longer_flagged, c.no_longer_flagged) == (
        23,
        0,
        0,
        34,
    )
    assert c.accuracy == approx(-0.132, abs=5e-4)
    assert (overall.errors_made, overall.errors_mended) == (31, 26)
    assert overall.p_value == approx(0.597, abs=5e-4)


def test_the_worked_examples_shrinkage(example):
    path = {
        step.setting: round(100 * step.spread, 1) for step in example.record.shrinkage_path.steps
    }
    assert [path[w] for w in (0, 0.1, 0.2, 0.4, 0.6, 0.8, 1)] == [
        6.5,
        8.3,
        12.4,
        15.9,
        24.8,
        31.2,
        40.2,
    ]
    fitted = audit(STRATA, **COLUMNS, strategy="varying", shrinkage="hierarchical").record.rules[1:]
    assert [rule.shrinkage for rule in fitted] == approx([0.156, 0.209, 0.096], abs=5e-4)


@pytest.mark.parametrize(
    ("tolerance", "correct"),
    [(0.01, 198), (0.02, 200), (0.05, 207), (0.1, 217), (0.124, 222), (0.2, 235), (1, 243)],
)
def test_the_worked_examples_optimum(example, tolerance, correct):
    result = audit(STRATA, **COLUMNS, strategy="best-varying", tolerance={"accuracy": tolerance})
    assert metric(result, "best-varying", "accuracy").numerator == correct
    reachable = max(p.accuracy for p in example.record.frontier if p.spread <= tolerance)
    assert reachable * 300 == approx(correct)


def test_the_worked_examples_page_one(example):
    page = " ".join(f.message for f in example.record.findings if f.rank)
    assert "falls from 40.2 to 12.4 points, for 1.7 points of overall accuracy" in page
    assert "within noise (p = 0.597)" in page
    assert "“c” loses 13.2 points" in page
    assert "would be right for 79.7%" in findings(example, "below_baseline")[0].message
    assert (
        "67.7% at a spread of 12.4 points, where 74.0%"
        in findings(example, "below_frontier")[0].message
    )


def test_compas(compas, shared):
    def counts(result, group):
        return row(result.record.counts, strategy="current", group=group).people[:4]

    assert counts(compas, None) == [2681, 1282, 1216, 2035]
    assert counts(compas, "African-American") == [990, 805, 532, 1369]
    assert counts(compas, "Caucasian") == [1139, 349, 461, 505]
    assert counts(compas, "Female") == [609, 288, 195, 303]
    assert counts(compas, "Hispanic") == [318, 87, 129, 103]
    high = audit(
        shared / "compas.csv",
        score="decile_score",
        outcome="two_year_recid",
        group="race",
        cutoff=8,
    )
    assert counts(high, "African-American") == [1511, 284, 1160, 741]
    assert counts(high, "Caucasian") == [1407, 81, 771, 195]

    assert compas.record.quality[0].auc == approx(0.702166, abs=5e-7)
    assert thresholds(compas, "single") == thresholds(compas, "quantile") == {None: (">=", 5)}
    assert {group: cut for group, (_, cut) in thresholds(compas, "varying").items()} == {
        None: 5, "African-American": 6, "Native American": 6, "Caucasian": 4, "Hispanic": 4,
        "Asian": 3, "Other": 3,
    }  # fmt: skip
    impact = row(compas.record.impact, strategy="current", group="African-American")
    assert (impact.ratio, impact.reference) == (approx(0.631593, abs=5e-7), "Caucasian")
    (errors,) = findings(compas, "even_accuracy_uneven_errors", attribute="race")
    assert errors.rank and "44.8%" in errors.message and "23.5%" in errors.message


def test_readmission_by_patient(shared):
    result = audit(
        shared / "readmission.csv.gz",
        score="LGBM_score",
        outcome="readmitted_30d",
        group=["race", "gender"],
        id="patient",
    )
    assert (result.record.data.rows_used, result.record.data.people) == (99_340, 69_987)
    assert metric(result, "quantile", "prevalence").numerator == 8805
    assert thresholds(result, "quantile")[None][1] == approx(0.156095, abs=5e-7)
    ppv = metric(result, "quantile", "ppv")
    assert (ppv.numerator, ppv.denominator) == (3799, 8805)
    assert sum(result.record.histogram.everyone) == 69_987


def test_fico(shared):
    result = audit(
        shared / "fico.csv",
        score="score",
        outcome="repaid",
        group="race",
        weight="weight",
        strategy=["best-single", "best-varying"],
        cost_fp=82,
        cost_fn=18,
    )
    assert thresholds(result, "best-single") == {None: (">=", 41)}
    by_group = thresholds(result, "best-varying")
    assert [by_group[g][1] for g in ("Non- Hispanic white", "Black", "Hispanic", "Asian")] == [
        40,
        48,
        45.5,
        38,
    ]
    single, varying = (
        18 * c.weights[3] - 82 * c.weights[1] for c in result.record.counts if not c.group
    )
    assert single / varying == approx(0.9935, abs=5e-5)


def test_berkeley(shared):
    result = audit(
        shared / "berkeley.csv",
        decision="Admit",
        flagged="Admitted",
        count="Freq",
        group="Gender",
        within="Dept",
        flag_means="benefit",
    )
    men, women = (metric(result, "current", "positive_rate", g) for g in ("Male", "Female"))
    assert (men.numerator, men.denominator, women.numerator, women.denominator) == (
        1198,
        2691,
        557,
        1835,
    )
    assert row(result.record.impact, group="Female").ratio == approx(0.682, abs=5e-4)
    (within,) = result.record.within
    assert (within.odds_ratio, within.p_value) == approx((0.9047, 0.232), abs=5e-4)
    # No gap is left on average, but the departments disagree: A admitted 82% of women, 62% of men.
    assert findings(result, "gap_varies_within")[0].rank == 2
    (stratum,) = findings(result, "stratum_gap")
    assert stratum.rank and (stratum.stratum, stratum.harmed) == ("A", "Male")
