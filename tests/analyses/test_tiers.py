"""Tiers: the shares at each cut, the checks, and Local Law 144's tables."""

import numpy as np
import pandas as pd
import pytest
from fairlearn.metrics import MetricFrame, selection_rate

from fairness_audit import AuditError, audit
from tests.render.test_page_one import answer, assert_numbers_stand_again, page_of, part, text
from tests.tables import findings, page_one, row

TIERS = {"decision": "band", "tiers": "A,B,C", "group": "g"}
GATE = {"standard": "uniform-guidelines", "gate": "current"}


def banded(size=3000, seed=0, **shares):
    """Each group's chances of the three tiers."""
    rng = np.random.default_rng(seed)
    shares = shares or {"a": (0.2, 0.6, 0.2), "b": (0.2, 0.25, 0.55)}
    parts = (
        pd.DataFrame({"g": name, "band": rng.choice(list("ABC"), size, p=own)})
        for name, own in shares.items()
    )
    table = pd.concat(parts, ignore_index=True)
    return table.assign(
        w=rng.integers(1, 9, len(table)) / 4, job=rng.choice(["x", "y"], len(table))
    )


@pytest.mark.parametrize("weight", [None, "w"])
def test_each_cut_equals_row_level_fairlearn(weight):
    table = banded(300)
    record = audit(table, **TIERS, weight=weight).record
    for tier, above in (("A", ["A"]), ("B", ["A", "B"])):
        own = table.band.isin(above)
        rates = MetricFrame(
            metrics=selection_rate,
            y_true=own,
            y_pred=own,
            sensitive_features=table.g,
            sample_params={"sample_weight": table.w} if weight else None,
        ).by_group
        for group, rate in rates.items():
            found = row(record.tiers, group=group, tier=tier)
            assert (found.rate, found.ratio) == pytest.approx((rate, rate / rates.max()))
            assert found.in_tier == ((table.g == group) & (table.band == tier)).sum()


def test_a_gap_at_a_lower_cut_alone_opens_page_one_and_fails_the_gate():
    result = audit(banded(), **TIERS, **GATE)
    first = page_one(result)[0]
    assert (first.code, first.harmed, result.exit_status) == ("tier_gap", "b", 1)
    assert "“b”" in answer(result)
    assert_numbers_stand_again(page_of(result))


def test_equal_groups_pass_at_every_cut():
    result = audit(banded(a=(0.4, 0.3, 0.3), b=(0.4, 0.3, 0.3)), **TIERS, **GATE)
    assert result.exit_status == 0 and not result.findings.disparity.any()


def test_a_lower_cut_in_one_job_fails_the_gate():
    table = pd.concat(
        [
            banded(400).assign(job="x"),
            banded(6000, a=(0.3, 0.5, 0.2), b=(0.3, 0.5, 0.2)).assign(job="y"),
        ]
    )
    assert audit(table, **TIERS, **GATE).exit_status == 0
    result = audit(table, **TIERS, **GATE, within="job")
    assert result.exit_status == 1 and findings(result, "tier_gap", stratum="x", harmed="b")


def test_local_law_144_covers_each_tier(tmp_path):
    table = banded(400, Male=(0.5, 0.3, 0.2), Female=(0.25, 0.25, 0.5)).rename(columns={"g": "sex"})
    result = audit(table, **TIERS | {"group": "sex"}, standard="nyc-ll144")
    result.save(tmp_path, format="html")
    summary = (tmp_path / "public-summary.html").read_text(encoding="utf-8")
    for tier in "ABC":
        rates = (table.band == tier).groupby(table.sex).mean()
        assert f"{rates.min() / rates.max():.2f}" in summary


def test_tiers_are_read_in_any_case_and_a_stray_one_is_named():
    table = banded(200)
    typed = table.assign(band=" " + table.band.str.lower())
    assert audit(typed, **TIERS).tiers.equals(audit(table, **TIERS).tiers)
    with pytest.raises(AuditError, match=r"C.*does not list"):
        audit(table, **TIERS | {"tiers": "A,B"})
    with pytest.raises(AuditError, match="tiers"):
        audit(table, decision="band", group="g")


def test_a_lower_cut_is_compared_like_with_like():
    """Group b does worse in both jobs, and applies to the easier one."""
    easy, hard = (
        {"a": (0.1, 0.8, 0.1), "b": (0.1, 0.65, 0.25)},
        {"a": (0.1, 0.4, 0.5), "b": (0.1, 0.25, 0.65)},
    )
    table = pd.concat([banded(**easy).assign(job="x"), banded(**hard).assign(job="y")])
    table = table[((table.g == "b") == (table.job == "x")) | (table.index % 9 < 4)]
    result = audit(table, **TIERS, within="job")
    (found,) = findings(result, "gap_appears_within")
    assert (found.harmed, found.metric) == ("b", "best_2_tiers")
    assert_numbers_stand_again(page_of(result))


def test_local_law_144s_lowest_ratio_is_over_the_tiers():
    table = banded(Male=(0.2, 0.6, 0.2), Female=(0.2, 0.2, 0.6)).rename(columns={"g": "sex"})
    rates = (table.band == "B").groupby(table.sex).mean()
    (found,) = findings(
        audit(table, **TIERS | {"group": "sex"}, standard="nyc-ll144"), "ll144_ratios"
    )
    assert f"{rates.min() / rates.max():.2f} by sex (“Female” in “B”)" in found.brief


def test_each_job_is_tabled_at_its_most_uneven_cut():
    table = pd.concat(
        [banded(900).assign(job="x"), banded(a=(0.3, 0.5, 0.2), b=(0.3, 0.5, 0.2)).assign(job="y")]
    )
    own = table.query("job == 'x' and g == 'b'").band.isin(["A", "B"])
    first = text(
        part(page_of(audit(table, **TIERS, within="job")), "strata-table").find(".//tbody")[1]
    )
    assert first.startswith(f"x placed in “B” or above b {own.mean():.1%} {own.sum()} of 900")
