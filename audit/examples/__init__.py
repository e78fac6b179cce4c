"""The examples behind `fairness-audit demo`. All their people are simulated."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Example:
    folder: str
    file_name: str
    table: Callable[[], bytes]
    options: dict[str, Any]
    joined: tuple[str, Callable[[], bytes]] | None = None  # a second file's name, and its table
    keeps_table: bool = True  # beside the report, to try other commands on


def _simulated(name: str) -> Callable[[], bytes]:
    def table() -> bytes:
        from . import simulate

        return bytes(getattr(simulate, name)().to_csv(index=False, lineterminator="\n").encode())

    return table


_SIMULATED = "Simulated data. It describes no real people, and no real system."

EXAMPLES = {
    "thresholds": Example(
        "demo",
        "strata.csv",
        Path(__file__).with_name("strata.csv").read_bytes,
        {
            "score": "score",
            "outcome": "outcome",
            "group": "group",
            "system": "Worked example (simulated)",
            "data_source": "Simulated after the post “Adjusting classification threshold by "
            "strata”, and scored by a logistic regression.",
        },
        keeps_table=False,
    ),
    "hiring": Example(
        "hiring",
        "simulated-hiring.csv",
        _simulated("hiring"),
        {
            "on": "applicant",
            "drop": {"status": "Duplicate"},
            "recode": {"sex": {"F": "Female", "M": "Male"}},
            "ethnicity": "hispanic",
            "stage": ["screen", "test", "interview"],
            "decision_name": "hired",
            "group": ["race", "sex"],
            "within": "job",
            "standard": ["uniform-guidelines", "nyc-ll144"],
            "system": "Hiring process (simulated)",
            "purpose": "Screens, tests and interviews applicants.",
            "data_source": _SIMULATED,
        },
        joined=("simulated-demographics.csv", _simulated("demographics")),
    ),
    "lending": Example(
        "lending",
        "simulated-lending.csv",
        _simulated("lending"),
        {
            "score": ["credit_score", "with_postcode", "with_cash_flow"],
            "outcome": "defaulted",
            "cutoff": "<620",
            "decision_name": "declined",
            "label": {
                "credit_score": "credit score",
                "with_postcode": "postcode model",
                "with_cash_flow": "cash-flow model",
                "debt_ratio": "debt ratio",
                **{f"pr_{name.lower()}": name for name in ("White", "Black", "Hispanic", "Asian")},
            },
            "flag_means": "harm",
            "group": ["sex"],
            "probable_group": {"race": ["pr_white", "pr_black", "pr_hispanic", "pr_asian"]},
            "reference": {"race": "White", "sex": "Male"},
            "control": ["income", "debt_ratio", "purpose"],
            "strategy": ["best-single"],
            "cost_fn": 3,
            "tolerance": {"false_positive_rate": 0.1},
            "standard": ["fair-lending"],
            "system": "Loan approval (simulated)",
            "purpose": "Declines applicants who are likely to default.",
            "data_source": _SIMULATED,
        },
    ),
    "hospital": Example(
        "hospital",
        "simulated-hospital.csv",
        _simulated("hospital"),
        {
            "score": "risk",
            "outcome": "readmitted",
            "cutoff": 0.25,
            "flag_means": "benefit",
            "decision_name": "offered follow-up",
            "group": ["race", "sex"],
            "id": "patient",
            "aggregate": "none",
            "explore": ["age", "ward"],
            "standard": ["section-1557"],
            "system": "Readmission risk (simulated)",
            "purpose": "Chooses the patients who get a follow-up call.",
            "data_source": _SIMULATED,
        },
    ),
}
