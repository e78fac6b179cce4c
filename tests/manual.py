"""Run the examples of a page of the manual, in the current folder."""

import re
import shlex
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from fairness_audit.cli import main
from tests.tables import people


def blocks(page):
    return re.findall(
        r"^```(python|console|toml)\n(.*?)^```",
        page.read_text(encoding="utf-8"),
        re.MULTILINE | re.DOTALL,
    )


def write_tables():
    rng = np.random.default_rng(0)
    frame = people(1200, ["Asian", "Black", "White"], decimals=3).rename(columns={"group": "race"})
    frame = frame.assign(
        sex=frame.sex.map({"F": "Female", "M": "Male"}),
        patient=np.arange(1200),
        screened=pd.Timestamp("2026-01-01") + pd.to_timedelta(rng.integers(0, 365, 1200), "D"),
        job=rng.choice(["Engineer", "Support"], 1200),
        hired=(frame.score > 0.55).astype(int),
        age=rng.integers(18, 80, 1200),
    )
    frame.to_csv("scores.csv", index=False)
    for quarter, rows in frame.groupby(frame.screened.dt.quarter):
        rows.to_csv(f"q{quarter}.csv", index=False)


def run_examples(page):
    """Returns the names that its Python has defined."""
    names = {}
    for language, code in blocks(page):
        if language == "toml":
            Path("audit.toml").write_text(code, encoding="utf-8")
        elif language == "python":
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Kept the earlier ")
                exec(code, names)
        else:
            for line in code.replace("\\\n", " ").splitlines():
                if line.startswith("fairness-audit "):
                    allowed = (0, 1, 3) if "--gate" in line or "--config" in line else (0,)
                    assert main(shlex.split(line, comments=True)[1:]) in allowed, line
    return names
