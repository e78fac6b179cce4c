"""The search for subgroups: against brute force, published figures and planted truths."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtri

from benchmarks.subgroups import PLANTED, decided
from fairness_audit import AuditError, audit, load
from fairness_audit.analyses.subgroups.conditions import levels_of
from fairness_audit.analyses.subgroups.family import Family
from fairness_audit.analyses.subgroups.max_t import MaxT
from fairness_audit.people import Factor, Grouping
from tests.render.test_page_one import answer, assert_numbers_stand_again, page_of
from tests.tables import findings, page_one, row

OPTIONS = {
    "decision": "d",
    "outcome": "y",
    "group": ["race", "sex"],
    "explore": ["age", "region", "plan", "tenure"],
}


def family_of(size):
    rng = np.random.default_rng(0)
    shared_part = rng.normal(size=size)
    no_words = Grouping("x", (), np.zeros(size, int))
    factors = [Factor(no_words, shared_part + rng.normal(0, 0.3, size)) for _ in range(3)]
    factors.append(Factor(Grouping("w", ("a", "b"), rng.integers(0, 3, size)), None))
    return Family([levels_of(each, None, 10, is_group=False) for each in factors])


def test_every_sum_against_brute_force():
    family, values = family_of(500), np.random.default_rng(1).random(500)
    assert family.sums([values])[0] == pytest.approx(
        [values[family.members(at)].sum() for at in range(len(family))]
    )
    assert set(family.lengths) == {1, 2, 3, 4}


def test_the_overlap_against_a_plain_simulation():
    family = family_of(400)
    share = family.sums([np.ones(400)])[0] / 400
    tested = (share > 0.03) & (share < 0.97)
    test = MaxT(family, tested, np.ones(400), 1, 0.9, 0)
    noise = np.random.default_rng(2).normal(size=(3000, 400))
    sums = family.sums(list(noise - noise.mean(axis=1, keepdims=True)))[:, tested]
    z = sums / np.sqrt(400 * share * (1 - share))[tested]
    thresholds = -ndtri(0.1 * test._each[family.lengths[tested]])
    p_value = test.p_value(-ndtri(0.1 * test._each[2]), 2)
    assert (
        p_value == pytest.approx((z > thresholds).any(axis=1).mean(), rel=0.45) and p_value < 0.05
    )


def test_a_planted_subgroup_opens_page_one():
    table = decided(0, 20_000, PLANTED["two labels"])
    result = audit(table, **OPTIONS)
    (found,) = result.record.subgroups
    inside, right = PLANTED["two labels"](table), table.d == table.y
    assert found.description == "region is “north” and plan is “a”"
    assert (found.value, found.others, found.people) == pytest.approx(
        (right[inside].mean(), right[~inside].mean(), inside.sum())
    )
    assert (
        0 < found.excess_low < 0.1
        and found.excess_low < found.excess <= found.others - found.value + 1e-9
    )
    assert page_one(result)[0].code == "subgroup_gap" and found.description in answer(result)
    assert_numbers_stand_again(page_of(result))
    assert result.plot("subgroups").axes


def test_two_planted_subgroups_come_once_each():
    table = decided(1, 60_000, lambda t: 1.5 * (PLANTED["two labels"](t) | (t.age >= 60)))
    assert audit(table, **OPTIONS).subgroups.description.tolist() == [
        "age is 60 or more",
        "region is “north” and plan is “a”",
    ]


def test_with_nothing_planted_it_says_what_it_could_miss():
    result = audit(decided(0, 5000), **OPTIONS)
    assert (
        result.subgroups.empty
        and "could easily be missed" in findings(result, "no_subgroup")[0].message
    )
    assert_numbers_stand_again(page_of(result))


def test_the_published_subgroup_of_compas(shared):
    columns = {"decision": "predicted", "outcome": "class", "group": ["race", "sex"]}
    result = audit(
        shared / "compas-bands.csv", **columns, explore=["age", "charge", "#prior", "stay"]
    )
    worst = row(result.record.highest_rates, metric="false_positive_rate")
    assert worst.description == "race is “Afr-Am”, sex is “Male”, age is “25-45” and #prior is “>3”"
    assert (worst.value, worst.counted) == pytest.approx((69 / 224, 224))
    assert result.subgroups.description[0] == "#prior is “>3”"


def test_counts_files_and_engines_agree(command, tmp_path):
    table = decided(2, 20_000, PLANTED["a label and a number"])[["race", "sex", "age", "y", "d"]]
    table["age"] = table.age.astype(int).astype(str).where(table.age > 20, "20 or less")
    options = OPTIONS | {"explore": "age"}
    wanted = audit(table, **options).record.subgroups
    assert wanted[0].description == "sex is “f” and age is 60 or more"
    assert (
        audit(
            duckdb.from_df(table.astype({"race": object, "sex": object, "age": object})), **options
        ).record.subgroups
        == wanted
    )
    assert (
        audit(table.value_counts().reset_index(), **options, count="count").record.subgroups
        == wanted
    )
    table.to_csv(tmp_path / "t.csv", index=False, sep=";")
    flags = (
        "--decision d --outcome y --group race --group sex --explore age --format json --out one"
    )
    assert command(f"run t.csv {flags}")[0] == 0 and command("verify one t.csv")[0] == 0
    assert load("one").record.subgroups == wanted


def test_a_subgroup_that_is_a_group_but_for_a_few_is_withheld():
    table = decided(3, 8000, lambda t: 2 * (t.race == "c"))
    table["clinic"] = np.where((table.race == "c") & (table.index > 30), "x", "y")
    table.loc[(table.race == "c") & (table.index <= 30), "d"] = table.y
    options = OPTIONS | {"explore": "clinic"}
    assert audit(table, **options).subgroups.description[0] == "clinic is “x”"
    result = audit(table, **options, suppress_below=11)
    assert result.subgroups.empty and "“x”" not in result.record.model_dump_json()
    assert not findings(result, "no_subgroup") and page_of(result)
    assert len(
        audit(decided(0, 20_000, PLANTED["two labels"]), **OPTIONS, suppress_below=11).subgroups
    )


def test_past_the_limit_it_refuses():
    with pytest.raises(AuditError, match="12 columns at most"):
        audit(decided(0, 100), **OPTIONS | {"explore": list("abcdefghijk")})
    table = decided(0, 20_000).assign(
        **{
            name: lambda t, at=at: (t.index // 3**at % 60).astype(str) + "z"
            for at, name in enumerate("abce")
        }
    )
    with pytest.raises(AuditError, match="5,000,000 at most"):
        audit(table, **OPTIONS | {"explore": list("abce")})


def test_codes_are_labels_and_dates_are_refused():
    table = decided(0, 8000)
    codes = np.array([17, 250, 401, 414, 428, 486, 493, 530, 599, 715, 786, 996])
    table["dx"], table["ward"] = codes[table.index % 12], table.index % 13
    for column, value, more in (("dx", 428, {}), ("ward", 5, {"bins": {"ward": "each"}})):
        worse = table.assign(d=table.d & (table[column] != value))
        result = audit(worse, **OPTIONS | {"explore": column}, **more)
        assert result.subgroups.description[0] == f"{column} is “{value}”"
    assert "ward=each" in result.record.provenance.command
    with pytest.raises(AuditError, match="holds dates"):
        audit(
            table.assign(at=[f"2026-{1 + i % 12}-{1 + i % 25}" for i in table.index]),
            **OPTIONS | {"explore": "at"},
        )


def test_the_bound_of_a_long_description_is_sharpened():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "sex": rng.choice(["F", "M"], 20_000),
            "channel": rng.choice(["phone", "web"], 20_000),
            "age": rng.integers(20, 70, 20_000),
            "outcome": rng.random(20_000) < 0.6,
        }
    )
    planted = (table.sex == "F") & (table.channel == "phone") & (table.age >= 50)
    table["decision"] = table.outcome & (rng.random(20_000) > np.where(planted, 0.7, 0.15))
    columns = {"decision": "decision", "outcome": "outcome", "flag_means": "benefit"}
    found = audit(table, **columns, group="sex", explore=["age", "channel"]).subgroups
    assert found.description.tolist() == ["sex is “F”, age is 50 or more and channel is “phone”"]
