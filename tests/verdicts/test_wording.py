"""Sentences must follow the figures, whichever way those go."""

import re

import pytest

from fairness_audit import audit, words
from tests.tables import COLUMNS, ROOT, findings, metric, people, spread


@pytest.mark.parametrize("seed", range(12))
def test_the_tradeoff_is_told_as_it_is(seed):
    result = audit(people(150, seed=seed), **COLUMNS, shrinkage=1 if seed == 0 else 0.2)
    before, after = (spread(result, name, "accuracy").value for name in ("single", "varying"))
    was, now = (metric(result, name, "accuracy").value for name in ("single", "varying"))
    (finding,) = findings(result, "threshold_tradeoff")
    assert (
        ("spread falls" in finding.message)
        == ("narrow" in finding.headline)
        == (after < before - 1e-9)
    )
    assert (
        ("spread rises" in finding.message)
        == ("widen" in finding.headline)
        == (after > before + 1e-9)
    )
    assert ("That cost" in finding.message, "That gain" in finding.message) == (
        now < was,
        now > was,
    )


def test_missing_outcomes_and_scores_reach_page_one():
    frame = people().astype({"outcome": float})
    frame.loc[:150, "outcome"] = frame.loc[350:, "score"] = None
    result = audit(frame, **COLUMNS)
    assert (
        findings(result, "unknown_outcomes")[0].rank and findings(result, "many_unscored")[0].rank
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (words.percent(0.0002), "0.02%"),
        (words.percent(0.9999), "99.99%"),
        (words.percent(1), "100.0%"),
        (words.signed_points(-0.132), "−13.2"),
        (words.ratio(0.7996), "0.7996"),
        (words.ratio(12 / 20 / 0.75), "0.80"),
        (words.listed("abcdefgh", 3), "a, b and 6 more"),
    ],
)
def test_rounding_never_crosses_a_line(text, expected):
    assert text == expected


def test_every_finding_code_is_documented():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "audit").rglob("*.py"))
    manual = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "docs").glob("*.md"))
    codes = set(re.findall(r'\bcode"?[=:] ?"(\w+)"', source))
    assert len(codes) > 20
    assert {code for code in codes if f"`{code}`" not in manual} == set()
