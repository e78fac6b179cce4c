"""Tiers, classes and amounts: speed, and how often intervals hold. `python -m benchmarks.tasks`"""

import timeit
from functools import partial

import numpy as np
import pandas as pd
from fairlearn.metrics import MetricFrame, selection_rate
from sklearn import metrics

from fairness_audit import audit

from .processes import print_head, print_row
from .tables import people

CLASSES = {"task": "multiclass", "decision": "given", "outcome": "true"}
AMOUNTS = {"task": "regression", "score": "amount", "flag_means": "harm"}


def table_of(rows):
    rng, table = np.random.default_rng(1), people(rows)
    true, amount = rng.integers(0, 10, rows), rng.lognormal(3, 0.5, rows)
    return table.assign(
        band=pd.Series(list("CBA")).take(np.digitize(table.score, [0.3, 0.6])).array,
        true=true,
        given=np.where(rng.random(rows) < 0.8, true, rng.integers(0, 10, rows)),
        amount=amount,
        real=amount + rng.normal(0, 3, rows),
    )


def _at_or_above(tiers):
    return lambda _, band: selection_rate(*[np.isin(band, tiers)] * 2)


# Our options, then Fairlearn's two columns and its metrics.
WORK = {
    "Three tiers": (
        {"decision": "band", "tiers": "A,B,C"},
        ("band", "band"),
        {"A": _at_or_above(["A"]), "B": _at_or_above(["A", "B"])},
    ),
    "Ten classes": (
        CLASSES,
        ("true", "given"),
        {
            "accuracy": metrics.accuracy_score,
            "balanced": metrics.balanced_accuracy_score,
            "f1": partial(metrics.f1_score, average="macro"),
            "recall": partial(metrics.recall_score, average=None),
            "precision": partial(metrics.precision_score, average=None),
        },
    ),
    "Predicted amounts": (
        AMOUNTS | {"outcome": "real"},
        ("real", "amount"),
        {
            "absolute": metrics.mean_absolute_error,
            "squared": metrics.root_mean_squared_error,
            "mean": lambda real, given: np.mean(given - real),
            "median": lambda real, given: np.median(given - real),
        },
    ),
    "Prices": (
        AMOUNTS,
        ("amount", "amount"),
        {"mean": lambda _, given: np.mean(given), "median": lambda _, given: np.median(given)},
    ),
}


def best_of(times, work):
    return min(timeit.repeat(work, number=1, repeat=times))


def speed(rows=1_000_000):
    table = table_of(rows)
    print_head(f"{rows:,} rows, 12 groups", "The audit", "Row-level Fairlearn", "Times as fast")
    for name, (options, (true, given), functions) in WORK.items():
        ours = best_of(5, partial(audit, table, group="group", **options))
        columns = {"y_true": table[true], "y_pred": table[given], "sensitive_features": table.group}
        theirs = best_of(2, partial(MetricFrame, metrics=functions, **columns))
        print_row(name, f"{ours:.2f} s", f"{theirs:.1f} s", f"{theirs / ours:.0f}")


def coverage(groups=1000):
    """Each of many like groups is one trial."""
    rng, sizes = np.random.default_rng(2), (10, 30, 100, 1000)
    print_head("People in a group", *(f"{size:,}" for size in sizes))

    def held(name, truth, options, size, **columns):
        table = pd.DataFrame(columns | {"group": np.arange(groups * size) // size})
        result = audit(table, group="group", **options)
        rows = result.metrics.query("metric == @name and group.notna()")
        return f"{((rows.low <= truth) & (truth <= rows.high)).mean():.1%}"

    for sigma in (0.5, 1, 1.5):
        found = (
            held(
                "mean", np.exp(sigma**2 / 2), AMOUNTS, n, amount=rng.lognormal(0, sigma, groups * n)
            )
            for n in sizes
        )
        print_row(f"The mean of a log-normal amount, sigma {sigma}", *found)
    for name, truth in (("mean_absolute_error", 1), ("root_mean_squared_error", 2**0.5)):
        options = AMOUNTS | {"outcome": "real"}
        found = (
            held(name, truth, options, n, amount=9.0, real=rng.laplace(9, 1, groups * n))
            for n in sizes
        )
        print_row(f"`{name}`, Laplace errors", *found)
    for name in ("balanced_accuracy", "macro_f1"):
        found = []
        for size in sizes:
            true = rng.integers(0, 10, groups * size)
            given = (true + rng.integers(1, 10, len(true)) * (rng.random(len(true)) < 0.2)) % 10
            found.append(held(name, 0.8, CLASSES, size, true=true, given=given))
        print_row(f"`{name}`, ten classes", *found)


if __name__ == "__main__":
    speed()
    coverage()
