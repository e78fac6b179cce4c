"""Cut each column into levels, and list the conditions that can be put on it."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Codes, Floats
from ...fit.rounding import roundest
from ...metrics.cells import PEOPLE, WEIGHT
from ...people import Factor, Grouping
from ...tally import Scores
from ...vocabulary import Vocabulary
from ...words import listed, number, quoted
from .rows import Condition

_FINE, _COARSE = np.arange(1, 10) / 10, np.array([0.2, 0.5, 0.8])
_LEEWAY = 0.03  # of the people, for the sake of a round number
_MOST_CODES = 100
_FEW_VALUES = 10  # each gets a level of its own


@dataclass(frozen=True)
class Levels:
    codes: Codes  # of each entry
    holds: Bools  # (conditions, levels)
    conditions: list[Condition]


def levels_of(
    factor: Factor, mass: Floats | None, fewest: float, *, is_group: bool
) -> tuple[Levels, Levels]:
    """Fine ones for short descriptions, and coarse ones for long, of which there are far more."""
    words, numbers, name = factor.words, factor.numbers, factor.words.name
    blank = len(words.labels)
    sizes = np.bincount(words.codes, None if mass is None else mass[:, PEOPLE], blank + 1)
    common = np.flatnonzero(sizes[:blank] >= fewest)
    places = np.zeros(blank + 1, np.int16)  # the first level has the rare words
    places[[*common, blank]] = np.arange(len(common) + 1) + 1
    codes = places.take(words.codes)
    named = {
        at + 1: Condition(column=name, value=words.labels[code]) for at, code in enumerate(common)
    }
    named |= {} if is_group else {len(common) + 1: Condition(column=name)}
    if numbers is None:
        return (_levels(codes, {(at, at + 1): own for at, own in named.items()}),) * 2
    known = ~np.isnan(numbers)
    scores = Scores.of(numbers[known], None if mass is None else mass[known][:, [PEOPLE] * 3])
    if _look_like_codes(scores):
        values = scores.distinct().values
        labels = (*words.labels, *(number(value, 15) for value in values))
        codes = np.where(
            known,
            blank + values.searchsorted(numbers),
            np.where(words.codes == blank, len(labels), words.codes),
        )
        return levels_of(Factor(Grouping(name, labels, codes), None), mass, fewest, is_group=False)
    fine = _round_cuts(scores)
    below = 1 - scores.above(np.nextafter(fine, -np.inf))[:, WEIGHT] / scores.total[WEIGHT]
    nearest = (
        abs(below[:, None] - _COARSE).argmin(axis=0) if len(fine) > len(_COARSE) else slice(None)
    )

    def banded(cuts: Floats, widths: tuple[int, ...]) -> Levels:
        first, ends = len(common) + 2, [None, *cuts.tolist(), None]
        bands = np.full(len(numbers), first, np.int16)
        for cut in cuts:
            bands += numbers >= cut
        spans = [(0, at) for at in range(1, len(cuts) + 1)]
        spans += [(at, len(cuts) + 1) for at in range(1, len(cuts) + 1)]
        spans += [(at, at + width) for width in widths for at in range(1, len(cuts) + 1 - width)]
        ranges = {(at, at + 1): own for at, own in named.items()}
        for low, high in spans:
            ranges[first + low, first + high] = _range(name, ends[low], ends[high], scores)
        return _levels(np.where(known, bands, codes), ranges)

    one_each = scores.distinct_count <= _FEW_VALUES or len(fine) < 6
    return banded(fine, (1, 2) if one_each else (2,)), banded(np.unique(fine[nearest]), (1,))


def _look_like_codes(scores: Scores) -> bool:
    """Whole numbers that lie far apart at no even step, as diagnoses and postcodes do."""
    if not _FEW_VALUES < scores.distinct_count <= _MOST_CODES:
        return False
    values = scores.distinct().values
    steps = np.diff(values)
    if (values % 1).any() or abs(values).max() > 1e12:
        return False
    return bool(np.median(steps) > 3 * np.gcd.reduce(steps.astype(np.int64)))


def _round_cuts(scores: Scores) -> Floats:
    if scores.distinct_count <= _FEW_VALUES:
        return np.unique(scores.values)[1:]
    values, cuts = scores.values, {}
    for share in _FINE:
        low, high = scores.at_weight((share + np.array([-_LEEWAY, _LEEWAY])) * scores.total[WEIGHT])
        if high == values[0]:  # as where most have none
            high = values[values.searchsorted(low, "right")]
        cut = roundest(float(low), float(high))
        cuts[int(values.searchsorted(cut))] = cut
    return np.array(sorted(cuts.values()))


def _range(column: str, at_least: float | None, under: float | None, scores: Scores) -> Condition:
    """A range with one value in it is named by that."""
    start, end = scores.values.searchsorted(
        [-np.inf if at_least is None else at_least, np.inf if under is None else under]
    )
    if start < end and scores.values[start] == scores.values[end - 1]:
        return Condition(column=column, at_least=scores.values[start], under=scores.values[start])
    return Condition(column=column, at_least=at_least, under=under)


def _levels(codes: Codes, ranges: dict[tuple[int, int], Condition]) -> Levels:
    """Without the levels that no one has, and the conditions that part no one or repeat another."""
    present = np.flatnonzero(np.bincount(codes))
    distinct: dict[tuple[bool, ...], Condition] = {}
    for (low, high), condition in ranges.items():
        holds = (present >= low) & (present < high)
        if holds.any() and not holds.all():
            distinct.setdefault(tuple(holds), condition)
    places = np.zeros(present[-1] + 1, np.uint8)
    places[present] = np.arange(len(present))
    return Levels(
        places.take(codes),
        np.array(list(distinct), bool).reshape(-1, len(present)),
        list(distinct.values()),
    )


def described(conditions: list[Condition], words: Vocabulary) -> str:
    """As in "people whose …"."""
    return listed(f"{words.label(each.column)} is {_in_words(each)}" for each in conditions)


def _in_words(condition: Condition) -> str:
    low, high = (
        None if end is None else number(end, 12) for end in (condition.at_least, condition.under)
    )
    if condition.value is not None:
        return quoted(condition.value)
    if low == high:
        return low or "not known"
    return (
        f"{low} to under {high}" if low and high else f"{low} or more" if low else f"under {high}"
    )
