"""Tiers, classes and amounts give the same figures by every way in."""

import pandas as pd

from fairness_audit import audit
from tests.test_tasks import each_task


@each_task
def test_the_same_figures(engine, options, harmed, even, rows):
    table = harmed.sample(400, random_state=0).reset_index(drop=True)
    table.loc[:9, options.get("score") or options["decision"]] = None
    ours, theirs = (audit(own, **options, weight="w") for own in (table, engine(table)))
    for name in ("metrics", "spreads", rows):
        pd.testing.assert_frame_equal(getattr(ours, name), getattr(theirs, name))
