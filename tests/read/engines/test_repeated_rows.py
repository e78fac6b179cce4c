"""Several rows a person."""

import math

import numpy as np
import pytest

from fairness_audit.errors import AuditError
from fairness_audit.read import read
from fairness_audit.settings.model import Settings


def test_the_readmission_patients(shared):
    options = {"outcome": "readmitted_30d", "group": ["race", "gender"], "id": "patient"}
    people = read(shared / "readmission.csv.gz", Settings(score="LGBM_score", **options))
    assert (people.data.rows_used, people.data.people) == (99_340, 69_987)
    assert (people.outcome == 1).sum() == 8_805
    mixed = [note.message for note in people.data.notes if note.code.startswith("mixed")]
    assert [message.split()[3] for message in mixed] == ["6,304", "243", "3"]


@pytest.mark.parametrize(
    ("how", "expected"), [("mean", 3), ("median", 2.5), ("max", 6), ("min", 1)]
)
def test_aggregates(read_columns, how, expected):
    scores = [6, 0.1, 1, 0.1, None, 3, 0.1, 2]
    people = read_columns({"aggregate": how}, score=scores, id=[*"ababaaba"])
    assert people.score.tolist() == [expected, 0.1]
    assert [note.code for note in people.data.notes] == ["partly_scored"]


@pytest.mark.parametrize("scale", [1e-15, 1, -1e9])
def test_the_mean_does_not_depend_on_row_order(read_columns, scale):
    rng = np.random.default_rng(0)
    score, person = rng.random(2000) ** 5 * scale, rng.integers(0, 50, 2000)
    means = sorted(read_columns(score=score, id=person).score)
    order = rng.permutation(2000)
    assert sorted(read_columns(score=score[order], id=person[order] * 10**9).score) == means
    exact = [math.fsum(score[person == p]) / (person == p).sum() for p in range(50)]
    np.testing.assert_allclose(means, sorted(exact), rtol=3e-16)


def test_what_a_person_takes_from_their_rows(read_columns, names):
    people = read_columns(
        {"every": "year"},
        id=["a", " a", "b", "b", "c", "c", "d", "d", "", "NULL"],
        outcome=[0, 1, None, 0, None, None, 1, 1, 1, 1],
        decision=[1, 0, 0, None, 0, 0, 1, 1, 1, 1],
        group=["X", "x ", "X", None, "X", "Y", "X", "Unknown", "Z", "Z"],
        weight=[2, 2, None, 3, 1, 1, 1, 1, 5, 6],
        date_column=["2026", "2025", "", "2026", "", "", "2026", "2026", "", ""],
    )
    assert people.outcome.tolist() == [1, 0, 2, 1]
    assert people.decision.tolist() == [True, False, False, True]
    assert names(people.attributes[0]) == ["X", "X", None, None]
    assert people.attributes[0].labels == ("X",)
    assert names(people.period) == ["2025", "2026", None, "2026"]
    assert people.weight_squares.tolist() == [4, 9, 1, 1]
    assert (people.data.rows_read, people.data.rows_used, people.data.people) == (10, 8, 4)
    assert [(part.reason, part.rows) for part in people.data.left_out] == [("no id", 2)]
    notes = {note.code: note.message for note in people.data.notes}
    assert "2 people" in notes["mixed_groups"]
    assert all("1 person" in notes[f"mixed_{of}"] for of in ("outcomes", "decisions", "periods"))


def test_a_person_with_no_score_is_missing_once(read_columns):
    data = read_columns(id=[1, 1, 2], score=[None, None, 0.5], group="a").data
    assert (data.left_out[0].rows, data.missing_scores[0].people) == (2, 1)


def test_a_person_has_one_weight(read_columns):
    with pytest.raises(AuditError, match="differs between the rows of 1 person"):
        read_columns(id=[1, 1], weight=[1, 2])
