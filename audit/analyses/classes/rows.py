"""Each class's recall and precision, and the confusions between classes, by group."""

from pydantic import Field

from ...rows import Many, OfGroup, Part


class ClassRate(OfGroup):
    label: str
    people: int  # who truly have it
    given: int  # who were given it, of those whose class is known
    recall: float | None
    recall_low: float | None
    recall_high: float | None
    precision: float | None
    precision_low: float | None
    precision_high: float | None


class Confusion(OfGroup):
    """People of one class who were taken for another, beside those of the other known groups."""

    label: str
    taken_for: str
    people: int
    share: float  # of the group's people of that class
    others: float | None = None
    accounts_for: float | None = None  # of the group's gap in accuracy to the others
    clear: bool = False  # more than chance, among all the group's confusions


class Rows(Part):
    classes: Many[ClassRate] = Field(default=[], title="the figures of each class")
    confusions: Many[Confusion] = Field(default=[], title="the confusions between classes")
