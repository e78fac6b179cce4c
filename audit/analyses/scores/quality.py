"""How well the scores rank and how well they are calibrated, before any threshold."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...fit.rounding import FEWEST_WITH_SCORE_FIGURES
from ...metrics import rates
from ...metrics.cells import NO, PEOPLE, WEIGHT, YES
from ...stats.intervals import wilson
from ...study.moments import published_moments, to_step
from ...study.steps import FEWEST_A_STEP, joined_bars
from ...study.study import Study
from ...tally import Scores
from ...tally.tally import ByOutcome
from .ranking import ranking
from .rows import CalibrationPoint, Quality
from .slope import intercept_and_slope

_CURVE_POINTS = 10
_PEOPLE_A_POINT, _ENOUGH_EVENTS = 20, 30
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
    expected = brier = miscalibration = np.nan
    reason = "no positive outcomes" if known else "no known outcomes"
    if weights[YES]:
        reason = "no negative outcomes"
    further = ranking(negatives, positives, study.alpha) if weights[:2].all() else {}
    enough = (negatives.total + positives.total)[PEOPLE] >= FEWEST_WITH_SCORE_FIGURES
    if enough and study.tally.probabilities:
        expected = weights[:2] @ means[:2] / known
        brier = (squares[:2].sum() + weights[:2] @ (means[:2] - [0, 1]) ** 2) / known
        expected, brier = to_step(np.array([expected, brier]), step * weights.sum() / known)
        size = rates.size_behind(positives.total, negatives.total + positives.total)
        further |= _against_expected(weights[YES] / known, expected, brier, size, study.alpha)
        if with_curve and not step:  # a rounded mean would follow from them
            further |= intercept_and_slope(negatives, positives, study.alpha)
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
        reason=None if weights[:2].all() else reason,
        observed=rates.defined(rates.divide(weights[YES], known)),
        expected=rates.stable(expected),
        brier=rates.stable(brier),
        miscalibration=rates.stable(miscalibration),
        curve=points,
    ).model_copy(update=further)


def _against_expected(
    observed: float, expected: float, brier: float, size: float, alpha: float
) -> dict[str, float | None]:
    """Given the scores, outcomes vary less than a plain share does, as the Brier score tells."""
    variance = brier - (observed - expected) ** 2
    gain = max(observed * (1 - observed) / variance, 1) if variance > 0 else 1
    few = min(observed, 1 - observed) * size < _ENOUGH_EVENTS
    values = observed, *wilson(observed, size * (1 if few else gain), alpha)
    return {
        f"observed_to_expected{ending}": rates.stable(rates.divide(value, expected))
        for ending, value in zip(("", "_low", "_high"), values, strict=True)
    }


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
