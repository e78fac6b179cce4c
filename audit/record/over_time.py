"""Audits set beside each other: over time, or two at once."""

import datetime
from typing import Annotated, Final, Literal

from pydantic import Field

from ..metrics.definitions import Metric
from ..metrics.tasks import cuts_of, metrics_of
from ..rows import Many, OfGroup, Part
from ..settings.metric_names import definitions_of
from ..settings.own import OwnMetric
from ..vocabulary import Vocabulary
from ..words import quoted
from .finding import Finding

HISTORY_VERSION: Final = 2


class Period(Part):
    """One audit of a history, or one period of a table."""

    label: str
    name: str | None = None  # in a comparison, the audit's folder or its system
    system: str | None = None
    placed_by: Literal["period", "date", "order"]
    date: datetime.date
    data: str | None
    sha256: str
    score: str | None
    strategy: str
    rule: str
    people: int
    known_outcomes: int
    series: int  # periods are compared only within one series
    rule_series: int  # and, on figures that depend on the rule, only within one of these
    differs_in: Many[str] = []  # what sets it apart from the period before
    incomplete: str | None = None  # why its outcomes look incomplete
    persons: int | None = None  # where `people` counts decisions
    skewed: bool = False  # and people may be missing for that reason, so no change is judged

    @property
    def units(self) -> tuple[str, str]:
        return ("decision", "decisions") if self.persons else ("person", "people")


class Reading(OfGroup):
    period: str
    metric: str
    value: float | None
    low: float | None = None
    high: float | None = None
    reason: str | None = None
    small: bool = False


class RatioReading(Reading):
    reference: str | None = None
    below_four_fifths: bool | None = None


class Shift(OfGroup):
    """A figure in some periods, against the same figure in earlier ones."""

    period: str  # the first of the later ones
    later: str  # exactly which periods, on each side
    earlier: str
    pooled: bool  # a side has several
    metric: str
    kind: Literal["value", "gap", "ratio"]
    own_units: bool = False  # of an added metric that is no share
    against: str | None = None  # the other group of a gap or a ratio
    before: float
    after: float
    low: float  # the interval of the change; for a ratio, of the factor that it changed by
    high: float
    beyond_noise: bool  # allowing for every comparison in the history
    size: float | None = None  # beyond noise: the least Cohen's h that the data vouches for
    verdict: Literal["worse", "better"] | None = None
    standing: bool = False  # it is for the worse, and no recovery has been shown


class Tracked(Part):
    """A gap or a failed check, followed through the periods."""

    code: str
    attribute: str | None
    headline: str
    state: Literal["new", "open", "unconfirmed", "closed"]
    first_seen: str
    last_seen: str
    closed_in: str | None = None


class History(Part):
    format_version: Literal[2]
    kind: Literal["history", "comparison"]
    title: str
    date: datetime.date
    strategy: str
    strategy_label: str
    confidence: float
    min_group_size: int
    flag_means: str | None
    primary: str | None = None
    words: Vocabulary = Vocabulary()
    added_metrics: Many[str | OwnMetric] = []
    hypothetical: bool = False  # the strategy is not a rule in use
    withheld_below: int | None = None
    same_people: bool = False  # the audits may be of the same people, and the tests allow for it
    columns: Many[str]  # the attributes that are not intersections
    probable: Many[str] = []  # those of them whose groups are estimated
    comparisons: int
    periods: Annotated[Many[Period], Field(min_length=1)]
    metrics: Many[Reading]
    spreads: Many[Reading]
    spreads_without_small: Many[Reading]  # as `spreads`, where fewer than two groups are large
    impact: Many[RatioReading]
    changes: Many[Shift]  # all beyond noise, the largest first; then the latest period's others
    tracked: Many[Tracked] = []
    findings: Many[Finding] = []

    @property
    def definitions(self) -> dict[str, Metric]:
        if self.words.task:
            return metrics_of(self.words.task, self.flag_means)
        return definitions_of(self.added_metrics) | cuts_of(self.words.tiers)

    @property
    def received(self) -> str:
        """As `Lookup.received`."""
        return next(iter(self.definitions)) if self.words.task else "positive_rate"

    def called(self, label: str) -> str:
        """In a comparison: an audit's system, or else its score, or else its letter."""
        for field in ("system", "score") * (self.kind == "comparison"):
            names = {period.label: getattr(period, field) for period in self.periods}
            if None not in names.values() and len(set(names.values())) == len(names):
                return quoted(names[label])
        return label

    def __repr_args__(self) -> list[tuple[str, object]]:
        """Every field would fill hundreds of screens."""
        return [("kind", self.kind), ("periods", len(self.periods)), ("strategy", self.strategy)]


class OverTime(Part):
    history: History | None = None  # under --every
    since: History | None = None  # under --previous
