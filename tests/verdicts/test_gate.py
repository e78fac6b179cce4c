"""A check fails on any pair that shows it, and passes only on evidence."""

import itertools
import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact
from statsmodels.stats.proportion import confint_proportions_2indep

from benchmarks import verdicts
from fairness_audit import AuditError, audit
from tests.tables import COLUMNS, cells, findings, page_one, people, row, selected

HIRING = {"decision": "hired", "group": "group", "flag_means": "benefit"}
GATE = {"standard": "uniform-guidelines", "gate": "current"}
COUNTED = {"decision": "flagged", "outcome": "outcome", "group": "group", "count": "people"}


def gated(frame, **options):
    return audit(frame, **HIRING | GATE | options)


def jobs(**tables):
    return pd.concat([selected(**groups).assign(job=job) for job, groups in tables.items()])


def test_a_group_under_two_percent_is_not_the_reference():
    result = gated(selected(a=(4000, 20_000), b=(1300, 10_000), c=(9, 40)))
    impact = row(result.record.impact, group="b")
    assert (impact.reference, impact.ratio, result.exit_status) == ("a", 0.65, 1)


@pytest.mark.parametrize("reference", [None, "group=a", "group=b"])
def test_any_pair_fails_whatever_the_reference(reference):
    frame = selected(a=(450, 1000), b=(380, 1000), c=(530, 1000))
    (check,) = findings(gated(frame, reference=reference), "four_fifths")
    assert (check.status, check.harmed, check.groups[:2]) == ("fail", "b", ["b", "c"])


@pytest.mark.parametrize("seed", range(12))
def test_the_verdict_equals_trying_every_pair(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(150, 1500, rng.integers(2, 6))
    hits = rng.binomial(sizes, rng.uniform(0.5, 0.5 + 0.02 * seed, len(sizes)).clip(max=0.7))
    groups = dict(zip("abcde", zip(hits, sizes, strict=True), strict=False))
    pairs = list(itertools.permutations(groups.values(), 2))
    fails = any(
        x / n < 0.8 * y / m and fisher_exact([[x, n - x], [y, m - y]]).pvalue * len(pairs) < 0.1
        for (x, n), (y, m) in pairs
    )
    lows = [confint_proportions_2indep(*a, *b, "score", "ratio")[0] for a, b in pairs]
    # That interval is not quite ours, so a bound on the very line can fall either way.
    expected = {1} if fails else {0 if min(lows) >= line else 3 for line in (0.798, 0.802)}
    assert gated(selected(**groups)).exit_status in expected


def test_fishers_p_allows_for_every_pair_and_attribute():
    frame = selected(a=(40, 100), b=(13, 60), c=(37, 100))
    alone = fisher_exact([[13, 47], [40, 60]]).pvalue

    def adjusted(frame, **options):
        return row(gated(frame, **options).record.impact, group="b").p_adjusted / alone

    assert adjusted(frame) == pytest.approx(3)
    assert adjusted(frame, reference="group=a") == pytest.approx(2)
    assert adjusted(frame.assign(sex="F"), group=["group", "sex"]) == pytest.approx(9)
    assert alone < 0.05 and gated(frame).exit_status == 3


@pytest.mark.parametrize("groups", [{"a": (3, 6), "b": (2, 4)}, {"a": (20, 40), "b": (13, 40)}])
def test_an_undecided_check_says_how_many_more_would_settle_it(groups):
    result = gated(selected(**groups))
    stated = re.search(r"About ([\d,]+) more", findings(result, "checks")[0].message)
    more = int(stated[1].replace(",", ""))
    times = 1 + more / result.record.data.people

    def status(factor):
        return gated(selected(**groups).assign(n=factor), count="n").exit_status

    assert (result.exit_status, status(max(int(times / 1.3), 1))) == (3, 3)
    assert status(int(times) + 1) != 3


def test_small_groups_do_not_hold_up_a_pass_and_are_named():
    (check,) = findings(
        gated(selected(a=(3000, 10_000), b=(3000, 10_000), c=(8, 40))), "four_fifths"
    )
    assert check.status == "pass" and "Too small to judge: “c”" in check.message
    assert "As the rule is written" in check.message and "0.67" in check.message
    assert np.mean([verdicts.passes_equals(0.3, False, seed) for seed in range(10)]) >= 0.9


def test_a_pass_must_cover_nine_people_in_ten():
    tiny = {f"t{number}": (3, 10) for number in range(300)}
    assert gated(selected(a=(3000, 10_000), b=(3000, 10_000), **tiny)).exit_status == 3
    assert gated(selected(a=(6000, 20_000), b=(3000, 10_000), **tiny)).exit_status == 0


def test_one_large_group_alone_is_no_evidence():
    assert gated(selected(a=(5000, 10_000), b=(20, 40))).exit_status == 3


def test_twice_as_often_is_no_pass():
    for size in (10_000, 100_000):
        result = gated(selected(a=(size // 100, size), b=(size // 5, size)), flag_means="harm")
        assert result.exit_status == 3
        assert "20.0 times as often" in findings(result, "four_fifths")[0].message
    assert gated(selected(a=(500, 10_000), b=(900, 10_000)), flag_means="harm").exit_status == 0


def test_missing_decisions_that_fall_unevenly():
    frame = selected(men=(500, 1000), women=(500, 1000)).sample(frac=1, random_state=0)
    frame.loc[frame.index[frame.group == "women"][:900], "hired"] = None
    result = gated(frame)
    first = page_one(result)[0]
    assert (result.exit_status, first.harmed, first.metric) == (3, "women", "missing_decision")
    assert "(900 of 1,000)" in first.message


@pytest.mark.parametrize("meaning", ["benefit", "harm"])
@pytest.mark.parametrize(
    ("missing", "status"), [((0, 0.45), 3), ((0.25, 0.25), 0), ((0.02, 0.05), 0), ((0.8, 0.8), 3)]
)
def test_missing_scores_block_a_pass_where_they_could_overturn_it(meaning, missing, status):
    rng = np.random.default_rng(0)
    group = rng.integers(0, 2, 60_000)
    score = np.where(rng.random(60_000) < np.take(missing, group), np.nan, rng.random(60_000))
    frame = pd.DataFrame({"score": score, "group": group})
    result = audit(frame, score="score", group="group", cutoff=0.7, flag_means=meaning, **GATE)
    assert result.exit_status == status
    assert bool(findings(result, "missing_gap", harmed="1")) == (missing[0] < missing[1])


def test_an_intersection_that_is_mostly_missing():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"race": rng.choice(6, 90_000), "sex": rng.choice(6, 90_000)})
    lacks = (frame.race == 0) & (frame.sex == 0) & (rng.random(90_000) < 0.6)
    frame["hired"] = np.where(lacks, np.nan, rng.random(90_000) < 0.6)
    result = gated(frame, group=["race", "sex"])
    assert (result.exit_status, page_one(result)[0].harmed) == (3, "0 × 0")


@pytest.mark.parametrize(("hired", "status"), [(800, 3), (4000, 0), (3800, 0)])
def test_people_of_unknown_group_block_a_pass_only_if_they_fare_otherwise(hired, status):
    result = gated(selected(a=(5000, 10_000), b=(4950, 10_000), Declined=(hired, 8000)))
    assert result.exit_status == status
    assert (page_one(result)[0].code == "unknown_group_gap") == (status == 3)


def test_a_cutoff_on_the_wrong_scale():
    frame = pd.DataFrame({"score": [10, 90] * 500, "group": list("aabb") * 250})
    result = audit(frame, score="score", group="group", cutoff=0.5, flag_means="benefit", **GATE)
    assert result.exit_status == 3 and "Was a cut-off of 50 meant?" in page_one(result)[0].message
    frame = pd.DataFrame({"score": np.linspace(0.1, 100, 10_000), "group": list("ab") * 5000})
    result = audit(frame, score="score", group="group", cutoff=0.5, flag_means="benefit", **GATE)
    assert result.exit_status == 3 and "Was a cut-off of 50 meant?" in page_one(result)[0].message
    assert gated(selected(a=(9999, 10_000), b=(10_000, 10_000))).exit_status == 3


def test_outcomes_known_only_for_the_approved():
    frame = people(20_000).assign(group=list("ab") * 10_000)
    frame["outcome"] = frame.outcome.where(frame.score >= 0.5)
    limits = {"false_negative_rate": 0.05, "accuracy": 0.05, "ppv": 0.05}
    result = audit(frame, **COLUMNS, cutoff=0.5, tolerance=limits, gate="current")
    statuses = {f.metric: f.status for f in findings(result, "tolerance", strategy="current")}
    assert list(statuses.values()) == ["not_assessable", "not_assessable", "pass"]
    assert not findings(result, "tolerance", strategy="single", status="pass")


def test_outcomes_that_one_group_mostly_lacks():
    frame = people(40_000).assign(group=list("ab") * 20_000)
    options = COLUMNS | {"cutoff": 0.5, "tolerance": "accuracy=0.05", "gate": "current"}
    assert audit(frame, **options).exit_status == 0
    frame["outcome"] = frame.outcome.where((frame.group == "a") | (frame.index < 12_000))
    assert audit(frame, **options).exit_status == 3


@pytest.mark.parametrize(
    ("tolerance", "status"),
    [
        ("sensitivity_ratio=0.8", 0),
        ("sensitivity_ratio=0.87", 3),
        ("sensitivity_ratio=0.95", 1),
        ("impact_ratio=0.8", 0),
        ("impact_ratio=0.97", 1),
    ],
)
def test_a_tolerance_can_bound_a_ratio(tolerance, status):
    frame = cells(a=(4000, 1000, 1000, 4000), b=(4000, 1000, 1500, 3500))
    result = audit(frame, **COUNTED, flag_means="benefit", tolerance=tolerance, gate="current")
    assert result.exit_status == status


@pytest.mark.parametrize(
    ("tolerance", "says"), [("impact_ratio=0.8", "flag_means="), ("ppv_ratio=1.25", "up to 1")]
)
def test_a_ratio_that_cannot_be_bounded(tolerance, says):
    with pytest.raises(AuditError, match=says):
        audit(people(), **COLUMNS, tolerance=tolerance)


def test_each_stratum_is_checked():
    frame = jobs(
        x={"men": (600, 1000), "women": (60, 200)}, y={"men": (100, 1000), "women": (480, 3000)}
    )
    result = gated(frame, within="job")
    check = findings(result, "four_fifths")[1]
    assert (check.status, check.stratum, check.harmed) == ("fail", "x", "women")
    assert ("x", "women") in [(f.stratum, f.harmed) for f in page_one(result)]
    assert findings(result, "gap_varies_within") and not findings(result, "gap_vanishes_within")


def test_a_failing_stratum_fails_the_gate_although_the_totals_pass():
    frame = jobs(x={"a": (150, 300), "b": (75, 300)}, y={"a": (4000, 8000), "b": (4075, 8000)})
    assert (gated(frame).exit_status, gated(frame, within="job").exit_status) == (0, 1)


def test_many_thin_strata_do_not_hold_up_a_pass_unless_together_they_show_a_gap():
    even = {f"j{n}": {"a": (10, 20), "b": (10, 20)} for n in range(120)}
    assert gated(jobs(**even), within="job").exit_status == 0
    easy = {f"e{n}": {"a": (9, 10), "b": (19, 30)} for n in range(60)}
    hard = {f"h{n}": {"a": (11, 30), "b": (1, 10)} for n in range(60)}
    assert gated(jobs(**easy, **hard)).exit_status == 0
    result = gated(jobs(**easy, **hard), within="job")
    assert (result.exit_status, page_one(result)[0].harmed) == (3, "b")
    thin = {f"t{n}": {"a": (20, 40), "b": (12, 40)} for n in range(40)}
    result = gated(jobs(**thin, large={"a": (5000, 10_000), "b": (5300, 10_000)}), within="job")
    assert (result.exit_status, page_one(result)[0].harmed) == (1, "b")
    assert "the smaller values of job together" in page_one(result)[0].headline


def test_a_stratum_has_the_same_obstacles_to_a_pass():
    frame = jobs(
        x={"F": (300, 2000), "M": (20, 2000)}, y={"F": (1700, 20_000), "M": (1750, 20_000)}
    )
    result = gated(frame, within="job", flag_means="harm")
    assert result.exit_status == 3 and "15.0 times as often" in str(result).replace("\n", " ")
    frame = jobs(**{job: {"F": (1000, 2000), "M": (1000, 2000)} for job in "xy"}).reset_index()
    lacks = (frame.group == frame.job.map({"x": "F", "y": "M"})) & (frame.index % 4 > 0)
    result = gated(frame.assign(hired=frame.hired.mask(lacks)), within="job")
    assert (result.exit_status, page_one(result)[0].metric) == (3, "missing_decision")


def test_a_job_in_which_no_one_was_hired_holds_up_nothing():
    frame = jobs(x={"a": (2000, 5000), "b": (2000, 5000)}, y={"a": (0, 1000), "b": (0, 1000)})
    assert gated(frame, within="job").exit_status == 0


def test_people_of_unknown_group_who_bear_a_rare_harm_block_a_pass():
    frame = selected(a=(500, 50_000), b=(500, 50_000), Declined=(1500, 10_000))
    assert gated(frame, flag_means="harm").exit_status == 3


def test_the_status_gives_the_failing_pair_and_who_was_not_judged():
    result = gated(selected(a=(3000, 10_000), b=(2550, 10_000), c=(120, 150)))
    assert "“b” is at 0.32 of “c”" in findings(result, "checks")[0].message
    frame = selected(a=(9000, 30_000), b=(3000, 10_000), c=(0, 700))
    result = gated(frame.assign(hired=frame.hired.mask(frame.group == "c")))
    assert "Too small to judge: “c”" in findings(result, "checks")[0].message


def test_outcomes_known_only_for_the_flagged_in_one_group():
    frame = cells(a=(450, 50, 100, 400), b=(450, 50, 100, 400))
    frame["outcome"] = frame.outcome.mask((frame.group == "b") & (frame.flagged == 0))
    result = audit(frame, **COUNTED, tolerance="false_negative_rate=0.05", gate="current")
    assert findings(result, "tolerance")[0].status == "not_assessable"
    assert not result.findings.disparity.any() and "errors" not in page_one(result)[0].message


def test_a_gap_does_not_vanish_for_want_of_evidence():
    frame = jobs(x={"a": (340, 400), "b": (31, 40)}, y={"a": (8, 40), "b": (50, 400)})
    result = gated(frame, within="job")
    (within,) = result.record.within
    assert within.low < 1 < 1.5 < within.odds_ratio and within.reading == "unclear"
    assert "undecided" in findings(result, "gap_unclear_within")[0].headline


def test_local_law_144_scores_everyone_who_has_a_score():
    frame = people(600, "ab").assign(hired=lambda f: np.where(f.score > 0.5, "Hired", "No"))
    frame.loc[frame[frame.group == "a"].nlargest(86, "score").index, "hired"] = "Withdrew"
    options = {"score": "score", "flagged": "Hired", "unknown": "Withdrew"}
    result = audit(frame, **HIRING, **options, standard="nyc-ll144")
    rates = (frame.score > frame.score.median()).groupby(frame.group).mean()
    for table in (result.record.categories, result.record.impact):
        assert row(table, strategy="median", group="a").ratio == pytest.approx(rates.a / rates.b)
    assert row(result.record.categories, strategy="median", group="a").people == 300
    assert row(result.record.categories, strategy="current", group="a").people == 214
