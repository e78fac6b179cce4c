"""Intervals and tests against SciPy, statsmodels and scikit-learn on rows."""

import itertools

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn.metrics import brier_score_loss, roc_auc_score
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import confint_proportions_2indep

from fairness_audit import audit, history
from fairness_audit.pipeline.attributes import tally_of
from fairness_audit.read import read
from fairness_audit.settings import make_settings
from fairness_audit.stats.intervals import Estimates, ratio_interval, wilson
from fairness_audit.tally import Scores
from fairness_audit.tally.folds import folds
from tests.tables import COLUMNS, flags, metric, people, row, selected, spread


@pytest.mark.parametrize("seed", range(5))
def test_a_spreads_interval_covers_every_pair(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(100, 3000, 2 + 4 * seed)
    counts = list(zip(rng.binomial(sizes, rng.uniform(0.3, 0.5, len(sizes))), sizes, strict=True))
    frame = selected(**{f"g{i}": count for i, count in enumerate(counts)})
    result = audit(frame, decision="hired", group="group", confidence=0.9)
    alpha = 0.1 / (len(sizes) * (len(sizes) - 1) / 2)
    pairs = itertools.permutations(counts, 2)
    lows, highs = zip(
        *(confint_proportions_2indep(*a, *b, method="newcomb", alpha=alpha) for a, b in pairs),
        strict=True,
    )
    found = spread(result, "current", "positive_rate")
    assert (found.low, found.high) == approx((max(*lows, 0), max(highs)))


def test_the_spread_by_chance_and_without_small_groups():
    result = audit(
        selected(a=(500, 1000), b=(500, 1000), c=(1, 4)), decision="hired", group="group"
    )
    found = spread(result, "current", "positive_rate")
    draws = np.random.default_rng(1).binomial([1000, 1000, 4], 0.5, (50_000, 3)) / [1000, 1000, 4]
    assert found.by_chance == approx(np.ptp(draws, axis=1).mean(), rel=0.05)
    assert (found.value, found.lowest, found.without_small, found.beyond_chance) == (
        0.25,
        "c",
        0,
        False,
    )
    assert [group.group for group in result.record.groups if group.small] == ["c"]


def test_the_detectable_gap_is_found_four_times_in_five():
    gap = spread(
        audit(selected(a=(400, 800), b=(400, 800)), decision="hired", group="group"),
        "current",
        "positive_rate",
    ).detectable
    a, b = np.random.default_rng(0).binomial(800, [0.5 - gap / 2, 0.5 + gap / 2], (4000, 2)).T
    low, _ = confint_proportions_2indep(b, 800, a, 800, method="newcomb")
    assert (low > 0).mean() == approx(0.8, abs=0.03)


def test_weighted_intervals_rest_on_the_effective_size():
    frame = people().assign(w=np.random.default_rng(0).lognormal(0, 1, 400))
    rate = metric(audit(frame, **COLUMNS, weight="w"), "single", "prevalence")
    assert (rate.low, rate.high) == approx(
        wilson(rate.value, frame.w.sum() ** 2 / (frame.w**2).sum(), 0.05)
    )


def test_changes_are_paired_even_against_recorded_decisions():
    frame = people(700)
    frame["hired"] = frame.score + np.random.default_rng(0).normal(0, 0.3, 700) > 0.5
    result = audit(frame, **COLUMNS, decision="hired")
    frame["new"] = flags(frame, result, "varying")
    for group, own in [(None, frame), *frame.groupby("group")]:
        change = row(result.record.changes, baseline="current", strategy="varying", group=group)
        table = pd.crosstab(own.hired == own.outcome, own.new == own.outcome).to_numpy()
        assert (change.errors_mended, change.errors_made) == (table[0, 1], table[1, 0])
        assert change.newly_flagged == (own.new & ~own.hired).sum()
        assert change.p_value == approx(mcnemar(table).pvalue)
        assert change.low < change.accuracy < change.high


@pytest.mark.parametrize(("decimals", "weighted"), [(None, False), (1, False), (2, True)])
def test_score_quality_equals_scikit_learns(decimals, weighted):
    frame = people(decimals=decimals).assign(
        w=np.random.default_rng(0).uniform(1, 3, 400) if weighted else 1
    )
    result = audit(frame, **COLUMNS, weight="w" if weighted else None)
    for group, own in [(None, frame), *frame.groupby("group")]:
        quality = row(result.record.quality, group=group)
        assert quality.auc == approx(roc_auc_score(own.outcome, own.score, sample_weight=own.w))
        assert quality.brier == approx(
            brier_score_loss(own.outcome, own.score, sample_weight=own.w)
        )
        assert quality.expected == approx(np.average(own.score, weights=own.w))
        assert sum(point.people for point in quality.curve) == len(own)


def test_the_auc_interval_has_delongs_width():
    frame = people(3000, decimals=1)
    positives, negatives = (frame.score[frame.outcome == y].to_numpy() for y in (1, 0))
    wins = (np.sign(positives[:, None] - negatives) + 1) / 2
    variance = sum(wins.mean(axis=axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))
    quality = audit(frame, **COLUMNS).record.quality[0]
    assert quality.auc_high - quality.auc_low == approx(2 * 1.96 * variance**0.5, rel=0.003)


@pytest.mark.parametrize(
    ("rate", "base", "size"), [(0.3, 0.5, 40), (0.05, 0.1, 300), (0.9, 0.95, 60)]
)
def test_the_ratios_interval_covers_the_truth(rate, base, size):
    observed = np.random.default_rng(0).binomial(size, [rate, base], (1500, 2)) / size
    low, high = wilson(observed, size, 0.05)
    intervals = (
        ratio_interval(o[0], lo[0], hi[0], o[1], lo[1], hi[1])
        for o, lo, hi in zip(observed, low, high, strict=True)
    )
    assert 0.93 < np.mean([start <= rate / base <= end for start, end in intervals]) < 0.98


def test_the_mean_difference_is_cohens_d():
    frame = people(groups="ab")
    result = audit(frame, **COLUMNS, flag_means="benefit")
    a, b = (own.score for _, own in frame.groupby("group"))
    expected = stats.ttest_ind(a, b).statistic * np.sqrt(1 / len(a) + 1 / len(b))
    assert row(result.record.impact, strategy="single", group="a").mean_difference == approx(
        expected
    )


@pytest.mark.parametrize("size", [203, 30_001])
def test_folds_hold_everyone_once_and_are_stratified(size):
    settings = make_settings(COLUMNS)
    tally = tally_of(read(people(size), settings), settings)
    splits = list(folds(tally, 0, np.array([0.5])))
    judged = np.array([np.bincount(part.segment, part.mass[:, 0]) for _, part in splits])
    assert np.ptp(judged, axis=0).max() <= 1 and np.ptp(judged.sum(axis=1)) <= 1
    above = sum((part.score > 0.5) @ part.mass for _, part in splits)
    assert above == approx(tally.everyone.above(0.5))
    assert ([fitted.mass[:, 0] for fitted, _ in splits] + judged == tally.mass[:, 0]).all()


def test_many_weighted_scores_are_summed_in_blocks_to_the_same_figures():
    rng = np.random.default_rng(0)
    values, weights = np.sort(rng.random(250_003)), rng.integers(1, 9, 250_003) / 4
    scores = Scores(values, np.column_stack([weights**0, weights, weights**2]))
    entries, passed = np.append(rng.integers(0, 250_003, 500), [0, 250_003]), weights.cumsum()
    assert (scores.first(entries)[:, 1] == np.append(0, passed)[entries]).all()
    wanted = np.append(rng.uniform(0, passed[-1], 500), [0, *passed[:20]])
    assert (scores.at_weight(wanted) == values[passed.searchsorted(wanted, "right")]).all()
    assert scores.at_weight(passed[-1]) == values[-1]


def test_intervals_hold_when_the_heavy_people_are_the_unusual_ones():
    rng = np.random.default_rng(0)
    heavy = rng.binomial(2000, 0.02, 1000)
    counts = np.zeros((1000, 6, 3))
    for size, weight, chance in ((heavy, 10, 0.5), (2000 - heavy, 1, 0.02)):
        hits = rng.binomial(size, chance)
        counts[:, 3] += np.outer(hits, [1, weight, weight**2])
        counts[:, 2] += np.outer(size - hits, [1, weight, weight**2])
    low, high = Estimates.of("sensitivity", counts).interval(0.05)
    truth = (0.2 * 0.5 + 0.98 * 0.02) / 1.18
    assert ((low <= truth) & (truth <= high)).mean() > 0.93


def test_extreme_counts_and_weights_stay_right():
    table = {
        "group": list("aabb"),
        "hired": [1, 0, 1, 0],
        "n": [3e9, 3e9, 3e9 + 82_158, 3e9 - 82_158],
    }
    result = audit(table, decision="hired", group="group", count="n", flag_means="benefit")
    assert result.record.impact[0].p_value == approx(0.134, abs=1e-3)
    frame = people().assign(w=1.0)
    frame.loc[frame.score.idxmin(), "w"] = 1e9
    assert audit(frame, **COLUMNS, weight="w").record.groups[0].effective_size == approx(1)


def _informative_weights(seed=0):
    """A few heavy people, who have the highest scores."""
    frame = people(2000, "ab", seed)
    return frame.assign(w=np.where(frame.score > 0.9, 10.0, 1.0))


def test_the_mean_difference_is_the_same_under_every_rule():
    result = audit(
        _informative_weights(),
        **COLUMNS,
        cutoff=0.9,
        weight="w",
        flag_means="benefit",
        reference="group=b",
    )
    assert len({r.mean_difference for r in result.record.impact if r.group == "a"}) == 1


def test_a_history_is_no_surer_of_a_weighted_ratio_than_its_audit():
    options = COLUMNS | {
        "cutoff": 0.9,
        "weight": "w",
        "flag_means": "benefit",
        "reference": "group=b",
    }
    audits = [audit(_informative_weights(q), **options, period=f"2026 Q{q}") for q in (1, 2)]
    own = row(audits[1].record.impact, strategy="current", group="a")
    followed = row(history(audits).record.impact, period="2026 Q2", group="a")
    assert (followed.low, followed.high) == approx((own.low, own.high))


def test_a_groups_change_allows_for_the_number_of_groups():
    def change(groups):
        """From 0.4 to the prevalence of 0.5, twelve decisions turn right and three wrong."""
        scores = [0.45] * 15 + [0.9] * 49 + [0.1] * 40
        outcomes = [0] * 12 + [1] * 3 + [1] * 49 + [0] * 40
        frame = pd.concat(
            pd.DataFrame({"score": scores, "outcome": outcomes, "group": name}) for name in groups
        )
        result = audit(frame, **COLUMNS, cutoff=0.4, strategy="single")
        return row(result.record.changes, group="a")

    assert change("a").p_value == change("ab").p_value == pytest.approx(0.0352, abs=5e-5)
    assert (change("a").significant, change("ab").significant) == (True, False)
