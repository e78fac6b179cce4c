"""The distributions and gaps of the groups shown."""

from ...withhold.shown import Shown
from .rows import Rows


def published(shown: Shown) -> Rows:
    record = shown.audit.record
    return Rows(
        # A percentile is close to one person's amount, and everyone's could be a withheld one's.
        distributions=[
            row for row in shown.kept(record.distributions) if row.attribute or not shown.partial
        ],
        amount_gaps=[
            row
            for row in shown.kept(record.amount_gaps)
            if (row.attribute, row.reference) not in shown.hidden
        ],
    )
