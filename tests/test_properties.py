"""Promises that hold for any table."""

import numpy as np
import pandas as pd
import pytest
from fairlearn.metrics import MetricFrame, selection_rate
from pytest import approx
from sklearn import metrics as sk

from fairness_audit import AuditError, audit
from fairness_audit.record import record_bytes
from fairness_audit.record.files import parse_record
from fairness_audit.render.documents import Documents
from fairness_audit.render.pages import Layout
from tests.tables import COLUMNS, figures, flags, metric, people, spread

EVERY_STRATEGY = [
    "single",
    "varying",
    "quantile",
    "group-quantile",
    "median",
    "best-single",
    "best-varying",
]


def _negative(function):
    return lambda y, d, sample_weight: function(1 - y, 1 - d, sample_weight=sample_weight)


def _miss(function):
    return lambda y, d, sample_weight: 1 - function(y, d, sample_weight=sample_weight)


ROW_LEVEL = {
    "prevalence": lambda y, d, sample_weight: np.average(y, weights=sample_weight),
    "positive_rate": selection_rate,
    "accuracy": sk.accuracy_score,
    "balanced_accuracy": sk.balanced_accuracy_score,
    "sensitivity": sk.recall_score,
    "specificity": _negative(sk.recall_score),
    "false_negative_rate": _miss(sk.recall_score),
    "false_positive_rate": _miss(_negative(sk.recall_score)),
    "ppv": sk.precision_score,
    "npv": _negative(sk.precision_score),
}


@pytest.mark.parametrize("seed", range(4))
def test_results_equal_row_level_fairlearn(seed):
    frame = people(500, "abcd"[: 2 + seed % 3], seed, decimals=[None, 1, 2, 2][seed])
    frame["weight"] = np.random.default_rng(seed).uniform(0.2, 5, len(frame)) if seed % 2 else 1.0
    result = audit(frame, **COLUMNS, cutoff=0.5, weight="weight" if seed % 2 else None)
    for strategy in ("current", "single", "varying", "quantile"):
        expected = MetricFrame(
            metrics=ROW_LEVEL,
            y_true=frame.outcome,
            y_pred=flags(frame, result, strategy).astype(int),
            sensitive_features=frame.group,
            sample_params={name: {"sample_weight": frame.weight} for name in ROW_LEVEL},
        )
        for name in ROW_LEVEL:
            assert metric(result, strategy, name).value == approx(expected.overall[name])
            assert spread(result, strategy, name).value == approx(expected.difference()[name])
            for group, value in expected.by_group[name].items():
                assert metric(result, strategy, name, group).value == approx(value)
        ours = result.metric_frame(strategy, "group")
        pd.testing.assert_frame_equal(ours.by_group, expected.by_group, check_like=True)


@pytest.mark.parametrize(
    ("size", "decimals", "weighted"), [(300, 1, True), (300, None, False), (30_000, None, False)]
)
def test_row_order_changes_nothing(size, decimals, weighted):
    frame = people(size, decimals=decimals).assign(
        weight=np.random.default_rng(1).random(size) + 0.1
    )
    options = COLUMNS | {
        "group": ["group", "sex"],
        "strategy": EVERY_STRATEGY,
        "tolerance": "accuracy=0.1",
        "flag_means": "harm",
        "weight": "weight" if weighted else None,
    }
    assert (
        audit(frame, **options).record
        == audit(frame.sample(frac=1, random_state=2), **options).record
    )


@pytest.mark.parametrize("scale", [1, 100])
def test_full_shrinkage_is_the_single_threshold(scale):
    frame = people(seed=3).eval(f"score = score * {scale}")
    counts = audit(frame, **COLUMNS, shrinkage=1).record.counts
    single, varying = (
        [c.people for c in counts if c.strategy == name] for name in ("single", "varying")
    )
    assert single == varying


def test_a_counted_table_equals_its_rows():
    rows = people(900, decimals=1)
    counted = rows.value_counts().reset_index()
    options = COLUMNS | {
        "strategy": EVERY_STRATEGY,
        "capacity": 200,
        "flag_means": "benefit",
        "within": "sex",
    }
    assert figures(audit(counted, count="count", **options)) == figures(audit(rows, **options))


def test_the_scale_of_weights_changes_no_rate_or_interval():
    frame = people(decimals=2)
    plain = audit(frame, **COLUMNS, flag_means="harm")
    weighted = audit(frame.assign(w=0.37), **COLUMNS, flag_means="harm", weight="w")
    for name, columns in (
        ("metrics", ["value", "low", "high"]),
        ("spreads", ["low", "high"]),
        ("impact", ["p_value", "z"]),
    ):
        pd.testing.assert_frame_equal(
            getattr(plain, name)[columns], getattr(weighted, name)[columns]
        )


def test_turning_the_score_round_changes_no_decision():
    frame = people(decimals=2).eval("score = score * 100")
    upright = audit(frame, **COLUMNS, cutoff=50, strategy=EVERY_STRATEGY)
    turned = audit(frame.eval("score = -score"), **COLUMNS, cutoff="<=-50", strategy=EVERY_STRATEGY)
    assert turned.record.counts == upright.record.counts


def _awkward_audit(rng):
    size = int(rng.choice([1, 2, 3, 6, 15, 80]))
    score = [
        rng.random(size),
        rng.integers(0, 4, size),
        np.full(size, 0.5),
        rng.lognormal(-6, 2, size),
    ]
    frame = pd.DataFrame(
        {
            "score": score[rng.integers(4)],
            "outcome": rng.choice(
                [[0, 1, 1], [0, 0, 0], [1, 1, 1], [0, 1, np.nan], [np.nan] * 3][rng.integers(5)],
                size,
            ),
            "group": rng.choice(
                [["a", "b", "c"], ["a", "a", ""], ["a", "b", ""], [""] * 3][rng.integers(4)], size
            ),
            "sex": rng.choice(["F", "M", ""], size),
            "hired": rng.random(size) < rng.choice([0, 0.5, 1]),
            "w": rng.lognormal(0, 2, size),
        }
    )
    choices = {
        "outcome": ["outcome", "outcome", None],
        "group": ["group", ["group", "sex"]],
        "weight": [None, None, "w"],
        "flag_means": [None, "benefit", "harm"],
        "shrinkage": [0.2, "hierarchical", "cv"],
        "strategy": [None, None, EVERY_STRATEGY],
        "tolerance": [None, "ppv=0.1", ["sensitivity=0.2", "positive_rate=0"]],
        "standard": [None, ["uniform-guidelines", "nyc-ll144", "fair-lending", "eu-ai-act"]],
        "within": [None, "sex"],
        "capacity": [None, None, "30%"],
        "min_group_size": [30, 2],
        "suppress_below": [None, None, 3],
        "lower_is_positive": [None, None, True],
    }
    options = {name: values[rng.integers(len(values))] for name, values in choices.items()}
    current = [{}, {"cutoff": 0.5}, {"decision": "hired"}, {"decision": "hired", "score": None}]
    return frame, {"score": "score"} | options | current[rng.integers(4)]


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.filterwarnings("ignore:.* has no effect here")
def test_tiny_and_degenerate_tables_give_a_report_or_a_clear_error(seed):
    frame, options = _awkward_audit(np.random.default_rng(seed))
    try:
        record = audit(frame, **options).record
    except AuditError as error:
        assert "--" in error.with_flags  # it names the fix
        return
    assert parse_record(record_bytes(record), "audit.json") == record
    assert all(
        (row.value is None) == bool(row.reason) for row in [*record.metrics, *record.spreads]
    )
    assert 1 <= sum(bool(finding.rank) for finding in record.findings) <= 5
    text = Documents(record, Layout()).page(for_print=True).partition("<body>")[2]
    for stray in (" nan", ">nan", "None", "inf "):
        assert stray not in text
