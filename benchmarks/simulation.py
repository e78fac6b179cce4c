"""How often our intervals and claims are wrong: `python -m benchmarks.simulation`."""

import numpy as np
import pandas as pd

from fairness_audit import audit
from fairness_audit.metrics import FN, TP
from fairness_audit.stats.intervals import Estimates

from .processes import print_head, print_row


def group_sizes(rng, groups):
    return np.exp(rng.uniform(np.log(10), np.log(5000), groups)).round().astype(int)


def coverage(groups, rate, alike, draws, seed=0):
    """The share of our intervals, and of percentile bootstrap ones, that hold the true spread."""
    rng = np.random.default_rng(seed)
    held = np.zeros(2)
    for _ in range(draws):
        sizes = group_sizes(rng, groups)
        truth = rate * (np.ones(groups) if alike else rng.uniform(0.7, 1.3, groups))
        hits = rng.binomial(sizes, truth)
        counts = np.zeros((groups, 6, 3))
        counts[:, TP], counts[:, FN] = hits[:, None], (sizes - hits)[:, None]
        intervals = (
            Estimates.of("sensitivity", counts).spread_interval(0.05),
            bootstrap(rng, hits, sizes),
        )
        held += [low <= np.ptp(truth) <= high for low, high in intervals]
    return held / draws


def bootstrap(rng, hits, sizes):
    """Fairlearn's `difference_ci`. Resampling rows is the same as a multinomial draw of cells."""
    cells = np.concatenate([hits, sizes - hits])
    yes, no = np.split(rng.multinomial(cells.sum(), cells / cells.sum(), 300), 2, axis=1)
    rates = yes / np.where(yes + no, yes + no, np.nan)
    return np.quantile(np.nanmax(rates, axis=1) - np.nanmin(rates, axis=1), [0.025, 0.975])


def claims(result):
    return any(finding.disparity and finding.rank for finding in result.record.findings)


def alike_groups(rng, groups, rate):
    """Two attributes that have no bearing on scores or outcomes."""
    group = np.repeat(np.arange(groups), group_sizes(rng, groups))
    score = rng.beta(4 * rate, 4 * (1 - rate), len(group))
    outcome = rng.random(len(group)) < score
    return pd.DataFrame(
        {"score": score, "outcome": outcome, "group": group, "sex": rng.integers(0, 2, len(group))}
    )


def false_claims(groups, rate, draws, seed=0):
    """The share of whole reports on alike groups that claim a disparity on page one."""
    rng = np.random.default_rng(seed)
    options = {
        "score": "score",
        "outcome": "outcome",
        "group": ["group", "sex"],
        "flag_means": "benefit",
    }
    return np.mean(
        [claims(audit(alike_groups(rng, groups, rate), **options)) for _ in range(draws)]
    )


def power(metric, rates, attributes, draws, seed=0):
    """The share of reports that put a true gap between two groups of 1,000 on page one."""
    rng = np.random.default_rng(seed)
    found = 0
    for _ in range(draws):
        group = np.repeat([0, 1], 1000)
        hit, coin, sex = rng.random(2000) < np.take(rates, group), *(rng.random((2, 2000)) < 0.5)
        flagged, outcome = (hit, coin) if metric == "positive_rate" else (coin, coin == hit)
        frame = pd.DataFrame(
            {"score": 0.4 + 0.2 * flagged, "outcome": outcome, "group": group, "sex": sex}
        )
        found += claims(
            audit(frame, score="score", outcome="outcome", group=attributes, cutoff=0.5)
        )
    return found / draws


def main():
    rates = (0.02, 0.2, 0.7)
    print_head("Groups", *(f"{rate:.0%}, {kind}" for rate in rates for kind in ("alike", "unlike")))
    for groups in (2, 5, 12, 50):
        shares = (coverage(groups, rate, alike, 2000) for rate in rates for alike in (True, False))
        print_row(groups, *(f"{ours:.1%} ({theirs:.0%})" for ours, theirs in shares))
    print_head("Groups", *(f"Prevalence {rate:.0%}" for rate in rates))
    for groups, draws in ((2, 300), (5, 200), (12, 200), (50, 100)):
        print_row(
            f"{groups} ({draws} reports each)",
            *(f"{false_claims(groups, rate, draws):.1%}" for rate in rates),
        )
    print_head("True gap", "One attribute", "Two and their intersection")
    for metric, pair in (
        ("positive_rate", (0.45, 0.55)),
        ("accuracy", (0.6, 0.7)),
        ("positive_rate", (0.02, 0.12)),
    ):
        found = (power(metric, pair, attributes, 300) for attributes in ("group", ["group", "sex"]))
        print_row(
            f"`{metric}`, {pair[0]:.0%} against {pair[1]:.0%}", *(f"{share:.1%}" for share in found)
        )


if __name__ == "__main__":
    main()
