"""Try to rebuild people's rows from everything that an audit writes."""

import itertools
import json
import re

import numpy as np
import pandas as pd
import pytest

from fairness_audit import audit, history
from tests.outputs import text_of

EVERY_STRATEGY = [
    "single", "varying", "quantile", "group-quantile", "median", "best-single", "best-varying",
]  # fmt: skip
OPTIONS = {"score": "p", "outcome": "y", "group": ["race", "sex"], "flag_means": "benefit"}
FORMATS = ["html", "pdf", "json", "xlsx", "csv", "card"]


def people(sizes=(60, 40, 19, 1), seed=3, scale=lambda p: p):
    """Each score has so many digits that nothing else comes out near it."""
    rng = np.random.default_rng(seed)
    race = np.repeat(["A", "B", "C", "Solo"], sizes)
    p = rng.beta(2, 3, len(race))
    return pd.DataFrame(
        {
            "p": scale(p),
            "y": (rng.random(len(p)) < p).astype(int),
            "race": race,
            "sex": rng.choice(["F", "M"], len(p)),
            "w": rng.uniform(0.5, 3, len(p)),
            "on": np.resize(["2025-01-05", "2025-05-05"], len(p)),
        }
    )


def scores_found(table, text):
    numbers = np.array([*{float(n) for n in re.findall(r"\d+\.\d{5,}(?:e-?\d+)?", text)}, -1])
    return [p for p in table.p if np.isclose(numbers, p, rtol=1e-8, atol=0).any()]


def smallest_step(passed):
    """The fewest people who lie between two stops of a curve."""
    passed = np.array(passed, float)
    between = abs(passed[:, None] - passed[None]).round()
    return between[between > 0].min(initial=np.inf)


def flagged(cells):
    return sum(cells[1::2])


def test_the_search_finds_a_score_that_is_there():
    table = people()
    assert scores_found(table, json.dumps({"threshold": table.p[7]})) == [table.p[7]]
    assert smallest_step([0, 40, 41, 41, 90]) == 1


@pytest.mark.parametrize("below", [0, 11])
def test_no_file_holds_anyones_score(below, tmp_path):
    table = people()
    options = {
        "strategy": EVERY_STRATEGY,
        "cutoff": 0.4,
        "capacity": "20%",
        "suppress_below": below,
    }
    result = audit(table, **OPTIONS, **options, date_column="on", every="quarter")
    paths = result.save(tmp_path / "audit", format=FORMATS)
    halves = [audit(half, **OPTIONS, period=on) for on, half in table.groupby("on")]
    paths += history(halves).save(tmp_path / "history", format=["html", "json"])
    texts = {path.name: text_of(path) for path in paths} | {"terminal": str(result)}
    assert {name: found for name, t in texts.items() if (found := scores_found(table, t))} == {}


@pytest.mark.parametrize(
    ("scale", "options"),
    [
        (lambda p: p, {"calibrate": True}),
        (lambda p: p, {"weight": "w"}),
        (lambda p: 900 - 600 * p, {"lower_is_positive": True}),
        (lambda p: np.exp(20 * p), {}),
    ],
)
@pytest.mark.parametrize("sizes", [(60, 40, 19, 1), (34, 5, 3, 2)])
def test_no_step_of_a_curve_singles_anyone_out(sizes, scale, options):
    table = people(sizes, scale=scale)
    record = audit(table, **OPTIONS, **options, strategy=EVERY_STRATEGY).record
    median = next(rule.threshold for rule in record.rules if rule.strategy == "median")
    assert set(scores_found(table, record.model_dump_json())) <= {median}  # as the law defines it
    table = table[table.groupby("race").p.transform("size") >= 5]
    passed = [(table.p > step.setting).sum() for step in record.sweep.steps]
    assert smallest_step(passed) >= 11
    assert smallest_step([(table.p < edge).sum() for edge in record.histogram.edges[1:-1]]) >= 11
    assert all(point.people >= 11 for row in record.quality for point in row.curve)


def test_a_group_under_five_has_no_figure_of_its_scores():
    record = audit(people((60, 40, 4, 1)), **OPTIONS, strategy=EVERY_STRATEGY).record
    tiny = {group.group for group in record.groups if group.people < 5}
    assert {"C", "Solo"} <= tiny
    for row in record.quality:
        figures = row.model_dump(exclude={"attribute", "group", "reason"}).values()
        assert any(figures) == (row.group not in tiny)
    assert {row.mean_difference for row in record.impact if row.group in tiny} == {None}
    assert not tiny & {*record.histogram.people, *record.sweep.groups}


def test_everyones_curve_less_the_groups_holds_no_tiny_group():
    record = audit(people((1500, 1000, 500, 1)), **OPTIONS).record
    assert (
        np.sum(list(record.histogram.people.values()), axis=0).tolist() == record.histogram.everyone
    )
    for step in [*record.sweep.steps, *record.shrinkage_path.steps]:
        assert not step.cells or np.sum(step.cells[1:], axis=0).tolist() == step.cells[0]


def test_a_curve_without_a_tiny_group_does_not_part_it_from_its_withheld_pool():
    record = audit(
        people((900, 700, 25, 3)), **OPTIONS | {"group": "race"}, suppress_below=11
    ).record
    assert record.withheld.people == {"race": 28}
    assert (sum(record.histogram.everyone), record.sweep) == (1600, None)


def test_sums_of_scores_cannot_be_subtracted_to_give_one():
    table = people()
    record = audit(table, **OPTIONS).record
    size = {(group.attribute, group.group): group.people for group in record.groups}
    sums = {
        row.group: row.mean_score * size[row.attribute, row.group]
        for row in record.quality
        if row.attribute in (None, "race") and row.mean_score
    }
    guess = sums.pop(None) - sum(sums.values())
    assert abs(guess - table.p.iloc[-1]) > 0.02


@pytest.mark.parametrize("below", [11, 30])
def test_no_curve_by_group_undoes_withholding(below):
    table = people((900, 700, 25, 7))
    record = audit(table, **OPTIONS | {"group": "race"}, suppress_below=below).record
    assert record.shrinkage_path is None
    bars = [record.histogram.everyone, *record.histogram.people.values()]
    steps = np.array([[flagged(cells) for cells in step.cells] for step in record.sweep.steps])
    for everyone, *groups in (np.cumsum(bars, axis=1), steps.T):
        assert groups
        for count in range(len(groups) + 1):
            for some in itertools.combinations(groups, count):
                assert smallest_step(everyone - sum(some)) >= below
        assert min(map(smallest_step, groups)) >= below


def test_forty_columns_are_not_crossed():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({f"c{i}": rng.choice(["a", "b"], 3000) for i in range(40)})
    columns = list(table)
    table["hired"] = rng.integers(0, 2, 3000)
    for below in (0, 11):
        record = audit(table, decision="hired", group=columns, suppress_below=below).record
        assert [attribute.name for attribute in record.attributes] == columns
        assert len(record.groups) == 81
        assert "intersection_left_out" in {finding.code for finding in record.findings}
