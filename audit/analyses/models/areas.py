"""DeLong's comparison of two AUCs on the same people."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Codes, Floats
from ...metrics import rates
from ...metrics.cells import NO, SQUARES, WEIGHT, YES
from ...stats.paired import Difference
from .ranks import Ranked

_FEW = 5  # people of one outcome, who hide their variance and so get the most that they could have


class _Class(NamedTuple):
    """The people of one outcome, from the lowest score up."""

    entries: Codes
    mass: Floats | None
    placed: Floats  # for each, the share of the other class that the score puts in the right order


@dataclass(frozen=True)
class Area:
    classes: tuple[_Class, _Class]

    @classmethod
    def of(cls, ranked: Ranked, outcome: Codes, among: Codes | None) -> "Area | None":
        """`outcome` is in the order of the scores, and `among` gives places in that order."""
        own = outcome if among is None else outcome.take(among)
        if own.max(initial=0) > YES:
            known = np.flatnonzero(own <= YES)
            own, among = own.take(known), known if among is None else among.take(known)
        places = [np.flatnonzero(own == kind) for kind in (NO, YES)]
        if not all(map(len, places)):
            return None
        ranks = places if among is None else [among.take(each) for each in places]
        entries = [ranked.order.take(each) for each in ranks]
        masses = [None if ranked.mass is None else ranked.mass[each] for each in entries]

        def below(one: int, other: int) -> Floats:
            counts = [places[one] - np.arange(len(places[one]))]
            if ranked.has_ties:  # half of those who are tied count
                mine, theirs = (ranked.values.take(ranks[kind]) for kind in (one, other))
                counts = [theirs.searchsorted(mine), theirs.searchsorted(mine, "right")]
            if (mass := masses[other]) is None:
                return np.asarray(sum(counts) / (len(counts) * len(places[other])))
            passed = np.append(0, mass[:, WEIGHT].cumsum())
            return np.asarray(sum(map(passed.take, counts)) / (len(counts) * passed[-1]))

        negatives = _Class(entries[NO], masses[NO], 1 - below(NO, YES))
        return cls((negatives, _Class(entries[YES], masses[YES], below(YES, NO))))

    @property
    def value(self) -> float:
        _, mass, placed = self.classes[YES]
        return float(np.average(placed, weights=None if mass is None else mass[:, WEIGHT]))

    def write_into(self, by_entry: Floats) -> None:
        for entries, _, placed in self.classes:
            by_entry[entries] = placed

    def against(self, before: float, placed_before: Floats) -> Difference:
        """The other model's AUC on these people, and its placements by entry."""
        after, variance = self.value, 0.0
        for entries, mass, placed in self.classes:
            apart = placed - placed_before.take(entries)
            apart -= after - before
            total = np.full(3, float(len(apart))) if mass is None else mass.sum(axis=0)
            squares = np.einsum("i,i", apart, apart if mass is None else apart * mass[:, SQUARES])
            size = float(rates.kish(total))
            own = squares / total[WEIGHT] ** 2 * size / max(size - 1, 1)
            variance += max(own, 0.25 / size) if size < _FEW and squares else own
        return Difference(before, after, np.sqrt(variance))
