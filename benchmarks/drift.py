"""How often a history reports drift: where there is none, and where a fall is planted.

Run with: python -m benchmarks.drift [HISTORIES [SEED]]
"""

import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from fairness_audit.fit import Cut, Rule
from fairness_audit.periods import Audits, build_history
from fairness_audit.pipeline.over_time import by_period
from fairness_audit.pipeline.run import run
from fairness_audit.pipeline.split import Split
from fairness_audit.read import read
from fairness_audit.record.over_time import History
from fairness_audit.settings import make_settings
from fairness_audit.verdicts import gate_status

from .processes import print_head, print_row
from .verdicts import SEED

OPTIONS = {
    "score": "score",
    "outcome": "outcome",
    "group": "group",
    "cutoff": 0.5,
    "strategy": "current",
    "flag_means": "benefit",
    "date_column": "year",
    "every": "year",
}


def table(sizes: list[int], periods: int, rng: np.random.Generator) -> pd.DataFrame:
    """Groups of these sizes in each period. Half are flagged, and 75% of decisions are right."""
    group = np.tile(np.repeat([f"g{i}" for i in range(len(sizes))], sizes), periods)
    score = rng.random(len(group))
    return pd.DataFrame(
        {
            "group": group,
            "year": np.repeat(2001 + np.arange(periods), sum(sizes)),
            "score": score,
            "outcome": (rng.random(len(group)) < score).astype(int),
            "weight": rng.lognormal(0, 1, len(group)),
        }
    )


def history_maker(example: pd.DataFrame, **options: Any) -> Callable[[pd.DataFrame], History]:
    """As `run --every`, without auditing each whole table again."""
    settings = make_settings(OPTIONS | options)
    whole = run(example, settings.model_copy(update={"every": None, "date_column": None}))
    rule = Rule(Cut.stated(">=", 0.5))
    return lambda frame: by_period(Split(read(frame, settings), settings, whole, "current", rule))


def false_alarms(frame: pd.DataFrame, histories: int, seed: int = 2027, **options: Any) -> int:
    """The histories that report drift, with the period labels shuffled."""
    rng, make = np.random.default_rng(seed), history_maker(frame, **options)
    shuffled = (frame.assign(year=rng.permutation(frame["year"])) for _ in range(histories))
    return sum(any(f.code == "drift" for f in make(each).findings) for each in shuffled)


def falls_found(metric: str, histories: int, seed: int = 2027) -> int:
    """The histories that fail on a 10-point fall in one group of 2,000, in the last period."""
    rng = np.random.default_rng(seed)
    make, found = history_maker(table([2000] * 3, 4, rng)), 0
    for _ in range(histories):
        frame = table([2000] * 3, 4, rng)
        flagged = frame["score"] >= 0.5
        fallen = (frame["group"] == "g1") & (frame["year"] == 2004)
        if metric == "accuracy":
            fallen &= (flagged == frame["outcome"]) & (rng.random(len(frame)) < 0.1 / 0.75)
            frame.loc[fallen, "outcome"] = 1 - frame["outcome"]
        else:
            frame.loc[fallen & flagged & (rng.random(len(frame)) < 0.1 / 0.5), "score"] -= 0.5
        shifts = make(frame).changes
        found += any((s.group, s.metric, s.verdict) == ("g1", metric, "worse") for s in shifts)
    return found


def monthly_table(rng: np.random.Generator, rise: float, prevalence: float) -> pd.DataFrame:
    """A year of counted rows. From month 7, the miss rate of the group of 1,400 rises."""
    rows = []
    for month in range(1, 13):
        for group, size in enumerate((4000, 1400, 900, 500, 60)):
            missed = 0.33 + rise * (group == 1 and month >= 7)
            cells = np.array([[1 - prevalence], [prevalence]]) * [[0.8, 0.2], [missed, 1 - missed]]
            for sex in "FM":
                for cell, people in enumerate(rng.multinomial(size // 2, cells.ravel())):
                    rows.append((f"2026-{month:02}", f"g{group}", sex, *divmod(cell, 2), people))
    return pd.DataFrame(rows, columns=["month", "group", "sex", "outcome", "flagged", "people"])


def monthly_gates(rise: float, prevalence: float, groups: list[str], seed: int) -> list[int]:
    """The gate's exit status in each month from the second, on the months so far."""
    frame = monthly_table(np.random.default_rng(seed), rise, prevalence)
    options = {"decision": "flagged", "outcome": "outcome", "count": "people", "group": groups}
    settings = make_settings(
        options | {"flag_means": "benefit", "date_column": "month", "every": "month"}
    )
    whole = run(frame, settings.model_copy(update={"every": None, "date_column": None}))
    year = Split(read(frame, settings), settings, whole, "current", Rule(None)).audits().entries
    histories = (build_history(Audits(year[:months])) for months in range(2, 13))
    return [gate_status(history.findings, "current") for history in histories]


def main(histories: int = 200, seed: int = SEED) -> None:
    print_head("A year of monthly gates", "No change: any fails", "An 8-point rise: month 12 fails")
    with ProcessPoolExecutor() as pool:
        for prevalence, groups in ((0.3, ["group"]), (0.3, ["group", "sex"]), (0.5, ["group"])):
            steady, risen = (
                list(pool.map(partial(monthly_gates, rise, prevalence, groups), seeds))
                for rise in (0, 0.08)
                for seeds in [range(seed, seed + histories)]
            )
            print_row(
                f"Prevalence {prevalence:.0%}, by {' and '.join(groups)}",
                f"{np.mean([1 in gates for gates in steady]):.1%}",
                f"{np.mean([gates[-1] == 1 for gates in risen]):.1%}",
            )

    rng = np.random.default_rng(1)
    rare = table([1000, 300, 50], 4, rng).assign(score=lambda f: f["score"] ** 30)
    rare["outcome"] = (rng.random(len(rare)) < rare["score"]).astype(int)
    heavy = rare.assign(weight=np.where(rare["outcome"], 20, 1) * rare["weight"])
    nothing_changed: dict[str, tuple[pd.DataFrame, dict[str, str]]] = {
        "3 groups of 2,000, 4 periods": (table([2000] * 3, 4, rng), {}),
        "6 groups of 2 to 500, 8 periods": (table([500, 100, 30, 10, 5, 2], 8, rng), {}),
        "A 3% outcome, skewed scores": (rare, {}),
        "Uneven weights": (table([1000, 300, 50], 4, rng), {"weight": "weight"}),
        "A 3% outcome with 20 times the weight": (heavy, {"weight": "weight"}),
    }
    print_head("Periods shuffled", "Any drift is reported")
    for name, (frame, options) in nothing_changed.items():
        print_row(name, f"{false_alarms(frame, histories, seed, **options) / histories:.1%}")
    print_head("A 10-point fall in one group of 2,000, in the last of 4 periods", "It is found")
    for metric in ("accuracy", "positive_rate"):
        print_row(f"`{metric}`", f"{falls_found(metric, histories, seed) / histories:.1%}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
