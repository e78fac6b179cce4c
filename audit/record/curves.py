"""What the figures and the explorer draw. Groups are those that thresholds vary by."""

from typing import Literal

from .base import Many, Part


class Histogram(Part):
    edges: Many[float]  # on the user's scale, rising
    spacing: Literal["even", "logarithmic", "steps"]  # steps: a bar for each point of a scale
    clipped: bool  # the end bars hold the few scores beyond them
    people: dict[str, Many[float]]  # for the largest groups; weights under --weight
    everyone: Many[float]
    width: float | None = None  # of one bar before sparse ones were joined; logarithmic: of its log


class Step(Part):
    """One setting of a slider. Each list has an entry for everyone, then one a group."""

    setting: float
    operators: Many[str]
    thresholds: Many[float]
    cells: Many[Many[float]]  # weights, in the order of `Counts`; none if too near another step
    flagged: int | None = None  # people
    performance: float | None
    spread: float | None
    lowest_ratio: float | None = None


class Path(Part):
    metric: str  # whose spread is followed
    groups: Many[str]  # those with cells; none where there are too many to show
    steps: Many[Step]


class Alternative(Part):
    """A single cut-off, beside the current rule."""

    role: str
    rule: str | None  # as printed; None for a column of decisions
    operator: str | None
    threshold: float | None
    performance: float
    disparity: float  # the lowest impact ratio, or the spread
    positive_rate: float
    sensitivity: float | None
    false_positive_rate: float | None = None
    ppv: float | None = None
    times_unfavourable: float | None = None  # the worst-off sizeable group's rate over the best's


class Alternatives(Part):
    attribute: str | None = None  # None: the one that thresholds vary by
    measure: str  # "impact_ratio", or the metric whose spread is the disparity
    cutoffs_tried: int
    exact: bool
    holds_balanced_accuracy: bool  # it is kept within the margin too
    current: Alternative
    better: Many[Alternative]
    # Cut-offs that would gain enough, but were passed over:
    lacking_outcomes: int = 0  # few of the people whom they affect have a known outcome
    worse_elsewhere: dict[str, int] = {}  # by the attribute that they make worse
    more_lopsided: int = 0  # one group would be harmed more times as often as another


class FrontierPoint(Part):
    spread: float
    accuracy: float
