"""The people behind a tally, kept only for the analyses that must see each one."""

from dataclasses import dataclass, field

import numpy as np

from ..arrays import Bools, Codes, Floats
from ..people import Grouping, People


@dataclass(frozen=True)
class TalliedRows:
    people: People
    segment: Codes  # of each entry
    segments: int
    mass: Floats | None  # None where each entry is one person

    _clusters: dict[str | None, tuple[Codes, Codes]] = field(default_factory=dict)

    def clusters(self, by: Grouping | None) -> tuple[Codes, Codes]:
        """Each entry's cluster (one person's decisions in one group), and each cluster's group.

        Clusters are numbered in the order of their groups.
        """
        if (name := by.name if by else None) not in self._clusters:
            assert self.people.person is not None
            everyone = np.int64(self.people.person.max()) + 1
            keys = (by.codes[self.segment] if by else 0) * everyone + self.people.person
            present, cluster = np.unique(keys, return_inverse=True)
            self._clusters[name] = cluster, present // everyone
        return self._clusters[name]

    def among(self, kept: Bools | None) -> "TalliedRows":
        if kept is None:
            return self
        mass = None if self.mass is None else self.mass[kept]
        return TalliedRows(self.people.take(kept), self.segment[kept], self.segments, mass)

    def sums(self, level: Codes, levels: int) -> Floats:
        """The mass of each segment at each level."""
        key = self.segment.astype(np.min_scalar_type(self.segments * levels)) * levels + level
        return masses_by(key, self.segments * levels, self.mass).reshape(-1, levels, 3)


def masses_by(key: Codes, size: int, mass: Floats | None) -> Floats:
    if mass is None:
        return np.repeat(np.bincount(key, minlength=size)[:, None], 3, axis=1).astype(float)
    return np.column_stack([np.bincount(key, own, size) for own in mass.T])
