"""Totals that only their sums give away."""

import numpy as np
import pandas as pd
import pytest

from fairness_audit import audit
from fairness_audit.errors import AuditError
from fairness_audit.read import read
from fairness_audit.settings.model import Settings

COUNTED = Settings(decision="d", group=["g"], count="n")


def counted(*groups):
    """From each group's name, people flagged, and people not flagged."""
    rows = [(name, d, n) for name, *sizes in groups for d, n in zip((1, 0), sizes, strict=True)]
    return pd.DataFrame(rows, columns=["g", "d", "n"])


@pytest.mark.parametrize("label", ["Overall", "All applicants", "Both sexes", "", None])
def test_a_total_is_refused(label):
    with pytest.raises(AuditError, match=r'200 people.*"F" and "M" together'):
        read(counted(("F", 50, 50), ("M", 50, 50), (label, 100, 100)), COUNTED)


def test_a_total_is_refused_in_an_engine(engine):
    with pytest.raises(AuditError, match="would count people twice"):
        read(engine(counted(("F", 30, 70), ("M", 50, 50), ("Pool", 80, 120))), COUNTED)


@pytest.mark.parametrize(
    "groups",
    [
        [("F", 30, 70), ("M", 50, 50), ("Pool", 80, 120)],
        [("F", 30, 70), ("M", 50, 50), ("Unknown", 3, 4), ("Overall", 80, 120)],
        [("F", 30, 70), ("M", 50, 50), ("", 3, 4), ("Overall", 83, 124)],
        [("a", 31, 170), ("b", 52, 49), ("c", 11, 60), ("w", 400, 380), ("Minority", 83, 219)],
        [*((f"g{n}", n, 20) for n in range(30)), ("Company", 435, 600)],
    ],
)
def test_any_label_can_be_a_total_or_a_subtotal(groups):
    with pytest.raises(AuditError, match=rf'"{groups[-1][0]}".*add "\(not a total\)"'):
        read(counted(*groups), COUNTED)
    name, *sizes = groups[-1]
    assert read(counted(*groups[:-1], (f"{name} (not a total)", *sizes)), COUNTED)


@pytest.mark.parametrize(
    "groups",
    [
        [("a", 50, 50), ("b", 50, 50), ("c", 100, 100)],
        [("a", 1, 0), ("b", 1, 2), ("c", 2, 2)],
        [("a", 30, 70), ("b", 50, 50), ("c", 81, 119)],
        [("a", 50, 50), ("All other", 50, 50)],
    ],
)
def test_a_coincidence_is_no_total(groups):
    assert read(counted(*groups), COUNTED).data.people == counted(*groups).n.sum()


def test_real_groups_are_seldom_taken_for_totals():
    rng, refused = np.random.default_rng(0), 0
    for _ in range(200):
        sizes = rng.poisson(rng.choice([3, 10, 30, 300], (8, 1)), (8, 2))
        try:
            read(counted(*((f"g{n}", *each) for n, each in enumerate(sizes))), COUNTED)
        except AuditError:
            refused += 1
    assert refused <= 1


@pytest.mark.parametrize(
    "text",
    [
        "g,d,n\nF,1,30\nF,0,70\nM,1,50\nM,0,50\n,,200\n",
        "g,d,n\nF,1,30\nF,0,70\nM,1,50\nM,0,50\nOverall,1,80\nOverall,0,120\n",
        "job,g,d,n\nx,F,1,3\ny,F,1,7\nAll jobs,F,1,10\nx,M,0,5\ny,M,0,6\nAll jobs,M,0,11\n",
    ],
)
def test_totals_in_a_file(read_text, text):
    with pytest.raises(AuditError, match="totals"):
        read_text(text, score=None, decision="d", count="n")


def test_a_total_among_the_decisions(read_columns):
    with pytest.raises(AuditError, match=r'"All".*totals'):
        read_columns({"flagged": "Hired"}, decision=["Hired", "No", "All"], count=[3, 4, 7])


def test_the_published_counts_have_no_totals(shared):
    options = {"decision": "Admit", "flagged": "Admitted", "count": "Freq", "within": "Dept"}
    assert read(shared / "berkeley.csv", Settings(group="Gender", **options)).data.people == 4526


@pytest.mark.parametrize("label", [None, "Overall"])
def test_a_row_whose_score_is_the_sum(anywhere, label):
    frame = pd.DataFrame({"s": [0.5, 0.25, 0.5, 0.754, 2.0], "g": ["a", "b", "a", "b", label]})
    settings = Settings(score="s", group=["g"])
    with pytest.raises(AuditError, match="sum of all the others"):
        read(anywhere(frame), settings)
    assert read(anywhere(frame.assign(g=[*"abab", "Unknown"])), settings).data.people == 5
    assert read(anywhere(frame.replace(2.0, 1.9)), settings).data.people == 5


@pytest.mark.parametrize("total", [("All applicants", 127, 331), ("Overall", 120, 325)])
def test_a_named_total_need_not_be_exact(total):
    with pytest.raises(AuditError, match=r'about those of "F" and "M" together'):
        read(counted(("F", 43, 157), ("M", 81, 169), total), COUNTED)


def test_a_name_like_a_total_gets_a_note_whatever_its_size():
    (note,) = read(counted(("F", 43, 157), ("Overall", 124, 326)), COUNTED).data.notes
    assert (note.code, note.groups) == ("maybe_total", ["Overall"])


def test_round_sizes_that_add_up_by_chance_are_no_total():
    sizes, hired = (29_000, 9000, 6500, 3000, 1500, 1000), (2900, 900, 640, 310, 160, 100)
    rows = [(f"r{at}", 1, hired[at]) for at in range(6)]
    rows += [(f"r{at}", 0, sizes[at] - hired[at]) for at in range(6)]
    table = pd.DataFrame(rows, columns=["race", "hired", "people"])
    assert audit(table, decision="hired", count="people", group="race").record.data.people == 50_000
