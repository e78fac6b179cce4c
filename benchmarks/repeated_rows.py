"""False alarms where people have several decisions, and groups are dealt at random by person.

python -m benchmarks.repeated_rows [AUDITS]
"""

import sys

import numpy as np
import pandas as pd
from scipy.special import expit

from fairness_audit import audit

OPTIONS = {"score": "score", "outcome": "y", "group": "g", "cutoff": 0.3, "flag_means": "benefit"}


def encounters(seed, persons, shares):
    random = np.random.default_rng(seed)
    frailty = random.normal(size=persons)
    person = np.repeat(np.arange(persons), 1 + random.poisson(np.exp(0.7 + 0.6 * frailty)))
    risk = frailty[person] + random.normal(0, 0.5, len(person)) - 1.5
    hidden = random.normal(size=persons)[person]
    return pd.DataFrame(
        {
            "person": person,
            "g": random.choice(len(shares), persons, p=shares)[person],
            "score": expit(risk),
            "y": random.random(len(person)) < expit(risk + hidden),
        }
    )


def main(audits):
    for persons, shares in (
        (3000, [0.6, 0.25, 0.15]),
        (300, [0.6, 0.35, 0.05]),
        (100, [0.6, 0.35, 0.05]),
    ):
        truth = audit(encounters(10**6, 10**6, shares), **OPTIONS, strategy="current").metrics
        truth = truth.query("group.isna()").set_index("metric").value
        alarms, covered = [], []
        for seed in range(audits):
            table = encounters(seed, persons, shares)
            naive, robust = (
                audit(table, **OPTIONS, **own)
                for own in ({}, {"id": "person", "aggregate": "none"})
            )
            alarms.append([own.findings.disparity.any() for own in (naive, robust)])
            rows = robust.metrics.query("strategy == 'current' and group.notna()").dropna(
                subset="low"
            )
            covered.append(
                rows.metric.map(truth).between(rows.low, rows.high).groupby(rows.metric).mean()
            )
        coverage = pd.concat(covered, axis=1).mean(axis=1)
        print(
            f"{persons:,} people: false alarms in {np.mean(alarms, axis=0)[0]:.1%} as rows, and "
            f"{np.mean(alarms, axis=0)[1]:.1%} as decisions; coverage {coverage.min():.1%} to "
            f"{coverage.max():.1%}",
            flush=True,
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
