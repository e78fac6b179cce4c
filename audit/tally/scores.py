"""The sorted scores of a set of people."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Floats
from ..metrics.cells import WEIGHT

_MANY, _BLOCK = 200_000, 8


@dataclass(frozen=True)
class Scores:
    values: Floats  # ascending
    mass: Floats | None = None  # a row a distinct value; None where each value is one person

    @classmethod
    def of(cls, values: Floats, mass: Floats | None) -> "Scores":
        """Sort values, in place where there is no mass."""
        if mass is None:
            values.sort()
            return cls(values)
        order = np.argsort(values)
        if len(_run_starts(values[order])) < len(values):
            # Tied weights are added in a fixed order, so that row order cannot move a digit.
            order = np.lexsort((mass[:, WEIGHT], values))
        return cls(values[order], mass[order]).distinct()

    @classmethod
    def merged(cls, parts: Sequence["Scores"]) -> "Scores":
        parts = [part for part in parts if len(part.values)]
        if len(parts) < 2:
            return parts[0] if parts else cls(np.empty(0))
        values = np.concatenate([part.values for part in parts])
        masses = [part.mass for part in parts if part.mass is not None]
        if not masses:
            return cls.of(values, None)
        order = np.argsort(values, kind="stable")
        values, mass = values[order], np.empty((len(order), 3))
        places = np.empty(len(order), np.uint32)
        places[order] = np.arange(len(order), dtype=np.uint32)
        del order  # each part then goes straight to its places, so that no second copy is held
        for own, at in zip(
            masses, np.split(places, np.cumsum(list(map(len, masses)))), strict=False
        ):
            mass[at] = own
        return cls(values, mass).distinct()

    def distinct(self) -> "Scores":
        """The same people, with one entry a score."""
        if self.mass is not None and self.distinct_count == len(self.values):
            return self
        starts = _run_starts(self.values)
        if self.mass is None:
            return Scores(self.values[starts], self.first(np.diff(starts, append=len(self.values))))
        return Scores(self.values[starts], np.add.reduceat(self.mass, starts))

    @cached_property
    def distinct_count(self) -> int:
        changes = np.count_nonzero(self.values[1:] != self.values[:-1])
        return int(changes) + min(len(self.values), 1)

    @cached_property
    def _cumulative(self) -> Floats:
        """Before each entry; or, to save memory where there are many, before each block of them."""
        assert self.mass is not None
        starts = np.arange(0, len(self.values), _BLOCK)
        parts = np.add.reduceat(self.mass, starts) if len(self.values) > _MANY else self.mass
        cumulative = np.zeros((len(parts) + 1, 3))
        np.cumsum(parts, axis=0, out=cumulative[1:])
        return cumulative

    def first(self, entries: Any) -> Floats:
        """The mass of so many entries, from the lowest score up."""
        if self.mass is None:
            return np.repeat(np.asarray(entries, float)[..., None], 3, axis=-1)
        if len(self.values) <= _MANY:
            return np.asarray(self._cumulative.take(entries, axis=0))
        block, inside = np.divmod(entries, _BLOCK)
        rest = np.zeros((*np.shape(entries), 3))
        for step in range(_BLOCK - 1):
            rest += (
                self.mass.take(block * _BLOCK + step, 0, mode="clip") * (inside > step)[..., None]
            )
        return np.asarray(self._cumulative.take(block, axis=0) + rest)

    def weight_of_first(self, entries: Any) -> Any:
        """As `first`, the weight alone, which is cheaper over millions of entries."""
        if self.mass is None:
            return entries
        if len(self.values) <= _MANY or np.size(entries) < len(self.values) // _BLOCK:
            return self.first(entries)[..., WEIGHT]
        return np.append(0, self.mass[:, WEIGHT].cumsum())[entries]

    @cached_property
    def total(self) -> Floats:
        return self.first(len(self.values))

    def above(self, bounds: Any) -> Floats:
        """The mass strictly above each bound."""
        return self.total - self.first(self.values.searchsorted(bounds, "right"))

    def weighted(self, per_entry: Floats, by: int = WEIGHT) -> Floats:
        return per_entry if self.mass is None else per_entry * self.mass[:, by]

    def at_weight(self, weight: Any) -> Any:
        """The score reached once this much weight has been passed, from the lowest up."""
        if self.mass is None:
            entry = np.asarray(weight).astype(int)
        else:
            entry = self._cumulative[1:, WEIGHT].searchsorted(weight, "right")
            if len(self.values) > _MANY:  # that is its block
                ends = np.minimum(
                    entry[..., None] * _BLOCK + np.arange(1, _BLOCK), len(self.values)
                )
                entry = entry * _BLOCK + (weight >= self.weight_of_first(ends).T).sum(axis=0)
        return self.values[np.minimum(entry, len(self.values) - 1)]

    def quantile(self, share: float) -> float:
        """As `numpy.quantile` over the people, with weights scaled to a mean of one."""
        people, weight, _ = self.total
        rank, part = divmod((people - 1) * share, 1)
        # Each rank is looked up at its middle, out of reach of rounding in the weights.
        low, high = self.at_weight(np.array([rank + 0.5, rank + 1.5]) * (weight / people))
        return float(np.quantile([low, high], part))

    def landmarks(self, count: int) -> Floats:
        """About so many of the scores: evenly spread over the people, and denser in the tails."""
        if not len(self.values):
            return self.values
        tail = np.geomspace(1e-7, 0.02, count // 8)
        shares = np.concatenate([np.linspace(0, 1, count - 2 * len(tail)), tail, 1 - tail])
        return np.unique(self.at_weight(shares * self.total[WEIGHT]))

    @cached_property
    def moments(self) -> tuple[float, float]:
        """The weighted mean, and the weighted sum of squared distances from it."""
        if not len(self.values):
            return 0.0, 0.0
        mean = self.weighted(self.values).sum() / self.total[WEIGHT]
        distances = self.values - mean
        return float(mean), float(self.weighted(np.square(distances, out=distances)).sum())


def _run_starts(ascending: Floats) -> Any:
    starts = np.ones(len(ascending), bool)
    np.not_equal(ascending[1:], ascending[:-1], out=starts[1:])
    return np.flatnonzero(starts)
