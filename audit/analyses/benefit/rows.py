"""Who would be flagged at each of many thresholds. The curves and net benefit follow from it."""

from pydantic import Field

from ...rows import Many, OfGroup, Part


class Curve(OfGroup):
    """Of people whose outcome is known. A score at a threshold is flagged."""

    prevalence: float
    size: float  # effective
    thresholds: Many[float]  # on the user's scale; the first flags the most
    hits: Many[float]  # true positives, as a share of the group
    false_alarms: Many[float]


class Rows(Part):
    curves: Many[Curve] = Field(default=[], title="the curves of ranking and net benefit")
