"""Sort people into segments."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from ..arrays import Codes, Floats
from ..metrics.cells import NOT_KNOWN
from ..people import RESULTS, Grouping, People
from ..words import CROSS
from .funnel import Funnel
from .rows import TalliedRows
from .scores import Scores
from .tally import Attribute, Tally

_BLOCK = 1 << 17  # rows that are sorted together fit in the processor's cache
_MOST_KEYS = 1 << 20


def build_tally(
    people: People, direction: int, attributes: Sequence[Sequence[str]], *, keep_rows: bool = False
) -> Tally:
    """Tally people. Each of `attributes` names one group column, or several to intersect."""
    groupings = [*people.attributes, *filter(None, [people.stratum])]
    columns = [(grouping.codes, len(grouping.labels) + 1) for grouping in groupings]
    if people.outcome is not None:
        columns.append((people.outcome, 3))
    if people.decision is not None:
        columns.append((people.decision.view(np.uint8), 2))
    key, possible = _combine(columns)
    sizes = sum(
        np.bincount(key[start : start + _MOST_KEYS], minlength=len(possible))
        for start in range(0, len(key), _MOST_KEYS)
    )
    present = np.flatnonzero(sizes)
    scores = _segments(people, direction, key, present, np.asarray(sizes)[present])

    codes, rows = iter(possible[present].T), None
    if keep_rows:
        places = (np.cumsum(np.asarray(sizes) > 0) - 1).astype(np.min_scalar_type(len(present)))
        rows = TalliedRows(people, places.take(key), len(present), _mass(people))
    grouped = [Grouping(g.name, g.labels, next(codes)) for g in groupings]
    by_name = {grouping.name: grouping for grouping in grouped[: len(people.attributes)]}
    crossed = [cross([by_name[name] for name in names]) for names in attributes]
    return Tally(
        scores=scores,
        outcome=np.full(len(present), NOT_KNOWN) if people.outcome is None else next(codes),
        decision=None if people.decision is None else next(codes).astype(bool),
        attributes={attribute.name: attribute for attribute in crossed},
        stratum=grouped[-1] if people.stratum else None,
        direction=direction,
        has_scores=people.score is not None,
        probabilities=people.score is not None
        and direction > 0
        and all(0 <= s.values[0] <= s.values[-1] <= 1 for s in scores),
        weighted=people.weight is not None,
        grid_digits=people.data.score_digits,
        rows=rows,
        clustered=people.person is not None,
        funnel=_funnel(people.started, attributes) if people.started else None,
    )


def _funnel(people: People, attributes: Sequence[Sequence[str]]) -> Funnel:
    groupings = [*people.attributes, *filter(None, [people.stratum])]
    columns = [(grouping.codes, len(grouping.labels) + 1) for grouping in groupings]
    key, possible = _combine([*columns, *((own, len(RESULTS)) for own in people.stages)])
    present, mass = np.flatnonzero(np.bincount(key)), _mass(people)
    masses = [None] * 3 if mass is None else mass.T
    codes = possible[present]
    grouped = [Grouping(g.name, g.labels, own) for g, own in zip(groupings, codes.T, strict=False)]
    by_name = {grouping.name: grouping for grouping in grouped[: len(people.attributes)]}
    return Funnel(
        groups={CROSS.join(own): cross([by_name[name] for name in own]) for own in attributes},
        stratum=grouped[-1] if people.stratum else None,
        results=codes[:, len(groupings) :],
        mass=np.column_stack([np.bincount(key, own)[present] for own in masses]).astype(float),
    )


def mix_sizes(people: People) -> Floats:
    """The people of each mix of groups that anyone has."""
    key, _ = _combine([(each.codes, len(each.labels) + 1) for each in people.attributes])
    sizes = np.bincount(key, people.count).astype(float)
    return sizes[sizes > 0]


def _combine(columns: list[tuple[Codes, int]]) -> tuple[Codes, Codes]:
    """One key a row, and for each possible key its code in each column."""
    key: Codes = np.zeros(len(columns[0][0]), np.uint8)
    possible: Codes = np.zeros((1, 0), int)
    for codes, size in columns:
        bound = len(possible) * size
        key = key.astype(np.min_scalar_type(bound), copy=False)
        key *= size
        np.add(key, codes, out=key, casting="unsafe")
        if bound > _MOST_KEYS:
            kept, key = np.unique(key, return_inverse=True)
        else:
            kept = np.arange(bound)
        possible = np.column_stack([possible[kept // size], kept.astype(int) % size])
    return key, possible


def _segments(
    people: People, direction: int, key: Codes, present: Codes, sizes: Codes
) -> tuple[Scores, ...]:
    is_plain = _mass(people, slice(0)) is None
    if people.score is None and is_plain:
        return tuple(Scores(np.zeros(1), np.full((1, 3), float(size))) for size in sizes)
    score = np.zeros(len(key)) if people.score is None else people.score
    step = max(_BLOCK, 2000 * len(present))

    def split_block(start: int) -> list[Any]:
        """Each segment's scores; or, where they have masses too, the places of its rows."""
        block = slice(start, start + step)
        order = np.argsort(key[block], kind="stable")
        bounds = key[block][order].searchsorted(present[1:].astype(key.dtype))
        own = score[block][order] if is_plain else (order + start).astype(np.uint32)
        return np.split(own, bounds)

    def gather(segment: int) -> Scores:
        own = np.concatenate([block[segment] for block in blocks])
        values = own if is_plain else score.take(own)
        values *= direction
        values += 0.0  # which turns −0 into 0
        return Scores.of(values, None if is_plain else _mass(people, own))

    with ThreadPoolExecutor(4) as threads:
        blocks = list(threads.map(split_block, range(0, len(key), step)))
        return tuple(threads.map(gather, range(len(present))))


def _mass(people: People, rows: slice | Codes = slice(None)) -> Floats | None:
    count = None if people.count is None else people.count[rows]
    if people.weight_squares is None:
        return None if count is None else np.repeat(count[:, None], 3, axis=1)
    squares = people.weight_squares[rows]
    count = np.ones(len(squares)) if count is None else count
    return np.column_stack(
        [count, count if people.weight is None else people.weight[rows], squares]
    )


def cross(parts: list[Grouping]) -> Attribute:
    """Someone who is unknown in any part is unknown in the intersection."""
    key, possible = _combine([(part.codes, len(part.labels) + 1) for part in parts])
    known = (possible < [len(part.labels) for part in parts]).all(axis=1)
    known &= np.bincount(key, minlength=len(possible)) > 0
    mixes = possible[known]
    crossed = np.where(known, known.cumsum() - 1, len(mixes))[key]
    members = tuple(
        tuple(part.labels[code] for part, code in zip(parts, mix, strict=True)) for mix in mixes
    )
    columns = tuple(part.name for part in parts)
    return Attribute(
        CROSS.join(columns), tuple(map(CROSS.join, members)), crossed, columns, members
    )
