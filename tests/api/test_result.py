"""A result's figures, its assertion, and its rule as a classifier."""

import io
import pickle

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.base import clone, is_classifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.svm import LinearSVC

from fairness_audit import AuditError, audit, compare
from tests.tables import COLUMNS, flags, people, selected

FRAME = people(600)
X, Y = FRAME[["score"]], FRAME.outcome


@pytest.fixture(scope="module")
def result():
    day = pd.Timestamp("2026-01-01") + pd.to_timedelta(np.arange(600) % 180, "D")
    options = COLUMNS | {"group": ["group", "sex"], "every": "quarter"}
    return audit(FRAME, **options, cutoff=0.5, date_column=day)


def test_every_figure_draws_and_leaves_the_callers_style(result):
    names = "histogram groups calibration sweep shrinkage frontier overall spreads results"
    with matplotlib.rc_context({"font.size": 20}):
        before = dict(matplotlib.rcParams)
        for name in [*names.split(), "population"]:
            figure = result.plot(name)
            figure.savefig(io.BytesIO(), dpi=30)
            assert isinstance(figure, Figure)
            assert figure.axes[0].get_xticklabels()[-1].get_fontsize() < 10
        assert dict(matplotlib.rcParams) == before


def test_a_figure_is_drawn_by_the_attribute_asked_for(result):
    legend = result.plot("calibration", by="sex").legends[0]
    assert [text.get_text() for text in legend.get_texts()][:2] == ["F", "M"]
    with pytest.raises(AuditError, match=r"vary_by=.*“histogram” by “group”"):
        result.plot("histogram", by="sex")
    with pytest.raises(AuditError, match='Did you mean "histogram"'):
        result.plot("histgram")
    assert compare(result, audit(FRAME, **COLUMNS, cutoff=0.7)).plot("results").axes


def test_quality_has_the_auc(result):
    everyone = result.quality[result.quality.attribute.isna()]
    assert everyone.auc.item() == pytest.approx(roc_auc_score(Y, FRAME.score))


def test_only_passed_checks_pass():
    def hiring(b, **options):
        table = selected(a=(1000, 2000), b=b)
        return audit(table, decision="hired", group="group", flag_means="benefit", **options)

    bound = {"tolerance": {"selection_rate": 0.1}}
    hiring((1000, 2000), **bound).assert_passes()
    for failing, message in [
        (hiring((200, 2000), **bound), r"1 of 1\n  fail: .*by group"),
        (hiring((16, 40), **bound), "inconclusive: "),
        (hiring((1000, 2000)), "no checks"),
        (audit(FRAME, **COLUMNS, tolerance={"accuracy": 0.9}), "No rule in use"),
    ]:
        with pytest.raises(AssertionError, match=message):
            failing.assert_passes()


@pytest.mark.parametrize("model", [LogisticRegression(), LinearSVC()])
def test_the_classifier_decides_as_the_rule_does(model):
    model.fit(X, Y)
    has_chances = hasattr(model, "predict_proba")
    score = model.predict_proba(X)[:, 1] if has_chances else model.decision_function(X)
    result = audit(score=score, outcome=Y, group=FRAME.group, strategy="varying")
    stored = pickle.dumps(result.rule("varying").as_estimator(model))
    assert len(stored) < 3000 and b"Record" not in stored
    classifier = clone(pickle.loads(stored)).fit(X, 1 - Y)
    new = FRAME.assign(score=score, group=FRAME.group.replace({"c": "unseen"}))
    decided = classifier.predict(X, sensitive_features=new.group)
    assert is_classifier(classifier) and (decided == flags(new, result, "varying")).all()
    assert (decided == result.rule("varying").apply(new).flagged).all()
    assert classifier.score(X, Y, sensitive_features=new) == (decided == Y).mean()
    for groups, message in ((None, "sensitive_features="), (new.group[::-1], "different indexes")):
        with pytest.raises(AuditError, match=message):
            classifier.predict(X, sensitive_features=groups)


def test_a_function_gives_scores_that_a_model_leaves_in_doubt():
    rule = audit(FRAME.assign(score=1 - FRAME.score), **COLUMNS, cutoff="<0.5").rule("current")
    with pytest.raises(AuditError, match="a function from X"):
        rule.as_estimator(LogisticRegression().fit(X, Y))
    assert rule.as_estimator(np.ravel).predict([[0.4], [0.5]]).tolist() == [1, 0]
    with pytest.raises(AuditError, match="no score for 1 row"):
        rule.as_estimator(np.ravel).predict([[0.4], [np.nan]])


def test_a_regression_fails_without_a_gate():
    options = {"decision": "hired", "group": "group", "flag_means": "benefit"}
    before = audit(selected(a=(1000, 2000), b=(1000, 2000)), **options)
    after = audit(
        selected(a=(1000, 2000), b=(500, 2000)),
        **options,
        previous=before,
        tolerance={"selection_rate": 0.5},
    )
    with pytest.raises(AssertionError, match="fail: Check that it is no worse"):
        after.assert_passes()
