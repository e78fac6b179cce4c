"""How often a comparison of models errs, and what ten of them cost.

python -m benchmarks.models [AUDITS]
"""

import sys
import timeit

import numpy as np
import pandas as pd
from scipy.special import expit

from fairness_audit import audit

OPTIONS = {"outcome": "y", "cutoff": 0.5, "flag_means": "benefit", "strategy": "current"}
WINNERS = (
    "alternative",
    "cost unknown",
    "at a cost",
    "worse elsewhere",
    "by share",
    "slightly less",
    "performs better",
    "mixed",
)


def scored(seed, size, noises, biases=None):
    rng = np.random.default_rng(seed)
    merit, race = rng.normal(size=size), rng.choice(4, size, p=[0.5, 0.25, 0.15, 0.1])
    table = pd.DataFrame({"race": race, "sex": rng.integers(0, 2, size)})
    table["y"] = rng.random(size) < expit(2 * merit)
    for at, (noise, bias) in enumerate(zip(noises, biases or [0.4] * len(noises), strict=True)):
        table[f"m{at}"] = expit(merit - bias * (race == 1) + rng.normal(0, noise, size))
    return table


def run(table, **options):
    names = [name for name in table if name.startswith("m")]
    return audit(table, score=names, **OPTIONS | {"group": "race"} | options)


def keyed(result):
    return result.paired.fillna({"group": "all"}).set_index(["metric", "group"])


def main(audits):
    equal = [
        run(scored(seed, 4000, [0.4] * 10)).models.verdict.isin(WINNERS).any()
        for seed in range(audits)
    ]
    print(f"A winner among ten equal models: {np.mean(equal):.1%}", flush=True)
    pair = {"noises": [0.54, 0.355], "biases": [0.4, 0.4]}
    truth = keyed(run(scored(10**6, 4 * 10**6, **pair), reference="race=0")).difference
    found, covered = [], []
    for seed in range(audits):
        result = run(scored(seed, 4000, **pair), reference="race=0")
        found.append(result.models.performance_sign[1] > 0)
        covered.append(truth.between(keyed(result).low, keyed(result).high))
    print(f"{100 * truth['accuracy', 'all']:.1f} points of accuracy found: {np.mean(found):.0%}")
    coverage = pd.concat(covered, axis=1).mean(axis=1).groupby("metric").mean()
    print(f"Coverage by metric: {coverage.min():.1%} ({coverage.idxmin()}) to {coverage.max():.1%}")


def timings():
    table = scored(0, 10**6, [0.4] * 10)
    for group in ("race", ["race", "sex"]):
        one, ten = (
            min(
                timeit.repeat(
                    lambda own=own, group=group: run(own, group=group, strategy=None),
                    number=1,
                    repeat=4,
                )
            )
            for own in (table.iloc[:, :4], table)
        )
        print(
            f"A million rows by {group}: {one:.2f} s, and {ten:.2f} s for ten: {ten / one:.1f} "
            "times"
        )


if __name__ == "__main__":
    timings()
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
