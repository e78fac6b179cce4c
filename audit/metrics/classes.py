"""Averages over classes. Each class has three cells: its hits, its misses, and those taken for it.

A class that a group lacks is left out of that group's averages.
"""

from typing import Any

import numpy as np

from ..arrays import Floats
from .cells import FN, FP, FURTHER, PEOPLE, SQUARES, TP, WEIGHT
from .definitions import Metric, Share
from .rates import divide, kish

HIT, MISSED, TAKEN_FOR = CELLS = range(3)
HAVE_AND_GIVEN = (TP, FN), (TP, FP)  # in `as_two_by_two`
_UNSEEN_DIFFER_BY = 0.25  # how far the classes that a sample happens to lack may be from the rest


def recall(code: int) -> Metric:
    hit = FURTHER + len(CELLS) * code
    share = Share((hit,), (hit, hit + MISSED), "no one has this class")
    return Metric("recall", "Recall", "", (share,), better="higher")


def precision(code: int) -> Metric:
    hit = FURTHER + len(CELLS) * code
    share = Share((hit,), (hit, hit + TAKEN_FOR), "no one is given this class")
    return Metric("precision", "Precision", "", (share,), better="higher")


def _by_class(further: Floats) -> Any:
    return np.moveaxis(further.reshape(*further.shape[:-1], -1, len(CELLS)), -1, 0)


def _over_classes(values: Floats, present: Any) -> Any:
    return divide(np.where(present, values, 0).sum(axis=-1), present.sum(axis=-1))


def balanced_accuracy(further: Floats) -> Any:
    hit, missed, _ = _by_class(further)
    return _over_classes(divide(hit, hit + missed), hit + missed > 0)


def macro_f1(further: Floats) -> Any:
    hit, missed, taken_for = _by_class(further)
    return _over_classes(divide(2 * hit, 2 * hit + missed + taken_for), hit + missed > 0)


def _masses(counts: Floats) -> Any:
    """Hits, misses and those taken for it, each as (…, classes, 3 masses)."""
    further = counts[..., FURTHER:, :]
    return np.moveaxis(further.reshape(*further.shape[:-2], -1, len(CELLS), 3), -2, 0)


def as_two_by_two(counts: Floats) -> Floats:
    """(…, classes, 6, 3), in which recall is the sensitivity, and precision the PPV."""
    hit, missed, taken_for = _masses(counts)
    cells = np.zeros((*hit.shape[:-1], FURTHER, 3))
    cells[..., TP, :], cells[..., FN, :], cells[..., FP, :] = hit, missed, taken_for
    return cells


def size_behind_balanced_accuracy(counts: Floats) -> Any:
    hit, missed, _ = _masses(counts)
    value, sizes = balanced_accuracy(counts[..., FURTHER:, WEIGHT]), kish(hit + missed)
    usual = _drawn_in(value, np.nansum(sizes, axis=-1))
    # A class of one person shows no variance, so each is drawn to the group's average.
    own = divide(hit[..., WEIGHT], (hit + missed)[..., WEIGHT])
    own = (own * sizes + 2 * usual[..., None]) / (sizes + 2)
    variances = own * (1 - own) / sizes * (sizes + 3) / (sizes + 2)
    return _size(usual, variances, 0, (hit + missed)[..., PEOPLE])


def size_behind_macro_f1(counts: Floats) -> Any:
    hit, missed, taken_for = _masses(counts)
    people, wrong = (hit + missed)[..., PEOPLE], missed + taken_for
    value = macro_f1(counts[..., FURTHER:, WEIGHT])
    usual = _drawn_in(value, people.sum(axis=-1))[..., None]
    each = divide((hit + wrong)[..., SQUARES], (hit + wrong)[..., WEIGHT])  # one person's weight
    hits, errors = hit[..., WEIGHT] / each, wrong[..., WEIGHT] / each
    whole = 2 * hits + errors
    own = (2 * hits + 4 * usual) / (whole + 4)
    # The delta method. An error counts in two classes, which can double its part.
    variances = 2 * own * (1 - own) / whole * (whole + 6) / (whole + 4)
    # A ratio of small counts runs low, by at most this.
    return _size(usual[..., 0], variances, _over_classes(0.25 / whole, people > 0), people)


def _drawn_in(value: Any, size: Any) -> Any:
    return (value * size + 1) / (size + 2)


def _size(usual: Any, variances: Floats, bias: Any, people: Floats) -> Any:
    """That of a plain share which is as sure, allowing for classes that chance left unseen."""
    present = people > 0
    seen, (once, twice) = present.sum(axis=-1), ((people == n).sum(axis=-1) for n in (1, 2))
    unseen = np.minimum(once**2 / (2 * twice + 2), people.shape[-1] - seen)  # Chao's estimate
    bias = bias + _UNSEEN_DIFFER_BY * divide(unseen, seen + unseen)
    error = np.sqrt(divide(_over_classes(variances, present), seen)) + bias / 2
    return usual * (1 - usual) / error**2
