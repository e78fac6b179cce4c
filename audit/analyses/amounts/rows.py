"""The distributions of amounts or of errors, and each group's gap to the reference."""

from pydantic import Field

from ...rows import Many, OfGroup, Part

MARKS = (0.1, 0.5, 0.9)


class Distribution(OfGroup):
    """Of the amount or, with outcomes, of the prediction less the outcome."""

    median: float
    median_low: float | None
    median_high: float | None
    percentiles: Many[float] = []  # the 10th, 25th, 75th and 90th, where there are enough people
    above: Many[float] = []  # its shares above everyone's 10th, 50th and 90th percentiles


class AmountGap(Part):
    """A group's mean amount less the reference's. With outcomes, how much higher its predictions
    run than the reference's, among people with the same prediction."""

    attribute: str
    group: str
    reference: str
    value: float | None
    low: float | None
    high: float | None


class Rows(Part):
    distributions: Many[Distribution] = Field(default=[], title="the medians and distributions")
    amount_gaps: Many[AmountGap] = Field(default=[], title="the gaps to the reference")
