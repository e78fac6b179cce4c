"""Every subgroup of up to four conditions, fixed before any result is looked at."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, combinations

import numpy as np

from ...arrays import Bools, Codes, Floats
from .conditions import Levels
from .rows import Condition

MOST_CONDITIONS, _MOST_WHEN_FINE = 4, 2
_MOST_CELLS = 1 << 17  # of a table that is counted in one pass

Described = list[tuple[Levels, int]]  # each condition, by its place among a column's


def conditions_of(described: Described) -> list[Condition]:
    return [levels.conditions[at] for levels, at in described]


def members_of(described: Described) -> Bools:
    held = [levels.holds[at].take(levels.codes) for levels, at in described]
    return np.asarray(np.logical_and.reduce(held))


@dataclass(frozen=True)
class Family:
    """A subgroup is known by its place: by mix of columns, and then by each one's condition."""

    columns: Sequence[tuple[Levels, Levels]]  # fine and coarse

    @cached_property
    def _mixes(self) -> list[tuple[int, ...]]:
        usable = [at for at, (fine, _) in enumerate(self.columns) if fine.conditions]
        return [mix for size in range(MOST_CONDITIONS) for mix in combinations(usable, size + 1)]

    def _levels(self, mix: Sequence[int], *, coarse: bool | None = None) -> list[Levels]:
        coarse = len(mix) > _MOST_WHEN_FINE if coarse is None else coarse
        return [self.columns[at][coarse] for at in mix]

    @cached_property
    def _starts(self) -> list[int]:
        sizes = (math.prod(len(own.conditions) for own in self._levels(mix)) for mix in self._mixes)
        return [0, *accumulate(sizes)]

    def __len__(self) -> int:
        return self._starts[-1]

    @cached_property
    def lengths(self) -> Codes:
        """The number of conditions of each subgroup."""
        return np.repeat(
            np.array([len(mix) for mix in self._mixes], np.int8), np.diff(self._starts)
        )

    def among(self, entries: Codes) -> "Family":
        return Family(
            [
                (
                    replace(fine, codes=fine.codes[entries]),
                    replace(coarse, codes=coarse.codes[entries]),
                )
                for fine, coarse in self.columns
            ]
        )

    def located(self, subgroup: int) -> Described:
        at = bisect_right(self._starts, subgroup) - 1
        levels = self._levels(self._mixes[at])
        places = np.unravel_index(
            subgroup - self._starts[at], [len(own.conditions) for own in levels]
        )
        return list(zip(levels, map(int, places), strict=True))

    def members(self, subgroup: int) -> Bools:
        return members_of(self.located(subgroup))

    def finer(self, levels: Levels) -> Levels:
        """The same column's fine levels."""
        return next(fine for fine, coarse in self.columns if levels is fine or levels is coarse)

    def sums(self, values: Sequence[Floats]) -> Floats:
        """Each of these values of the entries, added up in every subgroup."""
        found = np.empty((len(values), len(self)))
        for place, table in self._tables(values):
            for levels in self._levels(self._mixes[place]):
                table = np.tensordot(table, levels.holds.astype(float), (1, 1))
            found[:, self._starts[place] : self._starts[place + 1]] = table.reshape(len(values), -1)
        return found

    def _tables(self, values: Sequence[Floats]) -> Iterator[tuple[int, Floats]]:
        """One pass over the entries counts several columns, and serves every mix of them."""
        waiting = {mix: place for place, mix in enumerate(self._mixes)}
        most = min(max(len(values[0]) // 8, 2000), _MOST_CELLS)
        while waiting:
            mix = next(reversed(waiting))
            coarse, block = len(mix) > _MOST_WHEN_FINE, list(mix)
            widths = [own[coarse].holds.shape[1] for own in self.columns]
            wanted = (at for other in reversed(waiting) if len(other) == len(mix) for at in other)
            for at in dict.fromkeys(wanted):
                if at not in block and math.prod(widths[each] for each in (*block, at)) <= most:
                    block.append(at)
            block.sort()
            key = np.zeros(len(values[0]), np.int32)
            for at, levels in zip(block, self._levels(block, coarse=coarse), strict=True):
                key *= widths[at]
                key += levels.codes
            shape, key = [widths[at] for at in block], key.astype(np.intp)
            table = np.array([np.bincount(key, own, math.prod(shape)) for own in values])
            table = table.reshape(-1, *shape)
            for size in (3, 4) if coarse else (1, 2):
                for inner in (own for own in combinations(block, size) if own in waiting):
                    others = tuple(1 + axis for axis, at in enumerate(block) if at not in inner)
                    yield waiting.pop(inner), table.sum(axis=others)
