"""A quick, seeded part of the simulation in benchmarks/."""

import numpy as np
import pandas as pd
import pytest
from fairlearn.metrics import MetricFrame, selection_rate

from benchmarks import simulation


@pytest.mark.parametrize("groups", [2, 3, 12, 50])
@pytest.mark.parametrize(("rate", "alike"), [(0.02, True), (0.5, True), (0.7, False)])
def test_the_spreads_interval_covers_the_truth(groups, rate, alike):
    assert simulation.coverage(groups, rate, alike, 200)[0] >= 0.92


def test_the_bootstrap_that_we_compare_with_is_fairlearns():
    sizes, hits = np.array([30, 60, 90]), np.array([12, 30, 60])
    flagged = np.concatenate([np.arange(size) < hit for size, hit in zip(sizes, hits, strict=True)])
    groups = pd.Series(np.repeat(list("abc"), sizes))
    frame = MetricFrame(
        metrics=selection_rate,
        y_true=flagged,
        y_pred=flagged,
        sensitive_features=groups,
        n_boot=150,
        ci_quantiles=[0.025, 0.975],
        random_state=0,
    )
    assert simulation.bootstrap(np.random.default_rng(0), hits, sizes) == pytest.approx(
        frame.difference_ci(), abs=0.05
    )
