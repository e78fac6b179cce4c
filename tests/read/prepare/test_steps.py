"""Steps and jobs: their counts by every way in, and what page one and the gate say."""

import numpy as np
import pandas as pd
import pytest

from fairness_audit import AuditError, audit, history
from fairness_audit.examples import simulate
from fairness_audit.record import Lookup
from fairness_audit.verdicts.opening import answer
from tests.render.test_page_one import assert_numbers_stand_again, page_of
from tests.tables import figures, findings, page_one, row

GATED = {"standard": "uniform-guidelines", "gate": "current"}
STEPS = ["screen", "test", "interview"]


def teal():
    ways = {"Black": (22, 15, 11), "white": (53, 171, 35)}
    results = [("fail", ""), ("pass", "no"), ("pass", "yes")]
    rows = [(g, *way, n) for g, own in ways.items() for way, n in zip(results, own, strict=True)]
    return pd.DataFrame(rows, columns=["race", "test", "promoted", "n"])


def test_connecticut_v_teal():
    result = audit(teal(), group="race", count="n", stage=["test", "promoted"], **GATED)
    test = row(result.record.stages, stage="test", group="Black")
    assert (test.passed, test.entered, round(test.ratio, 2)) == (26, 48, 0.68)
    whole = row(result.record.stages, stage=None, group="Black")
    assert (whole.passed, whole.entered, whole.reference) == (11, 48, "Black")
    first = page_one(result)[0]
    assert (first.code, first.stage, first.harmed) == ("stage_gap", "test", "Black")
    assert "The bottom line hides it" in first.brief and result.exit_status == 1
    assert_numbers_stand_again(page_of(result))


def test_the_same_figures_anywhere(anywhere):
    table = simulate.hiring().assign(site=lambda t: t.index % 2, w=lambda t: 1 + t.index % 3)
    options = {"join": simulate.demographics(), "on": "applicant", "group": "sex", "weight": "w"}
    options |= {"stage": STEPS, "within": ["job", "site"], "id": "applicant"}
    assert figures(audit(anywhere(table), **options)) == figures(audit(table, **options))


def test_the_demo_names_its_one_failing_step():
    table = simulate.hiring().merge(simulate.demographics())
    result = audit(table, group=["race", "sex"], stage=STEPS, within="job", **GATED)
    assert "at step “test” in job “Technician”, and “F” is worst off" in answer(
        Lookup(result.record)
    )
    reached = table[(table.job == "Technician") & table.test.isin(["Pass", "Fail"])]
    rates = (reached.test == "Pass").groupby(reached.sex).mean()
    own = result.stages.query("stage == 'test' and stratum == 'Technician' and group == 'F'")
    assert own.ratio.item() == pytest.approx(rates["F"] / rates["M"])
    by_sex = result.strata.query("group == 'F'").set_index("stratum").check
    assert by_sex.pop("Technician") == "fail" and "fail" not in by_sex.tolist()
    assert findings(result, "gap_arises_at", attribute="sex")[0].stage == "test"
    assert result.plot("funnel", by="sex") and result.plot("strata", by="sex")
    assert_numbers_stand_again(page_of(result))


WAYS = [
    ("pass", "pass", "pass"),
    ("pass", "pass", "fail"),
    ("fail", "no", "no"),
    ("pass", "Withdrew", "no"),
    ("pass", None, "pass"),  # skipped
    ("pass", "pass", None),  # no result yet
    ("fail", "pass", "pass"),
]


def test_each_way_through(anywhere):
    table = pd.DataFrame(WAYS, columns=STEPS).assign(g="a")
    result = audit(anywhere(table), group="g", stage=STEPS)
    everyone = [(r.entered, r.passed, r.withdrew) for r in result.record.stages if not r.group]
    assert everyone == [(7, 5, 0), (3, 3, 1), (3, 2, 1), (5, 3, 2)]
    assert findings(result, "pass_after_fail")[0].message.startswith("1 person passed")
    assert [(p.reason, p.rows) for p in result.record.data.left_out] == [
        ("withdrew", 1),
        ("no decision", 1),
    ]


def test_people_with_no_score_count_at_their_steps():
    table = pd.DataFrame({"g": [*"aabb"], "one": [1, 1, 0, 0], "two": [1, 0, 0, 0]})
    result = audit(
        table.assign(s=[0.9, 0.1, None, None]), group="g", score="s", stage=["one", "two"]
    )
    assert row(result.record.stages, stage="one", group="b").ratio == 0


@pytest.mark.parametrize(
    ("values", "options", "said"),
    [
        (["Hired", "Declined"], {}, "could mean a pass, a fail or a withdrawal"),
        (["Y", None], {}, "a pass or a blank"),
        (["Go", "Stop"], {"flagged": ["Go", "Gone"]}, '"Gone" matches nothing'),
        ([0, 1], {"flag_means": "harm"}, "good for a person"),
    ],
)
def test_doubtful_steps_are_refused(values, options, said):
    with pytest.raises(AuditError, match=said):
        audit(pd.DataFrame({"g": "a", "step": values * 20}), group="g", stage="step", **options)


def requisitions(seed, low=None):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({"req": rng.integers(0, 200, 9000), "g": rng.choice([*"abc"], 9000)})
    table.loc[:299, "req"] = 7
    rate = rng.uniform(0.2, 0.6, 200)[table.req]
    rate[table.req == 7] = np.where(table.g[table.req == 7] == "b", low or 0.6, 0.6)
    return table.assign(hired=rng.random(9000) < rate)


def test_one_of_200_requisitions():
    options = {"decision": "hired", "group": "g", "within": "req", "flag_means": "benefit"}
    equal = audit(requisitions(0), **options, **GATED)
    assert not equal.findings.disparity.any() and equal.exit_status != 1
    result = audit(table := requisitions(0, low=0.15), **options, **GATED)
    assert (page_one(result)[0].stratum, result.exit_status) == ("7", 1)
    rates = table.groupby(["req", "g"]).hired.agg(["mean", "size"]).unstack()
    within = row(result.record.within, group="b")
    short = (rates["mean"][within.reference] - rates["mean"]["b"]) * rates["size"]["b"]
    assert within.shortfall == pytest.approx(short.sum())
    assert_numbers_stand_again(page_of(result))


def test_the_range_of_a_ratio_is_that_of_every_way_to_place_the_unknown():
    counts = {"a": (4, 6), "b": (7, 3), "c": (5, 5), None: (3, 2)}
    rows = [(g, hired, n) for g, own in counts.items() for hired, n in enumerate(own)]
    table = pd.DataFrame(rows, columns=["g", "hired", "n"]).assign(job="x")
    result = audit(
        table, group="g", decision="hired", count="n", flag_means="benefit", within="job"
    )
    splits = {
        size: [(x, y) for x in range(size + 1) for y in range(size + 1 - x)] for size in (2, 3)
    }
    ratios = [
        (3 + yes_b) / (10 + yes_b + no_b) / ((6 + yes_a) / (10 + yes_a + no_a))
        for yes_b, yes_a in splits[2]
        for no_b, no_a in splits[3]
    ]
    for own in (row(result.record.impact, group="b"), row(result.record.strata, group="b")):
        assert (own.least, own.most) == pytest.approx((min(ratios), max(ratios)))


def process(chances, leaving=None, size=8000, **columns):
    """`chances(table)` gives each step's; `leaving(table)` the share who withdraw at the last."""
    rng = np.random.default_rng(3)
    table = pd.DataFrame({"g": rng.choice(["F", "M"], size)})
    table = table.assign(**{name: make(table, rng) for name, make in columns.items()})
    passed = np.array([rng.random(size) < chance for chance in chances(table)]).T
    table[STEPS] = np.where(np.minimum.accumulate(passed, axis=1), "pass", "fail")
    if leaving:
        table.loc[(table.test == "pass") & (rng.random(size) < leaving(table)), "interview"] = (
            "withdrew"
        )
    return table


def test_a_step_is_pooled_over_small_requisitions():
    def easy(table, rng):
        return rng.integers(0, 100, len(table)) + 100 * (
            rng.random(len(table)) < np.where(table.g == "F", 0.8, 0.2)
        )

    table = process(
        lambda t: [np.where(t.req < 100, 0.5, 0.9) * np.where(t.g == "F", 0.7, 1), 0.7, 0.7],
        req=easy,
    )
    result = audit(table, group="g", stage=STEPS, within="req", **GATED)
    assert (findings(result, "stage_gap", stage="screen")[0].harmed, result.exit_status) == ("F", 1)
    assert_numbers_stand_again(page_of(result))


def test_withdrawals_neither_make_a_failure_nor_hide_one():
    equal = process(lambda t: [0.7] * 3, lambda t: 0.55 * (t.g == "F"))
    result = audit(equal, group="g", stage=STEPS, **GATED)
    assert result.exit_status == 3 and "withdrew more often" in page_one(result)[0].headline
    assert "withdrawals make most of that gap" in findings(result, "impact_ratio")[0].headline
    hidden = process(lambda t: [np.where(t.g == "F", 0.6, 0.7)] * 3, lambda t: 0.4 * (t.g == "M"))
    result = audit(hidden, group="g", stage=STEPS, **GATED)
    assert result.exit_status == 1 and "F" in [f.harmed for f in page_one(result)]
    assert_numbers_stand_again(page_of(result))


def test_a_gap_from_exceptions_is_not_laid_on_a_step():
    table = process(lambda t: [0.6] * 3)
    table.loc[table.query("g == 'M' and screen == 'fail'").index[:300], "interview"] = "pass"
    result = audit(table, group="g", stage=STEPS)
    (found,) = findings(result, "gap_arises_at")
    assert found.stage is None and found.message.startswith("300 in “M” and 0 in “F”")
    assert_numbers_stand_again(page_of(result))


def test_two_failing_steps_are_both_on_page_one():
    table = process(lambda t: [np.where(t.g == "F", 0.5, 0.8), 0.7, np.where(t.g == "M", 0.5, 0.8)])
    told = {(f.stage, f.harmed) for f in page_one(audit(table, group="g", stage=STEPS))}
    assert told >= {("screen", "F"), ("interview", "M")}


def test_someone_who_applies_twice_counts_in_both_jobs(anywhere):
    one = process(lambda t: [0.8, np.where(t.g == "F", 0.4, 0.8), 0.8], size=1500).assign(
        job="Driver"
    )
    table = pd.concat([one, process(lambda t: [0.8] * 3, size=1500).assign(job="Clerk")])
    options = {"group": "g", "stage": STEPS, "within": "job", **GATED}
    result = audit(anywhere(table.reset_index()), id="index", **options)
    assert result.record.data.people == 1500 and result.exit_status == 1
    assert result.record.strata == audit(table, **options).record.strata


def test_frozen_rules_keep_the_jobs_and_the_steps():
    table = process(
        lambda t: [0.8, np.where((t.g == "F") & (t.job == 0), 0.4, 0.8), 0.8],
        job=lambda t, rng: t.index % 9,
        s=lambda t, rng: rng.random(len(t)),
    )
    first = audit(
        table,
        group="g",
        stage=STEPS,
        within="job",
        score="s",
        cutoff=0.5,
        flag_means="benefit",
        **GATED,
    )
    assert first.exit_status == audit(table, rules=first, gate="current").exit_status == 1


def test_a_history_follows_a_step_of_a_group_that_had_no_decisions():
    def audited(is_harmed, period):
        rng, group = np.random.default_rng(0), np.repeat(list("abc"), 2000)
        harmed = (group == "c") & is_harmed
        first = rng.random(6000) < np.where(harmed, 0.3, 0.8)
        table = pd.DataFrame(
            {
                "group": group,
                "first": first,
                "second": np.where(first, rng.random(6000) < 0.8, np.nan),
                "hired": np.where(harmed, np.nan, rng.random(6000) < 0.6),
            }
        )
        columns = {"group": "group", "stage": ["first", "second"], "decision": "hired"}
        return audit(
            table, **columns, flag_means="benefit", standard="uniform-guidelines", period=period
        )

    tracked = history(audited(True, "2025"), audited(False, "2026")).tracked
    assert "closed" in set(tracked.state)
