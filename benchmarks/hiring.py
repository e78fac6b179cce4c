"""How often audits of many jobs and steps raise a false alarm, and name a planted harm.

python -m benchmarks.hiring [AUDITS]
"""

import sys

import numpy as np
import pandas as pd

from fairness_audit import audit

PEOPLE, STEPS = 10_000, ["screen", "test", "interview"]
OPTIONS = {"group": "race", "within": "job", "standard": "uniform-guidelines", "gate": "current"}


def applicants(seed, jobs, harm):
    """The first job holds a tenth of people, and `harm` is its ratio."""
    rng = np.random.default_rng(seed)
    job = np.where(rng.random(PEOPLE) < 0.1, 0, rng.integers(1, jobs, PEOPLE))
    table = pd.DataFrame(
        {"job": job, "race": rng.choice([*"abcd"], PEOPLE, p=[0.5, 0.25, 0.15, 0.1])}
    )
    for step in STEPS:
        chance = np.append(0.75, rng.uniform(0.5, 0.9, jobs))[job]
        chance *= np.where((step == "test") & (job == 0) & (table.race == "b"), harm, 1)
        table[step] = rng.random(PEOPLE) < chance
    table[STEPS] = table[STEPS].cummin(axis=1)
    return table


def main(audits):
    print("| Jobs | Steps | Disparity claimed | Gate fails | Planted 0.6 named first |")
    print("|---|---|---|---|---|")
    for jobs, steps in ((5, False), (200, False), (5, True), (200, True)):
        decision = {"stage": STEPS} if steps else {"decision": STEPS[-1], "flag_means": "benefit"}
        found = []
        for seed in range(audits):
            equal, uneven = (
                audit(applicants(seed, jobs, h), **OPTIONS, **decision) for h in (1, 0.6)
            )
            first = next(f for f in uneven.record.findings if f.rank == 1)
            named = (first.stratum, first.stage, first.harmed) == (
                "0",
                "test" if steps else None,
                "b",
            )
            found.append((equal.findings.disparity.any(), equal.exit_status == 1, named))
        shares = " | ".join(f"{share:.0%}" for share in np.mean(found, axis=0))
        print(f"| {jobs} | {3 if steps else 'none'} | {shares} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
