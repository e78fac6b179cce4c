"""Late withdrawals take only people who were passing, so they pull a rate from end to end down.

The product of the steps' pass rates is free of that. It judges where groups withdraw unevenly.
"""

import numpy as np

from ..analyses.stages.rows import StageRate
from ..record import Lookup
from ..stats.intervals import Estimates
from ..words import UNKNOWN

_MATERIAL = 0.02  # of those who started


def by_steps(audit: Lookup, attribute: str, stratum: str | None) -> dict[str, tuple[float, float]]:
    """By group, that product and its effective size. Empty where groups withdraw alike."""
    if (key := ("by steps", attribute, stratum)) not in audit.worked_out:
        ends = [r for r in audit.stages.get((attribute, stratum, None), ()) if r.group != UNKNOWN]
        uneven = audit.settings.stage[1:] and len(ends) > 1 and _withdraw_unevenly(audit, ends)
        found = ((row.group, _product(audit, row)) for row in ends if uneven)
        audit.worked_out[key] = {group: own for group, own in found if own}
    return dict(audit.worked_out[key])


def _withdraw_unevenly(audit: Lookup, ends: list[StageRate]) -> bool:
    left, stayed = np.array([(row.withdrew, row.entered) for row in ends], float).T
    if not left.any():
        return False
    shares = Estimates.plain(left / (left + stayed), left + stayed)
    return bool(np.ptp(shares.values) > _MATERIAL and shares.spread_interval(audit.alpha)[0] > 0)


def _product(audit: Lookup, end: StageRate) -> tuple[float, float] | None:
    """With Greenwood's variance."""
    steps = (audit.stages.get((end.attribute, end.stratum, s), ()) for s in audit.settings.stage)
    own = [row for rows in steps for row in rows if row.group == end.group]
    if not own or any(row.rate is None for row in own):
        return None
    rates, sizes = np.array([(row.rate, _size(row)) for row in own]).T
    rate = float(rates.prod())
    if not 0 < rate < 1:
        return rate, float(sizes.min())
    return rate, float((1 - rate) / rate / ((1 - rates) / (rates * sizes)).sum())


def _size(row: StageRate) -> float:
    if row.weights and row.weight_squares:
        return sum(row.weights) ** 2 / sum(row.weight_squares)
    return row.entered


def rates_without_them(
    audit: Lookup, strategy: str, attribute: str, stratum: str | None, pair: tuple[str, str]
) -> tuple[float, float] | None:
    """For two groups of the audit's own decision, where that is the end of the steps."""
    if audit.settings.has_own_decision or strategy != audit.lead:
        return None
    found = by_steps(audit, attribute, stratum)
    return (found[pair[0]][0], found[pair[1]][0]) if set(pair) <= found.keys() else None
