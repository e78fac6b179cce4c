"""A rule: an operator and a threshold, for everyone or for each group."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Floats
from ..errors import AuditError
from ..metrics.cells import PEOPLE, WEIGHT
from ..people import Grouping
from ..tally import Scores, Tally
from ..words import Operator, group_key


class CannotFit(AuditError):
    """A strategy lacks something. The message completes "<strategy> ..."."""


class NoRule(AuditError):
    """A search found no rule that meets its conditions."""


@dataclass(frozen=True)
class Cut:
    """Flag oriented scores above a threshold, or at it too."""

    threshold: float
    inclusive: bool = False
    target: float | None = None  # the share that it aims to flag
    shrinkage: float | None = None

    @classmethod
    def stated(cls, operator: str, threshold: float) -> "Cut":
        """From the user's own scale."""
        return cls(-threshold if operator.startswith("<") else threshold, operator.endswith("="))

    @classmethod
    def flagging(cls, share: float, scores: Scores) -> "Cut":
        """The quantile that flags a share. Ties stay together, on the side nearer the target."""
        cut = cls(scores.quantile(1 - share), target=share)
        with_ties = replace(cut, inclusive=True)
        without, including = scores.above([cut.bound, with_ties.bound])
        goal = share * scores.total[WEIGHT]
        tied = (including - without)[PEOPLE] > 1
        nearer = abs(including[WEIGHT] - goal) < abs(without[WEIGHT] - goal)
        # The lowest score stands alone in its quantile, but a share of one means everyone.
        return with_ties if (tied and nearer) or share == 1 else cut

    @property
    def bound(self) -> float:
        """The highest score that is not flagged."""
        return math.nextafter(self.threshold, -math.inf) if self.inclusive else self.threshold

    def operator(self, direction: int) -> Operator:
        if direction > 0:
            return ">=" if self.inclusive else ">"
        return "<=" if self.inclusive else "<"

    def on_grid_of(self, tally: Tally) -> "Cut":
        """The cut that flags the same entries, and is exact for the scores behind a grid."""
        if tally.grid_digits is None:
            return self
        values = tally.everyone.values
        unflagged = values.searchsorted(self.bound, "right")
        below_all = math.floor(values[0] - abs(values[0]) / 2) - 1
        threshold = float(values[unflagged - 1] if unflagged else below_all)
        return replace(self, threshold=threshold, inclusive=False)


@dataclass(frozen=True)
class Rule:
    overall: Cut | None  # None: the decisions as they were recorded
    attribute: str | None = None
    by_group: dict[str, Cut] = field(default_factory=dict)  # other groups get the overall cut

    @property
    def cuts(self) -> list[Cut]:
        return [self.overall, *self.by_group.values()] if self.overall else []

    def bounds(self, groups: Grouping | None) -> Floats:
        """The bound of each group code, the unknown one last."""
        assert self.overall
        own = {group_key(label): cut for label, cut in self.by_group.items()}
        cuts = [
            own.get(group_key(label), self.overall) for label in (groups.labels if groups else ())
        ]
        return np.array([cut.bound for cut in [*cuts, self.overall]])

    def flagged(self, tally: Tally) -> Floats:
        """The mass that is flagged in each segment."""
        if self.overall is None:
            assert tally.decision is not None
            return tally.mass * tally.decision[:, None]
        return tally.above(self.segment_bounds(tally))

    def segment_bounds(self, tally: Tally) -> Floats:
        groups = tally.attributes[self.attribute] if self.attribute else None
        return self.bounds(groups)[groups.codes if groups else np.zeros(len(tally.scores), int)]

    def on_grid_of(self, tally: Tally) -> "Rule":
        by_group = {label: cut.on_grid_of(tally) for label, cut in self.by_group.items()}
        return Rule(self.overall and self.overall.on_grid_of(tally), self.attribute, by_group)
