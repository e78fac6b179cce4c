"""The controls as the terms of a regression, built for a block of people at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...arrays import Bools, Codes, Floats
from ...errors import AuditError
from ...people import Factor

MOST_TERMS = 200
_BENDS = (0.1, 0.3, 0.5, 0.7, 0.9)  # of the people
_PEOPLE_A_BEND = 40
_BLOCK = 1 << 15  # entries


@dataclass(frozen=True)
class Term:
    """A label, or a number in standard deviations. Past a bend, only what lies beyond that."""

    factor: Factor
    code: int | None = None
    centre: float = 0
    scale: float = 1
    bend: float | None = None

    @property
    def column(self) -> str:
        return self.factor.words.name

    def of(self, entries: Any) -> Any:
        if self.code is not None:
            return self.factor.words.codes[entries] == self.code
        assert self.factor.numbers is not None
        values = (self.factor.numbers[entries] - self.centre) / self.scale
        if self.bend is not None:
            return np.fmax(values - self.bend, 0)
        return np.nan_to_num(values, copy=False) if self.factor.words.labels else values


def is_known(factor: Factor) -> Bools:
    known = factor.words.codes < len(factor.words.labels)
    return np.asarray(known if factor.numbers is None else known | ~np.isnan(factor.numbers))


def terms_of(controls: Sequence[Factor], entries: Any, people: Floats) -> list[Term]:
    """Each label is set against the most common one or, beside numbers, against their mean."""
    terms = []
    for factor in controls:
        labels = len(factor.words.labels)
        sizes = (
            np.bincount(factor.words.codes[entries], people, labels + 1)[:labels]
            if labels
            else np.zeros(0)
        )
        codes = np.flatnonzero(sizes).tolist()
        numbers = np.zeros(0) if factor.numbers is None else factor.numbers[entries]
        known: Any = ~np.isnan(numbers) if labels else slice(None)
        if len(numbers := numbers[known]):
            centre = np.average(numbers, weights=people[known])
            scale = np.sqrt(np.average((numbers - centre) ** 2, weights=people[known]))
            if scale > 1e-12 * abs(centre):
                terms.append(Term(factor, None, centre, scale))
        elif codes:
            codes.remove(int(sizes.argmax()))
        terms += [Term(factor, code) for code in codes]
    if len(terms) > MOST_TERMS:
        widest = max(controls, key=lambda factor: len(factor.words.labels)).words
        raise AuditError(
            f"The controls make {len(terms):,} terms, and can make {MOST_TERMS} at most. Column "
            f'"{widest.name}" has {len(widest.labels):,} labels: merge some with --recode.'
        )
    return terms


def with_bends(terms: Sequence[Term], sample: Codes) -> list[Term]:
    """Numbers bend at a few places, as far as there are people to fit that."""
    numbers = [term for term in terms if term.code is None]
    room = len(sample) // (_PEOPLE_A_BEND * max(len(numbers), 1))
    shares = _BENDS if room >= len(_BENDS) else _BENDS[1:-1] if room >= 3 else (0.5,) * bool(room)
    further = []
    for term in numbers:
        values = term.of(sample)
        bends = np.unique(np.quantile(values, shares, method="lower")) if shares else ()
        further += [
            replace(term, bend=bend) for bend in bends if values.min() < bend < values.max()
        ]
    return [*terms, *further]


def matrix(terms: Sequence[Term], entries: Any, size: int) -> Floats:
    """A row a term, after one for the constant."""
    rows = np.ones((1 + len(terms), size))
    for row, term in zip(rows[1:], terms, strict=True):
        row[:] = term.of(entries)
    return rows


def blocks(entries: Codes) -> Iterator[tuple[slice, Any]]:
    """Places among the entries, with those entries."""
    for start in range(0, len(entries), _BLOCK):
        own = entries[start : start + _BLOCK]
        is_a_run = own[-1] - own[0] == len(own) - 1 and bool((np.diff(own) == 1).all())
        yield slice(start, start + len(own)), slice(own[0], own[-1] + 1) if is_a_run else own
