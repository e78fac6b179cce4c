"""The record: everything that a report says, and no rows or ids."""

import datetime
from typing import Annotated, Final, Literal

from pydantic import Field, JsonValue

from .base import Part
from .curves import Alternatives, FrontierPoint, Histogram, Path
from .data import Data
from .figures import (
    Category,
    Change,
    Counts,
    Group,
    HeldOut,
    Impact,
    MetricValue,
    Quality,
    Spread,
    StratumCounts,
    Within,
)
from .finding import Finding as Finding
from .finding import Status as Status
from .over_time import OverTime
from .withheld import Withheld

FORMAT_VERSION: Final = 2


class Scale(Part):
    """What kind of table was audited."""

    has_scores: bool
    has_outcomes: bool
    probabilities: bool
    calibrated: bool  # thresholds at a prevalence went through a calibration
    lower_is_positive: bool
    weighted: bool


class Attribute(Part):
    name: str
    columns: list[str]


class Strategy(Part):
    name: str
    label: str
    summary: str
    searched: bool
    basis: Literal["stated", "in-sample", "fitted elsewhere", "frozen"]


class NotRun(Part):
    strategy: str
    reason: str
    searched: bool  # it ran, and found no rule


class Threshold(Part):
    strategy: str
    attribute: str | None
    group: str | None  # None: everyone who has no threshold of their own
    operator: Literal[">", ">=", "<", "<="]
    threshold: float  # on the user's own scale
    printed: str  # with enough digits to give the same decisions on this data
    target: float | None = None
    shrinkage: float | None = None


class Requirement(Part):
    standard: str
    title: str
    text: str
    section: str | None = None  # where the report meets it
    to_supply: str | None = None


class Provenance(Part):
    versions: dict[str, str]
    command: str
    inputs: dict[str, str] = {}  # the SHA-256 of each further input, by its option


class Record(Part):
    format_version: Literal[2]
    made_in_format: Literal[1, 2] = 2  # an earlier one's verdicts came from an earlier method
    date: datetime.date
    settings: dict[str, JsonValue]
    provenance: Provenance
    logo: Annotated[str, Field(pattern=r"^data:image/[a-z+]+;base64,[\w+/=]+$")] | None = None
    data: Data
    scale: Scale
    attributes: list[Attribute]
    vary_by: str
    foremost_metric: str | None = None  # the one that got most of the error allowance
    groups: list[Group]
    strategies: Annotated[list[Strategy], Field(min_length=1)]  # the first leads the report
    not_run: list[NotRun] = []
    rules: list[Threshold]
    counts: list[Counts]
    stratum_counts: list[StratumCounts] = []  # under --within, for the lead and the gated rule
    row_counts: list[Counts] = []  # under --id, the lead rule on each row, where that can differ
    metrics: list[MetricValue]
    spreads: list[Spread]
    impact: list[Impact]
    within: list[Within] = []
    categories: list[Category] = []
    changes: list[Change] = []
    held_out: list[HeldOut] = []
    quality: list[Quality] = []
    histogram: Histogram | None = None
    sweep: Path | None = None
    shrinkage_path: Path | None = None
    frontier: list[FrontierPoint] = []
    alternatives: Alternatives | None = None
    requirements: list[Requirement] = []
    over_time: OverTime | None = None
    withheld: Withheld | None = None
    findings: list[Finding] = []
