"""Rules beside each other. Groups on a curve are those that thresholds vary by."""

from pydantic import Field

from ...rows import Many, OfGroup, Part


class Change(OfGroup):
    """What moving from the baseline to the strategy does to the same people."""

    strategy: str
    baseline: str
    newly_flagged: int
    no_longer_flagged: int
    errors_made: int
    errors_mended: int
    accuracy: float | None
    low: float | None
    high: float | None
    p_value: float | None
    significant: bool  # by group, allowing for the number of groups


class HeldOut(Part):
    """A cross-fitted figure: the overall value, or the spread over an attribute."""

    strategy: str
    attribute: str | None
    metric: str
    value: float | None
    low: float | None = None
    high: float | None = None
    reason: str | None = None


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
    groups: Many[str]  # those with cells: the largest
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


class Rows(Part):
    changes: Many[Change] = Field(default=[], title="whose decisions another rule would change")
    held_out: Many[HeldOut] = Field(default=[], title="held-out figures")
    sweep: Path | None = Field(default=None, title="the curve of cut-offs")
    shrinkage_path: Path | None = Field(default=None, title="the curve of thresholds by group")
    frontier: Many[FrontierPoint] = Field(
        default=[], title="the best that thresholds by group could do"
    )
    alternatives: Alternatives | None = Field(default=None, title="the search for other cut-offs")
