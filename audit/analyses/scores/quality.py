"""How well the scores rank and how well they are calibrated, before any threshold."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...fit.rounding import FEWEST_WITH_SCORE_FIGURES
from ...metrics import rates
from ...metrics.cells import NO, PEOPLE, SQUARES, WEIGHT, YES
from ...stats.intervals import wilson
from ...study.moments import published_moments, to_step
from ...study.steps import FEWEST_A_STEP, joined_bars
from ...study.study import Study
from ...tally import Scores
from ...tally.tally import ByOutcome
from .rows import CalibrationPoint, Quality

_CURVE_POINTS = 10
_PEOPLE_A_POINT = 20
_FINE_BANDS, _PEOPLE_A_BAND = 100, 50


@dataclass(frozen=True)
class _Curve:
    score: Floats
    observed: Floats
    mass: Floats

    def interval(self, alpha: float) -> tuple[Floats, Floats]:
        return wilson(self.observed, rates.kish(self.mass), alpha)


def quality_rows(study: Study) -> Iterator[Quality]:
    tally = study.tally
    usual = _usual_rate(tally.by_outcome)
    yield _quality(study, None, None, tally.by_outcome, published_moments(tally)[0])
    for name, attribute in tally.attributes.items():
        own = zip(tally.groups(attribute), published_moments(tally, attribute), strict=False)
        for label, (people, moments) in zip(attribute.labels, own, strict=True):
            row = _quality(study, name, label, people, moments)
            shown = row.mean_score is not None
            yield row.model_copy(update={"usual": rates.stable(usual(people))}) if shown else row


def _usual_rate(everyone: ByOutcome) -> Callable[[ByOutcome], float]:
    """The outcome rate that a group would have if a score meant the same for it as for all."""
    negatives, positives = everyone[NO], everyone[YES]
    if not (len(negatives.values) and len(positives.values)):
        return lambda people: math.nan
    bands = np.clip((negatives.total + positives.total)[PEOPLE] // _PEOPLE_A_BAND, 2, _FINE_BANDS)
    tops = _band_tops(negatives, positives, int(bands))

    def weights(scores: Scores) -> Floats:
        ends = scores.values.searchsorted(tops, "right")
        return np.asarray(np.diff(scores.weight_of_first(ends), prepend=0))

    chances = weights(positives) / (weights(positives) + weights(negatives))

    def usual(people: ByOutcome) -> float:
        own = weights(people[NO]) + weights(people[YES])
        return float(rates.divide(own @ chances, own.sum()))

    return usual


def _quality(
    study: Study, attribute: str | None, group: str | None, people: ByOutcome, moments: Floats
) -> Quality:
    mean, deviation, step = moments
    if np.isnan(mean):
        reason = f"fewer than {FEWEST_WITH_SCORE_FIGURES} people"
        return Quality(attribute=attribute, group=group, reason=reason)
    with_curve = attribute is None or attribute in study.settings.group
    negatives, positives = people[NO], people[YES]
    weights = np.array([scores.total[WEIGHT] for scores in people])
    means, squares = np.array([scores.moments for scores in people]).T
    known = weights[:2].sum()
    area = low = high = expected = brier = miscalibration = np.nan
    reason = "no positive outcomes" if known else "no known outcomes"
    if weights[YES]:
        reason = "no negative outcomes"
    if weights[:2].all():
        area, size = auc(negatives, positives)
        low, high = wilson(area, size, study.alpha)
    enough = (negatives.total + positives.total)[PEOPLE] >= FEWEST_WITH_SCORE_FIGURES
    if enough and study.tally.probabilities:
        expected = weights[:2] @ means[:2] / known
        brier = (squares[:2].sum() + weights[:2] @ (means[:2] - [0, 1]) ** 2) / known
        expected, brier = to_step(np.array([expected, brier]), step * weights.sum() / known)
    points = []
    if with_curve and (negatives.total + positives.total)[PEOPLE] >= FEWEST_A_STEP:
        curve = _curve(negatives, positives)
        figures = (
            to_step(curve.score * study.tally.direction, step * known / curve.mass[:, WEIGHT]),
            curve.observed,
            *curve.interval(study.alpha),
        )
        points = [
            CalibrationPoint(
                score=rates.stable(score) or 0.0,
                observed=observed,
                low=below,
                high=above,
                people=round(size),
            )
            for score, observed, below, above, size in zip(
                *figures, curve.mass[:, PEOPLE], strict=True
            )
        ]
        if study.tally.probabilities:
            plausible = curve.interval(study.alpha / len(curve.score))
            beyond_noise = abs(curve.score - curve.score.clip(*plausible))
            miscalibration = np.average(beyond_noise, weights=curve.mass[:, WEIGHT])
    return Quality(
        attribute=attribute,
        group=group,
        mean_score=rates.stable(mean),
        score_sd=rates.stable(deviation),
        rounded_to=rates.stable(step) or None,
        auc=rates.defined(area),
        auc_low=rates.stable(low),
        auc_high=rates.stable(high),
        reason=None if weights[:2].all() else reason,
        observed=rates.defined(rates.divide(weights[YES], known)),
        expected=rates.stable(expected),
        brier=rates.stable(brier),
        miscalibration=rates.stable(miscalibration),
        curve=points,
    )


def auc(negatives: Scores, positives: Scores) -> tuple[float, float]:
    """The exact AUC, and the sample size at which a proportion has its DeLong variance."""
    below = negatives.values.searchsorted(positives.values)
    up_to = below.copy()
    tied = np.flatnonzero(negatives.values.take(below, mode="clip") == positives.values)
    up_to[tied] = negatives.values.searchsorted(positives.values[tied], "right")
    beaten = (negatives.weight_of_first(below) + negatives.weight_of_first(up_to)) / 2
    area = positives.weighted(beaten).sum() / negatives.total[WEIGHT] / positives.total[WEIGHT]

    # A positive fails to beat the negatives from `up_to` on, and half fails from `below` on.
    weights = None if positives.mass is None else positives.mass[:, WEIGHT]
    entries = len(negatives.values) + 1
    unbeaten = (
        np.bincount(below, weights, entries) + np.bincount(up_to, weights, entries)
    ).cumsum()
    placements = (
        (positives, beaten / negatives.total[WEIGHT]),
        (negatives, 1 - unbeaten[:-1] / (2 * positives.total[WEIGHT])),
    )
    variance, sizes = 0.0, []
    for scores, placement in placements:
        placement -= area
        squares = scores.weighted(np.square(placement, out=placement), SQUARES).sum()
        sizes.append(rates.kish(scores.total))
        variance += squares / scores.total[WEIGHT] ** 2 * sizes[-1] / max(sizes[-1] - 1, 1)
    # A tiny class, or perfect separation, shows no variance; the smaller class then sets the size.
    if variance < 1e-20 or min(sizes) < 5:
        return float(np.clip(area, 0, 1)), float(min(sizes))
    return float(area), float(area * (1 - area) / variance)


def _band_tops(negatives: Scores, positives: Scores, bands: int) -> Floats:
    """The highest score of each of so many bands, which hold about equally many people."""
    classes = [scores for scores in (negatives, positives) if len(scores.values)]
    weight = (negatives.total + positives.total)[WEIGHT]
    grid = np.unique(np.concatenate([scores.landmarks(200) for scores in classes]))
    passed = weight - sum(scores.above(grid)[:, WEIGHT] for scores in classes)
    wanted = np.arange(1, bands) / bands * weight
    return np.union1d(grid[passed.searchsorted(wanted)], grid[-1:])


def _curve(negatives: Scores, positives: Scores) -> _Curve:
    people = (negatives.total + positives.total)[PEOPLE]
    bands = int(np.clip(people // _PEOPLE_A_POINT, 2, _CURVE_POINTS))
    tops = _band_tops(negatives, positives, bands)
    above = (negatives.above(tops) + positives.above(tops))[:, PEOPLE]
    kept = joined_bars(-np.diff(above, prepend=people), FEWEST_A_STEP)
    tops = tops[[edge - 1 for edge in kept[1:]]]
    mass, sums = np.zeros((2, len(tops), 3)), np.zeros(len(tops))
    for outcome, scores in enumerate((negatives, positives)):
        ends = scores.values.searchsorted(tops, "right")
        mass[outcome] = np.diff(scores.first(ends), axis=0, prepend=0)
        sums += [band.sum() for band in np.split(scores.weighted(scores.values), ends[:-1])]
    both = mass.sum(axis=0)
    return _Curve(sums / both[:, WEIGHT], mass[YES, :, WEIGHT] / both[:, WEIGHT], both)
