"""Only the pooled comparison is published, as a group can be tiny in one stratum."""

from ...withhold.shown import Shown
from .rows import Rows, Within


def published(shown: Shown) -> Rows:
    return Rows(within=within(shown))


def within(shown: Shown) -> list[Within]:
    return [
        row
        for row in shown.kept(shown.audit.record.within)
        if (row.attribute, row.reference) not in shown.hidden
    ]
