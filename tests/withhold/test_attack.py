"""Try to get small groups back from the published numbers, with none of the product's code."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import null_space
from scipy.optimize import Bounds, LinearConstraint, milp

from fairness_audit import audit
from fairness_audit.record import Lookup
from fairness_audit.record.consistency import first_gap
from fairness_audit.withhold import withhold
from fairness_audit.withhold.handful import handful

UNKNOWN = "(unknown)"
SHAPES = {
    "one column": ((5,), {}),
    "two columns": ((4, 3), {}),
    "three columns": ((3, 2, 2), {}),
    "one pair": ((3, 2, 2), {"vary_by": ["c1", "c2"]}),
    "every pair": ((3, 2, 2), {"standard": "nyc-ll144"}),
    "pairs of four": ((2, 2, 2, 2), {"standard": "nyc-ll144"}),
}


def random_table(seed, shape):
    """Every conceivable mix of groups, many of them empty or tiny."""
    rng = np.random.default_rng(seed)
    columns = [f"c{i}" for i in range(len(shape))]
    labels = [[*(f"g{i}{j}" for j in range(size)), UNKNOWN] for i, size in enumerate(shape)]
    cells = pd.DataFrame(itertools.product(*labels), columns=columns)
    cells["n"] = rng.choice([0, 1, 2, 5, 9, 14, 40, 90, 200], len(cells))
    unknown = (cells[columns] == UNKNOWN).any(axis=1)
    cells.loc[unknown & (rng.random(len(cells)) > rng.choice([0, 0.3, 1])), "n"] = 0
    cells.loc[0, "n"] += 60
    return cells, columns


def audited(cells, columns, **options):
    table = cells[cells.n > 0].assign(hired=lambda t: np.arange(len(t)) % 2)
    return audit(table, decision="hired", group=columns, count="n", **options).record


def published(record, cells):
    """The rows of the record as sums of cells, and the numbers that it gives for them."""
    columns = {attribute.name: attribute.columns for attribute in record.attributes}
    sums = []
    for group in record.groups:
        own = cells[columns.get(group.attribute, [])]
        unknown = group.group == UNKNOWN
        sums.append((own == UNKNOWN).any(axis=1) if unknown else (own == group.members).all(axis=1))
    return np.array(sums, float), np.array([group.people for group in record.groups])


def fewest_people(record, cells):
    """The smallest set of people whose count follows from the published rows."""
    sums, numbers = published(record, cells)
    assert (sums @ cells.n == numbers).all()
    sizes = cells.n.to_numpy(float)
    free = null_space(sums).T.round(12)
    conditions = [LinearConstraint(sizes, lb=1)]
    if len(free):
        conditions.append(LinearConstraint(free, -1e-7, 1e-7))
    return round(milp(sizes, constraints=conditions, integrality=1, bounds=Bounds(0, 1)).fun)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("name", SHAPES)
def test_no_small_set_of_people_follows_from_the_totals(name, seed):
    shape, options = SHAPES[name]
    cells, columns = random_table(seed, shape)
    whole, below = audited(cells, columns, **options), (11, 20)[seed % 2]
    if seed >= 8:  # as the first format has it
        whole = whole.model_copy(update={"partly_known": []})
    record = withhold(whole, below)
    assert first_gap(record) is None
    left_out = handful(Lookup(whole), below)
    cells.loc[[mix in left_out for mix in cells[columns].itertuples(False, None)], "n"] = 0
    # The attacker knows which cells are empty, wherever the full record would tell.
    if name in ("one column", "two columns", "every pair"):
        cells = cells[cells.n > 0]
    else:
        cells = cells[(cells.n > 0) | (cells[columns] == UNKNOWN).any(axis=1)]
    assert fewest_people(record, cells) >= below
    for attribute, people in record.withheld.people.items():
        shown = sum(group.people for group in record.groups if group.attribute == attribute)
        assert cells.n.sum() - shown == people >= below


def grid(rows):
    cells = [(f"r{i}", f"s{j}", n) for i, row in enumerate(rows) for j, n in enumerate(row) if n]
    return pd.DataFrame(cells, columns=["race", "sex", "n"])


def with_everyone(cells):
    whole = audited(cells, ["race", "sex"])
    return withhold(whole, 11, rest=whole)


def hidden(cells, below=11):
    whole = audited(cells, ["race", "sex"])
    return {g.group for g in whole.groups} - {
        g.group for g in withhold(whole, below, rest=whole).groups
    }


def test_the_attack_finds_a_cell_that_is_hidden_alone():
    cells = grid([[3, 50], [60, 70]])
    whole = audited(cells, ["race", "sex"])
    naive = whole.model_copy(update={"groups": [g for g in whole.groups if g.people >= 11]})
    assert fewest_people(naive, cells) == 3


def test_one_small_cell_costs_the_smallest_rectangle():
    cells = grid([[3, 50, 300], [40, 45, 400], [500, 600, 700]])
    assert hidden(cells) == {"r0 × s0", "r0 × s1", "r1 × s0", "r1 × s1"}


def test_two_hidden_cells_in_every_row_and_column_are_not_enough():
    # Two hidden rectangles, joined by one cell, which adding and subtracting margins gives.
    cells = grid([[9, 9, 4, 90], [9, 9, 80, 90], [70, 90, 9, 9], [90, 90, 9, 9]])
    assert fewest_people(with_everyone(cells), cells) >= 11
    assert "r1 × s2" in hidden(cells) or "r2 × s0" in hidden(cells)


def test_a_column_within_another_is_not_given_away_by_it():
    cells = grid([[500, 0], [3, 0], [0, 20], [0, 700]])
    assert fewest_people(with_everyone(cells), cells) >= 11


def test_margins_stay_where_only_the_cells_are_small():
    assert hidden(grid([[8, 8], [8, 8]])) == {"r0 × s0", "r0 × s1", "r1 × s0", "r1 × s1"}


def test_nothing_goes_where_every_cell_is_large_enough():
    assert hidden(grid([[11, 50], [60, 11]])) == set()
