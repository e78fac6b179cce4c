"""The thresholds worth trying, with the counts that each would give."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats
from ..metrics import rates
from ..metrics.cells import FP, PEOPLE, TP
from ..tally import Attribute, Tally
from ..tally.tally import ByOutcome, counts_above
from .rule import Cut

# Up to these sizes every distinct score is tried; past them, evenly spaced ones.
EXACT_BY_GROUP = 100_000  # distinct scores, added over the groups
EXACT_SHARED = 500_000  # distinct scores × groups
_THINNED = 18_000  # thresholds × groups


@dataclass(frozen=True)
class Candidates:
    """Flag from each of `starts` up; the last candidate flags no one."""

    starts: Floats
    counts: Floats

    @classmethod
    def at(cls, starts: Floats, people: ByOutcome) -> "Candidates":
        """`starts` must run from the lowest score to the highest."""
        bounds = np.append(np.nextafter(starts, -np.inf), np.inf)
        return cls(starts, counts_above(people, bounds))

    @property
    def supported(self) -> Bools:
        """Not beyond the last known outcome, where flagging more people, or fewer, looks free."""
        flagged = rates.total(self.counts, (FP, TP), PEOPLE)
        if not flagged[0]:
            return np.ones(len(flagged), bool)
        index = np.arange(len(flagged))
        first, last = int(index[flagged == flagged[0]][-1]), int(index[flagged == 0][0])
        return (index >= first) & (index <= last)

    def cut(self, index: int) -> Cut:
        if index == len(self.starts):
            return Cut(float(self.starts[-1]))
        return Cut(float(self.starts[index]), inclusive=True)


@dataclass(frozen=True)
class Sweep:
    """One threshold for everyone, moved over the whole range."""

    overall: Candidates
    by_group: Floats  # (groups, candidates, 6, 3)
    exact: bool


def shared_candidates(tally: Tally, groups: int = 1) -> tuple[Candidates, bool]:
    everyone = tally.everyone
    exact = everyone.distinct_count * groups <= EXACT_SHARED
    exact &= everyone.distinct_count <= EXACT_BY_GROUP
    thinned = max(_THINNED // max(groups, 4), 64)
    starts = np.unique(everyone.values) if exact else everyone.landmarks(thinned)
    return Candidates.at(starts, tally.by_outcome), exact


def sweep(tally: Tally, attribute: Attribute) -> Sweep:
    overall, exact = shared_candidates(tally, len(attribute.labels))
    by_group = np.empty((len(attribute.labels), *overall.counts.shape))
    for code, people in enumerate(tally.groups(attribute)):
        by_group[code] = Candidates.at(overall.starts, people).counts
    return Sweep(overall, by_group, exact)


def own_candidates(tally: Tally, attribute: Attribute) -> tuple[dict[int, Candidates], bool]:
    """Each group's own thresholds, by its code, and whether none was passed over."""
    groups = {
        code: people
        for code, people in enumerate(tally.groups(attribute))
        if any(len(scores.values) for scores in people)
    }
    distinct = sum(scores.distinct_count for people in groups.values() for scores in people)
    exact = distinct <= EXACT_BY_GROUP
    thinned = max(_THINNED // max(2 * len(groups), 8), 128)

    def candidates(people: ByOutcome) -> Candidates:
        starts = [
            scores.values
            if exact or scores.distinct_count <= thinned
            else scores.landmarks(thinned)
            for scores in people
        ]
        return Candidates.at(np.unique(np.concatenate(starts)), people)

    return {code: candidates(people) for code, people in groups.items()}, exact
