"""People in segments: one for each mix of groups, stratum, outcome and recorded decision."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Codes, Floats
from ..metrics.cells import NO, NOT_KNOWN, PEOPLE, WEIGHT, YES
from ..people import Grouping
from .funnel import Funnel
from .rows import TalliedRows
from .scores import Scores

ByOutcome = tuple[Scores, ...]  # indexed by NO, YES and NOT_KNOWN


@dataclass(frozen=True)
class Attribute(Grouping):
    """A group column, or an intersection of several. It has a code for each segment."""

    columns: tuple[str, ...]
    members: tuple[tuple[str, ...], ...]  # for each label, its group in each column


@dataclass(frozen=True)
class Tally:
    """Scores are oriented: multiplied by `direction`, so that higher always points to positive.

    Counts have the shape (..., 6 cells, 3 masses); see `metrics` and `scores`.
    """

    scores: tuple[Scores, ...]
    outcome: Codes
    decision: Bools | None
    attributes: dict[str, Attribute]
    stratum: Grouping | None
    direction: int
    has_scores: bool
    probabilities: bool  # the scores can be read as chances of the outcome
    weighted: bool
    grid_digits: int | None  # set where scores were raised to a grid
    funnel: Funnel | None = None
    rows: TalliedRows | None = None
    further: Floats | None = None  # (segments, cells, 3), of tiers, classes or amounts
    clustered: bool = False  # the squares allow for a person's rows being alike

    @property
    def has_outcomes(self) -> bool:
        return bool((self.outcome != NOT_KNOWN).any())

    @cached_property
    def mass(self) -> Floats:
        return np.array([scores.total for scores in self.scores])

    def above(self, bounds: Floats) -> Floats:
        """Each segment's mass above its own bound, or its own row of bounds."""
        return np.array([s.above(bound) for s, bound in zip(self.scores, bounds, strict=True)])

    def count(
        self, flagged: Floats, by: Grouping | None = None, mass: Floats | None = None
    ) -> Floats:
        """Add segments into cells: overall, or for each group with the unknown one last.

        Give `mass` where only a part of each segment was decided.
        """
        codes = by.codes if by else np.zeros(len(self.scores), int)
        counts = np.zeros((len(by.labels) + 1 if by else 1, 6, 3))
        np.add.at(
            counts, (codes, 2 * self.outcome), (self.mass if mass is None else mass) - flagged
        )
        np.add.at(counts, (codes, 2 * self.outcome + 1), flagged)
        return counts if by else counts[0]

    def sizes(self, by: Grouping | None = None) -> Floats:
        """Counts with no one flagged, for figures that depend on no rule."""
        return self.count(np.zeros_like(self.mass), by)

    @cached_property
    def by_outcome(self) -> ByOutcome:
        return self._merge(np.arange(len(self.scores)))

    @cached_property
    def everyone(self) -> Scores:
        return Scores.merged(self.by_outcome)

    def groups(self, by: Grouping) -> Iterator[ByOutcome]:
        """Each known group's scores in turn."""
        order = np.argsort(by.codes, kind="stable")
        ends = by.codes[order].searchsorted(np.arange(len(by.labels)), "right")
        return map(self._merge, np.split(order, ends)[:-1])

    def _merge(self, segments: Codes) -> ByOutcome:
        return tuple(
            Scores.merged([self.scores[i] for i in segments if self.outcome[i] == outcome])
            for outcome in (NO, YES, NOT_KNOWN)
        )

    def moments(self, by: Grouping | None = None) -> Floats:
        """Each group's mean score on the user's scale, and its variance."""
        codes = by.codes if by else np.zeros(len(self.scores), int)
        means, squares = np.array([scores.moments for scores in self.scores]).T
        weights = self.mass[:, WEIGHT]
        totals = np.bincount(codes, weights)
        centres = np.bincount(codes, weights * means) / totals
        variances = np.bincount(codes, squares + weights * (means - centres[codes]) ** 2) / totals
        return np.column_stack([centres * self.direction, variances])

    def sha256(self) -> str:
        digest = hashlib.sha256()
        for attribute in [*self.attributes.values(), *filter(None, [self.stratum])]:
            digest.update(repr((attribute.name, attribute.labels)).encode())
            digest.update(attribute.codes.astype("<i8").tobytes())
        digest.update(self.outcome.astype("<i8").tobytes())
        digest.update(b"" if self.decision is None else self.decision.tobytes())
        digest.update(self.mass[:, PEOPLE].tobytes())
        for scores in self.scores:
            digest.update(scores.values.data)
            if scores.mass is not None:
                digest.update(scores.mass[:, PEOPLE].tobytes())
                # A cluster adds weights in no fixed order, which moves their last digits.
                digest.update(scores.mass[:, WEIGHT].astype("<f4").tobytes())
        if self.further is not None:
            for part in np.frexp(self.further[..., WEIGHT]):  # a sum can be too large for <f4
                digest.update(part.astype("<f4").tobytes())
        if self.funnel:
            digest.update(self.funnel.results.astype("<i8").tobytes())
            digest.update(self.funnel.mass[:, PEOPLE].tobytes())
        return digest.hexdigest()


def counts_above(by_outcome: ByOutcome, bounds: Floats) -> Floats:
    """One set of people's counts at each of many bounds."""
    counts = np.zeros((len(bounds), 6, 3))
    for outcome, scores in enumerate(by_outcome):
        if len(scores.values):
            counts[:, 2 * outcome + 1] = flagged = scores.above(bounds)
            counts[:, 2 * outcome] = scores.total - flagged
    return counts
