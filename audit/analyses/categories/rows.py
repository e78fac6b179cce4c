"""A standard's own table."""

from pydantic import Field

from ...rows import Many, Part


class Category(Part):
    """A row of a table whose method a standard lays down."""

    standard: str
    strategy: str
    stratum: str | None = None  # None: all of them together
    tier: str | None = None  # the class that counts as selected in this table
    attribute: str
    group: str
    people: int
    selected: int
    rate: float
    ratio: float | None
    reference: str | None
    excluded: bool
    unknown: int | None = None  # people of unknown category, in this row's table


class Rows(Part):
    categories: Many[Category] = Field(default=[], title="the standard's tables")
