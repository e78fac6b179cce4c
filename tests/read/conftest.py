import itertools
import shutil
import warnings
from collections import Counter
from functools import partial

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from fairness_audit.read import read, reader
from fairness_audit.settings.model import Settings


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    sql = pytest.importorskip("pyspark.sql", reason="pyspark is not installed")
    if not shutil.which("java"):
        pytest.skip("Spark needs Java, which is not installed")
    options = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.sql.shuffle.partitions": "3",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
    }
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # pyspark's own, at start-up
        session = sql.SparkSession.builder.master("local[2]").config(map=options).getOrCreate()
    yield session
    session.stop()


# pyspark leaves its sockets to the garbage collector.
SPARK = pytest.param(
    "spark",
    marks=pytest.mark.filterwarnings(
        "ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning"
    ),
)


@pytest.fixture
def source_in(request, tmp_path, monkeypatch):
    """Gives a pandas frame to the reader by the way that is named."""
    numbers = itertools.count()
    connections = []  # in DuckDB 1.3, a relation does not keep its connection open

    def run(way, frame):
        if way == "memory":
            return frame
        if way == "duckdb":
            connections.append(duckdb.connect())
            return connections[-1].from_arrow(pa.table(frame))
        path = tmp_path / f"{next(numbers)}.parquet"
        frame.to_parquet(path, coerce_timestamps="us")
        if way == "spark":
            return request.getfixturevalue("spark").read.parquet(str(path)).repartition(4)
        monkeypatch.setattr(reader, "MOST_ROWS_IN_MEMORY", 0)
        return path

    return run


@pytest.fixture(params=["duckdb", SPARK])
def engine(request, source_in):
    return partial(source_in, request.param)


@pytest.fixture(params=["memory", "large file", "duckdb", SPARK])
def anywhere(request, source_in):
    return partial(source_in, request.param)


@pytest.fixture
def read_text(tmp_path):
    """Read text as a file, with columns s and g unless others are named."""

    def run(text, name="t.csv", **options):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read(path, Settings(**{"score": "s", "group": ["g"], **options}))

    return run


@pytest.fixture
def read_columns():
    """Read a frame whose columns are named after their roles."""

    def run(options=None, **columns):
        roles = {name: name for name in columns if name in Settings.model_fields}
        frame = pd.DataFrame({"score": 0.5, **columns})
        given = {name: value for name, value in (options or {}).items() if value is not None}
        return read(frame, Settings(**{"score": "score", **roles, **given}))

    return run


@pytest.fixture(scope="session")
def names():
    """Each entry's label, with None where it is not known."""
    return lambda grouping: [(*grouping.labels, None)[code] for code in grouping.codes]


@pytest.fixture(scope="session")
def census(names):
    """People and weights by everything that sets them apart, however the entries are cut."""

    def run(people):
        groupings = [*people.attributes, *filter(None, (people.stratum, people.period))]
        columns = [people.score, people.outcome, people.decision]
        keys = [*map(names, groupings), *(c.tolist() for c in columns if c is not None)]
        totals = {}
        for name in ("count", "weight", "weight_squares"):
            values = getattr(people, name)
            totals[name] = Counter()
            for index, key in enumerate(zip(*keys, strict=True)):
                totals[name][key] += float(name == "count") if values is None else values[index]
        ledger = people.data.model_dump(exclude={"name", "sha256"})
        ledger["notes"] = [note for note in ledger["notes"] if note["code"] != "several_files"]
        return totals, [grouping.labels for grouping in groupings], ledger

    return run


@pytest.fixture(scope="session")
def messy():
    """Every kind of blank and spelling. Weights are eighths, so that their sums are exact."""
    rng = np.random.default_rng(0)
    rows = 600
    person = rng.integers(0, 200, rows)

    def pick(*values):
        return [values[index] for index in rng.integers(0, len(values), rows)]

    races = np.array(["Asian", "Black", 'it\'s "x"', "Unknown"])[person % 4]
    return pd.DataFrame(
        {
            "the.score": np.where(rng.random(rows) < 0.1, np.nan, rng.random(rows) ** 4),
            "y": pick("yes", "No", "no", None),
            "d": pick(1.0, 0.0, 0.0, 0.0, None),
            'ra"ce`': [
                rng.choice([race, race, race.upper(), f" {race}", "", "NA"]) for race in races
            ],
            "age": np.where(person % 17, person % 60 + 10.0, np.nan),
            "job": person % 3,
            "person": [f" p{p}" if p % 50 else "NULL" for p in person],
            "w": np.where(person % 31, person % 9 / 8, np.nan),
            "n": pick(0, 1, 2, 5, None),
            "seen": pd.to_datetime(pick("2026-01-31 23:00", "2026-04-02 10:00", None)),
            "typed": pick("31/01/2026 10:15", "02/04/2026", ""),
        }
    )
