"""Figures that say nothing of a rule, as it tells no one apart or its outcomes go unseen."""

import numpy as np

from ..arrays import Bools, Floats
from ..metrics import rates
from ..metrics.cells import EVERYONE, FLAGGED, KNOWN, PEOPLE
from ..metrics.definitions import METRICS
from ..record import Lookup

SIDES = {"flagged": FLAGGED, "not flagged": tuple(c for c in EVERYONE if c not in FLAGGED)}
HARDLY_ANY, FAR_FEWER = 0.1, 0.5  # of the other side's share of known outcomes
LOPSIDED = 0.9  # where one outcome is this common, accuracy says little
RARE = 0.2  # an outcome under this share is judged by net benefit, not against accuracy's baseline
_ENOUGH_ON_A_SIDE = 30
_A_HANDFUL = 10
_NEARLY_ALL = 0.98


def known_shares(counts: Floats) -> Floats:
    """The share with a known outcome on each side of the rule; NaN where too few would tell."""
    people = np.array([rates.total(counts, side, PEOPLE) for side in SIDES.values()])
    known = np.array([rates.total(counts, {*side} & {*KNOWN}, PEOPLE) for side in SIDES.values()])
    telling = (people >= _ENOUGH_ON_A_SIDE) | ((known == 0) & (people >= _A_HANDFUL))
    return np.asarray(np.where(telling, rates.divide(known, people), np.nan))


def unseen_sides(counts: Floats, factor: float) -> Bools:
    """For each side, whether its outcomes are known under so much as often as the other's."""
    shares = known_shares(counts)
    return np.asarray(shares < factor * shares[::-1])


def sides_needed(metric: str) -> list[bool]:
    """The sides whose outcomes a metric rests on. The figures of the scores need both."""
    if metric not in METRICS:
        return [True] * len(SIDES)
    cells = {cell for share in METRICS[metric].shares for cell in share.denominator}
    return [METRICS[metric].needs_outcomes and bool(cells & {*side}) for side in SIDES.values()]


def on_the_rarer_side(audit: Lookup, strategy: str) -> float:
    cells = audit.counts[strategy, None, None].people
    return min(sum(cells[cell] for cell in side) for side in SIDES.values())


def tells_hardly_anyone_apart(audit: Lookup, strategy: str) -> bool:
    few, people = on_the_rarer_side(audit, strategy), audit.record.data.people
    return few < min(_A_HANDFUL, (1 - _NEARLY_ALL) * people) or bool(cutoff_meant(audit, strategy))


def cutoff_meant(audit: Lookup, strategy: str) -> float | None:
    """Where a stated cut-off seems to be a fraction and the scores per cent, or the reverse."""
    bars, rules = audit.record.histogram, audit.rules[strategy]
    lopsided = on_the_rarer_side(audit, strategy) <= (1 - _NEARLY_ALL) * audit.record.data.people
    if not (bars and rules and lopsided and strategy == "current"):
        return None
    cutoff, typical = rules[0].threshold, audit.quality[None, None].mean_score or 0
    if 0 < cutoff < 1 and typical > 5 and bars.edges[0] < 100 * cutoff < bars.edges[-1]:
        return 100 * cutoff
    return cutoff / 100 if 1 < cutoff < 100 and audit.record.scale.probabilities else None
