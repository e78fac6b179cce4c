import pandas as pd
import pytest
from pytest import approx

from fairness_audit import AuditError, audit
from tests.tables import COLUMNS, findings, people, row, selected

HIRING = {"decision": "hired", "group": "group", "flag_means": "benefit"}


def guidelines(groups, **options):
    return audit(
        selected(**groups), **HIRING, standard="uniform-guidelines", gate="current", **options
    )


def test_the_uniform_guidelines_worked_examples():
    impact = guidelines(
        {"a": (60, 100), "b": (45, 100), "c": (48, 100), "d": (51, 100)}
    ).record.impact
    assert [(r.ratio, r.below_four_fifths) for r in impact[1:]] == [
        (0.75, True),
        (0.8, False),
        (0.85, False),
    ]
    lower = guidelines({"a": (48, 80), "b": (12, 40)}).record.impact[1]
    assert (lower.ratio, lower.shortfall, lower.flip_flop) == (0.5, 12, False)
    assert (lower.z, lower.p_value) == (approx(-3.098, abs=5e-4), approx(0.00341, abs=5e-6))


@pytest.mark.parametrize(
    ("groups", "status", "exit_status"),
    [
        ({"a": (48, 80), "b": (12, 40)}, "fail", 1),
        ({"a": (20, 40), "b": (15, 40)}, "inconclusive", 3),
        ({"a": (50, 100), "b": (45, 100)}, "inconclusive", 3),
        ({"a": (500, 1000), "b": (450, 1000)}, "pass", 0),
        ({"a": (50, 100)}, "not_assessable", 3),
    ],
)
def test_four_fifths(groups, status, exit_status):
    result = guidelines(groups)
    assert (findings(result, "four_fifths")[0].status, result.exit_status) == (status, exit_status)


def test_a_smaller_gap_that_is_significant_gets_a_note():
    result = guidelines({"a": (5000, 10_000), "b": (4500, 10_000)})
    assert (result.exit_status, findings(result, "significant_gap")[0].status) == (0, "note")


def test_a_low_reference_cannot_buy_a_pass():
    assert guidelines({"a": (800, 1000), "b": (400, 1000)}, reference="group=b").exit_status == 1
    with pytest.raises(AuditError, match="Its groups are a and b"):
        guidelines({"a": (8, 10), "b": (4, 10)}, reference="group=z")


def test_one_decision_can_flip_small_groups():
    assert guidelines({"a": (3, 10), "b": (2, 10)}).record.impact[1].flip_flop


def test_without_the_flags_meaning_there_is_no_verdict():
    result = audit(
        selected(a=(48, 80), b=(12, 40)),
        decision="hired",
        group="group",
        standard="uniform-guidelines",
    )
    assert [(r.rate, r.ratio, r.below_four_fifths) for r in result.record.impact] == [
        (0.6, None, None),
        (0.3, None, None),
    ]
    (check,) = findings(result, "four_fifths")
    assert check.status == "not_assessable" and "good or bad" in check.message


@pytest.mark.parametrize(
    ("groups", "status", "says"),
    [
        ({"a": (700, 1000), "b": (400, 1000)}, "fail", "lies above"),
        ({"a": (500, 1000), "b": (505, 1000)}, "pass", "lies within"),
        ({"a": (500, 1000), "b": (505, 1000), "c": (1, 4)}, "pass", "Too small to judge: “c”"),
        ({"a": (500, 1000), "b": (505, 1000), "c": (0, 25)}, "fail", "“c”"),
        ({"a": (25, 50), "b": (26, 50)}, "inconclusive", "does not lie within"),
        ({"a": (500, 1000), "b": (3, 6)}, "not_assessable", "Too small to judge: “b”"),
    ],
)
def test_tolerances(groups, status, says):
    (check,) = findings(
        audit(selected(**groups), **HIRING, tolerance="positive_rate=0.1"), "tolerance"
    )
    assert check.status == status and says in check.message


def test_a_gate_needs_checks():
    for standard in (None, "nyc-ll144"):
        with pytest.raises(AuditError, match="no checks"):
            audit(selected(a=(5, 10), b=(4, 10)), **HIRING, gate="current", standard=standard)


@pytest.mark.parametrize(
    ("easy", "hard", "reading"),
    [
        ({"a": (560, 800), "b": (170, 200)}, {"a": (20, 200), "b": (200, 800)}, "reverses"),
        ({"a": (640, 800), "b": (160, 200)}, {"a": (40, 200), "b": (160, 800)}, "vanishes"),
        ({"a": (400, 500), "b": (300, 500)}, {"a": (200, 500), "b": (100, 500)}, "persists"),
    ],
)
def test_gaps_within_strata(easy, hard, reading):
    frame = pd.concat([selected(**easy).assign(job="easy"), selected(**hard).assign(job="hard")])
    assert findings(audit(frame, **HIRING, within="job"), f"gap_{reading}_within")[0].rank


def test_local_law_144_takes_the_highest_category_unless_it_is_excluded():
    frame = selected(a=(50, 100), b=(40, 100), tiny=(2, 2), Declined=(1, 9))
    result = audit(frame, **HIRING, standard="nyc-ll144")
    assert [r.ratio for r in result.record.categories] == [0.5, 0.4, 1]
    assert not any(f.check for f in result.record.findings)
    excused = audit(frame, **HIRING, standard="nyc-ll144", exclude_under_2_percent="Two people.")
    assert [(r.ratio, r.rate, r.excluded) for r in excused.record.categories] == [
        (1, 0.5, False),
        (0.8, 0.4, False),
        (None, 1, True),
    ]


def test_local_law_144_scores_above_the_whole_samples_median():
    frame = people(decimals=1).assign(age=["young", "old"] * 200)
    result = audit(
        frame,
        score="score",
        group=["group", "sex", "age"],
        flag_means="benefit",
        standard="nyc-ll144",
    )
    expected = (frame.score > frame.score.median()).groupby([frame.group, frame.sex]).mean()
    for (group, sex), rate in expected.items():
        category = row(result.record.categories, group=f"{group} × {sex}")
        assert (category.rate, category.ratio) == approx((rate, rate / expected.max()))


def test_standards_say_what_is_still_to_supply():
    result = audit(
        people(), **COLUMNS, cutoff=0.5, flag_means="harm", standard=["fair-lending", "eu-ai-act"]
    )
    missing = " ".join(r.to_supply or "" for r in result.record.requirements)
    assert "The control groups." in missing and "The reviewer's decision" in missing
    assert "Hint: Give reference=" in str(result)
    assert findings(result, "control_group")[0].status == "not_assessable"
    assert "lowest for" in findings(result, "declared_accuracy")[0].message


def test_a_small_group_fails_the_rule_only_where_it_is_clearly_higher():
    assert guidelines({"a": (100, 1000), "b": (27, 29)}).exit_status == 1
    assert guidelines({"a": (1, 1), "b": (500, 1000), "c": (450, 1000)}).exit_status == 0


def test_no_tolerance_passes_when_everyone_is_flagged():
    result = audit(
        people(4000), **COLUMNS, cutoff=0, tolerance="positive_rate=0.05", gate="current"
    )
    assert result.exit_status == 3
    assert "scores run from about 0 to 1" in findings(result, "trivial_rule")[0].message


def test_no_check_passes_while_a_large_group_goes_unjudged():
    frame = people(9000).assign(w=1.0)
    options = COLUMNS | {"cutoff": 0.5, "tolerance": "accuracy=0.2", "gate": "current"}
    assert audit(frame, **options).exit_status == 0
    assert (
        audit(frame.assign(score=frame.score.where(frame.group != "c")), **options).exit_status == 3
    )
    frame.loc[(frame.group == "c").idxmax(), "w"] = 2000
    assert audit(frame, **options, weight="w").exit_status == 3


def test_a_tiny_group_does_not_push_a_real_gap_off_page_one():
    result = audit(selected(a=(6000, 10_000), b=(4900, 10_000), c=(2, 6)), **HIRING)
    (finding,) = findings(result, "impact_ratio")
    assert (finding.rank, finding.groups) == (1, ["b", "a"])


def test_a_rare_harm_that_falls_unevenly_comes_before_a_pass():
    options = HIRING | {"flag_means": "harm", "standard": "uniform-guidelines"}
    (finding,) = findings(audit(selected(a=(30, 2000), b=(180, 2000)), **options), "impact_ratio")
    assert finding.rank == 1 and "6.0 times as often" in finding.message


def test_the_gap_over_everyone_keeps_the_weights_between_strata():
    easy = selected(a=(400, 500), b=(400, 500)).assign(
        job="x", w=lambda f: 1 + 9 * (f.group == "a")
    )
    hard = selected(a=(100, 500), b=(100, 500)).assign(
        job="z", w=lambda f: 1 + 9 * (f.group == "b")
    )
    (within,) = audit(pd.concat([easy, hard]), **HIRING, within="job", weight="w").record.within
    assert (within.pooled_odds_ratio, within.odds_ratio) == approx(((4.1 / 1.4) ** 2, 1))


def test_people_at_the_median_are_never_on_the_favourable_side():
    frame = people(decimals=1)
    options = {"score": "score", "group": "group", "standard": "nyc-ll144"}
    benefit = audit(frame, **options, flag_means="benefit")
    harm = audit(frame, **options, flag_means="harm", lower_is_positive=True)
    assert benefit.record.categories == harm.record.categories


def test_local_law_144_says_truly_why_it_has_no_ratios():
    for groups, reason in (
        ({"Declined": (5, 10)}, "no category"),
        ({"a": (0, 9), "b": (0, 9)}, "no one is hired"),
    ):
        result = audit(selected(**groups), **HIRING, standard="nyc-ll144")
        assert reason in findings(result, "ll144_ratios")[0].message
