"""Tables to time. This file is also imported in the peers' environments."""

import numpy as np
import pandas as pd

COLUMNS = {"score": "score", "outcome": "outcome", "group": "group"}


def people(rows, groups=12, seed=0):
    """Distinct, calibrated scores; groups of unequal size and prevalence, named in text."""
    rng = np.random.default_rng(seed)
    shares = 1 / np.arange(3, groups + 3)
    codes = rng.choice(groups, rows, p=shares / shares.sum())
    score = 1 / (1 + np.exp(-rng.normal(codes / groups - 0.8, 1.3)))
    names = pd.Series([f"Group {code + 1}" for code in range(groups)])
    return pd.DataFrame(
        {
            "score": score,
            "outcome": (rng.random(rows) < score).astype(int),
            "decision": (score >= 0.5).astype(int),
            "group": names.take(codes).array,
        }
    )


def crossed(rows, groups, others=0):
    """With a second attribute of so many groups, if any."""
    table = people(rows, groups)
    names = pd.Series([f"Kind {code + 1}" for code in range(others)])
    codes = np.random.default_rng(1).integers(0, others or 1, rows)
    return table.assign(other=names.take(codes).array) if others else table


def write_parquet(path, rows, groups=12):
    import pyarrow as pa
    import pyarrow.parquet as pq

    parts = (
        pa.Table.from_pandas(people(min(rows, 5_000_000), groups, seed))
        for seed in range(max(rows // 5_000_000, 1))
    )
    first = next(parts)
    with pq.ParquetWriter(path, first.schema) as writer:
        writer.write_table(first)
        for part in parts:
            writer.write_table(part)
