"""Gaps after the controls, where they tell nothing of a few people."""

from ...withhold.shown import Shown
from .rows import Rows


def published(shown: Shown) -> Rows:
    record = shown.source.record

    def are_few(people: int) -> bool:
        return 0 < people < shown.below

    # A raw gap among those who have every control, less that of everyone, is of the rest.
    gone = {*shown.partial, *shown.unshown_probable}
    gone |= {
        row.attribute for row in record.adjusted if are_few(row.lacking) or are_few(row.people)
    }
    if shown.recounted or any(are_few(own.lacking) for own in record.controls):
        return Rows()
    rare = {(row.attribute, row.column) for row in record.coefficients if are_few(row.people)}
    return Rows(
        controls=[own.model_copy(update={"fixing": []}) for own in record.controls],
        adjusted=[row for row in record.adjusted if row.attribute not in gone],
        attributions=[row for row in record.attributions if row.attribute not in gone],
        coefficients=[
            row
            for row in record.coefficients
            if row.attribute not in gone and (row.attribute, row.column) not in rare
        ],
    )
