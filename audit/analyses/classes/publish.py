"""The classes of the groups shown. A confusion is set against all others, so it needs them all."""

from ...withhold.shown import Shown
from .rows import Rows


def published(shown: Shown) -> Rows:
    record = shown.source.record
    return Rows(
        classes=[row for row in record.classes if (row.attribute, row.group) in shown.intact],
        confusions=[
            row
            for row in record.confusions
            if row.attribute not in shown.partial
            and not shown.recounted
            and row.people >= shown.below
        ],
    )
