"""Invented people. The gaps between groups are made up, to give the reports work to do."""

import numpy as np
import pandas as pd
from scipy.special import expit

_RACES = ("white", "black", "hispanic", "asian")
_SHARES = (0.48, 0.2, 0.2, 0.12)
_JOBS = {"Analyst": 0.2, "Driver": 0.2, "Sales": 0.25, "Support": 0.2, "Technician": 0.15}
_ASKED = ["sex", "race", "hispanic"]


def _applicants(people: int = 9000) -> pd.DataFrame:
    """One step is uneven: the test for technicians, which women pass less often."""
    rng = np.random.RandomState(144)  # the older generator's draws never change between releases
    sex = rng.choice(["F", "M", "Prefer not to say"], people, p=(0.48, 0.48, 0.04))
    job = rng.choice(list(_JOBS), people, p=list(_JOBS.values()))
    columns = {
        "applicant": [f"A{number:05}" for number in range(1, people + 1)],
        "status": rng.choice(["Closed", "Duplicate"], people, p=(0.99, 0.01)),
        "job": job,
        "sex": sex,
        "race": rng.choice(
            ["White", "Black", "Asian", "Declined"], people, p=(0.54, 0.24, 0.17, 0.05)
        ),
        "hispanic": rng.choice(["Yes", "No"], people, p=(0.2, 0.8)),
    }
    test = np.where((job == "Technician") & (sex == "F"), 0.4, 0.75)
    still_in = np.ones(people, bool)
    for step, chance in (("screen", 0.8), ("test", test), ("interview", 0.6)):
        result = np.where(rng.random_sample(people) < chance, "Pass", "Fail")
        result = np.where(rng.random_sample(people) < 0.02, "Withdrew", result)
        columns[step] = np.where(still_in, result, "")
        still_in &= result == "Pass"
    # The screening tool ranks everyone, and passes its two best tiers.
    tier = np.where(columns["screen"] == "Pass", rng.choice(["A", "B"], people), "C")
    return pd.DataFrame(columns | {"tier": np.where(columns["screen"] == "Withdrew", "", tier)})


def hiring() -> pd.DataFrame:
    return _applicants().drop(columns=_ASKED)


def demographics() -> pd.DataFrame:
    """Kept apart, in another order, and not given by everyone."""
    answered = _applicants()[["applicant", *_ASKED]].sample(frac=0.97, random_state=144)
    return answered.reset_index(drop=True)


def lending(people: int = 12_000) -> pd.DataFrame:
    """A thin file marks some groups down. Cash flow mends that, and a postcode adds to it.

    No one's race is recorded. Each has the chances that a surname and an area would give.
    """
    rng = np.random.RandomState(620)
    evidence = rng.gamma(0.45 * np.array(_SHARES), size=(people, len(_SHARES))) + 1e-9
    chances = evidence / evidence.sum(axis=1, keepdims=True)
    race = (rng.random_sample((people, 1)) > chances.cumsum(axis=1)[:, :-1]).sum(axis=1)
    income = np.exp(rng.normal(4.2, 0.4, people) + np.array([0, -0.16, -0.12, 0.05])[race])
    debt = rng.normal(34, 8, people).clip(5, 70)
    ability = rng.normal(680, 52, people) + 60 * (np.log(income) - 4.2) - 3 * (debt - 34)
    thin_file, noise = np.array([0, -36, -18, 0])[race], rng.normal(0, 22, people)
    scores = {
        "credit_score": ability + thin_file + noise + 8,
        "with_postcode": ability + 1.6 * thin_file + noise + rng.normal(14, 10, people),
        "with_cash_flow": ability + 0.15 * thin_file + 0.8 * noise + rng.normal(0, 12, people),
    }
    days = pd.to_timedelta(np.sort(rng.randint(0, 365, people)), "D")
    return pd.DataFrame(
        {
            "applied": pd.Timestamp("2026-01-01") + days,
            "sex": rng.choice(["Female", "Male"], people),
            **{f"pr_{name}": own.round(3) for name, own in zip(_RACES, chances.T, strict=True)},
            "income": income.round().astype(int),
            "debt_ratio": debt.round().astype(int),
            "purpose": rng.choice(["Car", "Home", "Other"], people),
            **{name: own.clip(300, 850).round().astype(int) for name, own in scores.items()},
            "defaulted": (rng.random_sample(people) < expit((575 - ability) / 35)).astype(int),
            "apr": (9 - (scores["credit_score"] - 680) / 40 + rng.gamma(2, 0.4, people)).round(2),
        }
    )


def hospital(encounters: int = 30_000) -> pd.DataFrame:
    """The score ranks the oldest patients poorly, and from September runs low for one group."""
    rng = np.random.RandomState(1557)
    patient = rng.randint(0, encounters * 2 // 3, encounters)
    race = rng.choice(["White", "Black", "Hispanic", "Asian"], encounters, p=_SHARES)[patient]
    age, day = rng.randint(18, 95, encounters)[patient], np.sort(rng.randint(0, 365, encounters))
    risk = rng.normal(-1.6, 0.8, encounters)[patient] + rng.normal(0, 0.8, encounters)
    seen = np.where(age < 80, risk, rng.normal(-1.9, 1, encounters))
    return pd.DataFrame(
        {
            "patient": patient + 1,
            "discharged": pd.Timestamp("2026-01-01") + pd.to_timedelta(day, "D"),
            "race": race,
            "sex": rng.choice(["Female", "Male"], encounters)[patient],
            "age": age,
            "ward": rng.choice(["Cardiology", "Medicine", "Surgery"], encounters),
            "risk": expit(seen - 0.7 * ((race == "Black") & (day >= 243))).round(3),
            "readmitted": (rng.random_sample(encounters) < expit(risk)).astype(int),
        }
    )
