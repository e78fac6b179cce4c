"""A standard's tables, without the withheld categories."""

from ...withhold.shown import Shown
from .rows import Category, Rows


def published(shown: Shown) -> Rows:
    return Rows(categories=categories(shown))


def categories(shown: Shown) -> list[Category]:
    def guarded(row: Category) -> Category:
        lost = row.reference is not None and not shown.has(row.attribute, row.reference)
        blank = {"ratio": None, "reference": None} if lost else {}
        return row.model_copy(update={"unknown": None, **blank})

    rows = (row for row in shown.audit.record.categories if row.stratum is None)
    return [guarded(row) for row in rows if shown.has(row.attribute, row.group)]
