"""Impact ratios: one group's share of favourable decisions over another's."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from ..metrics import rates
from .intervals import ratio_interval, wilson


class ImpactRatio(NamedTuple):
    value: float
    low: float
    high: float
    below_four_fifths: bool


@dataclass(frozen=True)
class Favoured:
    """Who gets the favourable decision. The first axis of `counts` is the groups."""

    counts: Floats
    flag_means: str | None

    @cached_property
    def shares(self) -> Floats:
        return np.asarray(rates.share_of(rates.favourable(self.flag_means), self.counts))

    @cached_property
    def sizes(self) -> Floats:
        return np.asarray(rates.sample_size(rates.favourable(self.flag_means), self.counts))

    def exactly(self, group: int) -> Fraction:
        """Whole counts stay exact; sums of weights lose the digits that rounding put there."""
        cells = self.counts[group]
        totals = rates.total(cells, rates.favoured_cells(self.flag_means)), rates.total(cells)
        top, bottom = (Fraction(f"{total:.12g}") for total in totals)
        return top / bottom

    def ratio(self, group: int, reference: int, alpha: float) -> ImpactRatio:
        """Someone in the reference must get the favourable decision."""
        pair = [group, reference]
        own, base = zip(
            self.shares[pair], *wilson(self.shares[pair], self.sizes[pair], alpha), strict=True
        )
        value = self.exactly(group) / self.exactly(reference)
        bounds = (np.nan, np.nan) if group == reference else ratio_interval(*own, *base)
        return ImpactRatio(float(value), *bounds, value < Fraction(4, 5))

    def lowest_ratio(self, compared: Any, references: Any) -> Any:
        """The lowest of some groups against the highest of others, under many rules at once."""
        highest = np.fmax.reduce(self.shares[references])
        return rates.divide(np.fmin.reduce(self.shares[compared]), highest)


def whatever_their_groups(own: Floats, base: Floats, unknown: Floats) -> dict[str, float | None]:
    """A ratio's range. Each argument is the weight of those not favoured, then of the favoured.

    It is least if the unknown who were turned down are all in the group, and the favoured all in
    the reference; and most the other way round.
    """

    def ratio(to_own: Floats, to_base: Floats) -> float | None:
        top, bottom = own + to_own, base + to_base
        return rates.stable(top[1] / top.sum() / (bottom[1] / bottom.sum()))

    turned_down, favoured = np.diag(unknown)
    return {"least": ratio(turned_down, favoured), "most": ratio(favoured, turned_down)}
