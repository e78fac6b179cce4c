"""The measured figures. Rates are fractions; an undefined one is None, with a reason."""

from typing import Annotated, Literal

from pydantic import Field

from .base import Many, Part

# True negatives, false positives, false negatives, true positives; then the people whose outcome
# is not known, not flagged and flagged.
Cells = Annotated[list[float], Field(min_length=6, max_length=6, fail_fast=True)]


class OfGroup(Part):
    attribute: str | None  # both None: everyone
    group: str | None


class Group(OfGroup):
    members: Many[str]  # its group in each column of the attribute; none for the unknown row
    people: int
    known_outcomes: int
    effective_size: float
    small: bool


class Counts(OfGroup):
    strategy: str
    people: Cells
    weights: Cells | None = None  # under --weight
    weight_squares: Cells | None = None


class StratumCounts(Counts):
    stratum: str


class MixCounts(Counts):
    members: Many[str]  # a group for each column, of which some are unknown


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
    below_four_fifths: bool | None = None
    z: float | None = None
    p_value: float | None = None  # Fisher's, two-sided
    p_adjusted: float | None = None
    significant: bool | None = None
    flip_flop: bool | None = None
    shortfall: float | None = None
    mean_difference: float | None = None


Reading = Literal["persists", "vanishes", "reverses", "appears", "varies", "unclear", "no gap"]


class Within(Part):
    """Odds ratios are the reference's odds of the favourable decision over the group's."""

    strategy: str
    attribute: str
    group: str
    reference: str
    strata: int  # those that hold both groups
    pooled_odds_ratio: float | None
    odds_ratio: float | None = None
    low: float | None = None
    high: float | None = None
    p_value: float | None = None
    ratio: float | None = None  # of the favourable rates within strata, the group's on top
    size: float | None = None  # the least Cohen's h within strata that the data vouches for
    p_agreement: float | None = None  # Breslow and Day's test that the strata share one odds ratio
    reading: Reading = "unclear"


class Category(Part):
    """A row of a table whose method a standard lays down."""

    standard: str
    strategy: str
    attribute: str
    group: str
    people: int
    selected: int
    rate: float
    ratio: float | None
    reference: str | None
    excluded: bool
    unknown: int | None = None  # people of unknown category, in this row's table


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


class CalibrationPoint(Part):
    score: float
    observed: float
    low: float
    high: float
    people: int


class Quality(OfGroup):
    mean_score: float | None = None
    score_sd: float | None = None
    rounded_to: float | None = None  # the step of those two, where exact ones would single out
    auc: float | None = None
    auc_low: float | None = None
    auc_high: float | None = None
    reason: str | None = None
    observed: float | None = None
    usual: float | None = None  # the share of all people with its scores who had the outcome
    expected: float | None = None  # this and the next two need probabilities
    brier: float | None = None
    miscalibration: float | None = None  # the mean gap from the diagonal that noise cannot explain
    curve: Many[CalibrationPoint] = []
