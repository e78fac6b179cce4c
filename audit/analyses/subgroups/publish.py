"""Subgroups that name no withheld group, and from which no few people follow by subtraction."""

from ...withhold.shown import Shown
from .rows import Rows, Subgroup


def published(shown: Shown) -> Rows:
    def is_safe(row: Subgroup) -> bool:
        groups = (each for each in row.conditions if each.column in shown.whole.columns)
        in_view = all((each.column, each.value) in shown.visible for each in groups)
        return in_view and (row.margin or 0) >= shown.below and not shown.recounted

    record = shown.source.record
    rows = [
        row.model_copy(update={"margin": shown.below}) for row in record.subgroups if is_safe(row)
    ]
    return Rows(search=record.search, subgroups=rows)
