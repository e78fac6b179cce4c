"""Figures through a run of periods, ready to be pooled before and after any split."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from ..arrays import Codes, Floats
from ..metrics import rates
from ..metrics.cells import PEOPLE
from ..metrics.definitions import Average
from ..stats.combined import (
    Logarithm,
    Mean,
    Proportion,
    Terms,
    WithNormalMargins,
    interval_of_sum,
    moments,
)
from .measures import HEADLINES
from .timeline import Timeline

_ENOUGH_FOR_A_MEAN = 30


class Windows(NamedTuple):
    """Comparisons, an entry each: a figure's periods from `start` to `split`, against those from
    `since` to `end`. The last of each pair is not included.
    """

    figure: Codes
    start: Codes
    split: Codes
    since: Codes
    end: Codes

    @classmethod
    def adjoining(cls, figure: Any, start: Any, split: Any, end: Any) -> "Windows":
        return cls(*np.broadcast_arrays(figure, start, split, split, end))

    def take(self, entries: Any) -> "Windows":
        return Windows(*(column[entries] for column in self))


@dataclass(frozen=True)
class Contrast:
    before: Floats
    after: Floats
    terms: Terms  # they add up to the change; for a ratio, to that of its logarithm
    independent: bool

    @property
    def change(self) -> Any:
        return sum(coefficient * estimate.value for coefficient, estimate in self.terms)

    def interval(self, alpha: Any, *, rough: bool = False) -> tuple[Floats, Floats]:
        return interval_of_sum(self.terms, alpha, independent=self.independent, rough=rough)

    def strength(self, alpha: Any, *, rough: bool = False) -> Floats:
        """The change as a multiple of what noise could give; zero where it is undefined."""
        (least, most), change = self.interval(alpha, rough=rough), self.change
        noise = np.where(change > 0, change - least, most - change)
        return np.asarray(np.nan_to_num(rates.divide(abs(change), noise)))


@dataclass(frozen=True)
class Series:
    """One measure's figures of one kind."""

    timeline: Timeline
    periods: Sequence[int]
    metric: str
    kind: Literal["value", "gap", "ratio"]
    row: Codes
    against: Codes | None
    # Each figure is a sum of parts. A part has a coefficient, and running totals in the shape
    # (periods + 1, figures, 2, 3): the masses of a share's top and bottom, or a mean's sums.
    parts: list[tuple[float, Floats]]
    choices: Any = 1  # the figures that the data could have picked in each one's place

    @property
    def average(self) -> Average | None:
        metric = self.timeline.definitions.get(self.metric)
        return metric.average if metric else None

    def contrast(self, at: Windows) -> Contrast:
        inflation, terms, sides = self._inflation(at), [], []
        for coefficient, totals in self.parts:
            old, new = (
                totals[last, at.figure] - totals[first, at.figure]
                for first, last in ((at.start, at.split), (at.since, at.end))
            )
            before, after = self._estimates(old, new, inflation)
            terms += [(-coefficient, before), (coefficient, after)]
            sides.append(coefficient * np.array([before.value, after.value]))
        before, after = np.exp(sum(sides)) if self.kind == "ratio" else np.sum(sides, axis=0)
        return Contrast(before, after, terms, self.timeline.independent)

    def _estimates(self, old: Floats, new: Floats, inflation: Any) -> list[Any]:
        is_mean = self.metric == "mean_score" or bool(self.average)
        one, other = (Proportion.of(sums[:, 0] * (not is_mean), sums[:, 1]) for sums in (old, new))
        sides = [a.as_uneven_as(b).thinned(inflation) for a, b in ((one, other), (other, one))]
        if is_mean:
            means, variances = np.swapaxes([moments(old[:, 0]), moments(new[:, 0])], 0, 1)
            means[:, np.minimum(sides[0].size, sides[1].size) < _ENOUGH_FOR_A_MEAN] = np.nan
            # Skewed scores show too little variance just when their mean is far out.
            variance = variances.max(axis=0)
            return [
                Mean(mean, variance, side.size) for mean, side in zip(means, sides, strict=True)
            ]
        if self.kind == "ratio":
            return list(map(Logarithm, sides))
        return list(map(WithNormalMargins, sides)) if len(self.parts) > 1 else list(sides)

    def _inflation(self, at: Windows) -> Any:
        """How much noisier a change is, should people fare alike in each period that they are in.

        People on both sides of a split make it steadier, and those on one side alone do not.
        """
        if self.timeline.shared is None:
            return 1
        shared = self.timeline.shared[np.ix_(self.periods, self.periods)]
        totals = np.pad(shared.cumsum(axis=0).cumsum(axis=1), (1, 0))
        sizes = np.append(0, shared.diagonal().cumsum())

        def between(one: tuple[Codes, Codes], other: tuple[Codes, Codes]) -> Any:
            (a, b), (c, d) = one, other
            people = totals[b, d] - totals[a, d] - totals[b, c] + totals[a, c]
            return people / (sizes[b] - sizes[a]) / (sizes[d] - sizes[c])

        old, new = (at.start, at.split), (at.since, at.end)
        apart = sum(1 / (sizes[last] - sizes[first]) for first, last in (old, new))
        return np.maximum(
            (between(old, old) + between(new, new) - 2 * between(old, new)) / apart, 1
        )


def series_of(timeline: Timeline, measure: str, periods: Sequence[int]) -> Iterator[Series]:
    samples = timeline.samples.of_periods(periods)
    meaning = timeline.meanings[periods[-1]]
    if measure == "impact_ratio":
        sums = [(samples.mass(rates.favoured_cells(meaning)), samples.mass())]
    elif measure == "mean_score":
        sums = [(samples.scores, samples.mass() * (samples.scores[..., :1] > 0))]
    else:
        sums = samples.masses(measure, timeline.tested.get(measure))
    totals = [_running(np.stack(pair, axis=-2)) for pair in sums]
    seen = np.all([(whole[..., PEOPLE] > 0).sum(axis=0) > 1 for _, whole in sums], axis=0)

    def against(kind: Literal["gap", "ratio"], bases: dict[str, int]) -> Series:
        pairs = [
            (row, base, len(timeline.rows.known[attribute]))
            for attribute, base in bases.items()
            for row in timeline.rows.known[attribute].tolist()
            if row != base and seen[row] and seen[base]
        ]
        row, base, groups = np.array(pairs, int).reshape(-1, 3).T
        parts = [(1.0, totals[0][:, row]), (-1.0, totals[0][:, base])]
        # A reference is picked for its rate, so any pair of groups could have been the one.
        choices = groups / 2 if kind == "ratio" else 1
        return Series(timeline, periods, measure, kind, row, base, parts, choices)

    if measure == "impact_ratio":
        yield against("ratio", timeline.references[periods[-1]])
        return
    rows = np.flatnonzero(seen)
    parts = [(1 / len(totals), own[:, rows]) for own in totals]
    yield Series(timeline, periods, measure, "value", rows, None, parts)
    if measure in HEADLINES:
        people = samples.mass()[..., PEOPLE].sum(axis=0)
        largest = {
            name: int(own[people[own].argmax()]) for name, own in timeline.rows.known.items()
        }
        yield against("gap", largest)


def _running(sums: Floats) -> Floats:
    return np.concatenate([np.zeros_like(sums[:1]), sums.cumsum(axis=0)])
