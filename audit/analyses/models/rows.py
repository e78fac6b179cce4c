"""Challengers against the model in use. Their own figures by group are under their names."""

from typing import Literal

from pydantic import Field

from ...rows import Many, OfGroup, Part

Verdict = Literal[
    "alternative",  # less discriminatory, on the terms of another cut-off
    "cost unknown",  # a smaller disparity, but outcomes are lacking
    "at a cost",  # a smaller disparity, but it performs worse than the margin allows
    "worse elsewhere",  # a smaller disparity, but a larger one by another attribute
    "by share",  # a smaller disparity only because it favours more people, or fewer
    "slightly less",  # a clearly smaller disparity, but not materially so
    "performs better",
    "alike",  # it cannot be told apart
    "nearly the same",  # it clearly differs, but by too little to matter
    "identical",  # no decision differs, and it ranks no better or worse
    "mixed",  # better in one way and worse in another
    "worse",
    "tells no one apart",  # it flags everyone, or no one
]


class Paired(OfGroup):
    """A metric, or its gap or ratio to the reference, under two models."""

    model: str
    against: str
    metric: str
    reference: str | None = None
    value: float | None
    base: float | None  # the other model's
    difference: float | None
    low: float | None
    high: float | None
    p_value: float | None
    gained: int | None = None  # people who count in this share only under the model
    lost: int | None = None  # and only under the other


class Point(Part):
    share: float | None  # flagged; None under a task
    performance: float | None
    disparity: float | None


class NoWorse(Part):
    """One check of the gated challenger. Its change is turned so that higher is better."""

    model: str
    measure: str  # "performance", "auc", or that of the disparity
    attribute: str | None = None
    stratum: str | None = None
    cut: int | None = None  # between tiers, where it is not the one that is followed
    label: str | None = None  # the class whose recall it is
    groups: Many[str] = []
    status: Literal["pass", "fail", "inconclusive", "not_assessable"]
    change: float | None = None
    low: float | None = None
    high: float | None = None
    method: Literal["weighted", "regression"] | None = None  # of a probable attribute
    identical: bool = False
    unscored: float = 0  # the share that it has no result for, where that rules out a pass


class ModelRun(Part):
    """The first is the model in use. Disparity is the lowest impact ratio, or else a spread."""

    model: str
    rule: str | None
    attribute: str
    measure: str  # "impact_ratio", or the metric whose spread it is
    share: float | None
    performance: float | None  # accuracy, or the mean absolute error
    auc: float | None
    disparity: float | None
    curve: Many[Point] = []
    # Of a challenger. A sign is 1 where it is clearly better, and −1 where it is clearly worse.
    verdict: Verdict | None = None
    before: Point | None = None  # the first model, on the people whom both scored
    auc_before: float | None = None
    performance_low: float | None = None  # of the change
    performance_high: float | None = None
    performance_sign: int = 0
    auc_sign: int = 0
    disparity_sign: int = 0
    gain_low: float | None = None  # in disparity, for the two groups that were furthest apart
    gain_high: float | None = None
    least_gain: float | None = None  # allowing for every challenger and pair of groups
    equal_share_gain: float | None = None
    equal_share_by: Literal["cut-off", "lot"] | None = None  # None: both have the same scores
    worse_by: Many[str] = []  # the attributes whose disparity it clearly widens
    losses: Many[NoWorse] = []  # clear ones in a small group, a stratum or another rate


class Rows(Part):
    models: Many[ModelRun] = Field(default=[], title="the comparison of models")
    paired: Many[Paired] = []  # each under its own rule
    equal_share: Many[Paired] = []
    no_worse: Many[NoWorse] = []
