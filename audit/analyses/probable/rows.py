"""Each probable group's figures, by both estimates."""

from typing import Literal

from pydantic import Field

from ...rows import Many, Part


class ProbableRate(Part):
    """Of favourable decisions; without --flag-means, the share flagged; under a task, its first
    metric."""

    strategy: str
    attribute: str
    group: str
    method: Literal["weighted", "regression"]
    people: float  # the sum of the probabilities
    rate: float | None
    low: float | None
    high: float | None
    reference: str | None = None
    ratio: float | None = None
    ratio_low: float | None = None
    ratio_high: float | None = None
    p_value: float | None = None  # of the gap to the reference, on its own
    shortfall: float | None = None


class Unknown(Part):
    """The people whom the probabilities leave over, by the weighted estimate."""

    people: float
    value: float
    error: float


class Joint(Part):
    """One figure in every known group. The groups share people, so their errors go together."""

    strategy: str
    attribute: str
    stratum: str | None = None
    metric: str
    groups: Many[str]
    people: Many[float]
    values: Many[Many[float | None]]  # by method
    covariances: Many[Many[Many[float | None]]]
    unknown: Unknown | None = None


class Rows(Part):
    probable: Many[ProbableRate] = Field(default=[], title="the figures of probable groups")
    probable_joint: Many[Joint] = []
