"""The accuracy that thinning costs a search: `python -m benchmarks.search_loss`."""

import sys
from unittest import mock

from fairness_audit.fit import Problem, bands, candidates, find_strategy
from fairness_audit.metrics import rates
from fairness_audit.pipeline.attributes import tally_of
from fairness_audit.read import read
from fairness_audit.settings import make_settings

from .processes import print_head, print_row
from .tables import COLUMNS, people

ODDS = {"sensitivity": 0.03, "false_positive_rate": 0.03}
CASES = [
    ("best-single", {}, 300_000),
    ("best-varying", {}, 300_000),
    ("best-varying", {"accuracy": 0.01}, 300_000),
    ("best-varying", {"sensitivity": 0.02}, 300_000),
    ("best-varying", {"positive_rate": 0.02}, 300_000),
    ("best-varying", ODDS, 10_000),
    ("best-varying", ODDS, 120_000),
    ("best-varying", ODDS | {"accuracy": 0.03}, 120_000),
]


def loss(strategy, tolerance, rows, seed):
    settings = make_settings(COLUMNS | {"tolerance": tolerance})
    tally = tally_of(read(people(rows, seed=seed), settings), settings)

    def accuracy():
        rule = find_strategy(strategy).fit(Problem(tally, settings))
        return rates.rate("accuracy", tally.count(rule.flagged(tally)))

    unlimited = {"EXACT_BY_GROUP": sys.maxsize, "EXACT_SHARED": sys.maxsize}
    with (
        mock.patch.multiple(candidates, **unlimited),
        mock.patch.object(bands, "EXACT_STEPS", 10**9),
    ):
        exact = accuracy()
    return exact - accuracy()


if __name__ == "__main__":
    print_head("Strategy", "Tolerances", "Rows", "Worst loss, points")
    for strategy, tolerance, rows in CASES:
        worst = max(loss(strategy, tolerance, rows, seed) for seed in range(3))
        bounds = ", ".join(f"`{metric}={bound}`" for metric, bound in tolerance.items())
        print_row(f"`{strategy}`", bounds or "none", f"{rows:,}", f"{100 * worst:.3f}")
