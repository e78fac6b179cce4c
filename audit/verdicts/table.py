"""The groups that are compared with each other: one attribute's, under one rule."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .. import rates
from ..measure.groups import cells_of
from ..people import Bools, Floats
from ..record import Lookup
from ..stats.contrasts import pair_count, two_by_two
from ..stats.intervals import Estimates
from ..tally import PEOPLE
from ..tolerances import IMPACT_RATIO

_STRATA_COST = 5  # they are a second look at the same people, so get a fifth of the allowance


@dataclass(frozen=True)
class GroupTable:
    look: Lookup
    strategy: str
    attribute: str
    labels: list[str]
    counts: Floats
    pairs: int  # of groups, in this table and in the attribute's other strata
    stratum: str | None = None

    @classmethod
    def overall(cls, look: Lookup, strategy: str, attribute: str) -> "GroupTable":
        labels = [group.group or "" for group in look.known_groups(attribute)]
        counts = cells_of([look.counts[strategy, attribute, label] for label in labels])
        return cls(look, strategy, attribute, labels, counts, pair_count(len(labels)))

    @classmethod
    def by_stratum(cls, look: Lookup, strategy: str, attribute: str) -> list["GroupTable"]:
        strata = {s: rows for s, rows in look.strata(strategy, attribute).items() if len(rows) > 1}
        pairs = sum(pair_count(len(rows)) for rows in strata.values())
        return [
            cls(look, strategy, attribute, [r.group or "" for r in rows], cells_of(rows), pairs, s)
            for s, rows in strata.items()
        ]

    @property
    def comparisons(self) -> int:
        """What a check divides its allowance by."""
        return self.pairs * (1 if self.stratum is None else _STRATA_COST)

    @cached_property
    def people(self) -> Floats:
        return np.asarray(rates.total(self.counts, mass=PEOPLE))

    @cached_property
    def sizeable(self) -> Bools:
        return np.asarray(rates.is_sizeable(self.counts))

    @cached_property
    def may_be_reference(self) -> Bools:
        return np.asarray(rates.may_be_reference(self.counts, self.look.settings["min_group_size"]))

    @cached_property
    def reference(self) -> int | None:
        """The group that the report's impact ratios are taken against."""
        label = next((r.reference for r in self.look.impact[self.strategy, self.attribute]), None)
        return self.labels.index(label) if label in self.labels else None

    @cached_property
    def favourable(self) -> Estimates:
        return self.estimates(IMPACT_RATIO)

    def estimates(self, metric: str, counts: Floats | None = None) -> Estimates:
        """Of its groups, or of other counts."""
        favourable = [rates.favourable(self.look.settings["flag_means"])]
        shares = favourable if metric == IMPACT_RATIO else metric
        return Estimates.of(shares, self.counts if counts is None else counts)

    def p_values(self, group: int, against: int, scale: float = 1) -> tuple[float, float]:
        """Fisher's test of two favourable rates: on its own, and among all such comparisons."""
        if self.stratum is None and scale == 1:
            row = self.look.impact_of.get((self.strategy, self.attribute, self.labels[group]))
            if row and row.reference == self.labels[against] and row.p_value is not None:
                return row.p_value, row.p_adjusted or 0
        pair = self.favourable[[group, against]].scaled(scale)
        _, alone = two_by_two((np.array([pair.values, 1 - pair.values]) * pair.sizes).T)
        return alone, min(alone * self.comparisons * len(self.look.attributes), 1)
