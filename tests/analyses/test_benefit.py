"""The scores' calibration, curves and net benefit, against published and library figures."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit
from sklearn.metrics import average_precision_score

from fairness_audit import AuditError, audit
from tests.render.test_page_one import assert_numbers_stand_again, page_of
from tests.tables import findings, page_one, row

COLUMNS = {"score": "p", "outcome": "y", "group": "g"}


def patients(size=6000, seed=0, slope_in_b=1.0, noise_in_b=0.0):
    rng = np.random.default_rng(seed)
    risk, is_b = rng.normal(-2.5, 1.2, size), rng.random(size) < 0.4
    stated = -2.5 + (risk + 2.5) / np.where(is_b, slope_in_b, 1)
    stated += is_b * rng.normal(0, noise_in_b, size)
    columns = {"p": expit(stated).round(4), "y": rng.random(size) < expit(risk)}
    return pd.DataFrame(columns).assign(g=np.where(is_b, "b", "a"), w=rng.lognormal(0, 0.5, size))


@pytest.mark.parametrize("size", [800, 30_000])
@pytest.mark.parametrize("weight", [None, "w"])
def test_against_statsmodels_and_scikit_learn(size, weight):
    table = patients(size).assign(p=lambda t: t.p + np.linspace(0, 1e-5, size) * (size > 800))
    own, people = (
        row(audit(table, **COLUMNS, weight=weight).record.quality, group="b"),
        table[table.g == "b"],
    )
    weights = people.w if weight else np.ones(len(people))
    assert own.average_precision == pytest.approx(
        average_precision_score(people.y, people.p, sample_weight=weights)
    )
    assert own.observed_to_expected == pytest.approx(weights @ people.y / (weights @ people.p))
    odds = logit(people.p.to_numpy())
    models = {"slope": (sm.add_constant(odds), None), "intercept": (np.ones(len(odds)), odds)}
    for name, (terms, offset) in models.items():
        model = sm.GLM(
            people.y.to_numpy(float),
            terms,
            sm.families.Binomial(),
            offset=offset,
            var_weights=weights,
        )
        fit = model.fit(cov_type="HC0" if weight else "nonrobust")
        figures = [getattr(own, name + ending) for ending in ("", "_low", "_high")]
        assert figures == pytest.approx([fit.params[-1], *fit.conf_int()[-1]], abs=1e-3)


def test_the_published_net_benefit_of_the_biopsies(shared):
    def at(score, threshold):
        result = audit(shared / "biopsy.csv", score=score, outcome="cancer", group="risk_group")
        return result.net_benefit.query("group.isna()").set_index("threshold").loc[threshold]

    assert at("famhistory", 0.2)[["value", "treat_all"]].tolist() == pytest.approx(
        [0.001667, -0.075], abs=1e-6
    )
    assert at("cancerpredmarker", [0.1, 0.2, 0.3]).value.tolist() == pytest.approx(
        [0.087407, 0.067333, 0.054667], abs=1e-6
    )


def test_the_readmission_models_slope_is_told(shared):
    columns = {"score": "LGBM_score", "outcome": "readmitted_30d", "group": "race"}
    result = audit(shared / "readmission.csv.gz", **columns, cutoff=0.2, standard="section-1557")
    own = result.record.quality[0]
    figures = own.auc, own.observed_to_expected, own.slope, own.slope_low, own.slope_high
    assert figures == pytest.approx((0.762, 0.999, 1.595, 1.561, 1.629), abs=6e-4)
    assert (
        "slope is 1.59" in next(f for f in page_one(result) if f.code == "calibration_slope").brief
    )
    assert_numbers_stand_again(page_of(result))


def test_a_slope_that_is_off_in_one_group():
    result = audit(patients(20_000, slope_in_b=2), **COLUMNS, cutoff=0.1)
    assert findings(result, "slope_gap")[0].harmed == "b"
    assert_numbers_stand_again(page_of(result))
    assert not findings(audit(patients(20_000), **COLUMNS, cutoff=0.1), "slope_gap")


@pytest.mark.parametrize(
    ("limit", "planted"),
    [
        ({"auc": 0.04}, {"noise_in_b": 2}),
        ({"roc_auc_score_ratio": 0.95}, {"noise_in_b": 2}),
        ({"average_precision": 0.06}, {"noise_in_b": 2}),
        ({"calibration": 0.015}, {"noise_in_b": 2}),
        ({"slope": 0.2}, {"slope_in_b": 2}),
    ],
)
def test_a_tolerance_on_the_scores(limit, planted):
    options = {**COLUMNS, "cutoff": 0.1, "tolerance": limit, "gate": "current"}
    tables = patients(60_000), patients(60_000, **planted), patients(400)
    assert [audit(table, **options).exit_status for table in tables] == [0, 1, 3]
    assert_numbers_stand_again(page_of(audit(tables[1], **options)))
    with pytest.raises(AuditError, match="needs score= and outcome="):
        audit(tables[2], **options | {"outcome": None})


def test_a_rare_outcome_is_judged_by_net_benefit():
    table = patients()
    result = audit(table, **COLUMNS, cutoff=0.1)
    flagged = table.y[table.p >= 0.1]
    (found,) = findings(result, "rare_outcome")
    benefit = (flagged.sum() - (~flagged).sum() / 9) / len(table)
    assert f"1 in {1 / flagged.mean():.1f} of those" in found.message
    assert f"net benefit is {100 * benefit:.1f} in 100" in found.message
    assert not findings(
        result, "below_baseline"
    ) and 'id="benefit"' not in result._repr_html_().replace("&quot;", '"')


def test_a_rule_that_does_more_harm_than_good():
    result = audit(patients(20_000, noise_in_b=4), **COLUMNS, cutoff=0.3, standard="section-1557")
    assert "than if no one were" in findings(result, "no_net_benefit")[0].headline


def test_a_health_audit_has_its_curves_and_cites_no_other_law(tmp_path):
    options = {"cutoff": 0.1, "flag_means": "benefit", "strategy": ["single", "varying"]}
    result = audit(patients(), **COLUMNS, **options, standard="section-1557")
    text = result.save(tmp_path, format="html")[0].read_text()
    assert all(
        words in text for words in ("TRIPOD+AI 23a", "92.210", "Net benefit at each", "ROC curve")
    )
    assert not any(law in text for law in ("2000e", "Regulation B", "EEOC", "Guidelines", "courts"))
    assert all(result.plot(name).axes for name in ("roc", "precision-recall", "net-benefit"))
