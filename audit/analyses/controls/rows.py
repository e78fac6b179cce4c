"""Gaps after the controls, what each control accounts for, and the fits behind them."""

from typing import Literal

from pydantic import Field

from ...rows import Many, Part

DECIDED = "the controls alone fix nearly every result"
BY_GROUP = "the controls and the group together fix nearly every result"


class Adjusted(Part):
    """A group's favourable rate less the reference's, among people who have every control."""

    attribute: str
    group: str
    reference: str
    method: Literal["weighted", "regression"] | None = None  # of a probable group
    people: int
    lacking: int  # more of its people, who lack a control
    raw: float | None
    raw_low: float | None
    raw_high: float | None
    of_everyone: float | None = None  # the raw gap with those who lack a control
    adjusted: float | None = None  # standardised to the group's own people
    low: float | None = None
    high: float | None = None
    p_value: float | None = None
    odds_ratio: float | None = None  # of the unfavourable decision; with no meaning, of a flag
    odds_ratio_low: float | None = None
    odds_ratio_high: float | None = None
    with_curves: float | None = None  # `adjusted`, where each number's effect may bend
    unmatched: float | None = None  # the share of it with hardly anyone alike in the reference
    reason: str | None = None


class Attribution(Part):
    attribute: str
    group: str
    control: str | None  # None: all of them together
    accounts_for: float | None  # of the raw gap, in its units
    auc: float | None = None  # at telling the group from the reference, on held-out people
    auc_low: float | None = None
    auc_unmixed: float | None = None  # of a probable group, whose mixing draws `auc` to a half


class Coefficient(Part):
    attribute: str
    column: str
    level: str | None  # None: one unit more of a number
    people: int
    value: float | None  # None: the data does not fix it
    low: float | None = None
    high: float | None = None


class Control(Part):
    name: str
    numbers: int  # how many different ones it has, counted up to 13
    labels: int
    lacking: int
    fixes: bool  # everyone with one of its labels gets the same decision
    fixing: Many[str] = []  # those labels, but for any that only a few people have


class Rows(Part):
    controls: Many[Control] = []
    adjusted: Many[Adjusted] = Field(default=[], title="the gaps after controls")
    attributions: Many[Attribution] = []
    coefficients: Many[Coefficient] = Field(default=[], title="the coefficients")
