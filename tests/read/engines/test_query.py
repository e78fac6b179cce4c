"""Counting in an engine gives what reading in memory gives."""

from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

from fairness_audit.errors import AuditError
from fairness_audit.read import read, reader
from fairness_audit.read.engines import query
from fairness_audit.settings.model import Settings

BASE = {"score": "the.score", "outcome": "y", "group": ['ra"ce`', "age"], "bins": {"age": [25, 40]}}
CASES = {
    "plain": {},
    "everything": {
        "decision": "d",
        "count": "n",
        "weight": "w",
        "within": "job",
        "date_column": "seen",
        "every": "quarter",
        "unknown": ["30", "na"],
    },
    "decisions": {"score": None, "decision": "d", "date_column": "typed", "every": "month"},
    "mean": {
        "id": "person",
        "weight": "w",
        "decision": "d",
        "date_column": "seen",
        "every": "month",
    },
    "median": {"id": "person", "aggregate": "median"},
    "max": {"id": "person", "aggregate": "max"},
    "min": {"id": "person", "aggregate": "min"},
}


def relation(frame):
    return duckdb.from_arrow(pa.table(frame))


@pytest.mark.parametrize("case", ["everything", "decisions", "mean", "median"])
def test_an_engine_equals_memory(engine, messy, census, case):
    settings = Settings(**BASE | CASES[case])
    assert census(read(engine(messy), settings)) == census(read(messy, settings))


def test_many_groups(engine, census):
    frame = pd.DataFrame({"s": 0.5, "g": [f"g{n % 300}" if n % 7 else None for n in range(900)]})
    settings = Settings(score="s", group="g")
    assert census(read(engine(frame), settings)) == census(read(frame, settings))


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_large_files_equal_memory(messy, census, tmp_path, monkeypatch, suffix, case):
    settings = Settings(**BASE | CASES[case])
    lake = tmp_path / "it's [a] lake"
    for job, part in messy.groupby("job"):
        (lake / f"job={job}").mkdir(parents=True)
        write = getattr(part.drop(columns="job"), f"to_{suffix}")
        write(lake / f"job={job}" / f"part.{suffix}", index=False)
    (lake / "_SUCCESS").touch()
    expected = census(read(messy, settings))
    assert census(read(lake, settings)) == expected
    monkeypatch.setattr(reader, "MOST_ROWS_IN_MEMORY", 100)
    counted = read(lake, settings)
    assert counted.count is not None
    assert census(counted) == expected


@pytest.mark.parametrize("zone", ["America/New_York", "-05:00"])
def test_large_parquet_keeps_its_time_zone(tmp_path, monkeypatch, zone):
    seen = pd.to_datetime(["2026-03-31 23:00", "2026-01-01 00:30"]).tz_localize(zone)
    pd.DataFrame({"s": 0.5, "seen": seen}).to_parquet(tmp_path / "t.parquet")
    monkeypatch.setattr(reader, "MOST_ROWS_IN_MEMORY", 0)
    settings = Settings(score="s", date_column="seen", every="month")
    assert read(tmp_path / "t.parquet", settings).period.labels == ("2026-01", "2026-03")


def test_a_large_folder_needs_the_columns_in_every_file(tmp_path, monkeypatch):
    pd.DataFrame({"s": [0.1], "g": ["a"]}).to_parquet(tmp_path / "a.parquet")
    pd.DataFrame({"s": [0.1]}).to_parquet(tmp_path / "b.parquet")
    monkeypatch.setattr(reader, "MOST_ROWS_IN_MEMORY", 0)
    with pytest.raises(AuditError, match=r'b\.parquet.*no column "g"'):
        read(tmp_path, Settings(score="s", group=["g"]))


def awkward_scores():
    rng = np.random.default_rng(1)
    round_ones = np.concatenate(
        [np.arange(101) / 100, 10.0 ** np.arange(-12, 7), 1 - 10.0 ** -np.arange(1, 14)]
    )
    near = [np.nextafter(round_ones, np.inf), np.nextafter(round_ones, -np.inf)]
    near += [round_ones * (1 + side * 10.0**-power) for side in (1, -1) for power in (4, 6, 13)]
    scores = np.concatenate([round_ones, *near, rng.random(3000), 10 ** rng.uniform(-9, 6, 1000)])
    return np.concatenate([scores, -scores[:1500], [np.nan]])


@pytest.mark.parametrize("direction", [1, -1])
def test_every_count_on_the_grid_is_exact(engine, monkeypatch, direction):
    monkeypatch.setattr(query, "MOST_ENTRIES", 100)
    scores = awkward_scores()
    keep = direction * np.random.default_rng(2).choice(scores[:-1], 200)
    settings = Settings(score="s", lower_is_positive=direction < 0)
    people = read(engine(pd.DataFrame({"s": scores})), settings, keep=keep.tolist())
    assert people.data.score_digits == 3
    assert people.data.rows_used == len(scores) - 1
    assert {0.07, 0.29, 1e-9, 0.999999} <= set(people.score)
    on_grid, true = direction * people.score, direction * scores
    assert set(keep) <= set(on_grid)
    for threshold in on_grid:
        assert people.count[on_grid > threshold].sum() == (true > threshold).sum()


@pytest.mark.parametrize(
    ("make", "digits"),
    [(lambda u: u * 1e-8, 3), (lambda u: 1 - u * 1e-7, 3), (lambda u: 1e6 + u, 10)],
    ids=["near zero", "near one", "offset"],
)
def test_crowded_scores_keep_their_detail(monkeypatch, make, digits):
    monkeypatch.setattr(query, "MOST_ENTRIES", 5000)
    scores = make(np.random.default_rng(3).random(30_000))
    people = read(relation({"s": scores}), Settings(score="s"))
    assert people.data.score_digits == digits
    assert 900 < len(people.score) <= 5000


def test_persons_are_combined_before_the_grid(messy, monkeypatch):
    settings = Settings(**BASE | CASES["mean"])
    exact = read(messy, settings)
    monkeypatch.setattr(query, "MOST_ENTRIES", 10)
    counted = read(relation(messy), settings)
    assert counted.data == exact.data.model_copy(update={"score_digits": 3})
    for point in counted.score:
        assert (
            counted.weight[counted.score > point].sum() == exact.weight[exact.score > point].sum()
        )


def test_few_distinct_scores_stay_exact(monkeypatch):
    monkeypatch.setattr(query, "MOST_ENTRIES", 5000)
    rng = np.random.default_rng(4)
    scores = rng.choice(rng.random(300), 30_000)
    people = read(relation({"s": scores}), Settings(score="s"))
    assert people.data.score_digits is None
    assert set(people.score) == set(scores)


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"s": ["0.5", "high"]}, {}, '"s".*"high".*not a plain number'),
        ({"s": [0.5, np.inf]}, {}, '"inf".*infinite'),
        ({"s": [0.5, 0.5, 0.5], "n": [1, 1.5, 2]}, {"count": "n"}, '"1.5".*--weight'),
        ({"s": [0.5, 0.5], "w": [1, -1]}, {"weight": "w"}, '"-1".*negative'),
        ({"s": pa.array([], pa.float64())}, {}, "no rows"),
        ({"s": [0.5], "g": [[1]]}, {"group": "g"}, "lists or records"),
        ({"s": [0.5] * 30_000, "g": range(30_000)}, {"group": "g"}, "looks like a name"),
        ({"t": [0.5]}, {}, 'no column "s"'),
    ],
)
def test_bad_relations(columns, options, message):
    with pytest.raises(AuditError, match=message):
        read(relation(columns), Settings(score="s", **options))


def test_a_query_that_fails_gives_a_message():
    failing = duckdb.sql("SELECT ('x' || range)::DOUBLE AS s FROM range(3)")
    with pytest.raises(AuditError, match="could not be counted"):
        read(failing, Settings(score="s"))


def test_sql_types(names):
    table = duckdb.sql(
        "SELECT s::FLOAT AS s, s::DECIMAL(9, 4) AS w, s > 0.5 AS y, g::ENUM('b', 'a') AS g, "
        "DATE '2026-05-01' AS day, uuid() AS id FROM (VALUES (0.7, 'b')) t(s, g)"
    )
    options = {"date_column": "day", "every": "quarter", "cutoff": "0.7", "id": "id"}
    people = read(table, Settings(score="s", weight="w", outcome="y", group="g", **options))
    assert (people.score[0], people.weight[0], people.outcome[0]) == (0.7, 0.7, 1)
    assert (names(people.attributes[0]), names(people.period)) == (["b"], ["2026 Q2"])


def test_decimal_outcomes(anywhere):
    outcomes = pd.array(list(map(Decimal, "0110")), pd.ArrowDtype(pa.decimal128(38, 10)))
    people = read(
        anywhere(pd.DataFrame({"y": outcomes, "g": outcomes})), Settings(outcome="y", group="g")
    )
    assert set(zip(people.outcome, people.attributes[0].codes, strict=True)) == {(0, 0), (1, 1)}
    assert people.attributes[0].labels == ("0", "1")


def test_zoned_nanoseconds(tmp_path, monkeypatch):
    seen = pd.to_datetime(["2026-03-31 23:59:59.999999999"]).tz_localize("America/New_York")
    frame = pd.DataFrame({"s": 0.5, "seen": seen})
    frame.to_parquet(tmp_path / "t.parquet")
    monkeypatch.setattr(reader, "MOST_ROWS_IN_MEMORY", 0)
    connection = duckdb.connect()
    connection.execute("SET TimeZone = 'America/New_York'")
    settings = Settings(score="s", date_column="seen", every="month")
    for source in (frame, tmp_path / "t.parquet", connection.from_arrow(pa.table(frame))):
        assert read(source, settings).period.labels == ("2026-03",)


@pytest.mark.parametrize("most", [0, 100], ids=["large", "small"])
def test_awkward_parquet(tmp_path, monkeypatch, most):
    monkeypatch.setattr(reader, "MOST_ROWS_IN_MEMORY", most)

    def scores(*tables, **options):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        folder.mkdir()
        for number, table in enumerate(tables):
            pyarrow.parquet.write_table(table, folder / f"{number}.parquet")
        return sorted(read(folder, Settings(**{"score": "Score", **options})).score)

    assert scores(pa.table({"score": [0.1], "Score": [0.9]})) == [0.9]
    assert scores(pa.table([[0.1], [0.1]], ["Score", "Score"])) == [0.1]
    assert scores(pa.table({"Score": np.float16([0.8, 0.5])}), cutoff=0.8) == [0.5, 0.8]
    assert scores(pa.table({"Score": [0.1]}), pa.table({" score": [0.2]})) == [0.1, 0.2]
    mixed = pa.table({"Score": np.float32([0.7])}), pa.table({"Score": [0.2]})
    assert scores(*mixed, cutoff=0.7) == [0.2, 0.7]
    labels = pa.table({"Score": np.float16([0.5]), "g": pa.array([0], pa.decimal128(38, 10))})
    pyarrow.parquet.write_table(labels, tmp_path / "g.parquet")
    people = read(tmp_path / "g.parquet", Settings(score="Score", group="g"))
    assert people.attributes[0].labels == ("0",)
    with pytest.raises(AuditError, match="their values differ"):
        scores(pa.table([[0.1], [0.2]], ["Score", "Score"]))


def test_single_precision_meets_the_edge_of_its_band(anywhere):
    frame = pd.DataFrame({"g": np.float32([0.7])})
    people = read(anywhere(frame), Settings(group="g", bins="g=0.7"))
    assert people.attributes[0].labels == ("0.7 and over",)


@pytest.mark.parametrize(
    "setting",
    [
        "default_order = 'DESC'",
        "default_null_order = 'NULLS_FIRST'",
        "default_collation = 'nocase'",
    ],
)
def test_a_connections_settings_change_nothing(messy, census, setting):
    frame = messy.assign(person=messy.person.where(messy.index % 2 == 0, messy.person.str.upper()))
    frame["w"] = 1
    connection = duckdb.connect()
    connection.execute(f"SET {setting}")
    settings = Settings(**BASE | CASES["mean"] | {"aggregate": "median"})
    table = connection.from_arrow(pa.table(frame))
    assert census(read(table, settings)) == census(read(frame, settings))


def test_twin_columns_in_an_engine(engine):
    source = engine(pd.DataFrame({"a": [0.5, None], "b": [0.5, 0.1]}))
    select = getattr(source, "selectExpr", lambda *picks: source.project(", ".join(picks)))
    assert read(select("a AS s", "a AS s"), Settings(score="s")).score.tolist() == [0.5]
    with pytest.raises(AuditError, match="their values differ"):
        read(select("a AS s", "b AS s"), Settings(score="s"))


def test_a_column_that_duckdb_renamed():
    with pytest.raises(AuditError, match='renamed it "Score_1"'):
        read(relation({"score": [0.1], "Score": [0.9]}), Settings(score="Score"))


@pytest.mark.parametrize("role", ["group", "within", "outcome"])
def test_the_longest_name(anywhere, role):
    settings = Settings(**{role: "g"}, positive="a")
    assert read(anywhere(pd.DataFrame({"g": ["a", "x" * 1000]})), settings).data.people == 2
    with pytest.raises(AuditError, match="99,000 characters, where a label may have 1,000"):
        read(anywhere(pd.DataFrame({"g": ["a", "x" * 99_000]})), settings)
