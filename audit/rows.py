"""What the rows of a record are made from."""

from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, FailFast, Field

_Item = TypeVar("_Item")
# A list whose check stops at the first bad item. A million errors would take gigabytes to hold.
Many = Annotated[list[_Item], FailFast()]


class Part(BaseModel):
    """Frozen, and strict about what it holds, so that a damaged record is noticed."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


# True negatives, false positives, false negatives, true positives; then the people whose outcome
# is not known, not flagged and flagged.
Cells = Annotated[list[float], Field(min_length=6, max_length=6, fail_fast=True)]


class OfGroup(Part):
    attribute: str | None  # both None: everyone
    group: str | None


class Group(OfGroup):
    members: Many[str]  # its group in each column of the attribute; none for the unknown row
    people: int
    known_outcomes: int
    effective_size: float
    small: bool
    persons: int | None = None  # where `people` counts decisions


class Counts(OfGroup):
    strategy: str
    people: Cells
    weights: Cells | None = None  # under --weight
    weight_squares: Cells | None = None
    products: Annotated[list[Cells], Field(min_length=6, max_length=6)] | None = None  # see `cells`
    further: Many[Many[float]] = []  # see `tasks`; by people alone, or by all three masses


class MixCounts(Counts):
    members: Many[str]  # a group for each column, of which some are unknown


class Compared(OfGroup):
    """A group's rate of favourable decisions in one part of the people, and its impact ratio."""

    rate: float | None
    rate_low: float | None
    rate_high: float | None
    ratio: float | None = None
    reference: str | None = None
    low: float | None = None
    high: float | None = None
    least: float | None = None  # the ratio's range, whatever the groups of the unknown people are
    most: float | None = None
    shortfall: float | None = None

    @property
    def below_four_fifths(self) -> bool:
        return self.ratio is not None and self.ratio < 0.8
