"""Each stratum's counts, and the comparison across them."""

from typing import Literal

from pydantic import Field

from ...rows import Compared, Counts, Many, Part


class StratumCounts(Counts):
    stratum: str


class StratumRate(Compared):
    strategy: str
    stratum: str
    people: int
    selected: int | None = None  # None under a task, whose `rate` is its first metric


Pattern = Literal["persists", "vanishes", "reverses", "appears", "varies", "unclear", "no gap"]


class Within(Part):
    """Odds ratios are the reference's odds of the favourable decision over the group's."""

    strategy: str
    attribute: str
    group: str
    reference: str
    cut: int = 1  # with tiers, how many of the best ones count as the decision
    strata: int  # those that hold both groups
    pooled_odds_ratio: float | None = None
    # Under a task, these take the place of odds: the group's first metric less the reference's.
    overall_difference: float | None = None
    difference: float | None = None
    odds_ratio: float | None = None
    low: float | None = None
    high: float | None = None
    p_value: float | None = None
    ratio: float | None = None  # of the favourable rates within strata, the group's on top
    ratio_low: float | None = None
    ratio_high: float | None = None
    shortfall: float | None = None  # summed over strata, at the reference's rate in each
    size: float | None = None  # the least Cohen's h within strata that the data vouches for
    p_agreement: float | None = None  # Breslow and Day's test that the strata share one odds ratio
    reading: Pattern = "unclear"

    def may_be_pooled(self, alpha: float) -> bool:
        return self.reading != "varies" and (self.p_agreement is None or self.p_agreement >= alpha)


class Rows(Part):
    # For the lead rule, the gated one and the median.
    stratum_counts: Many[StratumCounts] = Field(
        default=[], title="the figures of each job or other subset"
    )
    strata: Many[StratumRate] = Field(default=[], title="the figures of each job or other subset")
    within: Many[Within] = Field(default=[], title="the comparison of like with like")
