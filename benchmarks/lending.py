"""Whether intervals cover after controls and for probable groups, and what controls cost.

python -m benchmarks.lending [AUDITS]
"""

import resource
import sys
import time

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy.special import expit

from fairness_audit import audit

DENIED = {"decision": "denied", "flag_means": "harm"}
PROBABLE = DENIED | {
    "probable_group": {"race": ["pr_a", "pr_b", "pr_c"]},
    "reference": {"race": "a"},
}


def applicants(seed, size, effect=0.0, controls=3, by_steps=False):
    """Group b has a lower x0, and `effect` more log-odds of denial. `truth` is what that adds."""
    random = np.random.default_rng(seed)
    is_b, x = random.random(size) < 0.25, random.normal(size=(controls, size))
    x[0] -= 0.8 * is_b
    index = -1.2 + 0.5 * x[1] + (3.0 * (x[0] < -1) - 1 if by_steps else -x[0])
    table = pd.DataFrame({f"x{at}": own for at, own in enumerate(x)}).assign(
        g=np.where(is_b, "b", "a")
    )
    table["denied"] = random.random(size) < expit(index + effect * is_b)
    return table.assign(truth=expit(index) - expit(index + effect))


def controlled(table, **options):
    names = [name for name in table if name.startswith("x")]
    return audit(table, **DENIED, group="g", reference={"g": "a"}, control=names, **options)


def proxied(seed, size, by_race=0.0, by_area=0.0):
    """Denials depend on the true group, or on the area that the probabilities come from."""
    random = np.random.default_rng(seed)
    chances = random.dirichlet([0.6, 0.25, 0.15], size)
    race = (random.random((size, 1)) > chances.cumsum(axis=1)[:, :-1]).sum(axis=1)
    denied = random.random(size) < 0.2 + by_race * (race == 1) + by_area * chances[:, 1]
    return pd.DataFrame(chances, columns=["pr_a", "pr_b", "pr_c"]).assign(race=race, denied=denied)


def main(audits):
    huge = applicants(10**6, 2 * 10**6, 0.5)
    truth = huge.truth[huge.g == "b"].mean()
    for size in (500, 5000):
        rows = pd.concat(controlled(applicants(seed, size, 0.5)).adjusted for seed in range(audits))
        gap = ((rows.low <= truth) & (truth <= rows.high)).mean()
        odds = ((rows.odds_ratio_low <= np.exp(0.5)) & (np.exp(0.5) <= rows.odds_ratio_high)).mean()
        print(
            f"{size:,} people: the gap is covered in {gap:.1%}, the odds ratio in {odds:.1%}",
            flush=True,
        )
    for by_steps in (False, True):
        found = (
            controlled(applicants(seed, 10_000, by_steps=by_steps)).findings
            for seed in range(audits)
        )
        claims = np.mean([own.code.eq("gap_after_controls").any() for own in found])
        print(
            f"None left, by {'steps' if by_steps else 'a line'}: claimed in {claims:.1%}",
            flush=True,
        )
    for cause in ("by_race", "by_area"):
        huge = proxied(10**6, 4 * 10**6, **{cause: 0.15})
        truth = 1 - huge.denied[huge.race == 1].mean()
        rows = pd.concat(
            audit(proxied(seed, 5000, **{cause: 0.15}), **PROBABLE).probable
            for seed in range(audits)
        )
        rows = rows[rows.group == "pr_b"]
        print(
            cause,
            ((rows.low <= truth) & (truth <= rows.high))
            .groupby(rows.method)
            .mean()
            .round(3)
            .to_dict(),
        )
    claims = [
        audit(proxied(seed, 5000), **PROBABLE).findings.disparity.any() for seed in range(audits)
    ]
    print(f"Equal probable groups: a gap is claimed in {np.mean(claims):.1%}")


def timings():
    table = applicants(0, 10**6, 0.3, controls=20)
    controlled(table.head(1000))
    start = time.perf_counter()
    controlled(table)
    ours, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    terms = sm.add_constant(table.filter(like="x").assign(b=(table.g == "b") * 1.0))
    start = time.perf_counter()
    sm.Logit(table.denied, terms).fit(disp=0)
    theirs = time.perf_counter() - start
    print(
        f"A million rows, twenty controls: {ours:.1f} s and {peak / 2**20:.2f} GB; one logit: "
        f"{theirs:.1f} s",
        flush=True,
    )


if __name__ == "__main__":
    timings()
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
