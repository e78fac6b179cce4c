"""How often the spread's interval is wrong: `python -m benchmarks.simulation`."""

import numpy as np

from fairness_audit.metrics.cells import FN, TP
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


def main():
    rates = (0.02, 0.2, 0.7)
    print_head("Groups", *(f"{rate:.0%}, {kind}" for rate in rates for kind in ("alike", "unlike")))
    for groups in (2, 5, 12, 50):
        shares = (coverage(groups, rate, alike, 2000) for rate in rates for alike in (True, False))
        print_row(groups, *(f"{ours:.1%} ({theirs:.0%})" for ours, theirs in shares))


if __name__ == "__main__":
    main()
