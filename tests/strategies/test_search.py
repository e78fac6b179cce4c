"""Searches against brute force, in exact arithmetic."""

import itertools
from fractions import Fraction

import numpy as np
import pytest

from fairness_audit import audit
from fairness_audit.fit import NoRule, Problem, find_strategy
from fairness_audit.pipeline.attributes import tally_of
from fairness_audit.read import read
from fairness_audit.settings import make_settings
from tests.tables import COLUMNS, findings, flags, metric, people, row, spread

TOLERANCES = [
    {},
    {"accuracy": "0.1"},
    {"positive_rate": "0.05"},
    {"sensitivity": "0"},
    {"ppv": "0.2"},
    {"sensitivity": "0.2", "false_positive_rate": "0.25"},
    {"accuracy": "0.15", "positive_rate": "0.1"},
    {"accuracy": "0.3", "positive_rate": "0.2", "sensitivity": "0.25"},
]


def judged(y, d):
    tp, fp, fn, tn = (int(cell.sum()) for cell in (y & d, ~y & d, y & ~d, ~y & ~d))
    shares = {
        "accuracy": (tp + tn, len(y)),
        "positive_rate": (tp + fp, len(y)),
        "sensitivity": (tp, tp + fn),
        "false_positive_rate": (fp, fp + tn),
        "ppv": (tp, tp + fp),
    }
    return {"fp": fp, "fn": fn} | {k: Fraction(a, b) if b else None for k, (a, b) in shares.items()}


def meets(choice, tolerances):
    for name, bound in tolerances.items():
        values = [group[name] for group in choice if group[name] is not None]
        if name == "ppv" and len(values) < len(choice):
            return False
        if values and max(values) - min(values) > Fraction(bound):
            return False
    return True


@pytest.mark.parametrize("seed", range(96))
def test_searches_equal_brute_force(seed):
    rng = np.random.default_rng(seed)
    frame = people(
        int(rng.integers(9, 30)),
        "abc"[: rng.integers(2, 4)],
        seed,
        decimals=int(rng.integers(1, 3)),
    )
    tolerances, cost_fp = TOLERANCES[seed % len(TOLERANCES)], int(rng.choice([1, 3]))
    no_worse_off = "accuracy" in tolerances and len(tolerances) == 1 and seed % 3 == 0
    settings = make_settings(
        COLUMNS
        | {"tolerance": tolerances, "cost_fp": cost_fp, "cutoff": 0.7, "no_worse_off": no_worse_off}
    )
    problem = Problem(tally_of(read(frame, settings), settings), settings)
    groups = [
        (own.outcome.to_numpy() == 1, own.score.to_numpy()) for _, own in frame.groupby("group")
    ]

    def cost(choice):
        today = (judged(y, s >= 0.7)["accuracy"] for y, s in groups)
        harmed = no_worse_off and any(
            g["accuracy"] < was for g, was in zip(choice, today, strict=True)
        )
        allowed = meets(choice, tolerances) and not harmed
        return sum(cost_fp * g["fp"] + g["fn"] for g in choice) if allowed else np.inf

    choices = {
        "best-single": [[judged(y, s > cut) for y, s in groups] for cut in [-1, *frame.score]],
        "best-varying": itertools.product(
            *([judged(y, s > cut) for cut in {-1, *s}] for y, s in groups)
        ),
    }
    for name, every_choice in choices.items():
        try:
            bounds = find_strategy(name, problem.settings).fit(problem).bounds(problem.groups)[:-1]
            found = cost([judged(y, s > cut) for (y, s), cut in zip(groups, bounds, strict=True)])
            assert found < np.inf
        except NoRule:
            found = np.inf
        assert found == min(map(cost, every_choice)), name


def test_a_thinned_search_still_meets_its_tolerances():
    tolerance = {"sensitivity": 0.01, "false_positive_rate": 0.02}
    frame = people(120_000, "abcd")
    result = audit(frame, **COLUMNS, strategy="best-varying", tolerance=tolerance)
    rates = (
        frame.assign(d=flags(frame, result, "best-varying"))
        .groupby(["group", "outcome"])
        .d.mean()
        .unstack()
    )
    assert np.ptp(rates[1]) <= 0.01 and np.ptp(rates[0]) <= 0.02
    assert metric(result, "best-varying", "accuracy").value > 0.68


def test_it_is_said_when_no_rule_or_only_a_trivial_one_fits():
    options = COLUMNS | {"strategy": "best-single", "gate": "best-single"}
    none = audit(people(), **options, tolerance=["accuracy=0", "positive_rate=0"])
    assert findings(none, "no_rule_found")[0].message == "No single cut-off meets the tolerances."
    assert none.exit_status == 3
    trivial = audit(people(), **options, tolerance="positive_rate=0")
    assert findings(trivial, "trivial_rule")[0].rank == 1


def test_held_out_figures_expose_a_search_on_noise():
    frame = people(600, "abcdefghijkl")
    frame["outcome"] = np.random.default_rng(5).integers(0, 2, 600)
    result = audit(frame, **COLUMNS, strategy="best-varying")
    assert metric(result, "best-varying", "accuracy").value > 0.57
    held_out = row(result.record.held_out, attribute=None)
    assert held_out.low < 0.5 < held_out.high
    assert findings(result, "searched_rule")[0].rank


@pytest.mark.parametrize("meaning", ["benefit", "harm"])
def test_a_search_under_a_ratio_equals_trying_every_pair_of_thresholds(meaning):
    frame = people(400, "ab", decimals=1)
    options = []
    for _, own in frame.groupby("group"):
        flags = [own.score >= cut for cut in [*set(own.score), 2]]
        favoured = [flag.mean() if meaning == "benefit" else 1 - flag.mean() for flag in flags]
        options.append(
            [(f, (flag == own.outcome).sum()) for f, flag in zip(favoured, flags, strict=True)]
        )
    best = max(x + y for a, x in options[0] for b, y in options[1] if min(a, b) >= 0.9 * max(a, b))
    result = audit(
        frame, **COLUMNS, strategy="best-varying", flag_means=meaning, tolerance="impact_ratio=0.9"
    )
    assert metric(result, "best-varying", "accuracy").numerator == best


def test_the_sweep_agrees_with_the_audited_rule(example):
    single = row(example.record.counts, strategy="single", group=None).people
    (step,) = (step for step in example.record.sweep.steps if step.cells[0] == single)
    assert step.spread == spread(example, "single", "accuracy").value


def test_people_with_no_known_outcome_are_not_flagged_for_free():
    frame = people(3000)
    frame["outcome"] = frame.outcome.where(frame.score >= 0.6)  # a lender's view
    result = audit(
        frame, **COLUMNS, cutoff=0.6, flag_means="benefit", strategy=["best-single", "best-varying"]
    )
    assert all(rule.threshold >= 0.6 for rule in result.record.rules)
    assert all(option.threshold > 0.55 for option in result.record.alternatives.better)
    assert findings(result, "selective_outcomes")[0].rank


def test_flagging_almost_no_one_is_no_alternative_for_a_rare_outcome():
    frame = people(20_000).eval("score = score ** 8 / 4")
    frame["outcome"] = np.random.default_rng(0).random(20_000) < frame.score
    found = audit(frame, **COLUMNS, cutoff=0.05, flag_means="harm").record.alternatives
    assert found.holds_balanced_accuracy
    assert all(option.sensitivity > found.current.sensitivity - 0.05 for option in found.better)


def test_no_strategy_lies_above_the_frontier():
    result = audit(people(900, ["a", "b", ""]), **COLUMNS, cost_fn=10)
    for name in ("single", "varying", "quantile"):
        reached = spread(result, name, "accuracy").value + 1e-9
        best = max(point.accuracy for point in result.record.frontier if point.spread <= reached)
        assert metric(result, name, "accuracy").value <= best + 1e-9
