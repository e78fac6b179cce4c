"""Split a tally for cross-fitting. Counts are dealt out, so row order cannot matter."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..arrays import Codes, Floats
from ..metrics.cells import PEOPLE
from .scores import Scores
from .tally import Tally

FOLDS = 5
_EXACT_ENTRIES = 20_000
_GRID_POINTS = 600
_MOST_TO_DEAL = 10**9 - 1  # NumPy's limit for a hypergeometric draw


class Judged(NamedTuple):
    """The people of one fold, with an entry for each segment and score."""

    segment: Codes
    score: Floats
    mass: Floats


def folds(tally: Tally, seed: int, keep: Floats) -> Iterator[tuple[Tally, Judged]]:
    """Yield the people to fit on and the people to judge, stratified by segment.

    A large tally is first coarsened to a grid, which has the bounds in `keep` on it.
    """
    if sum(scores.distinct_count for scores in tally.scores) <= _EXACT_ENTRIES:
        segments = [scores.distinct() for scores in tally.scores]
    else:
        grid = np.union1d(tally.everyone.landmarks(_GRID_POINTS), keep)
        segments = [_coarsen(scores, grid) for scores in tally.scores]
    rng = np.random.default_rng(seed)
    dealt = 0
    shares = []
    for scores in segments:
        assert scores.mass is not None
        people = scores.mass[:, PEOPLE].astype(np.int64)
        shares.append(_deal(people, dealt, rng))
        dealt += int(people.sum())
    segment = np.repeat(np.arange(len(segments)), [len(each.values) for each in segments])
    score, hands = np.concatenate([each.values for each in segments]), np.hstack(shares)
    mass = np.concatenate([each.mass for each in segments if each.mass is not None])
    mass /= mass[:, :1]  # of one person

    def part(people: Floats) -> Judged:
        kept = np.flatnonzero(people)
        return Judged(segment[kept], score[kept], mass.take(kept, axis=0) * people[kept, None])

    for hand in hands:
        rest = part(hands.sum(axis=0) - hand)
        ends = rest.segment.searchsorted(np.arange(len(segments) + 1)).tolist()
        fitted = tuple(Scores(rest.score[a:b], rest.mass[a:b]) for a, b in pairwise(ends))
        yield replace(tally, scores=fitted), part(hand)


def _coarsen(scores: Scores, grid: Floats) -> Scores:
    mass = np.diff(scores.first(scores.values.searchsorted(grid, "right")), axis=0, prepend=0)
    occupied = mass[:, PEOPLE] > 0
    return Scores(grid[occupied], mass[occupied])


def _deal(people: np.ndarray, dealt: int, rng: np.random.Generator) -> Floats:
    """Deal each entry's people to the folds, which take turns at the odd ones out."""
    total = int(people.sum())
    if total > _MOST_TO_DEAL:
        return rng.multinomial(people, np.full(FOLDS, 1 / FOLDS)).T.astype(float)
    hands = np.zeros((FOLDS, len(people)))
    for turn in range(min(FOLDS, total)):
        hand = rng.multivariate_hypergeometric(people, (total - turn + FOLDS - 1) // FOLDS)
        hands[(dealt + turn) % FOLDS] = hand
        people = people - hand
    return hands
