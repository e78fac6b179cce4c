"""Count each group at round thresholds, with enough people between any two."""

import numpy as np

from ...arrays import Codes, Floats
from ...metrics import rates
from ...metrics.cells import NO, PEOPLE, WEIGHT, YES
from ...study.steps import FEWEST_A_STEP, MOST_GROUPS, far_enough, round_cutoffs
from ...study.study import Study
from .rows import Curve, Rows

_EVEN_STEPS = 20


def measure(study: Study) -> Rows:
    if study.brief or not (study.tally.has_scores and study.tally.has_outcomes):
        return Rows()
    tally = study.drawn
    stops = np.array(round_cutoffs(tally.everyone, _EVEN_STEPS))
    preferred = [stops[:1], stops[-1:]]
    if tally.probabilities:
        preferred += [np.arange(1, steps) / steps for steps in (10, 20, 100)]
    thresholds = np.unique(np.concatenate([*preferred, stops]))
    first = thresholds.searchsorted(np.concatenate(preferred)).tolist()
    bounds = np.nextafter(np.append(-np.inf, thresholds), -np.inf)
    above = tally.above(np.tile(bounds, (len(tally.scores), 1)))

    def counted(codes: Codes, groups: int) -> Floats:
        counts = np.zeros((groups, 3, len(bounds), 3))
        np.add.at(counts, (codes, tally.outcome), above)
        return counts

    def curves(attribute: str | None, group: str | None, counts: Floats) -> list[Curve]:
        known = counts[NO] + counts[YES]
        if min(counts[NO, 0, PEOPLE], counts[YES, 0, PEOPLE]) < FEWEST_A_STEP:
            return []
        kept = far_enough(known[1:, PEOPLE], FEWEST_A_STEP, first)
        alarms, hits = (counts[[NO, YES], :, WEIGHT] / known[0, WEIGHT]).round(10).clip(0)
        return [
            Curve(
                attribute=attribute,
                group=group,
                prevalence=hits[0],
                size=round(float(rates.kish(known[0])), 3),
                thresholds=(thresholds[kept] * tally.direction + 0.0).tolist(),
                hits=hits[1:][kept].tolist(),
                false_alarms=alarms[1:][kept].tolist(),
            )
        ]

    found = curves(None, None, counted(np.zeros_like(tally.outcome), 1)[0])
    for name in study.settings.group:
        column = tally.attributes[name]
        sizes = np.bincount(column.codes, tally.mass[:, PEOPLE])[: len(column.labels)]
        largest = np.sort(np.argsort(-sizes, kind="stable")[:MOST_GROUPS])
        places = np.full(len(column.labels) + 1, len(largest))
        places[largest] = np.arange(len(largest))
        for code, own in zip(
            largest, counted(places[column.codes], len(largest) + 1), strict=False
        ):
            found += curves(name, column.labels[code], own)
    return Rows(curves=found)
