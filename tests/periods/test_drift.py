"""A change is reported when it is real, and not otherwise."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

from benchmarks import drift
from fairness_audit import audit, history
from fairness_audit.stats.combined import Proportion, WithNormalMargins, interval_of_sum
from tests.tables import COLUMNS, cells, findings, metric, people, row

MISSES = "false_negative_rate"
COUNTED = {
    "decision": "flagged", "outcome": "outcome", "group": "group", "count": "people",
    "flag_means": "benefit",
}  # fmt: skip


def test_shuffled_periods_rarely_show_drift():
    frame = drift.table([300, 40, 4], 4, np.random.default_rng(0))
    assert drift.false_alarms(frame, 20) <= 1
    assert drift.false_alarms(frame, 10, weight="weight") == 0


@pytest.mark.parametrize("name", ["accuracy", "positive_rate"])
def test_a_planted_fall_is_found(name):
    assert drift.falls_found(name, 5) == 5


@pytest.mark.parametrize("sizes", [(1, 1), (2, 400), (7, 30), (16, 16), (40, 40), (150, 150)])
@pytest.mark.parametrize("alpha", [0.05, 1e-4, 1e-7])
def test_the_test_holds_its_level_at_any_size(sizes, alpha):
    hits = [grid.ravel() for grid in np.meshgrid(*(np.arange(size + 1) for size in sizes))]
    one, other = (
        Proportion(h / n, h * 0.0 + n, h * 0.0 + n) for h, n in zip(hits, sizes, strict=True)
    )
    low, high = interval_of_sum([(1, one), (-1, other)], alpha, independent=True)
    for rate in (0.002, 0.03, 0.2, 0.5):
        chances = binom.pmf(hits[0], sizes[0], rate) * binom.pmf(hits[1], sizes[1], rate)
        assert chances[(low > 0) | (high < 0)].sum() <= alpha


@pytest.mark.parametrize("sizes", [(1, 1, 1, 1), (2, 5, 2, 5), (8, 8, 8, 8), (3, 30, 3, 30)])
def test_a_gap_between_tiny_groups_holds_its_level(sizes):
    hits = [grid.ravel() for grid in np.meshgrid(*(np.arange(size + 1) for size in sizes))]
    counts = list(zip(hits, sizes, strict=True))
    rates = [WithNormalMargins(Proportion(h / n, h * 0.0 + n, h * 0.0 + n)) for h, n in counts]
    terms = list(zip((1, -1, -1, 1), rates, strict=True))
    low, high = interval_of_sum(terms, 1e-5, independent=True)
    for rate in (0.1, 0.5):
        chances = np.prod([binom.pmf(h, n, rate) for h, n in counts], axis=0)
        assert chances[(low > 0) | (high < 0)].sum() <= 1e-5


def test_no_change_passes(steady):
    result = history(steady)
    assert list(result.findings["code"]) == ["regression"]
    assert result.exit_status == 0


def test_a_fall_fails_with_the_audits_own_figures(steady, audited, table):
    fallen = audited(table(4, wrong={"b": 0.2}), 4)
    result = history([fallen, *steady])
    assert result.exit_status == 1
    first = result.findings.iloc[0]
    assert (first.headline, first.harmed) == ("“b” (race) has done worse since 2026 Q4", "b")
    assert "in 2026 Q4, against" in first.message and "in 2026 Q1 to 2026 Q3." in first.message
    chosen = "group == 'b' and metric == 'accuracy'"
    shift = result.changes.query(f"{chosen} and kind == 'value'").iloc[0]
    assert (shift["earlier"], shift["verdict"]) == ("2026 Q1 to 2026 Q3", "worse")
    own = fallen.metrics.query(chosen).iloc[0]
    reading = result.metrics.query(f"{chosen} and period == '2026 Q4'").iloc[0]
    for column in ("value", "low", "high"):
        assert reading[column] == pytest.approx(own[column])
    assert shift["after"] == pytest.approx(own["value"])
    assert "a" not in set(result.changes.query("verdict == 'worse'")["group"])


def test_an_improvement_and_a_mended_fall_pass(steady, audited, table):
    fallen = audited(table(4, wrong={"b": 0.3}), 2)
    result = history(steady[0], fallen, steady[2])
    assert result.exit_status == 0
    assert {
        "“b” (race) did worse in 2026 Q2",
        "“b” (race) did better in 2026 Q3 than before",
    } <= set(result.findings["headline"])


def test_a_fall_that_lasts_still_fails(steady, audited, table):
    fallen = [audited(table(q + 9, wrong={"b": 0.2}), q) for q in (2, 3)]
    result = history(steady[0], fallen)
    assert result.exit_status == 1
    compared = result.changes.query("standing")[["earlier", "later"]].drop_duplicates()
    assert compared.to_numpy().tolist() == [["2026 Q1", "2026 Q2 to 2026 Q3"]]


def monthly(miss_rates, seed=0, size=1000):
    rng = np.random.default_rng(seed)
    audits = []
    for month, rate in enumerate(miss_rates, 1):
        counts = {
            group: rng.multinomial(size, [0.4, 0.1, missed / 2, (1 - missed) / 2])
            for group, missed in (("a", 0.33), ("b", rate))
        }
        audits.append(audit(cells(**counts), **COUNTED, period=f"2026-{month:02}"))
    return audits


def test_a_regression_fails_until_recovery_is_shown():
    def gates(*miss_rates):
        audits = monthly([0.33, 0.33, *miss_rates])
        return [history(audits[:months]).exit_status for months in range(3, len(audits) + 1)]

    assert gates(*[0.5] * 10) == [1] * 10
    assert gates(0.55, 0.55, 0.33, 0.33, 0.55) == [1, 1, 0, 0, 1]
    assert gates(0.8, 0.8, 0.48, 0.48) == [1] * 4  # better is not back
    assert gates(0.33, 0.33, 0.15, 0.33, 0.33)[-2:] == [0, 0]  # one good month sets no new level
    assert gates(0.33, 0.33, 0.15, 0.5)[-1] == 1


def test_pooling_finds_what_no_single_month_shows():
    audits = monthly([0.33] * 6 + [0.41] * 6, seed=1)
    assert history(audits[5:7]).exit_status == 0
    fall = row(history(audits).record.changes, standing=True, group="b", metric=MISSES)
    assert (fall.earlier, fall.later) == ("2026-01 to 2026-06", "2026-07 to 2026-12")
    later = [metric(each, "current", MISSES, "b") for each in audits[6:]]
    pooled = sum(month.numerator for month in later) / sum(month.denominator for month in later)
    assert fall.after == pytest.approx(pooled)


def test_a_change_must_survive_the_allowance_for_all_the_figures():
    before = cells(a=(4000, 1000, 1650, 3350), b=(4000, 1000, 1650, 3350))
    after = cells(a=(4000, 1000, 1650, 3350), b=(4000, 1000, 1790, 3210))
    result = history(audit(f, **COUNTED, period=f"2026 Q{q}") for q, f in ((1, before), (2, after)))
    rise = result.changes.query("group == 'b' and metric == 'false_negative_rate'").iloc[0]
    assert rise.low > 0 and not rise.beyond_noise and result.exit_status == 0


def test_a_change_must_survive_the_allowance_for_all_the_splits():
    def status(earlier_periods):
        steady = (4000, 1000, 1650, 3350), (4000, 1000, 1650, 3350)
        frames = [
            cells(a=steady[0], b=steady[1]).eval(f"people = people * 60 // {earlier_periods}")
        ] * earlier_periods + [cells(a=steady[0], b=(4000, 1000, 1781, 3219))]
        dated = pd.concat(frame.assign(year=2000 + year) for year, frame in enumerate(frames))
        return audit(dated, **COUNTED, date_column="year", every="year", gate="current").exit_status

    assert (status(1), status(20)) == (1, 0)


def test_a_regression_is_carried_from_one_audit_to_the_next(tmp_path):
    previous, statuses = None, []
    for month, misses in enumerate((330, 550, 545, 540, 335, 332), 1):
        frame = cells(a=(800, 200, 330, 670), b=(800, 200, misses, 1000 - misses))
        result = audit(frame, **COUNTED, previous=previous, gate=previous and "current")
        (previous,) = result.save(tmp_path / str(month), format="json")
        statuses.append(result.exit_status)
    assert statuses == [0, 1, 1, 1, 0, 0]


def test_a_person_counts_in_each_period_in_which_they_have_rows(shared):
    frame = pd.read_csv(shared / "readmission.csv.gz")
    frame["month"] = 202601 + np.random.default_rng(0).integers(0, 12, len(frame))
    result = audit(
        frame, score="LGBM_score", outcome="readmitted_30d", group="race", id="patient",
        cutoff=0.15, date_column="month", every="month", gate="current",
    )  # fmt: skip
    found = result.record.over_time.history
    assert [p.people for p in found.periods] == frame.groupby("month").patient.nunique().tolist()
    assert result.exit_status == 0 and not any(shift.beyond_noise for shift in found.changes)


def test_people_who_stay_for_a_while_do_not_fake_a_change():
    """Each stays for half a year and fares alike throughout, so a half is 2,000 people."""
    frames = [
        cells(a=(400, 100, 165, 335), b=(400, 100, misses, 500 - misses)) for misses in (165, 195)
    ]
    halves = [frame.loc[frame.index.repeat(frame.people)] for frame in frames]
    rows = pd.concat(
        halves[month > 6].assign(month=202600 + month, id=np.arange(2000) + 2000 * (month > 6))
        for month in range(1, 13)
    )
    options = COUNTED | {"count": None, "date_column": "month", "every": "month", "gate": "current"}
    assert audit(rows, **options).exit_status == 1
    assert audit(rows, **options, id="id").exit_status == 0


@pytest.mark.parametrize(("flag_means", "status"), [("benefit", 1), ("harm", 0), (None, 3)])
def test_fewer_flags_are_judged_by_what_a_flag_means(audited, table, flag_means, status):
    options = {"flag_means": flag_means, "outcome": None}
    frames = table(1), table(2, lowered={"a": 0.3, "b": 0.3})
    audits = [audited(frame, q, **options) for q, frame in enumerate(frames, 1)]
    assert history(audits).exit_status == status


def test_a_ratio_that_falls_because_the_reference_rises_is_a_regression(audited, table):
    frames = table(1, lowered={"a": 0.5, "b": 0.5}), table(2, lowered={"b": 0.5})
    result = history([audited(frame, q, outcome=None) for q, frame in enumerate(frames, 1)])
    (worse,) = result.changes.query("verdict == 'worse'").itertuples()
    assert (worse.kind, worse.group, worse.against) == ("ratio", "b", "a")
    assert worse.after == pytest.approx(0.5, abs=0.05)


def test_groups_come_and_go(steady, audited, table):
    result = history(steady[0], audited(table(2, {"A": 2000, "c": 500}), 2))
    shares = result.changes.query("metric == 'share'").set_index("group")
    assert shares.loc[["A", "b", "c"], "after"].tolist() == [0.8, 0, 0.2]
    assert shares["beyond_noise"].all()
    assert result.exit_status == 3  # nothing can be said of b


def test_blank_outcomes_leave_the_gate_undecided(steady, audited, table):
    frame = table(4)
    frame["outcome"] = frame["outcome"].where(frame["outcome"] == (frame["score"] >= 0.5))
    result = history(steady, audited(frame, 4))
    assert result.exit_status == 3
    assert "the outcome is known for" in result.periods["incomplete"].iloc[-1]
    assert result.changes["verdict"].isna().all()


def test_a_thin_period_leaves_the_gate_undecided(steady, audited, table):
    assert history(steady, audited(table(4, {"a": 9, "b": 9}), 4)).exit_status == 3


def test_compas_by_quarter(shared):
    result = audit(
        shared / "compas.csv", score="decile_score", outcome="two_year_recid", group="race",
        cutoff=5, flag_means="harm", date_column="screening_month", every="quarter", gate="current",
    )  # fmt: skip
    found = result.record.over_time.history
    late = ["2014 Q2", "2014 Q3", "2014 Q4"]
    assert [period.label for period in found.periods if period.incomplete] == late
    assert result.findings.query("rank == 2")["headline"].item() == (
        "Outcomes look incomplete from 2014 Q2 on"
    )
    assert not [shift for shift in found.changes if shift.period in late and shift.verdict]
    jumps = {(s.period, s.later) for s in found.changes if s.beyond_noise and s.period in late}
    assert jumps == {("2014 Q2", "2014 Q2 to 2014 Q4")}
    gaps = [s for s in found.spreads if s.metric == "false_positive_rate" and s.period in late]
    assert [gap.value for gap in gaps] == [None] * 3
    assert "closed" not in {each.state for each in found.tracked}
    assert result.exit_status == 3


def test_compas_by_year(shared):
    result = audit(
        shared / "compas.csv", score="decile_score", outcome="two_year_recid", group="race",
        cutoff=5, flag_means="harm", date_column="screening_month", every="year",
    )  # fmt: skip
    found = result.record.over_time.history
    assert [bool(period.incomplete) for period in found.periods] == [False, True]
    assert not any(shift.verdict for shift in found.changes)


def test_findings_are_new_open_or_closed_on_evidence(audited, table, steady):
    first, second = (audited(table(q + 9, wrong={"b": 0.3}), q) for q in (1, 2))

    def state(*audits):
        tracked = history(audits).tracked.set_index("headline")
        return tracked.loc["Accuracy differs by race", "state"]

    assert state(steady[0], second) == "new"
    assert state(first, second) == "open"
    assert state(first, steady[1]) == "closed"
    assert state(first, audited(table(5, {"a": 40, "b": 40}), 2)) == "unconfirmed"
    assert state(first, audited(table(5, {"a": 2000, "c": 2000}), 2)) == "unconfirmed"
    assert state(first, audited(table(5), 2, outcome=None)) == "unconfirmed"


@pytest.mark.parametrize("lack", ["outcome", "score", "rows"])
@pytest.mark.parametrize("months", [1, 3])
def test_a_group_that_can_no_longer_be_watched_holds_up_the_gate(lack, months):
    table = people(24_000, "abcdefgh").assign(
        day=lambda t: np.datetime64("2026-01") + t.index.to_numpy() % 6
    )
    among = (table.group == "b") & (table.day.dt.month > 6 - months)
    table = table[~among] if lack == "rows" else table.assign(**{lack: table[lack].mask(among)})
    options = {"cutoff": 0.5, "flag_means": "benefit", "date_column": "day", "every": "month"}
    result = audit(table.sample(frac=1, random_state=0), **COLUMNS, **options, gate="current")
    (check,) = findings(result, "regression")
    assert (result.exit_status, check.groups) == (3, ["b"])
