"""Give each group one candidate, at the least total cost, with each metric inside a band.

A band of the tolerance's width slides over the metric's values. Inside it the groups no longer
depend on each other, so each takes its cheapest candidate. Further metrics are added by branch
and bound.
"""

import heapq
import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Codes, Floats
from ..metrics.rates import SLACK

EXACT_STEPS = 400  # after so many, the search takes the first rule that it can reach
_LAST_STEP = 3000


@dataclass(frozen=True)
class Search:
    group: Codes  # of each candidate, numbered from 0
    cost: Floats
    values: Floats  # (metrics, candidates); NaN leaves the group free on that metric
    tolerances: Sequence[float]
    groups: int

    def cheapest(self) -> tuple[Codes | None, bool]:
        """One candidate's index for each group, or None; and whether the search was complete."""
        queue: list[tuple[tuple[float, ...], Codes, Codes]] = []
        parts: list[Codes] = [np.arange(len(self.group))]
        serial = itertools.count()
        for step in range(EXACT_STEPS + _LAST_STEP):
            for among in parts:
                if (choice := self._within_first_tolerance(among)) is not None:
                    # Cheapest first proves a choice the best. Newest first finds one soon.
                    key = (-max(step - EXACT_STEPS, 0), self.cost[choice].sum(), -next(serial))
                    heapq.heappush(queue, (key, among, choice))
            if not queue:
                return None, True
            _, among, choice = heapq.heappop(queue)
            if not (parts := self._branches(among, choice)):
                return choice, step <= EXACT_STEPS
        return None, False

    def _within_first_tolerance(self, among: Codes) -> Codes | None:
        if not np.bincount(self.group[among], minlength=self.groups).all():
            return None
        if self.tolerances:
            values, width = self.values[0, among], self.tolerances[0] + SLACK
            lows, costs = _band_costs(
                self.group[among], self.cost[among], values, width, self.groups
            )
            if np.isinf(costs.min()):
                return None
            low = lows[costs.argmin()]
            among = among[~((values < low) | (values - width > low))]
        order = among[np.lexsort((self.cost[among], self.group[among]))]
        return order[np.unique(self.group[order], return_index=True)[1]]

    def _branches(self, among: Codes, choice: Codes) -> list[Codes]:
        """Two sets of candidates that rule out this choice and keep every allowed one."""
        for values, tolerance in zip(self.values[1:], self.tolerances[1:], strict=True):
            lowest, highest = np.fmin.reduce(values[choice]), np.fmax.reduce(values[choice])
            if highest - lowest > tolerance + 4 * SLACK:
                start = (lowest + highest - tolerance) / 2  # the band starts below this, or not
                own = values[among]
                return [among[~(own > start + tolerance + SLACK)], among[~(own < start)]]
        return []


def _band_costs(
    group: Codes, cost: Floats, values: Floats, width: float, groups: int
) -> tuple[Floats, Floats]:
    """Each band's lower edge and least total cost, infinite where it leaves a group out."""
    order = np.lexsort((values, group))
    group, cost, values = group[order], cost[order], values[order]
    free = np.isnan(values)
    lows = np.unique(values[~free]) if not free.all() else np.zeros(1)
    # A candidate is in a run of bands. Numbering bands afresh for each group lets one pass
    # serve them all.
    stride = len(lows) + 1
    enters = group * stride + np.where(free, 0, lows.searchsorted(values - width))
    leaves = group * stride + np.where(free, len(lows), lows.searchsorted(values, "right"))
    events = np.sort(np.concatenate([enters, leaves]), kind="stable")
    first, end = leaves.searchsorted(events, "right"), enters.searchsorted(events, "right")
    served = end > first

    def over_groups(state: Floats) -> Floats:
        changes = np.bincount(events % stride, np.diff(state, prepend=0), stride)
        return changes.cumsum()[:-1]

    least = np.zeros(len(events))
    least[served] = _range_minima(cost, first[served], end[served])
    everyone_served = over_groups(served.astype(float)) == groups
    return lows, np.where(everyone_served, over_groups(least), np.inf)


def _range_minima(values: Floats, starts: Codes, ends: Codes) -> Floats:
    """The minimum of each slice, from minima over runs of doubling length."""
    minima = np.empty(len(starts))
    levels = np.log2(ends - starts).astype(int)
    for level in range(levels.max(initial=0) + 1):
        run, asked = 1 << level, np.flatnonzero(levels == level)
        minima[asked] = np.minimum(values[starts[asked]], values[ends[asked] - run])
        values = np.minimum(values[:-run], values[run:])
    return minima
