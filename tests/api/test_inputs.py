"""Arrays, other libraries' names, and results in place of paths."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from fairness_audit import AuditError, audit, load
from fairness_audit.settings import make_settings
from tests.tables import COLUMNS, figures, metric, people

FRAME = people(200).sample(frac=1, random_state=1)  # its labels are not its positions
P, Y, A = (FRAME[name].to_numpy() for name in COLUMNS)
QUICK = {"cutoff": 0.5, "strategy": "current"}


@pytest.fixture(scope="module")
def by_name():
    return figures(audit(FRAME, **COLUMNS, **QUICK))


@pytest.mark.parametrize(
    ("data", "score", "outcome", "group"),
    [
        (None, P, Y, {"group": A}),
        (None, list(P), list(Y), list(A)),
        (None, P[:, None], 2 * Y - 1, A[:, None]),
        (None, P, FRAME.outcome, FRAME[["group"]]),
        (None, pl.Series(P), pa.array(Y), [FRAME.group]),
        (FRAME, P, "outcome", ["group"]),
        (FRAME, FRAME.score.rename("outcome"), "outcome", pd.Index(["group"])),
        (FRAME.assign(group="x"), "score", FRAME.outcome, {"group": A}),
        (pl.from_pandas(FRAME), FRAME.score, "outcome", "group"),
        (pa.table(FRAME), "score", Y, A),
        ({"score": P}, "score", Y, A),
    ],
)
def test_arrays_give_the_figures_of_named_columns(by_name, data, score, outcome, group):
    before = FRAME.copy()
    assert figures(audit(data, score=score, outcome=outcome, group=group, **QUICK)) == by_name
    assert FRAME.equals(before)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"score": FRAME.score, "outcome": FRAME.outcome.sort_index()}, "different indexes"),
        ({"data": FRAME, "outcome": FRAME.outcome.sort_index()}, "different indexes"),
        ({"outcome": Y[1:]}, "200 rows.*199"),
        ({"score": np.column_stack([1 - P, P])}, r"predict_proba\(X\)\[:, 1\]"),
        ({"outcome": "outcome"}, "there is no table"),
        ({"data": "t.csv"}, "only go with"),
        ({"data": FRAME, "score": "score", "group": {"score": A}}, "Two different columns"),
        ({"group": {"race": "group"}}, "names of columns as a list"),
        ({"previous": FRAME}, "previous: expected an audit"),
    ],
)
def test_doubtful_input_is_refused(changes, message):
    with pytest.raises(AuditError, match=message):
        audit(**{"score": P, "outcome": Y, "group": A} | changes)


def test_minus_one_is_no():
    result = audit(decision=[1, -1, -1, -1], outcome=[1, 1, 1, -1], group=["a", "b", "a", "b"])
    assert metric(result, "current", "sensitivity").value == pytest.approx(1 / 3)


def test_other_libraries_names_for_metrics():
    theirs = ["recall_score", "precision_score_ratio", "selection_rate_ratio", "true_negative_rate"]
    settings = make_settings(
        {"tolerance": dict.fromkeys(theirs, 0.5), "primary": "true_positive_rate"}
    )
    ours = ["sensitivity", "ppv_ratio", "positive_rate_ratio", "specificity"]
    assert (list(settings.tolerance), settings.primary) == (ours, "sensitivity")
    with pytest.raises(AuditError, match="got both"):
        make_settings({"tolerance": {"recall": 0.1, "sensitivity": 0.2}})


def test_a_result_serves_as_its_folder_does(tmp_path):
    first = audit(FRAME, **COLUMNS, **QUICK, period="2026 Q1")
    first.save(tmp_path, format="json")
    held, saved, loaded = (
        audit(people(200, seed=1), rules=earlier, previous=earlier, period="2026 Q2")
        for earlier in (first, tmp_path, load(tmp_path))
    )
    assert held.record.metrics == saved.record.metrics and held.record.over_time.since
    assert held.record.provenance.inputs == saved.record.provenance.inputs
    with pytest.raises(AuditError, match="input"):
        loaded.save(tmp_path, format="json", force=True)
