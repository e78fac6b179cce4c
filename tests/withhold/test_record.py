import numpy as np
import pandas as pd
import pytest

from fairness_audit import AuditError, audit, load
from fairness_audit.api import Result
from fairness_audit.cli import main
from fairness_audit.record import Finding, Lookup, record_bytes
from fairness_audit.record.over_time import OverTime
from fairness_audit.verdicts import gate_status
from fairness_audit.withhold import withhold
from tests.outputs import text_of

SIZES = {"Avalon": 500, "Brigadoon": 400, "Camelot": 300, "Lyonesse": 23, "Zembla": 7}
OPTIONS = {
    "score": "p", "outcome": "y", "group": ["land", "sex"], "cutoff": 0.5, "flag_means": "benefit",
    "date": "2026-01-01",
}  # fmt: skip


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    land = np.repeat(list(SIZES), list(SIZES.values()))
    p = rng.random(len(land))
    y = rng.random(len(land)) < p
    p[-7:], y[-7:] = np.linspace(0.71, 0.77, 7), [1, 0, 0, 0, 0, 0, 0]  # the worst served
    sex, job = np.resize(["F", "M"], len(land)), rng.choice(["a", "b"], len(land))
    return pd.DataFrame({"p": p, "y": y, "land": land, "sex": sex, "job": job})


@pytest.fixture(scope="module")
def whole(table):
    messy = pd.concat([table, table.tail(1).assign(p=np.nan, land="ZEMBLA")])
    return audit(
        messy,
        **OPTIONS,
        within="job",
        tolerance={"accuracy": 0.01},
        gate="current",
        reference={"land": "Zembla"},
        prevalence={"Zembla": 0.31337},
        standard=["nyc-ll144", "uniform-guidelines", "fair-lending", "eu-ai-act"],
        strategy=["single", "varying", "quantile"],
    )


@pytest.fixture(scope="module")
def record(whole):
    return withhold(whole.record, 11)


def test_the_next_smallest_group_goes_with_a_small_one(table):
    record = audit(table, **OPTIONS, suppress_below=11).record
    assert [g.group for g in Lookup(record).groups["land"]] == ["Avalon", "Brigadoon", "Camelot"]
    assert record.withheld.people == {"land": 30, "land × sex": 30}
    assert record == withhold(audit(table, **OPTIONS).record, 11)


def test_no_output_holds_a_withheld_name_or_figure(whole, record, tmp_path):
    lookup = Lookup(whole.record)
    figures = [
        lookup.metric("current", "accuracy", "land", "Zembla").high,
        lookup.spread["current", "land", "accuracy"].value,
        lookup.held_out["varying", "land", "accuracy"].value,
        next(r.threshold for r in lookup.rules["varying"] if r.group == "Lyonesse"),
    ]
    secrets = ["zembla", "lyonesse", "0.31337", *(str(figure)[:9] for figure in figures)]
    assert all(secret in record_bytes(whole.record).decode().lower() for secret in secrets)
    formats = ["html", "pdf", "json", "xlsx", "csv", "card"]
    texts = {p.name: text_of(p) for p in whole.save(tmp_path, format=formats, suppress_below=11)}
    texts["terminal"] = str(Result(record))
    assert [(n, s) for n, text in texts.items() for s in secrets if s in text.lower()] == []
    assert "Avalon" in texts["report.pdf"]
    assert "30 people by land" in texts["report.html"]
    assert load(tmp_path).record == record


def test_spreads_are_of_the_groups_shown(table, record):
    right = ((table.p >= 0.5) == table.y).groupby(table.land).mean().drop(["Lyonesse", "Zembla"])
    spread = Lookup(record).spread["current", "land", "accuracy"]
    assert spread.value == pytest.approx(right.max() - right.min())
    assert (spread.lowest, spread.highest) == (right.idxmin(), right.idxmax())


def test_a_gap_is_no_easier_to_claim(whole, record):
    before, after = (
        Lookup(r).spread["current", "land", "positive_rate"] for r in (whole.record, record)
    )
    assert after.detectable == pytest.approx(before.detectable, rel=1e-3)


def test_ratios_go_with_their_reference(record):
    rows = Lookup(record).impact["current", "land"]
    assert {(r.ratio, r.z, r.reason) for r in rows} == {
        (None, None, "the reference group is withheld")
    }
    assert {r.ratio for r in record.categories if r.attribute == "land"} == {None}
    assert {r.attribute for r in record.within} <= {"sex", "land × sex"}


def test_checks_keep_their_verdicts(whole, record):
    def verdicts(record):
        return [(f.code, f.strategy, f.attribute, f.status) for f in record.findings if f.check]

    assert verdicts(record) == verdicts(whole.record)
    assert gate_status(record.findings, "current") == whole.exit_status == 1
    on_land = [f for f in record.findings if f.check and f.attribute == "land"]
    assert not any(character.isdigit() for f in on_land for character in f.message)


def test_no_finding_speaks_for_groups_that_it_has_not_seen(record):
    found = {(f.code, f.attribute): f for f in record.findings}
    assert found["positive_rate_spread", "land"].headline.endswith("(groups shown only)")
    assert ("accuracy_spread", "land") not in found and found["gap_withheld", "land"].rank
    assert "shown" not in found["accuracy_spread", "sex"].headline
    assert found["groups_withheld", None].rank


def test_withholding_again_changes_nothing(whole, record):
    assert withhold(whole.record, 11) == record
    assert withhold(record, 11) is withhold(record, 5) is record
    assert withhold(whole.record, 0) is whole.record
    with pytest.raises(AuditError, match="Start from the full record"):
        withhold(record, 40)


def test_a_table_that_is_too_small_is_refused(table, whole):
    with pytest.raises(AuditError, match="whole table has 8 people"):
        audit(table[:8], **OPTIONS, suppress_below=11)
    with pytest.raises(AuditError, match="whole table has 1,230 people"):
        withhold(whole.record, 1231)


def test_a_rule_without_all_its_thresholds_is_not_applied(table, record):
    with pytest.raises(AuditError, match="thresholds of strategy varying are withheld"):
        Result(record).rule("varying")
    assert Result(record).rule("current").apply(table).flagged.sum() == (table.p >= 0.5).sum()


def test_a_shrinkage_learned_from_withheld_groups_takes_every_threshold(table):
    record = audit(table, **OPTIONS, shrinkage="hierarchical", suppress_below=11).record
    assert [rule.group for rule in record.rules if rule.strategy == "varying"] == [None]


def test_figures_over_time_go_and_their_verdicts_stay(whole):
    drift = Finding(
        code="drift", status="fail", strategy="current", attribute="sex", headline="F fell",
        message="From 12.3% for F.", section="over_time", groups=["F"], check=True,
    )  # fmt: skip
    record = withhold(
        whole.record.model_copy(update={"over_time": OverTime(), "findings": [drift]}), 2
    )
    (kept,) = (f for f in record.findings if f.code == "drift")
    assert (record.over_time, kept.status, kept.check, kept.groups) == (None, "fail", True, [])
    assert "F" not in kept.headline + kept.message


@pytest.mark.parametrize("below", [2, 450, 1230])
def test_any_amount_of_withholding_renders(whole, tmp_path, below):
    whole.save(tmp_path, format=["html", "json", "csv", "card"], suppress_below=below)
    assert all(group.people >= below for group in load(tmp_path).record.groups)


def test_a_withheld_copy_needs_a_folder_of_its_own(whole, tmp_path, capsys):
    full, public = tmp_path / "full", tmp_path / "public"
    whole.save(full, format="json")
    before = (full / "audit.json").read_bytes()
    assert main(["render", str(full), "--suppress-below", "11", "--force"]) == 2
    assert "another folder" in capsys.readouterr().err
    for folder in (None, full):
        with pytest.raises(AuditError, match="another folder"):
            whole.save(folder, format="json", suppress_below=11, force=True)
    assert (full / "audit.json").read_bytes() == before
    for _ in range(2):
        words = ["render", str(full), "--suppress-below=11", "--format=csv", f"--out={public}"]
        assert main(words) == 0
    with pytest.raises(AuditError, match="another folder"):
        whole.save(public, format="json", suppress_below=40)


def test_a_check_over_time_loses_its_figures_among_the_other_checks(table):
    later = table.assign(p=np.where(table.sex == "F", table.p / 3, table.p), on="2025-05-01")
    both = pd.concat([table.assign(on="2025-02-01"), later])
    options = {"group": "sex", "date_column": "on", "every": "quarter"}
    whole = audit(both, **OPTIONS | options, tolerance={"accuracy": 0.5}).record
    before, after = (
        next(f for f in record.findings if f.code == "regression")
        for record in (whole, withhold(whole, 11))
    )
    assert (after.status, after.headline) == (before.status, before.headline)
    assert (after.status, after.groups) == ("fail", [])
    assert after.message.startswith("Its figures are withheld")
