"""Local Law 144: its checklist, its exclusions, its jobs, and its one set of ratios."""

import re

import numpy as np
import pandas as pd
import pytest

from fairness_audit import AuditError, audit
from tests.render.test_page_one import page_of, parsed, part, text
from tests.tables import row

LAW = {"decision": "hired", "flag_means": "benefit", "standard": "nyc-ll144", "date": "2028-02-29"}
BY = {"group": ["race", "sex"]}
NHPI, AIAN = "Native Hawaiian", "American Indian"


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    race = ["White", "Black", "Hispanic"] * 330 + [NHPI] * 4 + [AIAN] * 6
    table = pd.DataFrame(
        {"race": race, "sex": rng.choice(["F", "M"], 1000), "job": ["x", "y"] * 500}
    )
    table["score"] = rng.random(1000) + 0.2 * (table.job == "x")
    return table.assign(hired=(table.score > 0.6) | (table.race == NHPI))


def requirement(result, word):
    return next(each for each in result.record.requirements if word in each.text)


@pytest.mark.parametrize(
    ("change", "lacks"),
    [
        (lambda t: t, None),
        (lambda t: t.assign(sex=t.sex.map({"F": "Gay", "M": "Straight"})), "Sex"),
        (lambda t: t.assign(sex=t.sex.map({"F": 1, "M": 2})), "Sex"),
        (lambda t: t.replace("Black", "Other"), "“Other”"),
        (lambda t: t.replace("Hispanic", "Asian (Not Hispanic or Latino)"), "Hispanic or Latino"),
    ],
)
def test_only_real_categories_meet_the_checklist(table, change, lacks):
    own = requirement(audit(change(table), **LAW, **BY), "EEO-1")
    assert (own.section, bool(own.to_supply)) == (None if lacks else "categories", bool(lacks))
    assert (lacks or "") in (own.to_supply or "")


@pytest.mark.parametrize(
    ("options", "excluded"),
    [
        ({}, set()),
        ({"exclude_under_2_percent": "Too few."}, {NHPI, AIAN}),
        ({"exclude_under_2_percent": "Too few.", "exclude_category": NHPI.lower()}, {NHPI}),
    ],
)
def test_there_is_one_set_of_ratios(table, options, excluded):
    result = audit(table, **LAW, **BY, **options, within="job")
    law = {(r.stratum, r.group): r.ratio for r in result.record.categories}
    others = {(None, r.group): r.ratio for r in result.record.impact}
    others |= {(r.stratum, r.group): r.ratio for r in result.record.strata if r.group}
    assert others == pytest.approx(law)
    assert {
        r.group for r in result.record.categories if r.excluded and r.attribute == "race"
    } == excluded
    rates = table[~table.race.isin(excluded)].groupby("race").hired.mean()
    assert law[None, "Black"] == pytest.approx(rates["Black"] / rates.max())
    first = text(part(page_of(result), "summary"))
    assert (f"“{NHPI}”, of only 4 people" in first) == (not excluded)
    assert ("Decide whether to exclude" in first) == (not excluded)
    printed = {f"{ratio:.2f}" for ratio in law.values() if ratio is not None}
    assert set(re.findall(r"\b[01]\.\d\d\b", first)) <= printed


@pytest.mark.parametrize(
    ("name", "said"), [("White", "2% of the data or more"), ("Elf", "no category")]
)
def test_only_a_small_category_can_be_excluded(table, name, said):
    with pytest.raises(AuditError, match=said):
        audit(table, **LAW, **BY, exclude_under_2_percent="Too few.", exclude_category=name)


def summary_of(result, folder):
    result.save(folder, format="html")
    return text(parsed((folder / "public-summary.html").read_text("utf-8")).find("main"))


def test_each_job_has_its_part_under_the_whole_median(table, tmp_path):
    table["hired"] = table.hired.astype("boolean").mask(table.index < 100)
    result = audit(table, **LAW, **BY, score="score", within="job")
    own = table[(table.job == "x") & (table.sex == "F")]
    scoring = row(result.record.categories, strategy="median", stratum="x", group="F")
    assert scoring.rate == pytest.approx((own.score > table.score.median()).mean())
    summary = summary_of(result, tmp_path)
    assert "Scoring rates, in job “y”" in summary and "Valid until 28 February 2029" in summary
    assert not re.search("withh|under 11", summary + text(page_of(result)) + str(result))


def test_a_withheld_summary_does_not_meet_the_rule(table, tmp_path):
    result = audit(table, **LAW, **BY, suppress_below=11)
    assert requirement(result, "public summary").section is None
    assert "does not meet Local Law 144" in summary_of(result, tmp_path)
    assert "Publish the summary" not in text(part(page_of(result), "summary"))
