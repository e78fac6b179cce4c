"""Tables for tests, and short ways to read a result."""

from pathlib import Path

import numpy as np
import pandas as pd

ROOT = Path(__file__).parents[1]
STRATA = ROOT / "audit" / "examples" / "strata.csv"
COLUMNS = {"score": "score", "outcome": "outcome", "group": "group"}
AWKWARD_NAMES = ["<b>x</b>", "$10% - $20%", "_other", "=1+1", "a|b", "{{7*7}}"]


def people(size=400, groups="abc", seed=0, decimals=None):
    """Calibrated scores, with a prevalence that rises from one group to the next."""
    rng = np.random.default_rng(seed)
    codes = rng.permutation(np.arange(size) % len(groups))
    score = 1 / (1 + np.exp(-rng.normal(codes / len(groups) - 0.5, 1.2)))
    return pd.DataFrame(
        {
            "score": score if decimals is None else score.round(decimals),
            "outcome": (rng.random(size) < score).astype(int),
            "group": np.array(list(groups))[codes],
            "sex": rng.choice(["F", "M"], size),
        }
    )


def selected(**groups):
    """Decisions from each group's (selected, people)."""
    rows = [(name, int(i < hits)) for name, (hits, size) in groups.items() for i in range(size)]
    return pd.DataFrame(rows, columns=["group", "hired"])


def cells(**groups):
    """Counted rows from each group's true negatives, false positives, misses and true positives."""
    rows = [(g, *divmod(cell, 2), n) for g, own in groups.items() for cell, n in enumerate(own)]
    return pd.DataFrame(rows, columns=["group", "outcome", "flagged", "people"])


def page_one(result):
    return sorted((f for f in result.record.findings if f.rank), key=lambda f: f.rank)


def text_of_page_one(result):
    return " ".join(f"{finding.headline} {finding.message}" for finding in page_one(result))


def row(rows, **fields):
    (found,) = (r for r in rows if all(getattr(r, key) == value for key, value in fields.items()))
    return found


def metric(result, strategy, name, group=None):
    return row(result.record.metrics, strategy=strategy, metric=name, group=group)


def spread(result, strategy, name, attribute="group"):
    return row(result.record.spreads, strategy=strategy, metric=name, attribute=attribute)


def findings(result, code, **fields):
    found = (f for f in result.record.findings if f.code == code)
    return [f for f in found if all(getattr(f, key) == value for key, value in fields.items())]


def thresholds(result, strategy):
    rules = (rule for rule in result.record.rules if rule.strategy == strategy)
    return {rule.group: (rule.operator, rule.threshold) for rule in rules}


def flags(frame, result, strategy):
    """Apply a record's rule to rows with plain comparisons."""
    rules = thresholds(result, strategy)
    compare = {">": np.greater, ">=": np.greater_equal, "<": np.less, "<=": np.less_equal}
    own = (rules.get(group, rules[None]) for group in frame.group)
    return np.array([compare[op](s, cut) for s, (op, cut) in zip(frame.score, own, strict=True)])


def figures(result):
    """Everything in a record that does not depend on how the table was supplied."""
    return result.record.model_dump(exclude={"data", "settings", "provenance"})


def contents(folder):
    """Every file under a folder that is not hidden, by its path."""
    paths = (path.relative_to(folder) for path in Path(folder).rglob("*") if path.is_file())
    shown = (path for path in paths if not path.parts[0].startswith("."))
    return {path.as_posix(): Path(folder, path).read_bytes() for path in shown}
