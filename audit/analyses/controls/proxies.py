"""How well the controls tell a group from the reference, on people who were held out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from ...arrays import Floats
from .terms import Term

_FOLDS, _RIDGE = 5, 2.0
_FEWEST = 10  # people in each of the two groups
_RARE = 0.01  # of the reference, beyond whom there is hardly anyone to compare with


class Told(NamedTuple):
    auc: float = np.nan
    low: float = np.nan
    unmatched: float = np.nan


def told_apart(
    terms: Sequence[Term],
    x: Floats,
    own: Floats,
    others: Floats,
    names: Sequence[str],
    alpha: float,
) -> Iterator[Told]:
    """For each control, then for all. `own` and `others` weigh each person in the two groups.

    Least squares on the bent terms tells them apart, as one set of sums then serves every control.
    """
    among = np.flatnonzero(own + others)
    x, own, others = x[:, among], own[among], others[among]
    fewer = min(own.sum(), others.sum())
    if fewer < _FEWEST:
        yield from [Told()] * (len(names) + 1)
        return
    folds = [slice(start, None, _FOLDS) for start in range(_FOLDS)]
    grams = np.array([x[:, at] * (own + others)[at] @ x[:, at].T for at in folds])
    sums = np.array([x[:, at] @ own[at] for at in folds])
    grams, sums = grams.sum(axis=0) - grams, sums.sum(axis=0) - sums
    for name in (*names, None):
        used = [0, *(at for at, term in enumerate(terms, 1) if name in (None, term.column))]
        scores, ridge = np.zeros(len(own)), _RIDGE * np.diag(np.arange(len(used)) > 0)
        for at, gram, total in zip(folds, grams, sums, strict=True):
            fitted = np.linalg.solve(gram[np.ix_(used, used)] + ridge, total[used])
            # Less the fold's own base rate, which would otherwise rank the folds.
            scores[at] = fitted @ x[used, at] - total[0] / gram[0, 0]
        yield _ranked(scores.round(10), own, others, fewer, alpha)


def _ranked(scores: Floats, own: Floats, others: Floats, fewer: float, alpha: float) -> Told:
    _, place = np.unique(scores, return_inverse=True)
    mine, theirs = (np.bincount(place, each) / each.sum() for each in (own, others))
    below = theirs.cumsum() - theirs
    auc = float(mine @ (below + theirs / 2))
    low = auc + ndtri(alpha / 2) * np.sqrt(max(auc * (1 - auc), 0) / fewer)  # the most it can vary
    return Told(auc, max(low, 0), float(mine @ (below > 1 - _RARE)))
