"""Further metrics and users' own, against scikit-learn on the rows."""

import json
import pickle
from functools import partial

import fairlearn.metrics as fairlearn
import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

from fairness_audit import AuditError, audit, compare, history, load
from fairness_audit.metrics.further import FURTHER
from fairness_audit.stats.intervals import Estimates
from tests.tables import COLUMNS, cells, findings, page_one, people

RULE = {**COLUMNS, "cutoff": 0.5, "strategy": "single"}
COUNTED = {"decision": "flagged", "outcome": "outcome", "group": "group", "count": "people"}
UNEVEN = cells(a=(900, 100, 100, 900), b=(700, 300, 400, 600))


def cost(y_true, y_pred, sample_weight):
    """A miss costs five, and a false alarm one."""
    return np.average(5 * (y_true > y_pred) + (y_true < y_pred), weights=sample_weight)


def likelihood_ratio(y_true, y_pred, sample_weight):
    flagged = (np.average(y_pred[y_true == y], weights=sample_weight[y_true == y]) for y in (1, 0))
    return np.divide(*flagged)


def rows_of(result, metric, strategy="current"):
    rows = result.metrics.query("metric == @metric and strategy == @strategy")
    return rows.set_index(rows.group.fillna("everyone"))


@pytest.mark.parametrize("weighted", [False, True])
def test_values_and_spreads_equal_those_of_the_rows(weighted):
    frame = people(600).assign(w=np.random.default_rng(1).lognormal(size=600) ** weighted)
    f2 = partial(sk.fbeta_score, beta=2)
    given = ["f1", "mcc", sk.cohen_kappa_score, "jaccard_score", cost, likelihood_ratio, {"F2": f2}]
    result = audit(frame, **RULE, metric=given, weight="w" if weighted else None)
    functions = {
        "f1": sk.f1_score,
        "mcc": sk.matthews_corrcoef,
        "cohen_kappa_score": sk.cohen_kappa_score,
        "jaccard_score": sk.jaccard_score,
        "cost": cost,
        "likelihood_ratio": likelihood_ratio,
        "F2": f2,
    }
    ours = result.metric_frame("current", "group")
    spreads = result.spreads.query("strategy == 'current'").set_index("metric")
    for name, function in functions.items():
        expected = {
            group: function(
                own.outcome.to_numpy(),
                (own.score >= 0.5).to_numpy(int),
                sample_weight=own.w.to_numpy(),
            )
            for group, own in frame.groupby("group")
        }
        rows = rows_of(result, name)
        assert rows.value.drop("everyone").to_dict() == pytest.approx(expected)
        assert ours.by_group[name].to_dict() == pytest.approx(expected)
        assert spreads.value[name] == pytest.approx(np.ptp(list(expected.values())))
        assert ((rows.low < rows.value) & (rows.value < rows.high)).all()


@pytest.mark.parametrize("name", ["f1", "mcc"])
def test_an_interval_is_as_wide_as_the_bootstrap_gives(name):
    own, metric = np.array([500, 120, 80, 300]), FURTHER[name]
    draws = metric.function(np.random.default_rng(0).multinomial(1000, own / 1000, 20_000))
    counts = np.pad(own, (0, 2))[None, :, None] * np.ones(3)
    interval = np.ravel(Estimates.of(metric, counts).interval(0.05))
    assert interval == pytest.approx(np.quantile(draws, [0.025, 0.975]), abs=0.004)


def test_a_function_that_gives_zero_for_no_one_is_undefined_there():
    frame = cells(a=(40, 10, 10, 40), b=(80, 20, 0, 0), c=(30, 20, 20, 30))
    result = audit(frame, **COUNTED, metric=fairlearn.true_positive_rate)
    rows = rows_of(result, "true_positive_rate")
    assert np.isnan(rows.value["b"]) and "no value" in rows.reason["b"]
    assert result.spreads.set_index("metric").value["true_positive_rate"] == pytest.approx(0.2)


def test_a_planted_gap_opens_page_one_and_fails_the_gate_in_its_own_units():
    result = audit(
        UNEVEN, **COUNTED, metric=cost, primary=cost, tolerance={"cost": 0.5}, gate="current"
    )
    first = page_one(result)[0]
    assert (first.harmed, first.metric, result.exit_status) == ("b", "cost", 1)
    assert "1.150 for “b”, against 0.300" in first.message and "points" not in first.message
    assert (
        audit(UNEVEN, **COUNTED, metric=cost, tolerance={"cost": 1.2}, gate="current").exit_status
        == 0
    )


def test_a_tolerance_adds_its_metric_and_a_search_keeps_within_it():
    frame = people(3000)
    result = audit(frame, **COLUMNS, strategy="best-varying", tolerance={"f1_score": 0.02})
    flags = result.rule("best-varying").apply(frame)
    scores = [
        sk.f1_score(own.outcome, own.flagged.astype(int)) for _, own in flags.groupby("group")
    ]
    assert np.ptp(scores) <= 0.02 and "f1" in set(result.metrics.metric)
    with pytest.raises(AuditError, match="call that function at every threshold"):
        audit(frame, **COLUMNS, strategy="best-varying", metric=cost, tolerance={"cost": 0.1})


def test_a_name_that_ends_in_ratio_is_bounded_by_its_spread():
    result = audit(UNEVEN, **COUNTED, metric=likelihood_ratio, tolerance={"likelihood_ratio": 2})
    (check,) = result.findings.query("check").itertuples()
    assert (check.status, check.headline) == (
        "fail",
        "Limit of 2 on the spread in likelihood ratio",
    )


@pytest.mark.parametrize(
    ("metric", "message"),
    [
        (fairlearn.count, "sample_weight"),
        (fairlearn.demographic_parity_difference, "sensitive_features"),
        (sk.confusion_matrix, "one finite number"),
        ({"plain": lambda t, p, sample_weight: np.mean(t == p)}, "weight every row"),
        ({"total": lambda t, p, sample_weight: sample_weight @ (t != p)}, "size of the group"),
        ({"rough": lambda *a, **k: round(cost(*a, **k), 2)}, "round its result"),
        (lambda t, p, sample_weight: 0, "cannot serve as a name"),
        ({"accuracy": cost}, "is taken"),
        ([partial(sk.fbeta_score, beta=b) for b in (2, 3)], "two are named"),
        ("f2", "not known"),
        (sk.roc_auc_score, "function of scores"),
        (sk.log_loss, "function of scores"),
        (sk.brier_score_loss, "function of scores"),
        ("roc_auc_score", "figure of scores"),
        ({"turned": lambda y_pred, y_true, sample_weight: 0}, "y_true first"),
        (3, "expected a name"),
    ],
)
def test_what_cannot_work_on_cells_is_refused(metric, message):
    with pytest.raises(AuditError, match=message):
        audit(UNEVEN, **COUNTED, metric=metric, tolerance={"accuracy": 0.1})


def test_options_that_make_no_sense_with_it_are_refused():
    with pytest.raises(AuditError, match="can be negative"):
        audit(UNEVEN, **COUNTED, tolerance={"mcc_ratio": 0.8})
    with pytest.raises(AuditError, match="needs a column, named with outcome="):
        audit(UNEVEN, decision="flagged", group="group", metric="f1")


def test_the_record_serves_without_the_function(tmp_path, command):
    frame = people(900, decimals=3)
    frame.loc[:2, "group"] = "few"
    frame.to_csv("t.csv", index=False)
    result = audit("t.csv", **RULE, metric=[cost, "mcc"], tolerance={"cost": 0.3})
    page = result.save("live", format=["html", "json"])[1].read_text(encoding="utf-8")
    loaded = load("live")
    assert loaded.record == result.record == pickle.loads(pickle.dumps(result.record))
    assert "A miss costs five" in page and loaded._repr_html_() == result._repr_html_()
    frames = (each.metric_frame("current", "group").by_group for each in (loaded, result))
    pd.testing.assert_frame_equal(*frames)
    # A card leaves the few out, and cannot work the metric out again for the rest.
    assert "| Cost |" in result.card("one")[0].read_text(encoding="utf-8")
    card = loaded.card("two")[0].read_text(encoding="utf-8")
    assert "function is not at hand" in card and "spread in cost" in card
    assert f"{rows_of(result, 'cost').value['a']:.3f}<br>" in card
    status, printed = command("verify live t.csv")
    assert status == 0 and "Verified in part" in printed and "every figure of cost" in printed
    stored = json.loads((tmp_path / "live" / "audit.json").read_text(encoding="utf-8"))
    next(row for row in stored["metrics"] if row["metric"] == "mcc")["value"] += 0.1
    (tmp_path / "live" / "audit.json").write_text(json.dumps(stored), encoding="utf-8")
    assert command("verify live t.csv")[0] == 1
    with pytest.raises(AuditError, match="Pass that function again"):
        audit(frame, rules="live")


def test_a_history_follows_it_without_the_function(tmp_path):
    even, names = cells(a=(900, 100, 100, 900), b=(900, 100, 101, 900)), ["2026 Q1", "2026 Q2"]
    live = [
        audit(frame, **COUNTED, metric=cost, primary="cost", period=name)
        for frame, name in zip((even, UNEVEN), names, strict=True)
    ]
    for result, name in zip(live, names, strict=True):
        result.save(tmp_path / name, format="json")
    stored = history(tmp_path)
    pd.testing.assert_frame_equal(stored.metrics, history(live).metrics)
    first = page_one(stored)[0]
    assert (first.harmed, first.metric, stored.exit_status) == ("b", "cost", 1)
    assert "is 1.150 in 2026 Q2, against 0.302" in first.message and "1.150" in stored._repr_html_()

    def dearer(*labels, sample_weight):
        return 2 * cost(*labels, sample_weight)

    audit(even, **COUNTED, metric={"cost": dearer}).save(tmp_path / "other", format="json")
    changes = compare(tmp_path / names[0], tmp_path / "other").record.changes
    assert not any(change.beyond_noise for change in changes)


def test_the_command_takes_names_and_verifies_them(command):
    people(500, decimals=3).to_csv("t.csv", index=False)
    options = "--score score --outcome outcome --group group --format json --out r"
    assert command(f"run t.csv {options} --metric F1 --metric cohen_kappa_score")[0] == 0
    assert {"f1", "cohen_kappa_score"} <= set(load("r").metrics.metric)
    assert command("verify r t.csv")[1].startswith("Verified: all")


def test_a_function_of_decisions_alone_covers_people_with_no_outcome():
    frame = people(900)
    frame.loc[(frame.group == "b") & (frame.score < 0.5), "outcome"] = np.nan
    result = audit(frame, **RULE, metric=fairlearn.selection_rate)
    theirs, ours = (rows_of(result, name).value for name in ("selection_rate", "positive_rate"))
    assert theirs.tolist() == pytest.approx(ours.tolist())


def test_only_a_metric_that_runs_from_0_to_1_is_a_share():
    def in_thousands(*labels, sample_weight):
        return cost(*labels, sample_weight) / 1000

    result = audit(UNEVEN, **COUNTED, metric=in_thousands, primary=in_thousands)
    assert "0.0011 for “b”, against 0.0003" in page_one(result)[0].message
    with pytest.raises(AuditError, match="in its own units"):
        audit(UNEVEN, **COUNTED, metric=cost, tolerance={"cost": "30%"})


@pytest.mark.parametrize("name", ["mcc", "matthews_corrcoef"])
def test_a_group_without_a_value_is_named_beside_no_clear_gap(name):
    frame = cells(a=(400, 100, 100, 400), b=(400, 100, 100, 400), c=(250, 0, 250, 0))
    result = audit(frame, **COUNTED, metric=name, primary=name)
    assert "“c” could not be compared" in findings(result, "no_clear_gap")[0].brief


def test_a_history_does_not_pass_on_a_primary_metric_that_it_could_not_compare(tmp_path):
    audit(people(900), **RULE, period="2026 Q1").save(tmp_path / "q1", format="json")
    later = audit(people(900, seed=1), **RULE, metric=cost, primary=cost, period="2026 Q2")
    later.save(tmp_path / "q2", format="json")
    assert (history(tmp_path).exit_status, history(tmp_path / "q1", later).exit_status) == (3, 0)
    with pytest.raises(AuditError, match="gives other values"):
        limited = audit(UNEVEN, **COUNTED, metric=cost, tolerance={"cost": 1})
        audit(UNEVEN, rules=limited, metric={"cost": likelihood_ratio})
