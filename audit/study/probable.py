"""Figures for groups that are known only as a probability for each person.

The weighted estimate counts each person in every group, in part. The regression estimate fits a
figure to the probabilities, and reads it off for someone who is surely in the group.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, get_args

import numpy as np

from ..arrays import Codes, Floats
from ..metrics import rates
from ..metrics.cells import NO, NOT_KNOWN, PEOPLE, SQUARES, WEIGHT, YES
from ..settings.options import Options
from ..tally import Attribute, Scores
from ..tally.rows import TalliedRows
from ..tally.tally import ByOutcome

Method = Literal["weighted", "regression"]
METHODS: tuple[Method, ...] = get_args(Method)
_MOST_INFLATION = 1e6  # of a variance; beyond it, the probabilities tell no one apart


@dataclass(frozen=True)
class Probable:
    """Arrays by group have a last row for the unknown, where the probabilities leave any."""

    attribute: Attribute  # with no codes
    chances: Floats  # (groups, entries)
    mass: Floats  # (entries, 3)

    @classmethod
    def each_of(cls, rows: TalliedRows, settings: Options) -> dict[str, "Probable"]:
        mass = np.broadcast_to(1.0, (len(rows.segment), 3)) if rows.mass is None else rows.mass
        found = {}
        for name in settings.probable_group:
            labels = tuple(settings.probable_labels(name).values())
            members = tuple((label,) for label in labels)
            attribute = Attribute(name, labels, np.zeros(0, int), (name,), members)
            found[name] = cls(attribute, rows.people.chances[name], mass)
        return found

    def among(self, entries: Any) -> "Probable":
        return Probable(self.attribute, self.chances[:, entries], self.mass[entries])

    @cached_property
    def sizes(self) -> Floats:
        """Each group's expected people, and their weight."""
        return np.asarray(self.chances @ self.mass[:, [PEOPLE, WEIGHT]])

    @cached_property
    def _unmixing(self) -> Floats:
        """From weighted sums to regression coefficients. NaN for a group that has none."""
        gram = self.chances * self.mass[:, WEIGHT] @ self.chances.T
        scale = np.sqrt(gram.diagonal().clip(1e-300))
        inverse = np.linalg.inv(gram / np.outer(scale, scale) + 1e-12 * np.eye(len(gram)))
        lost = inverse.diagonal() > _MOST_INFLATION
        scale[gram.diagonal() == 0] = np.inf
        return np.where(lost[:, None], np.nan, inverse / np.outer(scale, scale))

    def estimates(self, top: Floats, bottom: Floats, method: Method) -> tuple[Floats, Floats]:
        """Each group's ratio of two sums, and their robust covariances."""
        both = np.array([top, bottom], float)
        sums = self.chances @ (both * self.mass[:, WEIGHT]).T
        leverage = self.chances
        if method == "regression":
            leverage, sums = self._unmixing @ self.chances, self._unmixing @ sums
            both -= np.nan_to_num(sums).T @ self.chances
        values = rates.divide(sums[:, 0], sums[:, 1])
        influence = both[0] - values[:, None] * both[1]
        influence *= leverage
        influence *= np.sqrt(self.mass[:, SQUARES])
        bottoms = np.where(sums[:, 1] > 0, sums[:, 1], np.nan)
        return values, influence @ influence.T / np.outer(bottoms, bottoms)

    def masses(self, kind: Codes, kinds: int, method: Method = "weighted") -> Floats:
        """As if counted: (groups, kinds, 3). Groups can be taken as independent, to be safe."""
        parts, inflation = self._parts(method)
        kind = kind.astype(np.intp)
        factors = ((own, own, inflation * own**2) for own in parts)
        sums = [
            [np.bincount(kind, f * m, kinds) for f, m in zip(own, self.mass.T, strict=True)]
            for own in factors
        ]
        return np.array(sums).swapaxes(1, 2).clip(0)

    def _parts(self, method: Method) -> tuple[Floats, int]:
        """Each entry's part in each group, and a factor on the squares."""
        if method == "weighted":
            return self.chances, 1
        # A regression's errors in two groups run against each other.
        return np.nan_to_num(self._unmixing * self.sizes[:, [WEIGHT]]) @ self.chances, 2

    def sums(self, terms: Sequence[Floats], method: Method = "weighted") -> Floats:
        """As `masses`, of amounts: (groups, terms, 3)."""
        (parts, inflation), own = self._parts(method), np.nan_to_num(np.array(terms, float))
        factors = parts, parts, inflation * parts**2
        return np.stack([f * m @ own.T for f, m in zip(factors, self.mass.T, strict=True)], axis=-1)

    def unmixed(self, counts: Floats) -> Floats:
        """Weighted counts, as the regression would have them. Only their rates mean anything."""
        return np.asarray(
            np.tensordot(np.nan_to_num(self._unmixing * self.sizes[:, [WEIGHT]]), counts, 1).clip(0)
        )

    def scores(self, score: Floats, outcome: Codes) -> Iterator[ByOutcome]:
        """Each group's in turn, weighted."""
        order = np.argsort(score, kind="stable")
        classes = [order[outcome[order] == each] for each in (NO, YES, NOT_KNOWN)]
        for own in self.chances:
            parts = (self.mass[at] * own[at, None] ** np.array([1, 1, 2]) for at in classes)
            yield tuple(
                Scores(score[at], mass).distinct() if len(at) else Scores(np.empty(0))
                for at, mass in zip(classes, parts, strict=True)
            )
