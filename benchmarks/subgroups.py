"""How often the search for subgroups errs, and its speed beside DivExplorer's.

python -m benchmarks.subgroups [AUDITS]
"""

import importlib.util
import resource
import sys
import time

import numpy as np
import pandas as pd

from fairness_audit import audit

COLUMNS = ["age", "income", "priors", "region", "plan", "tenure", "visits", "channel"]
PLANTED = {
    "two labels": lambda t: (t.region == "north") & (t.plan == "a"),
    "a label and a number": lambda t: (t.age >= 60) & (t.sex == "f"),
    "two numbers": lambda t: (t.income < 31_000) & (t.tenure > 1.5),
}


def people(random, size):
    return pd.DataFrame(
        {
            "race": random.choice(["a", "b", "c"], size, p=[0.6, 0.25, 0.15]),
            "sex": random.choice(["f", "m"], size),
            "age": random.normal(44, 12.2, size).clip(18).round(),
            "income": random.lognormal(10.7, 0.5, size).round(-2),
            "priors": random.poisson(1.5, size),
            "region": random.choice(["north", "south", "east", "west"], size),
            "plan": random.choice(list("abcde"), size),
            "tenure": random.exponential(1, size).round(2),
            "visits": random.poisson(6, size),
            "channel": random.choice(["web", "branch"], size),
        }
    )


def decided(seed, size, worse=None, errors=0.2):
    random = np.random.default_rng(seed)
    table = people(random, size)
    table["y"] = random.random(size) < 0.4
    table["d"] = table.y ^ (random.random(size) < errors + (0.1 * worse(table) if worse else 0))
    return table


def run(table, columns=COLUMNS):
    return audit(table, decision="d", outcome="y", group=["race", "sex"], explore=columns)


def main(audits):
    for size, errors in ((1000, 0.2), (20_000, 0.2), (20_000, 0.02)):
        claims = [
            len(run(decided(seed, size, errors=errors)).subgroups) > 0 for seed in range(audits)
        ]
        print(f"Claimed among {size:,} with {errors:.0%} errors: {np.mean(claims):.1%}", flush=True)
    for name, worse in PLANTED.items():
        found = [run(decided(seed, 20_000, worse)).subgroups.head(1) for seed in range(audits)]
        rows = pd.concat(found).query("metric == 'accuracy'")
        print(
            f"Planted in {name}: found {np.mean([len(own) for own in found]):.0%}, as "
            f"{100 * (rows.others - rows.value).mean():.1f} points, corrected to "
            f"{100 * rows.excess.mean():.1f}; the bound holds in "
            f"{(rows.excess_low <= 0.1).mean():.0%}",
            flush=True,
        )


def timings():
    table, columns = decided(0, 10**6, PLANTED["two labels"]), COLUMNS[:6]
    run(table.head(2000), columns)
    start = time.perf_counter()
    run(table, columns)
    ours = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(
        f"Eight columns and a million rows: {ours:.2f} s, {peak:.2f} GB with the table", flush=True
    )
    if importlib.util.find_spec("divexplorer"):
        from divexplorer import DivergenceExplorer

        numbers = table[columns].select_dtypes("number")
        banded = table.assign(
            **{c: pd.qcut(numbers[c], 4, duplicates="drop").astype(str) for c in numbers}
        )
        start = time.perf_counter()
        DivergenceExplorer(banded.assign(wrong=(table.y != table.d) * 1.0)).get_pattern_divergence(
            min_support=0.005,
            boolean_outcomes=["wrong"],
            attributes=["race", "sex", *columns],
        )
        theirs = time.perf_counter() - start
        print(f"DivExplorer: {theirs:.1f} s, {theirs / ours:.0f} times as long")


if __name__ == "__main__":
    timings()
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
