"""What the figures and the explorer draw. Groups are those that thresholds vary by."""

from typing import Literal

from .base import Part


class Histogram(Part):
    edges: list[float]  # on the user's scale, rising
    spacing: Literal["even", "logarithmic", "steps"]  # steps: a bar for each point of a scale
    clipped: bool  # the end bars hold the few scores beyond them
    people: dict[str, list[float]]  # for the largest groups; weights under --weight
    everyone: list[float]


class Step(Part):
    """One setting of a slider. Each list has an entry for everyone, then one a group."""

    setting: float
    operators: list[str]
    thresholds: list[float]
    cells: list[list[float]]  # weights, in the order of `Counts`
    performance: float | None
    spread: float | None
    lowest_ratio: float | None = None


class Path(Part):
    metric: str  # whose spread is followed
    groups: list[str]  # those with cells; none where there are too many to show
    steps: list[Step]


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
    better: list[Alternative]
    # Cut-offs that would gain enough, but were passed over:
    lacking_outcomes: int = 0  # few of the people whom they affect have a known outcome
    worse_elsewhere: dict[str, int] = {}  # by the attribute that they make worse
    more_lopsided: int = 0  # one group would be harmed more times as often as another


class FrontierPoint(Part):
    spread: float
    accuracy: float
