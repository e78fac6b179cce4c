"""Page one opens with the worst harm, names who bears it, and leaves out no clear one."""

import numpy as np
import pandas as pd
import pytest

from benchmarks import harms, verdicts
from fairness_audit import AuditError, audit
from tests.tables import COLUMNS, cells, findings, page_one, people, selected, text_of_page_one

HIRING = {"decision": "hired", "group": "group", "flag_means": "benefit"}
COUNTED = {"decision": "flagged", "outcome": "outcome", "group": "group", "count": "people"}
COMPAS = {"score": "decile_score", "outcome": "two_year_recid", "flag_means": "harm"}


def by_rates(rates, size):
    """Counted rows from each mix of groups' share hired."""
    rows = [
        (*mix, hired, round(size * (rate if hired else 1 - rate)))
        for mix, rate in rates.items()
        for hired in (0, 1)
    ]
    frame = pd.DataFrame(rows, columns=["race", "sex", "hired", "people"])
    return audit(frame, **HIRING | {"group": ["race", "sex"]}, count="people")


@pytest.mark.parametrize("harm", harms.HARMS)
def test_a_planted_harm_opens_page_one(harm):
    assert verdicts.opens_page_one(harm, list(harms.HARMS).index(harm))


def test_a_lucky_handful_does_not_hide_a_harm():
    frame = selected(a=(1000, 20_000), b=(1500, 10_000), c=(1, 30))
    first = page_one(audit(frame, **HIRING | {"flag_means": "harm"}))[0]
    assert (first.harmed, first.metric, first.disparity) == ("b", "positive_rate", True)
    assert "3.0 times as often" in first.message and "chance" not in first.message


def test_the_worst_attribute_leads_whatever_its_column():
    rates = {("W", "M"): 0.5, ("B", "M"): 0.39, ("W", "F"): 0.15, ("B", "F"): 0.117}
    first, second, *rest = page_one(by_rates(rates, 50_000))
    assert [(f.attribute, f.harmed) for f in (first, second)] == [("sex", "F"), ("race", "B")]
    assert first.headline.startswith("“F” (sex)") and "0.30" in first.message
    assert "“B × F”" in rest[0].message  # named, although it is only the sum of its parts


def test_an_intersection_leads_when_it_is_worse_than_its_parts():
    rates = {("W", "M"): 0.5, ("B", "M"): 0.5, ("W", "F"): 0.5, ("B", "F"): 0.3}
    assert page_one(by_rates(rates, 2000))[0].harmed == "B × F"


def test_the_worst_group_leads_and_every_sizeable_one_is_named():
    first = page_one(audit(selected(a=(5000, 10_000), b=(3700, 10_000), c=(30, 300)), **HIRING))[0]
    assert first.harmed == "c" and "0.20" in first.message and "“b” at 0.74" in first.message
    groups = {f"g{number}": (250 + number, 1000) for number in range(12)}
    text = text_of_page_one(audit(selected(best=(500, 1000), **groups), **HIRING))
    assert all(f"“{name}”" in text for name in groups)


def test_every_attribute_with_a_harm_is_named():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(0, 2, (40_000, 7)), columns=list("abcdefg"))
    hired = rng.random(len(frame)) < 0.9 - frame @ np.linspace(0.06, 0.15, 7)
    result = audit(frame.assign(hired=hired), **HIRING | {"group": list(frame)})
    assert page_one(result)[0].attribute == "g" and len(page_one(result)) <= 5
    assert all(f"“0” ({name})" not in text_of_page_one(result) for name in frame)
    assert all(f"“1” ({name})" in text_of_page_one(result) for name in frame)


@pytest.mark.parametrize("times", [1, 10])
@pytest.mark.parametrize(("meaning", "harmed"), [(None, "b"), ("benefit", "b"), ("harm", "a")])
def test_a_wide_gap_comes_before_a_narrow_one(meaning, harmed, times):
    """Where a flag is a harm, to be missed is to be let off."""
    frame = cells(a=(9000, 1000, 100, 900), b=(8940, 1060, 500, 500))
    first = page_one(
        audit(frame.eval(f"people = people * {times}"), **COUNTED, flag_means=meaning)
    )[0]
    assert (first.harmed, first.metric) == (harmed, "false_negative_rate")
    assert "50.0%" in first.message and "10.0%" in first.message


def test_errors_in_a_groups_favour_are_no_harm_to_it():
    frame = cells(a=(5700, 3800, 50, 450), b=(7600, 1900, 50, 450))
    result = audit(frame, **COUNTED, flag_means="benefit")
    assert {f.harmed for f in result.record.findings} == {"b", None}


def test_scores_that_mean_something_else_for_one_group():
    frame = people(9000)
    low = frame.assign(score=frame.score.where(frame.group != "b", frame.score * 0.56))
    (finding,) = findings(audit(low, **COLUMNS, cutoff=0.5), "calibration_gap")
    own = low[low.group == "b"]
    assert finding.rank and (finding.harmed, finding.metric) == ("b", "calibration")
    assert f"{own.score.mean():.1%}" in finding.message
    assert f"{own.outcome.mean():.1%}" in finding.message
    points = low.assign(score=300 + 500 * low.score)
    assert findings(audit(points, **COLUMNS), "calibration_gap")[0].harmed == "b"
    assert not findings(audit(frame.eval("score = 500 * score"), **COLUMNS), "calibration_gap")


def test_scores_that_rank_one_group_poorly():
    frame = people(9000)
    noise = np.random.default_rng(1).permutation(frame.score)
    poor = frame.assign(score=frame.score.where(frame.group != "b", noise))
    (finding,) = findings(audit(poor, **COLUMNS, cutoff=0.5), "auc_gap")
    assert finding.rank and (finding.harmed, finding.metric) == ("b", "auc")


def test_a_gap_that_only_the_allowance_excuses_is_named_with_both_tests():
    result = audit(selected(a=(40, 100), b=(13, 60), c=(37, 100)), **HIRING)
    first = page_one(result)[0]
    assert (first.harmed, first.disparity) == ("b", False)
    assert "on its own (p = 0.024), but not after" in first.message and "0.071" in first.message
    page = result._repr_html_()
    assert "p, on its own" in page and "p, among all" in page


def test_the_primary_metric_leads_and_is_easier_to_show():
    frame = cells(a=(900, 100, 200, 800), b=(600, 400, 249, 751))
    usual, named = (audit(frame, **COUNTED, primary=name) for name in (None, "sensitivity"))
    assert page_one(usual)[0].metric == "false_positive_rate"
    assert (page_one(named)[0].metric, page_one(named)[0].harmed) == ("sensitivity", "b")
    frame = cells(a=(900, 100, 200, 800), b=(900, 100, 242, 758))
    clear = [
        audit(frame, **COUNTED, primary=name).findings.disparity.any()
        for name in (None, "sensitivity")
    ]
    assert clear == [False, True]


def test_an_even_primary_metric_does_not_bury_a_harm():
    frame = cells(a=(900, 100, 200, 800), b=(600, 400, 200, 800))
    first, second, *_ = page_one(audit(frame, **COUNTED, primary="false_negative_rate"))
    assert first.metric == "false_positive_rate"
    assert second.headline == "No clear gap in false negative rate by group"


def test_a_primary_metric_needs_its_columns():
    with pytest.raises(AuditError, match='primary="auc" needs a column, named with score='):
        audit(selected(a=(1, 2), b=(1, 2)), **HIRING, primary="auc")


def test_equal_groups_lead_with_no_clear_gap():
    rng = np.random.default_rng(0)
    score = rng.beta(1, 5, 6000)
    frame = pd.DataFrame({"score": score, "outcome": rng.random(6000) < score})
    result = audit(frame.assign(group=rng.choice(list("abc"), 6000)), **COLUMNS)
    first, second, *_ = page_one(result)
    assert (first.headline, second.code) == ("No clear gap by group", "threshold_tradeoff")


def test_with_no_rule_in_use_every_output_says_hypothetical(tmp_path):
    standards = ["uniform-guidelines", "nyc-ll144"]
    result = audit(people(3000), **COLUMNS, flag_means="benefit", standard=standards)
    assert {f.status for f in findings(result, "four_fifths")} == {"not_assessable"}
    assert findings(result, "checks")[0].headline == "No verdict on the system"
    assert "hypothetical" in str(result)
    result.save(tmp_path, format=["html", "json", "csv", "card"])
    for name in ("report.html", "public-summary.html", "audit.json", "table-findings.csv"):
        assert "hypothetical" in (tmp_path / name).read_text(encoding="utf-8")
    assert "is hypothetical.**" in (tmp_path / "model-card.md").read_text(encoding="utf-8")
    assert "hypothetical" not in str(audit(people(3000), **COLUMNS, cutoff=0.5))


def test_a_capacity_is_the_rule_in_use():
    result = audit(people(3000), **COLUMNS, capacity="10%")
    assert page_one(result)[0].strategy == "top" and not findings(result, "hypothetical_rules")


def test_the_tally_of_checks_is_a_status():
    result = audit(selected(a=(48, 80), b=(12, 40)), **HIRING, standard="uniform-guidelines")
    assert findings(result, "checks")[0].rank is None and page_one(result)[0].harmed == "b"
    assert "the check fails" in str(result) and "the check fails" in result._repr_html_()


def test_scores_that_are_all_the_same():
    first = page_one(audit(people().assign(score=1.0), **COLUMNS, cutoff=0.5))[0]
    assert "every score is the same" in first.message


def test_averaging_is_named_where_it_made_the_gap():
    rng = np.random.default_rng(0)
    person = np.append(np.arange(3000), np.repeat(np.arange(3000, 6000), 5))
    score = rng.beta(1, 3, len(person))
    frame = pd.DataFrame({"id": person, "score": score, "group": np.where(person < 3000, "a", "b")})
    options = {"score": "score", "group": "group", "id": "id", "flag_means": "harm", "cutoff": 0.44}
    first = page_one(audit(frame, **options))[0]
    by_row = (frame.score >= 0.44).groupby(frame.group).mean()
    assert first.headline.endswith("but averaging each person's rows made that gap")
    assert f"{by_row.a:.1%} and {by_row.b:.1%}" in first.message
    real = frame.assign(score=frame.score * np.where(frame.group == "b", 0.6, 1))
    assert "averaging" not in text_of_page_one(audit(real, **options))


def test_a_ratio_whose_interval_crosses_four_fifths_is_not_clearly_below(shared):
    result = audit(shared / "compas.csv", **COMPAS, group=["race", "sex"], cutoff=5)
    (finding,) = findings(result, "impact_ratio", attribute="race × sex")
    assert "“Caucasian × Female” at 0.77 (if not clearly)" in finding.message


def test_no_claim_is_set_beside_a_chance_spread_that_exceeds_it(shared):
    result = audit(shared / "compas.csv", **COMPAS, group="race", cutoff=8)
    claims = [f.message for f in result.record.findings if f.disparity]
    assert claims and not any("alone would give" in message for message in claims)


def test_each_group_that_is_worst_off_in_some_error_has_a_finding():
    frame = cells(a=(9000, 1000, 500, 4500), b=(8800, 1200, 3000, 2000), c=(6000, 4000, 500, 4500))
    told = [(f.harmed, f.metric) for f in page_one(audit(frame, **COUNTED))]
    assert told[:2] == [("b", "false_negative_rate"), ("c", "false_positive_rate")]
    frame = cells(a=(45_000, 5000, 5000, 45_000), b=(49_000, 1000, 40_000, 10_000))
    result = audit(frame, **COUNTED, flag_means="benefit", primary="ppv")
    assert "80.0% of people in “b” who had the outcome were missed" in text_of_page_one(result)


@pytest.mark.parametrize(("odds", "harmed"), [(1, []), (0.5, ["b"])])
def test_scores_that_are_off_for_everyone_are_compared_at_like_scores(odds, harmed):
    rng = np.random.default_rng(0)
    group = np.repeat(["a", "b"], 20_000)
    score = np.where(group == "a", rng.beta(5, 3, 40_000), rng.beta(2, 5, 40_000))
    outcome = rng.random(40_000) < score * 0.3 * np.where(group == "b", odds, 1)
    frame = pd.DataFrame({"score": score, "outcome": outcome, "group": group})
    result = audit(frame, **COLUMNS, cutoff=0.5, flag_means="harm")
    assert [f.harmed for f in findings(result, "calibration_gap")] == harmed


def test_groups_that_share_no_scores_are_held_to_what_their_scores_predict():
    frame = cells(a=(400, 0, 600, 0), b=(590, 0, 410, 0))
    frame["score"] = np.where(frame.group == "a", 0.6, 0.23)
    (finding,) = findings(audit(frame, **COLUMNS, count="people"), "calibration_gap")
    assert finding.harmed == "b" and "23.0%" in finding.message and "41.0%" in finding.message
