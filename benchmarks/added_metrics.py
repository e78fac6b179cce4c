"""How often the intervals of further metrics hold the truth: python -m benchmarks.added_metrics"""

import itertools

import numpy as np

from fairness_audit.metrics.definitions import Metric
from fairness_audit.metrics.functions import OnCells
from fairness_audit.metrics.further import FURTHER
from fairness_audit.metrics.probing import bounds_of
from fairness_audit.stats.intervals import Estimates

DRAWS, GROUPS = 2000, 4
TRUTHS = [  # TN, FP, FN, TP
    [0.40, 0.10, 0.15, 0.35],
    [0.85, 0.05, 0.04, 0.06],
    [0.48, 0.02, 0.02, 0.48],
    [0.25, 0.25, 0.25, 0.25],
]


def cost(y_true, y_pred, sample_weight):
    return sample_weight @ [0, 1, 5, 0] / sample_weight.sum()


def likelihood_ratio(y_true, y_pred, sample_weight):
    tn, fp, fn, tp = sample_weight
    return tp / (tp + fn) / (fp / (fp + tn))


def own(function):
    run = OnCells(function)
    return Metric(function.__name__, "", "", function=run, bounds=bounds_of(run))


def sampled(rng, truth, people, weighted):
    cells = rng.choice(4, (DRAWS, people), p=truth)
    weights = rng.lognormal(0, 0.7 * weighted, cells.shape)
    sums = [[((cells == c) * weights**power).sum(axis=1) for power in range(3)] for c in range(6)]
    return np.moveaxis(sums, -1, 0)


def trial(rng, metric, truth, people, weighted):
    """The share of intervals that cover, and of sets of equal groups with a gap claimed."""
    estimates = Estimates.of(metric, sampled(rng, truth, people, weighted))
    estimates = estimates[np.isfinite(estimates.values)]
    (low, high), true = estimates.interval(0.05), metric.function(np.array(truth))
    sets = np.arange(len(low) // GROUPS * GROUPS).reshape(-1, GROUPS)
    claims = [estimates[groups].spread_interval(0.05)[0] > 0 for groups in sets]
    return np.mean((low <= true) & (true <= high)), np.mean(claims)


def main():
    rng = np.random.default_rng(1)
    for metric in (FURTHER["f1"], FURTHER["mcc"], own(cost), own(likelihood_ratio)):
        for people in (10, 30, 100, 1000):
            cases = itertools.product(TRUTHS, (False, True))
            covered, claimed = np.transpose([trial(rng, metric, t, people, w) for t, w in cases])
            print(
                f"{metric.name:17}{people:5} people: covered {covered.mean():.1%}, at least "
                f"{covered.min():.1%}; false gaps at most {claimed.max():.1%}"
            )


if __name__ == "__main__":
    main()
