"""Another cut-off is offered only where it is better all round, and with what it costs."""

import numpy as np
import pandas as pd
import pytest

from fairness_audit import audit
from tests.tables import COLUMNS, findings, people


def by_group(frame, cut, column):
    return (frame.score >= cut).groupby(frame[column]).mean()


@pytest.mark.parametrize("meaning", ["benefit", "harm"])
@pytest.mark.parametrize("cutoff", [0.3, 0.5, 0.6, 0.7])
def test_alternatives_equal_trying_every_cutoff(cutoff, meaning):
    frame = people(1800, decimals=2)
    frame["both"] = frame.group + frame.sex

    def tried(cut):
        flagged = [by_group(frame, cut, column) for column in ("group", "sex", "both")]
        favoured = [rates if meaning == "benefit" else 1 - rates for rates in flagged]
        with np.errstate(all="ignore"):
            ratios = np.array([rates.min() / rates.max() for rates in favoured])
            times = np.array([rates.max() / rates.min() for rates in flagged])
        return ratios, times, ((frame.score >= cut) == frame.outcome).mean()

    ratios, times, accuracy = tried(cutoff)
    better = [
        own[0]
        for own, own_times, own_accuracy in map(tried, sorted(set(frame.score))[1:])
        if own[0] >= ratios[0] + 0.05
        and (own >= ratios - 0.005).all()
        and (meaning == "benefit" or (own_times <= times * 1.005).all())
        and own_accuracy >= accuracy - 0.02 - 1e-9
    ]
    options = COLUMNS | {"group": ["sex", "group"], "margin": 0.02}
    result = audit(frame, **options, cutoff=cutoff, flag_means=meaning)
    found = result.record.alternatives
    assert found.attribute == "group"  # the worse one, although it is the second column
    assert [option.disparity for option in found.better[:1]] == pytest.approx(sorted(better)[-1:])
    assert findings(result, "alternative_found" if better else "no_alternative")


def test_compas_is_offered_no_cutoff_that_is_worse_by_race(shared):
    options = {"score": "decile_score", "outcome": "two_year_recid", "group": ["sex", "race"]}
    for vary_by in (None, "sex"):
        result = audit(
            shared / "compas.csv", **options, cutoff=8, flag_means="harm", vary_by=vary_by
        )
        assert not result.record.alternatives.better


def test_both_kinds_of_error_are_shown(shared):
    options = {"score": "score", "outcome": "repaid", "group": "race", "weight": "weight"}
    result = audit(shared / "fico.csv", **options, cutoff=41, flag_means="benefit")
    frame, best = pd.read_csv(shared / "fico.csv"), result.record.alternatives.better[0]
    (finding,) = findings(result, "alternative_found")
    for cut in (41, best.threshold):
        approved = frame[frame.score >= cut]
        missed = 1 - (approved.weight * approved.repaid).sum() / (frame.weight * frame.repaid).sum()
        defaults = np.average(1 - approved.repaid, weights=approved.weight)
        assert f"{defaults:.1%}" in finding.message and f"{missed:.1%}" in finding.message


def test_cutoffs_passed_over_for_lack_of_outcomes_leave_it_open():
    frame = people(3000)
    frame["outcome"] = frame.outcome.where(frame.score >= 0.6)
    result = audit(frame, **COLUMNS, cutoff=0.6, flag_means="benefit")
    (finding,) = findings(result, "no_alternative")
    assert finding.status == "not_assessable" and "cannot be told" in finding.headline
