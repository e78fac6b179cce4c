import numpy as np
import pandas as pd
import pytest

from fairness_audit import audit

COLUMNS = {"score": "score", "outcome": "outcome", "group": "race"}
IN_USE = {**COLUMNS, "cutoff": 0.5, "strategy": "current", "flag_means": "benefit"}


def _table(seed, sizes=None, *, wrong=None, lowered=None):
    """Accuracy is 75%. `wrong` and `lowered` spoil so much of a group's outcomes or flags."""
    rng, sizes = np.random.default_rng(seed), sizes or {"a": 2000, "b": 2000}
    race = np.repeat(list(sizes), list(sizes.values()))
    score = rng.random(len(race))
    for group, share in (lowered or {}).items():
        score[(race == group) & (score >= 0.5) & (rng.random(len(race)) < share)] -= 0.5
    outcome = rng.random(len(race)) < score
    for group, share in (wrong or {}).items():
        spoilt = (race == group) & (rng.random(len(race)) < share)
        outcome[spoilt] = score[spoilt] < 0.5
    return pd.DataFrame({"race": race, "score": score, "outcome": outcome.astype(int)})


@pytest.fixture(scope="session")
def table():
    return _table


@pytest.fixture(scope="session")
def audited():
    def run(frame, quarter=None, **options):
        period = quarter and f"2026 Q{quarter}"
        return audit(frame, **{**IN_USE, "period": period, "date": "2027-01-05", **options})

    return run


@pytest.fixture(scope="session")
def steady(audited):
    return [audited(_table(quarter), quarter) for quarter in (1, 2, 3)]


@pytest.fixture(scope="session")
def by_quarter(audited):
    def run(frames, **options):
        dated = [frame.assign(day=f"2026 Q{q}") for q, frame in enumerate(frames, 1)]
        return audited(pd.concat(dated), date_column="day", every="quarter", **options)

    return run
