"""Which audits are set beside each other, and in what order."""

import pytest

from fairness_audit import AuditError, compare, history
from fairness_audit.periods.spans import days_of


@pytest.mark.parametrize(
    ("texts", "first", "last"),
    [
        (["2026 Q1", "Q1 2026", "2026-q1", "Jan–Mar 2026", "January to March 2026", "FY2026 Q1",
          "2026-01-01 to 2026-03-31", "2026-01-01/2026-03-31", "1 January – 31 March 2026",
          "01/01/2026 - 31/03/2026"], "2026-01-01", "2026-03-31"),
        (["2026-03", "March 2026", "Mar 2026", "03/2026"], "2026-03-01", "2026-03-31"),
        (["H2 2026", "2026 Q3–Q4"], "2026-07-01", "2026-12-31"),
        (["2025/26", "2025-2026"], "2025-01-01", "2026-12-31"),
        (["2026-03-03 to 2026-03-09", "3–9 March 2026"], "2026-03-03", "2026-03-09"),
    ],
)  # fmt: skip
def test_periods_as_people_type_them(texts, first, last):
    for text in texts:
        days = days_of(text)
        assert (str(days.first), str(days.last)) == (first, last), text


@pytest.mark.parametrize("text", ["", "spring", "Q1", "01/02/2026", "2026-13-45", "2026 Q7", "-"])
def test_what_is_no_period(text):
    assert days_of(text) is None


def test_audits_without_a_period_go_by_date_then_as_given(audited, table):
    small = {"a": 50, "b": 50}
    dates = ["2026-09-01", "2026-03-01", "2026-09-01"]
    result = history([audited(table(i, small), date=date) for i, date in enumerate(dates)])
    assert result.periods["label"].tolist() == ["2026-03-01", "audit 1", "audit 3"]
    assert "order_assumed" in set(result.findings["code"])


def test_last_quarters_file_again_is_no_pass(steady, audited, table):
    result = history(steady, audited(table(3), 4))
    assert len(result.periods) == 3
    assert result.exit_status == 3
    assert history(steady, steady[2]).exit_status == 0  # merely named twice


def test_two_audits_of_one_period(steady, audited, table):
    redone = audited(table(9), period="Q3 2026", date="2027-02-01")
    assert history(redone, steady).periods["sha256"].iloc[-1] == redone.record.data.sha256
    with pytest.raises(AuditError, match="fairness-audit compare"):
        history(steady, audited(table(9), 3))


@pytest.mark.parametrize(
    ("way", "options"),
    [
        ("outcome", {"outcome": "copy"}),
        ("positive label", {"outcome": "outcome", "positive": "0"}),
        ("score", {"score": "other"}),
        ("groups", {"group": "sex"}),
        ("weighting", {"weight": "weight"}),
        ("meaning of the decision", {"flag_means": "harm"}),
    ],
)
def test_another_set_up_is_not_compared(steady, audited, table, way, options):
    frame = table(2, {"a": 100, "b": 100}, wrong={"b": 0.2})
    frame = frame.assign(copy=frame["outcome"], other=frame["score"], sex=frame["race"], weight=2)
    if "positive" in options:
        frame["outcome"] = 1 - frame["outcome"]
    result = history(steady[0], audited(frame, 2, **options))
    assert result.periods["differs_in"].tolist() == [[], [way]]
    assert (result.record.comparisons, result.exit_status) == (0, 3)


def test_refitted_thresholds_name_rules_and_frozen_ones_compare(audited, table, tmp_path):
    plain = {"cutoff": None, "strategy": None}
    first = audited(table(1), 1, **plain)
    refitted = history(first, audited(table(2), 2, **plain))
    assert "--rules" in refitted.findings.query("code == 'not_comparable'")["hint"].item()
    assert set(refitted.changes["metric"]) == {"prevalence", "auc", "share", "mean_score"}
    assert refitted.exit_status == 3
    assert history(first, audited(table(2, wrong={"b": 0.2}), 2, **plain)).exit_status == 1

    first.save(tmp_path, format="json")
    frozen = audited(table(2), 2, rules=tmp_path, **plain)
    assert history(first, frozen, strategy="varying").exit_status == 0


def test_the_same_people_are_not_taken_as_independent(audited, table):
    frame = table(1)
    rng_order = frame["score"].sample(frac=1, random_state=0).to_numpy()
    frame["other"] = frame["score"].where(frame["race"] == "a", rng_order)
    champion = audited(frame)
    paired = compare(champion, audited(frame, score="other"))
    apart = compare(champion, audited(frame[1:], score="other"))
    assert (paired.record.same_people, apart.record.same_people) == (True, False)
    widths = []
    for result in (paired, apart):
        row = result.changes.query("group == 'b' and metric == 'accuracy' and kind == 'value'")
        assert row["verdict"].item() == "worse"
        widths.append((row["high"] - row["low"]).item())
    assert widths[0] > 1.4 * widths[1]
    assert "mean_score" not in set(paired.changes["metric"])
    assert "no_difference" in set(compare(champion, champion).findings["code"])
