"""Every pair of options gives a right result or a clear refusal, and neither option is ignored.

`python -m benchmarks.pairs` tries them all. The tests try a seeded sample.
"""

import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import expit

from fairness_audit import AuditError, audit
from fairness_audit.record import Record
from fairness_audit.render.documents import Documents
from fairness_audit.render.pages import Layout

BASE = {"score": "score", "outcome": "outcome", "group": ["race", "sex"], "date": "2027-01-02"}
RULE = {"cutoff": 0.5, "flag_means": "benefit"}
NO_CUTOFF = {"cutoff": None}
# The first adds nothing to the second, which already does as much, or has no gap to apply it to.
IMPLIED = {
    ("reference", "classes"),
    ("no outcome", "prices"),
    ("no outcome", "rules"),
    ("calibrate", "lower_is_positive"),
    ("id", "each decision"),
    ("id", "last decision"),
}


@cache
def table(seed=0, size=1500):
    rng = np.random.default_rng(seed)
    person = rng.integers(0, size * 2 // 3, size)
    race = np.array(["a"] * 30 + ["b"] * 20 + ["c"] * 10 + ["d"])[person % 61]
    score = expit(rng.normal(0.4 - (race == "b"), 1.3)).round(3)
    chance = np.where(race == "b", 0.2, 0.8) + rng.uniform(-0.15, 0.15, size)
    true = np.array(list("xyz"))[person % 3]
    return pd.DataFrame(
        {
            "score": score,
            "risk": 1 - score,
            "new": (score + 0.15 * (race == "b")).clip(0, 1),
            "outcome": np.where(rng.random(size) < score, "yes", "no"),
            "hired": np.where(score + rng.normal(0, 0.1, size) > 0.5, "yes", "no"),
            "screened": score > 0.2,
            "band": np.array(list("CBA"))[np.digitize(score, [0.35, 0.7])],
            "true": true,
            "given": np.where(rng.random(size) < score + 0.3, true, "x"),
            "real": score + rng.normal(0, 0.1, size),
            "race": race,
            "sex": np.array(["F", "M"])[person // 61 % 2],
            "age": 20 + person % 47,
            "hispanic": np.where(person % 7, "Not Hispanic or Latino", "Hispanic or Latino"),
            "job": np.array(["cook", "clerk"])[person // 7 % 2],
            "site": np.array(["north", "south", "east"])[person // 5 % 3],
            "income": rng.normal(50 + 20 * score, 5),
            "p_one": chance,
            "p_two": 1 - chance,
            "person": person,
            "w": 1 + person % 4,
            "n": rng.integers(1, 4, size),
            "day": pd.Timestamp("2026-01-01") + pd.to_timedelta(rng.integers(0, 180, size), "D"),
        }
    )


@cache
def earlier():
    return audit(table(1), **BASE | RULE | {"date": "2026-01-02"})


def options():
    """Each with those that it cannot do without."""
    people = np.unique(table().person)
    return {
        "decision": NO_CUTOFF | {"decision": "hired"},
        "flagged": NO_CUTOFF | {"decision": "band", "flagged": "B"},
        "tiers": NO_CUTOFF | {"decision": "band", "tiers": "A,B,C"},
        "classes": NO_CUTOFF
        | {"task": "multiclass", "score": None, "decision": "given", "outcome": "true"}
        | {"flag_means": None},
        "errors": NO_CUTOFF | {"task": "regression", "outcome": "real"},
        "prices": NO_CUTOFF | {"task": "regression", "outcome": None},
        "no outcome": {"outcome": None},
        "harm": {"flag_means": "harm"},
        "challenger": {"score": ["score", "new"]},
        "positive": {"outcome": "real", "positive": ">=0.6"},
        "lower_is_positive": {"score": "risk", "lower_is_positive": True},
        "id": {"id": "person"},
        "each decision": {"id": "person", "aggregate": "none"},
        "last decision": {"id": "person", "aggregate": "last", "date_column": "day"},
        "count": {"count": "n"},
        "weight": {"weight": "w"},
        "stage": {"stage": ["screened", "hired"]},
        "probable_group": {"probable_group": {"origin": ["p_one", "p_two"]}},
        "unknown": {"unknown": {"race": "c"}},
        "bins": {"group": ["race", "age"], "bins": {"age": [40]}},
        "join": {
            "join": pd.DataFrame({"person": people, "union": people % 2}),
            "on": "person",
            "group": ["race", "union"],
        },
        "recode": {"recode": {"race": {"a": "first"}}},
        "only": {"only": {"site": ["north", "south"]}},
        "drop": {"drop": {"site": "north"}},
        "ethnicity": {"ethnicity": "hispanic"},
        "strategy": {"strategy": ["single", "varying", "median"]},
        "search": {"strategy": "best-varying", "tolerance": {"sensitivity": 0.05}},
        "no_worse_off": {"tolerance": {"sensitivity": 0.2}, "no_worse_off": True},
        "vary_by": {"vary_by": "sex"},
        "shrinkage": {"shrinkage": 0.7},
        "prevalence": {"prevalence": 0.3},
        "calibrate": {"calibrate": True},
        "capacity": {"capacity": "20%"},
        "cost_fp": {"cost_fp": 3},
        "margin": {"margin": 0.1},
        "fit_on": {"fit_on": table(2)},
        "rules": {"rules": earlier()},
        "confidence": {"confidence": 0.8},
        "min_group_size": {"min_group_size": 400},
        "seed": {"seed": 5},
        "metric": {"metric": "f1"},
        "primary": {"primary": "ppv"},
        "reference": {"reference": {"race": "c"}},
        "within": {"within": "job"},
        "control": {"control": "income"},
        "explore": {"explore": "site"},
        "tolerance": {"tolerance": {"accuracy": 0.03}},
        "guidelines": {"standard": "uniform-guidelines"},
        "ll144": {"standard": "nyc-ll144"},
        "lending": {"standard": "fair-lending"},
        "eu": {"standard": "eu-ai-act"},
        "health": {"standard": "section-1557"},
        "every": {"date_column": "day", "every": "quarter"},
        "previous": {"previous": earlier()},
        "decision_name": {"decision_name": "picked"},
        "outcome_name": {"outcome_name": "did well"},
        "label": {"label": {"race": "racial group"}},
        "suppress_below": {"suppress_below": 20},
    }


def pairs():
    """Those that do not give one option two values."""
    own = options()
    return [
        (a, b)
        for a, b in combinations(own, 2)
        if all(str(own[a][key]) == str(own[b][key]) for key in own[a].keys() & own[b].keys())
    ]


@cache
def record_with(*names):
    """Or the refusal. Then what it warns of."""
    chosen = BASE | RULE
    for name in names:
        chosen |= options()[name]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        try:
            return audit(table(), **chosen).record, " ".join(str(w.message) for w in caught)
        except AuditError as error:
            return error, ""


def _figures(record):
    return record.model_dump(exclude={"settings", "provenance"})


def faults(pair):
    record, notes = record_with(*pair)
    if isinstance(record, AuditError):
        named = {key.replace("_", "-") for name in pair for key in options()[name]}
        names_one = any(key in record.with_flags for key in named) or "previous" in pair
        return [] if names_one else [f"a vague refusal: {record}"]
    found = [
        f"{name} is ignored"
        for name, other in (pair, pair[::-1])
        if isinstance(alone := record_with(other)[0], Record)
        and _figures(alone) == _figures(record)
        and "has no effect" not in notes
        and (name, other) not in IMPLIED
    ]
    if Record.model_validate_json(record.model_dump_json()) != record:
        found.append("the record does not open as it was saved")
    if "nan" in Documents(record, Layout()).page(for_print=True).replace("%", " ").split():
        found.append("the report prints nan")
    return found + _wrong_rates(record)


def _wrong_rates(record):
    """Against pandas, where each row is counted."""
    settings, rows = record.settings, table()
    if settings.task or (settings.id and settings.aggregate != "none") or record.withheld:
        return []
    rows = rows[rows.site.isin(settings.only.get("site", rows.site))]
    rows = rows[~rows.site.isin(settings.drop.get("site", []))]
    if settings.decision:
        flagged = rows[settings.decision].isin(settings.flagged or ["yes", "A"])
    else:
        flagged = rows.risk.le(0.5) if settings.lower_is_positive else rows.score.ge(0.5)
    mass = (rows.w if settings.weight else 1) * (rows.n if settings.count else rows.n**0)
    own = (rows.race == "b") & (rows.hispanic.str.startswith("Not") | (not settings.ethnicity))
    key = ("current", "positive_rate", "b")
    found = next(
        row.value for row in record.metrics if (row.strategy, row.metric, row.group) == key
    )
    expected = np.average(flagged[own], weights=mass[own])
    return [] if np.isclose(found, expected) else [f"b's rate is {found}, not {expected}"]


def _tried(pair):
    try:
        return faults(pair), isinstance(record_with(*pair)[0], AuditError)
    except Exception as error:
        return [f"a crash: {error!r}"], False


if __name__ == "__main__":
    chosen = [pair for pair in pairs() if not sys.argv[1:] or set(pair) & set(sys.argv[1:])]
    refused = 0
    with ProcessPoolExecutor() as pool:
        for pair, (found, is_refused) in zip(
            chosen, pool.map(_tried, chosen, chunksize=8), strict=True
        ):
            refused += is_refused
            for fault in found:
                print(f"{' + '.join(pair)}: {fault}", flush=True)
    print(f"{len(chosen):,} pairs, of which {refused} were refused")
