"""Challengers: paired figures against independent answers, and what page one and the gate say."""

import shlex

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import f1_score, roc_auc_score
from statsmodels.stats.contingency_tables import mcnemar

from fairness_audit import AuditError, audit, compare, load
from tests.render.test_page_one import answer, assert_numbers_stand_again, page_of
from tests.tables import findings, page_one, row

BASE = {"outcome": "y", "group": "g", "flag_means": "benefit"}


def models(size=4000, seed=0):
    """`old` marks group b down, `fair` does not, `like` is as `old` with other noise."""
    rng = np.random.default_rng(seed)
    merit, is_b = rng.normal(size=size), rng.random(size) < 0.4

    def score(bias, noise=0.4):
        return expit(1.5 * (merit - bias * is_b + rng.normal(0, noise, size))).round(3)

    columns = {"old": score(0.6), "fair": score(0), "like": score(0.6), "poor": score(0, 2.5)}
    table = pd.DataFrame({"g": np.where(is_b, "b", "a"), "y": rng.random(size) < expit(2 * merit)})
    return table.assign(**columns, w=rng.lognormal(0, 0.5, size))


def verdicts(result):
    return result.models.set_index("model").verdict.dropna().to_dict()


def test_against_statsmodels_and_scikit_learn():
    table = models()
    result = audit(table, score=["old", "fair"], cutoff=0.5, **BASE, metric="f1")
    for group, own in ((None, table), ("b", table[table.g == "b"])):
        old, new = (own[name] >= 0.5 for name in ("old", "fair"))
        paired = {r.metric: r for r in result.record.paired if r.group == group}
        right = pd.crosstab(old == own.y, new == own.y)
        assert paired["accuracy"].p_value == pytest.approx(mcnemar(right).pvalue, abs=1e-11)
        assert paired["accuracy"].gained == right.loc[False, True]
        assert paired["f1"].difference == pytest.approx(f1_score(own.y, new) - f1_score(own.y, old))
        areas = roc_auc_score(own.y, own.fair) - roc_auc_score(own.y, own.old)
        assert paired["auc"].difference == pytest.approx(areas)
    accuracy = result.metrics.query(
        "strategy == 'current' and metric == 'accuracy' and group == 'b'"
    )
    assert accuracy.set_index("model").value["fair"] == pytest.approx((new == own.y).mean())


def test_delong_against_its_definition():
    table = models(300).round({"old": 1})
    result = audit(table, score=["old", "fair"], cutoff=0.5, **BASE)

    def ordered(name):
        return (
            np.sign(np.subtract.outer(*(table[name][table.y == k].to_numpy() for k in (1, 0)))) + 1
        ) / 2

    apart = ordered("fair") - ordered("old")
    error = np.sqrt(sum(apart.mean(axis=k).var(ddof=1) / apart.shape[1 - k] for k in (0, 1)))
    own = row(result.record.paired, metric="auc", group=None)
    assert (own.difference, own.high - own.difference) == pytest.approx(
        (apart.mean(), 1.959964 * error)
    )


@pytest.mark.parametrize("weight", [None, "w"])
def test_intervals_against_a_bootstrap_of_rows(weight):
    table = models(2000)
    result = audit(table, score=["old", "fair"], cutoff=0.5, **BASE, weight=weight)
    draws = np.random.default_rng(1).poisson(1, (1500, 2000)) * (
        table.w.to_numpy() if weight else 1
    )
    y, is_b = table.y.to_numpy(), (table.g == "b").to_numpy()

    def figures(flags):
        def share(part, whole):
            return draws @ (part & whole) / (draws @ whole)

        return {
            "impact_ratio": share(flags, is_b) / share(flags, ~is_b),
            "false_negative_rate_gap": share(~flags, is_b & y) - share(~flags, ~is_b & y),
            "ppv": share(y, flags & is_b),
            "accuracy": share(flags == y, is_b),
        }

    old, new = (figures(table[name].to_numpy() >= 0.5) for name in ("old", "fair"))
    for metric in old:
        own = row(result.record.paired, metric=metric, group="b")
        assert (own.high - own.low) / 3.92 == pytest.approx(
            (new[metric] - old[metric]).std(), rel=0.08
        )


def test_each_kind_of_challenger_gets_its_verdict():
    table = models().assign(lenient=lambda t: t.old**0.3, same=lambda t: t.old)
    names = ["old", "like", "poor", "lenient", "fair", "same"]
    result = audit(table, score=names, cutoff=0.5, **BASE)
    assert verdicts(result) == {
        "like": "alike",
        "poor": "at a cost",
        "lenient": "by share",
        "fair": "alternative",
        "same": "identical",
    }
    assert answer(result).startswith("“fair” is a less discriminatory alternative to “old”. Under")
    shares = result.equal_share.query("metric == 'positive_rate' and group.isna()")
    assert shares.difference.abs().max() < 1e-8
    assert_numbers_stand_again(page_of(result))


def test_the_verdict_is_the_same_where_a_flag_is_a_harm():
    table = models().assign(y=lambda t: ~t.y)
    result = audit(table, score=["old", "fair"], cutoff="<0.5", **BASE | {"flag_means": "harm"})
    assert verdicts(result) == {"fair": "alternative"}


def test_mitigations_are_columns_of_decisions():
    table = models()
    flags = {name: table[name] >= 0.5 for name in ("old", "fair")}
    by_lot = flags["old"] | (np.random.default_rng(0).random(4000) < 0.5)
    result = audit(
        decision=flags | {"by lot": by_lot}, outcome=table.y, group=table.g, flag_means="benefit"
    )
    assert verdicts(result) == {"fair": "alternative", "by lot": "by share"}
    beside = audit(table, score="old", cutoff=0.5, decision={"mitigated": flags["fair"]}, **BASE)
    assert verdicts(beside) == {"mitigated": "alternative"}
    assert_numbers_stand_again(page_of(beside))


def test_without_outcomes_the_cost_is_not_known():
    table = models()
    table["y"] = table.y.where(table.old >= 0.5)
    assert verdicts(
        audit(table, score=["old", "fair"], cutoff=0.5, **BASE | {"outcome": None})
    ) == {"fair": "cost unknown"}
    assert verdicts(audit(table, score=["old", "fair"], cutoff=[0.5, 0.45], **BASE)) == {
        "fair": "cost unknown"
    }


@pytest.mark.parametrize(
    ("gate", "size", "status"),
    [("same", 60, 0), ("fair", 20_000, 0), ("poor", 4000, 1), ("like", 500, 3)],
)
def test_the_gate(gate, size, status):
    table = models(size).assign(same=lambda t: t.old)
    result = audit(table, score=["old", gate], cutoff=0.5, **BASE, gate=gate)
    assert result.exit_status == status
    assert_numbers_stand_again(page_of(result))


def test_a_gated_challenger_meets_the_limits_too_and_scores_everyone():
    table = models().assign(same=lambda t: t.old)
    options = {"score": ["old", "same"], "cutoff": 0.5, "gate": "same", **BASE}
    assert audit(table, **options, standard="uniform-guidelines").exit_status == 1
    table.loc[:199, "same"], table.loc[3990:, "old"] = None, None
    result = audit(table, **options)
    assert (result.exit_status, result.record.data.people) == (3, 3990)
    assert (
        "for 200 people and 10 people had a result only"
        in findings(result, "scored_by_some")[0].message
    )


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        ("--score old --cutoff 0.5 --cutoff '>0.4'", ["old at 0.5", "old > 0.4"]),
        ("--score old --score fair --cutoff 0.5 --cutoff 0.6", ["old", "fair"]),
        ("--score old --score fair", ["old", "fair"]),
        ("--score old --cutoff old=0.5 --decision single", ["old", "model single"]),
        ("--score old --score fair --decision single", ["old", "fair"]),
    ],
)
def test_the_command_repeats_and_verifies(command, tmp_path, flags, names):
    models(500).assign(single=lambda t: t.like > 0.5).to_csv(tmp_path / "t.csv", index=False)
    assert (
        command(f"run t.csv {flags} --outcome y --group g --out one --format json --format xlsx")[0]
        == 0
    )
    first = load("one")
    assert first.models.model.tolist() == names
    again = shlex.join(shlex.split(first.record.provenance.command)[1:])
    assert command(f"{again} --out two --format json")[0] == 0
    assert load("two").record == first.record and command("verify one t.csv")[0] == 0


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"score": ["old", "fair", "like"], "cutoff": [0.5, 0.6]}, "one for all, or one for each"),
        (
            {"score": "old", "cutoff": 0.5, "decision": "y", "outcome": None},
            "name the cut-off's score",
        ),
        ({"score": ["old", "back"], "cutoff": 0.5}, '"back" runs against'),
        ({"score": ["old", "single"], "gate": "single"}, "both a strategy and a challenger"),
        ({"score": ["old", "fair"], "gate": "far"}, 'Did you mean "fair"'),
    ],
)
def test_what_cannot_be_meant_is_refused(options, said):
    with pytest.raises(AuditError, match=said):
        audit(models().assign(back=lambda t: 1 - t.old, single=lambda t: t.like), **BASE | options)


def test_compare_leads_with_the_disparity_and_uses_the_names():
    one = audit(models(seed=1), score="old", cutoff=0.5, **BASE, system="Old")
    table = models(seed=2).assign(y=lambda t: t.y.where(t.index % 3 > 0))
    result = compare(one, audit(table, score="fair", cutoff=0.5, **BASE, system="New"))
    first = page_one(result)[0]
    assert first.headline == "The gap by g is narrower in “New” than in “Old”"
    assert "in “New”, against" in first.message and findings(result, "unknown_outcomes")[0].rank


def test_compare_on_the_same_people_says_what_it_could_miss():
    table = models(1500)
    both = (audit(table, score=name, cutoff=0.5, **BASE) for name in ("old", "like"))
    (found,) = findings(compare(*both), "same_people")
    assert found.rank and "could not detect" in found.message and "--score" in found.hint


def test_a_challengers_blanks_change_no_other_figure():
    table = models().assign(
        part=lambda t: t.like.where(t.g == "a"), some=lambda t: t.fair.where(t.index % 4 > 0)
    )
    options = {"cutoff": 0.5, "gate": "fair", **BASE}
    alone = audit(table, score=["old", "fair"], **options)
    result = audit(table, score=["old", "fair", "part", "some"], **options)
    assert result.exit_status == alone.exit_status
    assert [r for r in result.record.counts if r.strategy not in ("part", "some")] == list(
        alone.record.counts
    )
    both = audit(table.dropna(subset="some"), score=["old", "some"], cutoff=0.5, **BASE)
    for metric in ("auc", "accuracy", "impact_ratio"):
        own, wanted = (
            row(each.record.paired, model="some", metric=metric, group="b")
            for each in (result, both)
        )
        assert (own.difference, own.low) == pytest.approx((wanted.difference, wanted.low))
    gated = audit(table, score=["old", "some"], **options | {"gate": "some", "suppress_below": 20})
    assert gated.exit_status == 3 and "some" not in set(gated.metrics.model)
    assert "less discriminatory alternative" in answer(gated) and page_of(gated)


@pytest.mark.parametrize("below", [0, 40])
def test_a_small_group_that_is_shut_out_is_no_gain(below):
    table = models(12_000)
    table.loc[:27, ["g", "old", "fair"]] = "c", 0.9, 0.1
    options = {"cutoff": 0.5, "gate": "fair", "suppress_below": below, **BASE}
    result = audit(table, score=["old", "fair"], **options)
    assert result.exit_status == 1 and "a larger one for a small group" in answer(result)
    assert ("“c”" in str(result)) == (not below)


def test_a_loss_within_one_stratum_fails():
    table = models(12_000).assign(job=lambda t: np.where(t.index % 4, "x", "y"))
    table["new"] = table.fair.where(table.job == "x", table.old - 0.15 * (table.g == "b"))
    result = audit(table, score=["old", "new"], cutoff=0.5, within="job", gate="new", **BASE)
    assert result.exit_status == 1 and "within at least one job" in answer(result)


def test_without_a_meaning_every_rate_is_watched():
    table = models(12_000).assign(skewed=lambda t: t.fair + np.where(t.g == "b", -0.07, 0.07))
    options = BASE | {"flag_means": None, "margin": 0.03, "gate": "skewed"}
    result = audit(table, score=["fair", "skewed"], cutoff=0.5, **options)
    assert result.exit_status == 1 and verdicts(result) == {"skewed": "worse"}


def test_without_outcomes_only_an_unchanged_model_passes():
    table = models().assign(noise=np.random.default_rng(0).random(4000), same=lambda t: t.old)
    options = BASE | {"outcome": None, "cutoff": 0.5}
    for name, status in (("noise", 3), ("same", 0)):
        assert audit(table, score=["old", name], gate=name, **options).exit_status == status


def test_a_cutoff_on_another_scale_is_pointed_out():
    result = audit(
        models().assign(new=lambda t: 300 + 550 * t.fair), score=["old", "new"], cutoff=0.5, **BASE
    )
    assert answer(result).startswith("Under “new”, everyone is")
