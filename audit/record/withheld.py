"""What was kept out of a record, to protect small groups."""

from collections.abc import Sequence

from ..rows import Many, Part


class Withheld(Part):
    """It names no group, and gives no number that the totals do not already give."""

    below: int
    left_out_under: int = 0  # fewer people than this, if any, are in no figure or total
    people: dict[str, int] = {}  # those in no row, for each attribute that lacks some
    probable: Many[str] = []  # the probable attributes that lack some groups, or all
    thresholds: Many[str] = []  # the strategies that lack some, and so cannot be applied
    parts: Many[str] = []  # whatever else was taken out, as a sentence names it

    def hides(self, strata: Sequence[str]) -> bool:
        """Whether any group's selection rate is missing. Those of strata always are."""
        return bool(self.people or self.left_out_under or strata)
