"""How likely chance alone is to give some subgroup so high a statistic."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import log_ndtr, ndtri

from ...arrays import Bools, Floats
from .family import Family

# Of the level, for one to four conditions, so that the many long ones cannot drown the short.
_BY_LENGTH = np.array([0, 0.2, 0.5, 0.2, 0.1])
_DRAWS, _AT_ONCE, _MOST_CELLS = 48, 8, 10_000
_BORDERLINE = 0.1, 30  # times the level; outside that, overlap cannot change a verdict


@dataclass(frozen=True)
class MaxT:
    family: Family
    tested: Bools  # by subgroup
    weight: Floats  # by entry; zero outside the metric's denominator
    share: float  # of the level, for this metric
    alpha: float
    seed: int

    @cached_property
    def _each(self) -> Floats:
        """By number of conditions, one subgroup's part of the level."""
        counts = np.bincount(self.family.lengths[self.tested], minlength=len(_BY_LENGTH))
        parts = _BY_LENGTH * (counts > 0)
        return np.asarray(self.share * parts / (parts.sum() or 1) / np.maximum(counts, 1))

    def log_bound(self, z: Any, lengths: Any) -> Any:
        """Of the p-value, by Bonferroni's bound, which takes no two subgroups to overlap."""
        return log_ndtr(-z) - np.log(self._each[lengths])

    def p_value(self, z: float, length: int) -> float:
        bound = float(np.exp(self.log_bound(z, length)))
        least, most = (self.alpha * times for times in _BORDERLINE)
        return min(self._overlap * bound, 1) if least < bound < most else min(bound, 1)

    def needed(self, length: int) -> float:
        return float(-ndtri(self.alpha * (self._each[length] or self._each.max())))

    @cached_property
    def _overlap(self) -> float:
        """The chance that any subgroup passes its threshold, over the sum of their chances.

        Noise is drawn given that one of them passes, and those that pass with it are counted
        (Owen, Maximov and Chertkov, 2019). That takes dozens of draws, where permutations take
        thousands. One standard error is added, to stay on the safe side.
        """
        random = np.random.default_rng(self.seed)
        family, variance = self._cells(random)
        (sizes,) = family.sums([variance])
        usable = self.tested & (sizes > 1e-9) & (sizes < 1 - 1e-9)
        spread = np.sqrt(np.where(usable, sizes * (1 - sizes), np.inf))
        chances = self._each[family.lengths] * self.alpha * _BORDERLINE[0] * usable
        if not chances.any():
            return 1
        thresholds = -ndtri(chances)

        def noise(subgroup: int) -> Floats:
            own = random.normal(size=len(variance)) * np.sqrt(variance)
            own -= variance * own.sum()
            contrast = (family.members(subgroup) - sizes[subgroup]) / spread[subgroup]
            z = -ndtri(chances[subgroup] * random.random())
            return np.asarray(own + (z - contrast @ own) * variance * contrast)

        picked = random.choice(len(chances), _DRAWS, p=chances / chances.sum()).reshape(
            -1, _AT_ONCE
        )
        passing = [
            (family.sums(list(map(noise, own))) / spread > thresholds).sum(axis=1) for own in picked
        ]
        shares = 1 / np.maximum(np.concatenate(passing), 1)
        return float(min(shares.mean() + shares.std() / np.sqrt(_DRAWS), 1))

    def _cells(self, random: np.random.Generator) -> tuple[Family, Floats]:
        """The distinct mixes of levels, in an order that the rows' order cannot change."""
        entries = np.flatnonzero(self.weight)
        key = np.zeros(len(entries), np.uint64)
        for fine, _ in self.family.columns:
            key = key * np.uint64(257) + fine.codes[entries]
        _, first, cell = np.unique(key, return_index=True, return_inverse=True)
        shares = np.bincount(cell, self.weight[entries]) / self.weight.sum()
        if len(first) > _MOST_CELLS:
            marks = (np.arange(_MOST_CELLS) + random.random()) / _MOST_CELLS
            drawn = np.bincount(shares.cumsum().searchsorted(marks).clip(0, len(first) - 1))
            first, shares = first[np.flatnonzero(drawn)], drawn[drawn > 0] / _MOST_CELLS
        return self.family.among(entries[first]), shares
