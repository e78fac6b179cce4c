"""Do page one and the gate say what is true? `python -m benchmarks.verdicts [DRAWS [SEED]]`"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pandas as pd

from fairness_audit import audit

from .harms import HARMS, planted
from .processes import print_head, print_row

SEED = 500_000  # the method was tuned on seeds under 100,000
GATE = {
    "decision": "hired",
    "count": "people",
    "flag_means": "benefit",
    "standard": "uniform-guidelines",
    "gate": "current",
}
EIGHT_GROUPS = (29_000, 9_000, 6_500, 3_000, 1_500, 760, 200, 40)


def opens_page_one(harm, seed):
    case = planted(harm, seed)
    first = next(f for f in audit(case.frame, **case.options).record.findings if f.rank == 1)
    named = first.attribute, first.harmed, first.stratum
    return first.disparity and named[: len(case.harmed)] == case.harmed


def claims_among_equals(groups, people, options, seed):
    """Whether page one claims a disparity, or a check fails, where no column bears on anything."""
    rng = np.random.default_rng(seed)
    rate = rng.choice([0.05, 0.2, 0.5, 0.7])
    score = rng.beta(4 * rate, 4 * (1 - rate), people)
    shares = rng.dirichlet(np.ones(groups)) if groups > 2 else [0.5, 0.5]
    frame = pd.DataFrame(
        {
            "score": np.where(rng.random(people) < 0.03, np.nan, score),
            "outcome": rng.random(people) < score,
            "hired": score >= rate,
            "race": np.where(rng.random(people) < 0.1, None, rng.choice(groups, people, p=shares)),
            "sex": rng.integers(0, 2, people),
            "job": rng.integers(0, 5, people),
        }
    )
    true = rng.choice(100, people, p=rng.dirichlet(np.ones(100)))
    amount = rng.lognormal(3, 1, people)
    frame = frame.assign(
        band=np.array(list("ABCD"))[np.digitize(score, np.quantile(score, [0.1, 0.4, 0.8]))],
        true=true,
        given=np.where(rng.random(people) < 0.7, true, rng.integers(0, 100, people)),
        amount=amount,
        real=amount * rng.lognormal(0, 0.4, people),
    )
    record = audit(frame, **{"flag_means": "benefit", "group": "race"} | options).record
    lead = record.strategies[0].name
    failed = any(f.status == "fail" and f.strategy == lead for f in record.findings)
    return failed or any(f.disparity and f.rank for f in record.findings)


def hiring(rng, sizes, rates, *, by_sex=False):
    """Counted rows."""
    sizes = np.array(sizes)
    women = rng.binomial(sizes, 0.5)
    rows = []
    for sex, people in (("F", women), ("M", sizes - women)):
        hired = rng.binomial(people, rates)
        for race, counts in enumerate(zip(people - hired, hired, strict=True)):
            rows += [(f"r{race}", sex, decision, n) for decision, n in enumerate(counts)]
    frame = pd.DataFrame(rows, columns=["race", "sex", "hired", "people"])
    return audit(frame, **GATE, group=["race", "sex"] if by_sex else "race")


def passes_three_quarters(people, seed):
    """One group of 2% to 50% is at a true ratio of 0.75, beside one or two others."""
    rng = np.random.default_rng(seed)
    share, rate = rng.choice([0.02, 0.05, 0.2, 0.5]), rng.uniform(0.1, 0.95)
    others = rng.dirichlet(np.full(rng.integers(1, 3), 5)) * (1 - share)
    sizes = [int(np.ceil(share * people)), *(others * people).astype(int)]
    return hiring(rng, sizes, [0.75 * rate] + [rate] * len(others)).exit_status == 0


def passes_equals(rate, by_sex, seed):
    return hiring(np.random.default_rng(seed), EIGHT_GROUPS, rate, by_sex=by_sex).exit_status == 0


SCORED = {"score": "score", "outcome": "outcome", "decision": "hired"}
GUIDELINES = {"standard": "uniform-guidelines"}
AMOUNTS = {"task": "regression", "score": "amount"}
EQUALS = {
    "2 groups, 400 people, decisions alone": (2, 400, {"decision": "hired"}),
    "2 groups, 400 people, with outcomes and the Guidelines": (2, 400, SCORED | GUIDELINES),
    "2 groups, 5,000 people, with outcomes": (2, 5000, SCORED),
    "5 groups and sex, 5,000 people, no rule in use": (
        5,
        5000,
        SCORED | {"decision": None, "group": ["race", "sex"]},
    ),
    "5 groups, 5 jobs, 3,000 people, the Guidelines": (
        5,
        3000,
        SCORED | GUIDELINES | {"within": "job"},
    ),
    "30 groups, 20,000 people, with outcomes": (30, 20_000, SCORED),
    "5 groups, 3,000 people, 4 tiers": (5, 3000, {"decision": "band", "tiers": "A,B,C,D"}),
    "5 groups, 5,000 people, 100 classes": (
        5,
        5000,
        {"task": "multiclass", "decision": "given", "outcome": "true", "flag_means": None},
    ),
    "5 groups, 2,000 people, skewed amounts": (5, 2000, AMOUNTS),
    "5 groups, 2,000 people, their errors": (5, 2000, AMOUNTS | {"outcome": "real"}),
}


def main(draws=300, seed=SEED):
    with ProcessPoolExecutor() as pool:

        def share(trial, *terms, times=1):
            seeds = range(seed, seed + draws * times)
            return np.mean(list(pool.map(partial(trial, *terms), seeds, chunksize=10)))

        print_head("Planted harm", "Opens page one")
        shares = []
        for harm in HARMS:
            shares.append(share(opens_page_one, harm))
            print_row(harm, f"{shares[-1]:.1%}")
        print_row("All", f"{np.mean(shares):.1%}")
        print_head("Equal groups", "A disparity is claimed, or a check fails")
        for name, terms in EQUALS.items():
            print_row(name, f"{share(claims_among_equals, *terms, times=3):.1%}")
        print_head("People, with a true ratio of 0.75", "The gate passes")
        for people in (20, 100, 300, 1000, 3000, 10_000, 50_000):
            print_row(f"{people:,}", f"{share(passes_three_quarters, people, times=3):.1%}")
        print_head("50,000 people at one true rate", "By race", "By race, sex and both")
        for rate in (0.1, 0.2, 0.3, 0.6):
            passed = (share(passes_equals, rate, by_sex) for by_sex in (False, True))
            print_row(f"{rate:.0%}", *(f"{each:.1%}" for each in passed))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
