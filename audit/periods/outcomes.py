"""Notice periods whose outcomes are not all in yet."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..metrics.cells import EVERYONE, FN, FP, KNOWN, TN, TP
from ..metrics.rates import mass_of
from ..stats.combined import Proportion, interval_of_sum
from ..words import percent
from .entry import Doubt

_ALPHA = 0.001
_FEWER_KNOWN = 0.8  # of the usual share of known outcomes
VANISHING = 1 / 3  # of an outcome's usual share


def incomplete(cells: Floats, series: Sequence[int]) -> list[Doubt | None]:
    """Why each period's outcomes look incomplete, beside the complete periods before it.

    `cells` has everyone's counts in each period.
    """
    reasons: list[Doubt | None] = []
    for period, own in enumerate(series):
        alike = [other for other, its in enumerate(series) if its == own]
        sound = [other for other in alike if other < period and not reasons[other]]
        follows_one = period - 1 in alike and bool(reasons[-1])
        usual = sound or [other for other in alike if other > period]
        pair = np.array([cells[period], cells[usual].sum(axis=0)])
        reasons.append(_reason(pair, first=not sound, follows_one=follows_one))
    return reasons


def is_clearly_lower(own: Proportion, usual: Proportion) -> bool:
    terms = [(1, own.as_uneven_as(usual)), (-1, usual.as_uneven_as(own))]
    return bool(interval_of_sum(terms, _ALPHA, independent=True)[1][0] < 0)


def _reason(pair: Floats, *, first: bool, follows_one: bool) -> Doubt | None:
    """A first period is set beside later ones, so only a wholly missing outcome counts."""

    def share_of(part: Sequence[int], whole: Sequence[int]) -> Proportion:
        return Proportion.of(*(mass_of(pair, cells)[:, None] for cells in (part, whole)))

    def far_below(share: Proportion, factor: float) -> bool:
        own, usual = share[0], share[1]
        if not own.value[0] < factor * usual.value[0] or (first and own.value[0]):
            return False
        return follows_one or is_clearly_lower(own, usual)

    others = "in later periods" if first else "before"
    known = share_of(KNOWN, EVERYONE)
    own, usual = np.nan_to_num(known.value[:, 0])
    if usual and not own:
        return Doubt("no outcome is known")
    if far_below(known, _FEWER_KNOWN):
        return Doubt(
            f"the outcome is known for {percent(own)} of people, against {percent(usual)} {others}"
        )
    had, had_not = (share_of(cells, KNOWN) for cells in ((FN, TP), (TN, FP)))
    if far_below(had, VANISHING) or far_below(had_not, VANISHING):
        own, usual = had.value[:, 0]
        reason = f"{percent(own)} of known outcomes are positive, against {percent(usual)} {others}"
        return Doubt(reason, skewed=True)
    return None
