"""Small inputs that other fairness tools get wrong. Those about reading are in tests/read."""

import pandas as pd
import pytest
from pytest import approx

from fairness_audit import AuditError, audit
from tests.tables import COLUMNS, findings, metric, people, row, selected, spread, thresholds


def decided(y, d, g, **options):
    frame = pd.DataFrame({"y": y, "d": d, "group": list(g)})
    return audit(frame, outcome="y", decision="d", group="group", **options)


def scored(y, s, g, **options):
    return audit(pd.DataFrame({"outcome": y, "score": s, "group": list(g)}), **COLUMNS, **options)


def ratios(**groups):
    result = audit(selected(**groups), decision="hired", group="group", flag_means="benefit")
    return {impact.group: impact for impact in result.record.impact}


def test_zero_over_zero_is_undefined():
    result = decided([1, 0, 0, 0], [1, 0, 0, 0], "aabb")
    sensitivity = metric(result, "current", "sensitivity", "b")
    assert (sensitivity.value, sensitivity.reason) == (None, "no positive outcomes")
    assert spread(result, "current", "sensitivity").value is None


def test_a_group_of_one_class_has_no_auc():
    result = scored([1, 0, 1, 1] * 3, [0.9, 0.1, 0.8, 0.7] * 3, "aabb" * 3)
    assert [(q.auc, q.reason) for q in result.record.quality[1:]] == [
        (1, None),
        (None, "no negative outcomes"),
    ]
    assert "no negative outcomes" in result._repr_html_()


@pytest.mark.parametrize("meaning", ["benefit", "harm"])
def test_no_check_passes_when_no_one_is_flagged(meaning):
    result = decided(
        [1, 0] * 2000, [0] * 4000, "aabb" * 1000, flag_means=meaning, tolerance="accuracy=0.2",
        standard=["uniform-guidelines", "nyc-ll144"], gate="current",
    )  # fmt: skip
    assert metric(result, "current", "ppv").value is None
    assert {r.ratio for r in [*result.record.impact, *result.record.categories]} == {None}
    assert {f.status for f in result.record.findings if f.check} == {"not_assessable"}
    assert result.exit_status == 3


def test_a_blank_group_counts_overall_but_not_in_spreads():
    result = decided([1, 0, 1, 0, 1], [1, 0, 1, 0, 0], [*"aabb", ""], flag_means="benefit")
    assert [(g.group, g.people) for g in result.record.groups] == [
        (None, 5),
        ("a", 2),
        ("b", 2),
        ("(unknown)", 1),
    ]
    assert spread(result, "current", "accuracy").value == 0
    assert [impact.group for impact in result.record.impact] == ["a", "b"]
    frame = result.metric_frame("current", "group")
    assert (frame.overall["accuracy"], frame.difference()["accuracy"]) == (0.8, 0)
    assert frame.difference(method="to_overall")["accuracy"] == approx(1 - 0.8)


def test_a_blank_outcome_counts_in_the_positive_rate():
    result = decided([1, 0, None], [1, 1, 0], "aab")
    assert metric(result, "current", "accuracy").value == 1 / 2
    assert metric(result, "current", "positive_rate").value == 2 / 3


def test_words_for_labels():
    result = decided(["yes", "no", "yes", "no"], ["Yes", "no", "no", "no"], "aabb")
    assert metric(result, "current", "positive_rate").value == 1 / 4


@pytest.mark.parametrize(
    ("cutoff", "printed", "cells"), [(0.8, "≥ 0.8", [1, 0, 0, 2]), (">0.8", "> 0.8", [1, 0, 1, 1])]
)
def test_a_cutoff_includes_itself_unless_it_says_otherwise(cutoff, printed, cells):
    record = scored([1, 1, 0], [0.9, 0.8, 0.1], "aab", cutoff=cutoff).record
    assert (record.rules[0].printed, record.counts[0].people[:4]) == (printed, cells)


def test_thresholds_by_two_attributes_equal_those_by_a_joined_column():
    frame = people()
    both = audit(frame, **COLUMNS | {"group": ["group", "sex"]}, vary_by=["sex", "group"])
    joined = audit(frame.assign(group=frame.group + " × " + frame.sex), **COLUMNS)
    assert thresholds(both, "varying") == thresholds(joined, "varying")
    assert [a.name for a in both.record.attributes] == ["group", "sex", "group × sex"]


def test_gaps_do_not_cancel():
    result = decided([1, 0, 1, 0], [1, 0, 0, 1], "aabb")
    assert spread(result, "current", "false_positive_rate").value == 1
    assert spread(result, "current", "false_negative_rate").value == 1


def test_exactly_four_fifths_is_not_below():
    assert ratios(a=(12, 20), b=(15, 20))["a"].below_four_fifths is False


def test_the_ratio_is_never_upside_down():
    assert (
        ratios(a=(41, 100), b=(50, 100))["a"].ratio
        == ratios(a=(50, 100), b=(41, 100))["b"].ratio
        == 0.82
    )


def test_one_person_is_no_reference():
    assert ratios(a=(1, 1), b=(50, 100), c=(45, 100))["c"].reference == "b"


def test_little_data_gives_no_certainty():
    missed = metric(
        decided([1] * 5 + [0], [1] * 5 + [0], "aaaaab"), "current", "false_negative_rate"
    )
    assert (missed.low, missed.high) == (0, approx(0.434, abs=5e-4))


def test_auc_is_exact_for_tiny_scores():
    result = scored([0, 0, 1, 1] * 2, [0.001, 0.002, 0.003, 0.004] * 2, "abab" * 2)
    assert result.record.quality[0].auc == 1


def test_rare_outcomes_get_a_readable_histogram():
    frame = people(5000)
    bars = audit(frame.assign(score=frame.score**12), **COLUMNS).record.histogram
    assert sum(bars.everyone) == 5000
    assert max(bars.everyone) < 1000


def test_equal_scores_are_never_split():
    result = scored([1, 0] * 10, [0.3] * 20, "ab" * 10, strategy=["quantile", "top"], capacity=7)
    assert {metric(result, name, "positive_rate").value for name in ("quantile", "top")} == {0}
    assert findings(result, "trivial_rule")[0].rank == 1


@pytest.mark.parametrize("column", ["y_pred", "count", "panel"])
def test_names_that_collide(column):
    frame = people(groups=["Overall", "Everyone"])
    result = audit(frame.rename(columns={"group": column}), **COLUMNS | {"group": column})
    assert row(result.record.groups, group="Overall").people == 200
    assert list(result.metric_frame("single", column).by_group.index) == ["Everyone", "Overall"]


def test_a_score_that_runs_backwards_names_both_causes():
    with pytest.raises(AuditError, match=r"AUC is 0\.19.*lower_is_positive=True.*positive="):
        audit(people().eval("score = 1 - score"), **COLUMNS)
