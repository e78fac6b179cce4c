"""A seeded sample of the pairs of options. `python -m benchmarks.pairs` tries them all."""

import random

import pytest

from benchmarks import pairs
from fairness_audit import audit
from tests.tables import COLUMNS, people


@pytest.mark.parametrize("pair", random.Random(0).sample(pairs.pairs(), 30), ids=" + ".join)
def test_a_pair_is_right_or_clearly_refused(pair):
    assert not pairs.faults(pair)


@pytest.mark.parametrize(
    "options",
    [{"aggregate": "max"}, {"shrinkage": 0.5, "strategy": "single"}, {"margin": 0.05}],
    ids=lambda options: next(iter(options)),
)
def test_an_option_with_nothing_to_act_on_is_named(options):
    with pytest.warns(UserWarning, match=f"{next(iter(options))}.* has no effect"):
        audit(people(), **COLUMNS, **options)
