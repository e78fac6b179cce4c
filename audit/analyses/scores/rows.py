"""The scores before any threshold: their quality, and their histogram."""

from typing import Literal

from pydantic import Field

from ...rows import Many, OfGroup, Part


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
    average_precision: float | None = None
    average_precision_low: float | None = None
    average_precision_high: float | None = None
    reason: str | None = None
    observed: float | None = None
    usual: float | None = None  # the share of all people with its scores who had the outcome
    expected: float | None = None  # this and those that follow need probabilities
    observed_to_expected: float | None = None
    observed_to_expected_low: float | None = None
    observed_to_expected_high: float | None = None
    intercept: float | None = None  # with the slope held at 1; it and the slope are not crossed
    intercept_low: float | None = None
    intercept_high: float | None = None
    slope: float | None = None
    slope_low: float | None = None
    slope_high: float | None = None
    brier: float | None = None
    miscalibration: float | None = None  # the mean gap from the diagonal that noise cannot explain
    curve: Many[CalibrationPoint] = []


class Histogram(Part):
    edges: Many[float]  # on the user's scale, rising
    spacing: Literal["even", "logarithmic", "steps"]  # steps: a bar for each point of a scale
    clipped: bool  # the end bars hold the few scores beyond them
    people: dict[str, Many[float]]  # for the largest groups; weights under --weight
    everyone: Many[float]
    width: float | None = None  # of one bar before sparse ones were joined; logarithmic: of its log


class Rows(Part):
    quality: Many[Quality] = Field(default=[], title="the figures of the scores")
    off_the_curves: bool = False  # the histogram and curves leave out the smallest groups' people
    histogram: Histogram | None = Field(default=None, title="the histogram")
