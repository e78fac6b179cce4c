"""Percentiles, and gaps to the reference: in the amount, or in errors at the same prediction."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.special import ndtri

from ...arrays import Codes, Floats
from ...metrics import rates
from ...metrics.cells import PEOPLE, WEIGHT
from ...metrics.tasks import FEWEST_WITH_AMOUNTS
from ...stats.contrasts import lead
from ...stats.intervals import Estimates
from ...stats.like_with_like import like_with_like
from ...study.selection import Yardstick
from ...study.study import Study
from ...tally import Attribute, Scores
from ...tally.further import MOST_CELLS, sums_by
from ...tally.rows import TalliedRows
from .rows import MARKS, AmountGap, Distribution, Rows

IN_BACKGROUND = True
_PERCENTILES, _FEWEST_WITH_PERCENTILES = (0.1, 0.25, 0.75, 0.9), 20
_PEOPLE_A_BAND, _MOST_BANDS = 20, 500


def measure(study: Study) -> Rows:
    rows = study.tally.rows
    if study.settings.task != "regression" or study.brief or rows is None:
        return Rows()
    given, actual = next(iter(rows.people.given.values())), rows.people.actual
    if actual is None:
        return Rows(
            distributions=list(_distributions(study, rows, given)),
            amount_gaps=list(_in_means(study)),
        )
    errors = given - actual
    if not (known := ~np.isnan(errors)).all():
        rows, given, errors = rows.among(known), given[known], errors[known]
    return Rows(
        distributions=list(_distributions(study, rows, errors)),
        amount_gaps=list(_at_the_same_prediction(study, rows, given, errors)),
    )


def _distributions(study: Study, rows: TalliedRows, values: Floats) -> Iterator[Distribution]:
    marks: list[float] = []
    for name in (None, *study.settings.group):
        codes = study.tally.attributes[name].codes if name else np.zeros(rows.segments, int)
        codes = codes.astype(np.min_scalar_type(codes.max())).take(rows.segment)
        order = np.argsort(codes, kind="stable")
        parts = np.split(order, np.bincount(codes).cumsum()[:-1])
        for label, own in zip(study.labels[name], parts, strict=False):
            scores = Scores.of(values.take(own), None if rows.mass is None else rows.mass[own])
            if (people := scores.total[PEOPLE]) < FEWEST_WITH_AMOUNTS:
                continue
            reach = -ndtri(study.alpha / 2) / 2 / np.sqrt(rates.kish(scores.total)) + 0.5 / people
            enough = people >= _FEWEST_WITH_PERCENTILES
            low, high = (
                scores.quantile(0.5 + side * reach) if enough and reach < 0.4 else None
                for side in (-1, 1)
            )
            if not name:  # everyone comes first, and sets the marks for the groups
                marks = [scores.quantile(share) for share in MARKS]
            above = scores.above(marks)[:, WEIGHT] / scores.total[WEIGHT]
            yield Distribution(
                attribute=name,
                group=label,
                median=scores.quantile(0.5),
                median_low=low,
                median_high=high,
                percentiles=[scores.quantile(share) for share in _PERCENTILES] if enough else [],
                above=above.round(9).tolist() if enough and not study.settings.outcome else [],
            )


def _references(study: Study) -> Iterator[tuple[Attribute, Floats, int]]:
    """The named group, or else the largest."""
    for strategy, attribute, counts in study.panels():
        if strategy == study.lead and len(counts) > 1:
            base = Yardstick(study, attribute).usual(
                attribute.labels, counts, np.zeros(len(counts))
            )
            yield attribute, counts, base


def _rows(attribute: Attribute, base: int, *figures: Any) -> Iterator[AmountGap]:
    for code, own in enumerate(np.column_stack(figures).tolist()):
        if code != base:
            value, low, high = map(rates.defined, own)
            names = {"group": attribute.labels[code], "reference": attribute.labels[base]}
            yield AmountGap(attribute=attribute.name, **names, value=value, low=low, high=high)


def _in_means(study: Study) -> Iterator[AmountGap]:
    for attribute, counts, base in _references(study):
        own = Estimates.of(study.main_metric, counts).margins(study.alpha)
        yield from _rows(attribute, base, *(lead(own, own.take(base), side) for side in (0, -1, 1)))


def _at_the_same_prediction(
    study: Study, rows: TalliedRows, predictions: Floats, errors: Floats
) -> Iterator[AmountGap]:
    """Among people with the same outcome, even a perfect model would seem to be biased."""
    people = None if rows.mass is None else rows.mass[:, PEOPLE]
    everyone = len(errors) if people is None else int(people.sum())
    count = min(
        everyone // _PEOPLE_A_BAND + 2, _MOST_BANDS, max(MOST_CELLS // 3 // rows.segments, 10)
    )
    key = rows.segment.astype(np.intp) * count + _bands(predictions, people, count)
    sums = sums_by(key, rows.segments * count, [errors, errors * errors], rows.mass)
    for attribute, _, base in _references(study):
        groups = np.zeros((len(attribute.labels) + 1, count, 3, 3))
        np.add.at(groups, attribute.codes, sums.reshape(rows.segments, count, 3, 3))
        groups = groups[:-1]
        enough = groups[:, :, 0, PEOPLE].sum(axis=1) >= FEWEST_WITH_AMOUNTS
        groups = groups * enough[:, None, None, None]
        gaps = like_with_like(groups, groups[base])
        yield from _rows(attribute, base, gaps.value, *gaps.interval(study.alpha))


def _bands(values: Floats, people: Floats | None, count: int) -> Codes:
    """Bands of about equally many people. The leading bits of a float rank it without a sort."""
    apart = values - np.average(values, weights=people)
    bits = (apart / (abs(apart).max() or 1)).astype(np.float32).view(np.int32) >> 14
    half = 1 << 17
    rank = np.where(bits < 0, -1 - bits, bits + half)
    passed = np.bincount(rank, people).cumsum()
    return np.asarray(
        np.minimum(passed * count // passed[-1], count - 1).astype(np.intp).take(rank)
    )
