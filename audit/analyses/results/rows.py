"""Each metric by group, and its spread. An undefined figure is None, with a reason."""

from ...rows import Many, OfGroup, Part


class MetricValue(OfGroup):
    strategy: str
    metric: str
    value: float | None
    numerator: float | None  # None for a mean of shares
    denominator: float | None
    low: float | None
    high: float | None
    reason: str | None = None


class Spread(Part):
    strategy: str
    attribute: str
    metric: str
    value: float | None = None
    reason: str | None = None
    lowest: str | None = None  # the two groups that set it
    highest: str | None = None
    low: float | None = None
    high: float | None = None
    by_chance: float | None = None
    beyond_chance: bool = False  # allowing for every spread in the audit
    clearest: Many[str] = []  # the lower and higher group whose gap has the most evidence
    without_small: float | None = None
    without_small_low: float | None = None
    without_small_high: float | None = None
    detectable: float | None = None  # with 80% power, between the two largest groups
    detectable_smallest: float | None = None  # and between the largest and the smallest


class Rows(Part):
    metrics: Many[MetricValue]
    spreads: Many[Spread]
