"""Whatever comes in, the reader ends in a sound result or an AuditError."""

import datetime
import gzip
import json
import random
from contextlib import suppress
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from fairness_audit.errors import AuditError
from fairness_audit.export import write_with_decisions
from fairness_audit.read import describe_columns, read, read_for_decisions
from fairness_audit.settings.model import Settings

ROUNDS = 150
GOOD = {
    "s": [0.1, 0.5, 3],
    "y": [0, 1],
    "d": ["yes", "no"],
    "g": ["a", "A", "b"],
    "age": [20, 50],
    "id": [1, 2, 3],
    "n": [1, 2],
    "t": ["2026-01-13", "2025-07-01"],
}
ODD = [
    *(None, "", " ", "NA", "Total", "1,234", "0,5", "5%", "%", "e", "1e999", "-", "\0", "٣", "²"),
    *('"', "a\nb", "\ud800", "13/13/13", "0000", "Q9 2026", "9" * 400, 10**30, -1, 0, 1e300, True),
    *(float("nan"), float("inf"), [1], {"a": 1}, b"\xff", Decimal("NaN"), datetime.date.max, 1j),
]
OPTIONS = [
    *({"outcome": "y"}, {"decision": "d"}, {"id": "id"}, {"count": "n"}, {"weight": "n"}),
    *({"within": "age", "bins": "age=30"}, {"date_column": "t", "every": "month"}),
    *({"positive": "1"}, {"decimal": "comma"}, {"aggregate": "median"}, {"unknown": "20"}),
]


def table(rng):
    rows, rate = rng.choice([0, 1, 3, 9]), rng.choice([0, 0.03, 0.2])
    cells = {
        name: [rng.choice(ODD if rng.random() < rate else good) for _ in range(rows)]
        for name, good in GOOD.items()
    }
    return pd.DataFrame(cells, dtype=object)


def settings(rng):
    options = {key: value for some in rng.sample(OPTIONS, 4) for key, value in some.items()}
    return Settings(score="s", group=["g"], **options)


def damaged(content, rng):
    content = bytearray(content)
    for _ in range(rng.choice([0, 1, 4])):
        at = rng.randrange(len(content) + 1)
        content[at : at + rng.choice([0, 1, 1, 9])] = rng.choice(
            [b"", *map(bytes, zip(b'",;\n\r\0\xff9'))]
        )
    return content


def check(source, chosen):
    with suppress(AuditError):
        people = read(source, chosen)
        data = people.data
        assert data.rows_read == data.rows_used + sum(part.rows for part in data.left_out)
        assert np.isfinite(people.score).all()
        (groups,) = people.attributes
        assert set(groups.codes) | {len(groups.labels)} == set(range(len(groups.labels) + 1))
        data.model_dump_json()


def test_frames():
    for seed in range(ROUNDS * 3):
        rng = random.Random(seed)
        check(table(rng), settings(rng))


@pytest.mark.parametrize("suffix", ["csv", "csv.gz", "jsonl", "parquet", "xlsx"])
def test_files(tmp_path, suffix):
    path = tmp_path / f"t.{suffix}"
    for seed in range(ROUNDS):
        rng = random.Random(seed)
        frame, chosen = table(rng), settings(rng)
        text = frame.map(lambda cell: str(cell).encode(errors="replace").decode())
        if suffix == "jsonl":
            lines = (json.dumps(record, default=str) for record in frame.to_dict("records"))
            path.write_text("\n".join(lines))
        elif suffix in ("parquet", "xlsx"):
            (text.to_parquet if suffix == "parquet" else text.to_excel)(path)
        else:
            content = text.to_csv(index=False, sep=rng.choice(",;\t"), escapechar="\\").encode()
            path.write_bytes(gzip.compress(content, mtime=0) if "gz" in suffix else content)
        path.write_bytes(damaged(path.read_bytes(), rng))
        check(path, chosen)
        with suppress(AuditError):
            describe_columns(path, chosen)
        with suppress(AuditError):
            whole, scores, _ = read_for_decisions(path, chosen)
            assert len(whole) == len(scores)
            out = tmp_path / f"out.{rng.choice(['csv', 'jsonl', 'parquet', 'xlsx'])}"
            write_with_decisions(path, chosen, "flag", pd.array(scores > 0.4, "Int8"), out)
