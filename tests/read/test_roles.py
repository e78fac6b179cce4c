"""A new role is one declaration, which every way of reading follows."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

from fairness_audit.people import People
from fairness_audit.read import ledger, read, scores_and_groups
from fairness_audit.settings.model import Settings
from fairness_audit.settings.roles import ROLES, Declaration, Kind


class WiderSettings(Settings):
    challenger: str | None = None
    review: tuple[str, ...] = ()


@dataclass(frozen=True)
class WiderPeople(People):
    challenger: object = None
    reviews: tuple = ()


TABLE = pd.DataFrame(
    [
        ("a", 0.1, 1.0, "x", "yes", "no"),
        ("a", 0.1, 2.0, "x", "no", "no"),
        ("a", 0.1, 6.0, "x", "yes", "no"),
        ("b", 0.2, 5.0, "y", "yes", "yes"),
        ("b", 0.2, None, "y", "yes", "yes"),
        ("c", 0.3, None, "y", "no", "no"),
    ],
    columns=["who", "old", "new", "g", "screened", "hired"],
)
COLUMNS = {"score": "old", "group": ["g"], "challenger": "new", "review": ["screened", "hired"]}


@pytest.fixture(autouse=True)
def declared(monkeypatch):
    monkeypatch.setitem(ROLES, "challenger", Declaration(Kind.SCORE, "challenger", required=True))
    monkeypatch.setitem(ROLES, "review", Declaration(Kind.YES_NO, "reviews"))
    monkeypatch.setattr(ledger, "People", WiderPeople)


def rows_of(people):
    counts = np.ones(len(people.score)) if people.count is None else people.count
    columns = [people.score, people.challenger, *people.reviews]
    return Counter(zip(*(np.repeat(c, counts.astype(int)).tolist() for c in columns), strict=True))


def test_new_roles_by_row(anywhere):
    people = read(anywhere(TABLE), WiderSettings(**COLUMNS))
    rows = [(0.1, 1, 1, 0), (0.1, 2, 0, 0), (0.1, 6, 1, 0), (0.2, 5, 1, 1)]
    assert rows_of(people) == Counter(rows)
    assert [(part.reason, part.rows) for part in people.data.left_out] == [("no challenger", 2)]


@pytest.mark.parametrize(("how", "score"), [("mean", 3), ("median", 2), ("max", 6), ("min", 1)])
def test_new_roles_by_person(anywhere, how, score):
    people = read(anywhere(TABLE), WiderSettings(**COLUMNS, id="who", aggregate=how))
    assert rows_of(people) == Counter([(0.1, score, 1, 0), (0.2, 5, 1, 1)])
    assert [note.message for note in people.data.notes] == [
        "The rows of 1 person disagree on “screened”."
    ]


def test_a_rule_needs_no_new_role():
    scores, _ = scores_and_groups(TABLE[["old", "g"]], WiderSettings(**COLUMNS))
    assert scores.tolist() == TABLE.old.tolist()
