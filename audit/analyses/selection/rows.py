"""Each group's rate of favourable decisions, against the reference's."""

from pydantic import Field

from ...rows import Many, Part


class Impact(Part):
    strategy: str
    attribute: str
    group: str
    rate: float  # the favourable rate; without --flag-means, the share flagged
    rate_low: float
    rate_high: float
    selected: int
    ratio: float | None = None
    reason: str | None = None
    reference: str | None = None
    low: float | None = None
    high: float | None = None
    least: float | None = None  # the ratio's range, whatever the groups of the unknown people are
    most: float | None = None
    below_four_fifths: bool | None = None
    z: float | None = None
    p_value: float | None = None  # Fisher's, two-sided
    p_adjusted: float | None = None
    significant: bool | None = None
    flip_flop: bool | None = None
    shortfall: float | None = None
    mean_difference: float | None = None


class Rows(Part):
    impact: Many[Impact] = Field(title="impact ratios")
