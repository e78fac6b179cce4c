"""Frames of each library give one result."""

from decimal import Decimal

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from fairness_audit.errors import AuditError
from fairness_audit.read import read
from fairness_audit.settings.model import Settings

SETTINGS = Settings(
    score="the.score",
    outcome="y",
    decision="d",
    id="person",
    weight="w",
    group=['ra"ce`', "job"],
    date_column="seen",
    every="month",
)
FORMS = {
    "arrow": pa.table,
    "polars": pl.from_pandas,
    "lazy polars": lambda frame: pl.from_pandas(frame).lazy(),
    "polars categories": lambda frame: pl.from_pandas(frame).cast({pl.String: pl.Categorical}),
    "objects": lambda frame: frame.astype(object),
    "categories": lambda frame: frame.astype("category"),
    "nullable": lambda frame: frame.convert_dtypes(),
    "arrow-backed": lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    "index": lambda frame: frame.set_index(["person", "job"]),
    "shuffled": lambda frame: frame.sample(frac=1, random_state=0),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms(messy, census, form):
    assert census(read(FORMS[form](messy), SETTINGS)) == census(read(messy, SETTINGS))


def test_the_frame_is_left_alone(messy):
    before = messy.copy(deep=True)
    data = read(messy, SETTINGS).data
    pd.testing.assert_frame_equal(messy, before)
    assert (data.name, data.sha256) == (None, "")


def test_names_that_are_ours_too():
    frame = pd.DataFrame({0: [Decimal("0.29")], "count": "a", "score": "b", "rows": "c"})
    people = read(frame, Settings(score=0, group=["Count", "score", "rows"]))
    assert people.score.tolist() == [0.29]
    assert [(each.name, *each.labels) for each in people.attributes] == [
        ("Count", "a"),
        ("score", "b"),
        ("rows", "c"),
    ]


def test_a_polars_enum_keeps_its_order():
    frame = pl.DataFrame({"s": 1, "g": pl.Series(["high", "low"], dtype=pl.Enum(["low", "high"]))})
    assert read(frame, Settings(score="s", group="g")).attributes[0].labels == ("low", "high")


@pytest.mark.parametrize("source", [None, [1], {"s": [1]}, pd.Series([1]), b"t.csv"])
def test_other_things_are_refused(source):
    with pytest.raises(AuditError, match="Give a path, a pandas or Polars frame"):
        read(source, Settings(score="s"))
