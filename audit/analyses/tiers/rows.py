"""Each group's share in each tier, and at or above it."""

from pydantic import Field

from ...rows import Compared, Many, Part


class TierRate(Compared):
    """Its `rate` and `ratio` are of being in this tier or a better one."""

    stratum: str | None = None
    tier: str
    place: int  # 1 for the best
    people: int
    in_tier: int
    share: float | None  # in this tier alone


class Rows(Part):
    tiers: Many[TierRate] = Field(default=[], title="the shares in each tier")
    followed_cut: int = 1  # the most uneven, at which controls and challengers are compared
