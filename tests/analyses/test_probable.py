"""Probable groups: both estimates against statsmodels, and verdicts that need both."""

import duckdb
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from benchmarks.lending import PROBABLE, proxied
from fairness_audit import AuditError, audit, compare, load
from fairness_audit.examples import EXAMPLES, simulate
from tests.render.test_page_one import answer, assert_numbers_stand_again, page_of
from tests.tables import findings, row

COLUMNS = ["pr_a", "pr_b", "pr_c"]
LENDING = {
    key: EXAMPLES["lending"].options[key]
    for key in ("outcome", "cutoff", "flag_means", "probable_group")
}


def test_both_estimates_against_statsmodels():
    table = proxied(0, 5000, 0.15)
    result, spared = audit(table, **PROBABLE), 1.0 - table.denied
    fits = {
        "regression": sm.OLS(spared, table[COLUMNS]).fit(cov_type="HC0"),
        "weighted": sm.WLS(spared, table[[]].assign(pr_b=1), table.pr_b).fit(cov_type="HC0"),
    }
    for method, fit in fits.items():
        own = row(result.record.probable, group="pr_b", method=method)
        assert [own.rate, own.low, own.high] == pytest.approx(
            [fit.params.pr_b, *fit.conf_int().loc["pr_b"]], abs=1e-4
        )
        assert (
            own.people == pytest.approx(table.pr_b.sum())
            and own.shortfall < table.denied @ table.pr_b * 1.3
        )
    assert result.record.data.people == 5000
    assert answer(result) == "There is a clear gap by race, and “pr_b” is worst off."
    assert_numbers_stand_again(page_of(result))


def test_percentages_remainders_and_engines():
    table = proxied(0, 2000, 0.15)
    wanted = audit(table, **PROBABLE).probable.rate.tolist()
    per_cent = table.assign(**{name: 100 * table[name] for name in COLUMNS})
    signed = table.assign(**{name: per_cent[name].map("{:.8f}%".format) for name in COLUMNS})
    for other in (per_cent, signed, duckdb.from_df(table)):
        assert audit(other, **PROBABLE).probable.rate.tolist() == pytest.approx(wanted)
    two = audit(table, **PROBABLE | {"probable_group": "race=pr_a,pr_b"}).probable
    assert two.rate.tolist() == pytest.approx(wanted) and two.group.iloc[-1] == "(unknown)"


@pytest.mark.parametrize(
    ("change", "options", "said"),
    [
        ({"pr_a": -0.1}, {}, 'has "-0.1"'),
        ({"pr_a": lambda t: t.pr_a.where(t.index > 0, 7)}, {}, 'has "7"'),
        ({"pr_a": 0.9}, {}, "add up to"),
        ({}, {"vary_by": "race"}, "never vary"),
        ({}, {"score": "p", "strategy": "varying"}, "never vary"),
        ({}, {"reference": {"race": "d"}}, "is not one of"),
    ],
)
def test_what_cannot_be_meant_is_refused(change, options, said):
    with pytest.raises(AuditError, match=said):
        audit(proxied(0, 200).assign(p=lambda t: t.index / 200, **change), **PROBABLE | options)


@pytest.mark.parametrize(("by_race", "status"), [(0, 0), (0.22, 3), (0.45, 1)])
def test_the_gate_needs_both_estimates(by_race, status):
    result = audit(
        proxied(0, 30_000, by_race), **PROBABLE, standard="uniform-guidelines", gate="current"
    )
    assert result.exit_status == status and result.findings.disparity.any() == bool(by_race)
    assert_numbers_stand_again(page_of(result))


def test_probabilities_that_tell_no_one_apart():
    result = audit(
        proxied(0, 2000).assign(pr_a=0.5, pr_b=0.3, pr_c=0.2),
        **PROBABLE,
        tolerance={"impact_ratio": 0.8},
        gate="current",
    )
    assert result.exit_status == 3 and answer(result) == "Gaps by probable race cannot be told."
    assert page_of(result)


def test_with_controls_that_explain_it():
    table = proxied(0, 30_000, by_area=0.3).assign(
        area=lambda t: t.pr_b + np.random.default_rng(0).normal(0, 0.2, len(t))
    )
    table["denied"] = np.random.default_rng(1).random(len(table)) < 1 / (
        1 + np.exp(1.5 - 2 * table.area)
    )
    result = audit(table, **PROBABLE, control="area")
    assert findings(result, "probable_gap") and findings(result, "gap_explained")
    assert_numbers_stand_again(page_of(result))


def test_challengers_and_cutoffs():
    table = simulate.lending()
    result = audit(
        table,
        **LENDING,
        score=["credit_score", "with_postcode", "with_cash_flow"],
        gate="with_postcode",
    )
    assert (
        result.models.verdict.tolist()[1:] == ["worse", "alternative"] and result.exit_status == 1
    )
    spared = table.credit_score >= 620
    shares = [np.average(spared, weights=table[name]) for name in LENDING["probable_group"]["race"]]
    assert result.record.alternatives.current.disparity == pytest.approx(min(shares) / max(shares))
    assert result.models.disparity[0] == pytest.approx(min(shares) / max(shares))
    assert_numbers_stand_again(page_of(result))


@pytest.mark.parametrize(("later", "status"), [(0, 0), (0.3, 1)])
def test_over_time(later, status, tmp_path):
    months = [
        proxied(month, 6000, later * (month > 2)).assign(at=f"2026-0{month}-01")
        for month in range(1, 5)
    ]
    result = audit(pd.concat(months), **PROBABLE, date_column="at", every="month", gate="current")
    assert result.exit_status == status
    shifts = [s for s in result.record.over_time.history.changes if s.attribute == "race"]
    assert [(s.group, s.period) for s in shifts] == [("pr_b", "2026-03")] * status
    result.save(tmp_path, format=["html", "json", "xlsx", "card"])
    assert load(tmp_path).record == result.record
    assert bool(
        findings(
            compare(audit(months[0], **PROBABLE), audit(months[3], **PROBABLE)), "disparity_changed"
        )
    ) == bool(status)


def test_a_few_sure_people_are_withheld():
    table = proxied(0, 3000, 0.3).assign(pr_a=lambda t: t.pr_a + t.pr_c, pr_c=0.0)
    table.loc[:2, COLUMNS] = 0, 0, 1
    result = audit(table, **PROBABLE, suppress_below=11, standard="uniform-guidelines")
    assert result.probable.empty and findings(result, "gap_withheld") and page_of(result)
    assert "%" not in findings(result, "four_fifths")[0].message


def test_people_with_no_probabilities_hold_up_a_pass():
    table = proxied(0, 8000)
    table.loc[:399, COLUMNS], table.loc[:399, "denied"] = np.nan, True
    result = audit(table, **PROBABLE, tolerance={"impact_ratio": 0.8}, gate="current")
    assert result.exit_status == 3 and "no probabilities fare unlike the rest" in answer(result)


def test_opposite_gaps_in_two_strata_are_both_told():
    parts = [proxied(0, 6000, 0.25).assign(sex="F"), proxied(1, 6000, -0.19).assign(sex="M")]
    found = findings(audit(pd.concat(parts), **PROBABLE, within="sex"), "probable_gap")
    assert {(f.stratum, f.harmed) for f in found if f.rank} >= {("F", "pr_b"), ("M", "pr_a")}


def test_a_tiny_probable_group_does_not_take_the_large_ones_with_it():
    table = proxied(0, 3000, 0.2).assign(pr_d=0.0)
    table.loc[:5, [*COLUMNS, "pr_d"]] = [0, 0, 0, 1]
    options = PROBABLE | {"probable_group": {"race": [*COLUMNS, "pr_d"]}}
    result = audit(table, **options, suppress_below=11)
    assert set(result.probable.group) == {"pr_a", "pr_b"} and findings(result, "probable_gap")


@pytest.mark.parametrize("rest", [0, 0.001])
def test_one_group_alone_passes_no_check(rest):
    table = proxied(0, 3000, 0.15).assign(
        pr_a=1 - rest, pr_b=rest * (np.arange(3000) % 2), pr_c=0.0
    )
    result = audit(table, **PROBABLE, tolerance={"impact_ratio": 0.8}, gate="current")
    assert result.exit_status == 3
