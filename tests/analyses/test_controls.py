"""Gaps after controls: against published figures and statsmodels, and what page one says."""

import duckdb
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from benchmarks.lending import DENIED, applicants, controlled
from fairness_audit import AuditError, audit, load
from tests.render.test_page_one import answer, assert_numbers_stand_again, page_of
from tests.tables import findings, page_one, row

BOSTON = ["pirat", "hirat", "ltv", "chist", "mhist", "phist", "insurance", "selfemp"]


def test_boston(shared):
    options = {"decision": "deny", "group": "afam", "flag_means": "harm"}
    result = audit(shared / "boston.csv", **options, control=BOSTON)
    (own,) = result.record.adjusted
    assert (np.log(own.odds_ratio), own.raw, own.adjusted) == pytest.approx(
        (0.688, -0.191, -0.084), abs=5e-4
    )
    parts = result.attributions.dropna(subset="control").set_index("control")
    assert parts.accounts_for.sum() == pytest.approx(own.raw - own.adjusted, abs=1e-5)
    turned = audit(shared / "boston.csv", **options, control=BOSTON[::-1]).attributions
    pd.testing.assert_frame_equal(turned.set_index("control").loc[parts.index], parts, atol=1e-5)
    assert answer(result).endswith("it remains after the controls.")
    assert_numbers_stand_again(page_of(result))


@pytest.mark.parametrize("size", [3000, 50_000])
def test_labels_bands_and_blanks_against_statsmodels(size):
    table = applicants(0, size, 0.5).assign(kind=lambda t: np.array(list("pqr"))[t.index % 3])
    table["x1"] = (
        table.x1.round(2).astype(str).where(table.x1 < 1, ">1").where(table.index % 20 > 0, "NA")
    )
    result = audit(table, **DENIED, group="g", control=["x0", "x1", "kind"])
    known = table[table.x1 != "NA"].assign(band=lambda t: t.x1 == ">1", y=lambda t: t.denied * 1)
    known["number"] = pd.to_numeric(known.x1, errors="coerce").fillna(0)
    fit = smf.logit("y ~ x0 + number + band + kind + g", known).fit(disp=0, cov_type="HC0")
    (own,), theirs = result.record.adjusted, known[known.g == "b"]
    wanted = np.exp([fit.params["g[T.b]"], *fit.conf_int().loc["g[T.b]"]])
    assert [own.odds_ratio, own.odds_ratio_low, own.odds_ratio_high] == pytest.approx(
        wanted, rel=1e-3
    )
    assert own.adjusted == pytest.approx(
        (fit.predict(theirs.assign(g="a")) - theirs.y).mean(), abs=1e-5
    )
    assert own.lacking == (table.g == "b").sum() - len(theirs) and findings(result, "mixed_control")
    assert f"{size // 20:,} lack “x1”" in findings(result, "controls_missing")[0].message


def test_counts_weights_and_an_engine_agree():
    table = applicants(1, 4000, 0.5)[["x0", "x1", "g", "denied"]].round(0)
    columns = ["adjusted", "low", "odds_ratio", "odds_ratio_high"]
    wanted = controlled(table).adjusted[columns].to_numpy()
    engine = duckdb.from_df(table.astype({"g": object}))
    for other in (
        controlled(table.value_counts().reset_index(), count="count"),
        controlled(table.assign(w=3.0), weight="w"),
        audit(engine, **DENIED, group="g", control=["x0", "x1"]),
    ):
        assert other.adjusted[columns].to_numpy() == pytest.approx(wanted, rel=1e-5)


def test_controls_never_make_a_check_pass():
    table = applicants(0, 30_000).assign(x0=lambda t: t.x0 - 0.8 * (t.g == "b"))
    table["denied"] = np.random.default_rng(9).random(len(table)) < 1 / (1 + np.exp(1 + table.x0))
    result = controlled(table, standard="uniform-guidelines", gate="current")
    assert result.exit_status == 1
    assert [f.code for f in page_one(result)][:3] == ["impact_ratio", "gap_explained", "proxy"]
    assert "“x0” may stand in for g" in findings(result, "proxy")[0].headline
    assert row(result.record.attributions, control="x0").auc == pytest.approx(0.87, abs=0.01)
    assert row(result.record.attributions, control="x1").auc == pytest.approx(0.5, abs=0.02)
    assert_numbers_stand_again(page_of(result))


def test_a_control_that_acts_by_steps_leaves_no_false_gap():
    result = controlled(applicants(0, 200_000, by_steps=True))
    assert not findings(result, "gap_after_controls")


@pytest.mark.parametrize(
    ("change", "code", "said"),
    [
        ({"denied": lambda t: t.x0 < -0.5}, "fit_separates", "alone fix nearly every"),
        ({"x2": lambda t: t.g.str.upper()}, "fit_separates", "does not fix a gap"),
        (
            {"x2": lambda t: t.x2 + 4 * (t.g == "b")},
            "poor_overlap",
            "hardly anyone in the reference",
        ),
        (
            {"x2": lambda t: np.where(t.denied & (t.x1 > 1), "veto", "no")},
            "fit_separates",
            "gets the same decision",
        ),
    ],
)
def test_what_stands_in_the_way_is_said(change, code, said):
    result = controlled(applicants(0, 3000).assign(**change))
    assert said in findings(result, code)[0].message and not findings(result, "gap_after_controls")
    assert_numbers_stand_again(page_of(result))


def test_a_few_who_lack_a_control_are_not_given_away():
    table = applicants(0, 3000, 1)
    assert len(controlled(table, suppress_below=11).adjusted)
    result = controlled(table.assign(x1=table.x1.where(table.index > 0)), suppress_below=11)
    assert result.adjusted.empty and page_of(result)


def test_past_the_limit_it_refuses():
    with pytest.raises(AuditError, match="200 at most"):
        controlled(applicants(0, 3000).assign(x1=lambda t: (t.index % 300).astype(str) + "z"))


def test_hmda_from_the_raw_file_to_a_signed_review(shared, command):
    flags = (
        "--only action_taken=1 --only action_taken=2 --only action_taken=3 --decision action_taken "
        "--flagged 3 --flag-means harm --group derived_race --reference derived_race=White "
        "--control income --control debt_to_income_ratio --control loan_purpose "
        "--bins loan_purpose=each --standard fair-lending --review-decision Keep "
        "--review-reasons None-found --format json --format html --out one"
    )
    path = (shared / "hmda.csv").as_posix()
    assert command(f"run {path} {flags}")[0] == 0 and command(f"verify one {path}")[0] == 0
    black = row(load("one").record.adjusted, group="Black or African American")
    table = pd.read_csv(path).query("action_taken <= 3")
    table = table.dropna(subset=["income", "debt_to_income_ratio"])
    approved = (table.action_taken != 3).groupby(table.derived_race).mean()
    assert black.raw == pytest.approx(approved["Black or African American"] - approved["White"])
    assert black.low < 0 < black.high


def test_a_gap_among_those_who_lack_a_control_gets_no_all_clear():
    table = applicants(0, 6000)
    table["x0"] += 0.8 * (table.g == "b")
    table["denied"] = np.random.default_rng(1).random(6000) < 0.2
    lacking = (table.g == "b") & (table.index % 4 == 0)
    table.loc[lacking, ["x0", "denied"]] = [np.nan, True]
    codes = set(controlled(table).findings.code)
    assert "gap_among_lacking" in codes and "gap_unclear_after_controls" not in codes


def test_another_cut_off_for_one_group_is_a_gap_that_remains():
    table = applicants(0, 4000)
    table["denied"] = table.x0 < np.where(table.g == "b", -0.5, -1)
    result = controlled(table)
    between = table.x0[table.g == "b"].between(-1, -0.5).mean()
    assert result.adjusted.adjusted[0] == pytest.approx(-between, abs=0.02)
    assert "treated unalike" in findings(result, "gap_after_controls")[0].message


def test_full_width_digits_are_a_number():
    table = applicants(0, 600).round(2)
    wide = {ord(letter): ord(letter) + 0xFEE0 for letter in "0123456789."}
    typed = table.assign(x0=[str(x).translate(wide) if x > 1 else str(x) for x in table.x0])
    assert controlled(typed).adjusted.equals(controlled(table).adjusted)
