"""A gap: who is worse off, than whom, on what, by how much, how surely, and how many people."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Codes, Floats
from ..stats.contrasts import Margins, contenders, lead, pair_count, vouched_size
from ..stats.intervals import Estimates

_MOST_COMPARED = 100  # groups that each other group is held against
_NEARLY_AS_WIDE = 2 / 3


@dataclass(frozen=True)
class Gap:
    metric: str
    attribute: str
    group: str  # the one that it is about
    against: str
    pair: Estimates  # their two values, with the sizes behind them
    size: float  # the least Cohen's h that the data vouches for
    harms: bool = True  # False where neither of the two can be called worse off
    direct: bool = True  # it is in what happens to people, against a group that can be a reference
    explained: bool = False  # it is of an intersection, and no worse than its parts would make it
    stratum: str | None = None
    stage: str | None = None
    expected: tuple[float, float] | None = None  # for calibration, what their scores imply

    @property
    def of_a_part(self) -> bool:
        return self.stratum is not None or self.stage is not None

    @property
    def value(self) -> float:
        return float(self.pair.values[0])

    @property
    def other(self) -> float:
        return float(self.pair.values[1])

    def interval(self, alpha: float) -> tuple[float, float]:
        """Of the distance between the two values."""
        lower, higher = map(self.pair.margins(alpha).take, np.argsort(self.pair.values))
        return float(lead(higher, lower, -1)), float(lead(higher, lower, 1))


class Pair(NamedTuple):
    worse: int
    better: int
    size: float


def clear_pairs(
    adverse: Estimates,
    alpha: float,
    references: Bools,
    preference: Floats,
    *,
    pairs: int | None = None,
    expected: Floats | None = None,
) -> Iterator[Pair]:
    """Each group whose value is clearly above another's, with the one that shows it best.

    All pairs of groups share `alpha`. Only where no group is clearly above one of `references`
    do the others stand in. With `expected`, a group's distance from its own counts.
    """
    adverse = adverse.as_shares
    defined = np.flatnonzero(np.isfinite(adverse.values + (0 if expected is None else expected)))
    if len(defined) < 2:
        return
    margins = adverse[defined].strict_margins(alpha / (pairs or pair_count(len(defined))))
    offsets = np.zeros(len(defined)) if expected is None else expected[defined]
    for among in (np.flatnonzero(references[defined]), np.arange(len(defined))):
        if found := _pairs(margins, offsets, among, preference[defined]):
            yield from (Pair(int(defined[one]), int(defined[two]), h) for one, two, h in found)
            return


def _pairs(margins: Margins, offsets: Floats, among: Codes, preference: Floats) -> list[Pair]:
    if len(among) > _MOST_COMPARED:
        among = among[contenders((offsets - margins.values)[among], -margins.above[among])]
    others = margins.take(among[:, None])
    others = others._replace(values=others.values - offsets[among, None] + offsets)
    sizes = np.where(lead(margins, others, -1) > 0, vouched_size(margins, others).clip(0), -1)
    widest = sizes.max(axis=0, initial=-1)
    # Of the comparisons that are about as telling, the one that a reader expects is given.
    telling = (sizes >= 0) & (sizes >= _NEARLY_AS_WIDE * widest)
    return [
        Pair(
            group,
            int(among[np.where(telling[:, group], preference[among], -1).argmax()]),
            float(f"{widest[group]:.9g}"),  # so that ties fall alike on any machine
        )
        for group in np.flatnonzero(widest >= 0).tolist()
    ]
