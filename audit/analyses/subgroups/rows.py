"""Subgroups that a search confirmed, and what it covered."""

from pydantic import Field

from ...rows import Many, Part


class Condition(Part):
    """A value, or a range that holds its lower end. With neither, the value is not known."""

    column: str
    value: str | None = None
    at_least: float | None = None
    under: float | None = None


class Subgroup(Part):
    """The strongest first. Each later one is confirmed beyond what the earlier ones explain."""

    description: str
    metric: str
    value: float
    others: float  # the same figure for everyone else
    people: int
    counted: int  # those of them whom the metric is a share of
    low: float  # of the value, with no allowance for the search
    high: float
    others_low: float
    others_high: float
    excess: float  # how far the two differ, less what picking the worst adds
    excess_low: float  # at least, allowing for the search
    p_adjusted: float
    named: bool  # the audit has it as a group already
    margin: int | None  # the most people on both sides of it within one mix of groups and subgroups
    conditions: Many[Condition]


class Highest(Part):
    """A metric at its worst among subgroups that hold a tenth of the people, as it stands."""

    description: str
    metric: str
    value: float
    people: int
    counted: int


class Search(Part):
    subgroups: int
    metrics: Many[str]
    fewest: int  # people in a subgroup
    idle: Many[str] = []  # columns with no value that enough people share
    mixed: Many[str] = []  # columns with both numbers and words
    # In the first metric, for a twentieth of the people and two conditions.
    detectable: float | None


class Rows(Part):
    search: Search | None = None
    subgroups: Many[Subgroup] = Field(default=[], title="the subgroups")
    highest_rates: Many[Highest] = []
