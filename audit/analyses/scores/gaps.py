"""Groups that the scores rank less well, or that a score means something else for."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...stats.intervals import Estimates
from ...verdicts.gap import Gap, Pair
from ...verdicts.gaps import GapFinder


def in_scores(finder: GapFinder) -> Iterator[Gap]:
    audit, table = finder.audit, finder.table
    if not (audit.record.scale.has_scores and audit.record.scale.has_outcomes and table.labels):
        return
    rows = [audit.quality[table.attribute, label] for label in table.labels]
    ranking = table.estimates("auc")
    for pair in finder.pairs_apart(ranking.complement(), finder.alpha("auc")):
        yield finder.beside_its_parts(finder.gap("auc", ranking, pair), ranking.complement())
    yield from _in_slope(finder)
    usual = np.array([row.usual for row in rows], float)
    stated = np.array([row.expected for row in rows], float)
    yield from list(_in_calibration(finder, usual)) or _where_scores_differ(finder, stated)


def _in_slope(finder: GapFinder) -> Iterator[Gap]:
    """The group whose slope is further from 1 is the one that the scores serve less well."""
    slopes = finder.table.estimates("slope")
    for pair in finder.pairs_apart(slopes, finder.alpha("slope")):
        worse, better = sorted(pair[:2], key=lambda group: -abs(slopes.values[group] - 1))
        yield replace(finder.gap("slope", slopes, Pair(worse, better, pair.size)), direct=False)


def _where_scores_differ(finder: GapFinder, stated: Floats) -> Iterator[Gap]:
    """Groups that share few scores cannot be compared at like ones. But read as chances, the
    scores can be right for one and wrong for the other.
    """
    for gap in _in_calibration(finder, stated):
        pair = [finder.places[gap.group], finder.places[gap.against]]
        misses = np.sort(abs(gap.pair.values - stated[pair]))
        apart = abs(np.subtract(*stated[pair])) > 2 * _score_deviation(finder, pair)
        if apart and misses[0] < misses[1] / 4:
            yield gap


def _score_deviation(finder: GapFinder, groups: list[int]) -> float:
    rows = (finder.audit.quality[finder.table.attribute, finder.table.labels[g]] for g in groups)
    return min(row.score_sd or 0 for row in rows)


def _in_calibration(finder: GapFinder, expected: Floats) -> Iterator[Gap]:
    """Scores that are too low hurt where a flag is a benefit; too high, where it is a harm."""
    observed = finder.table.estimates("prevalence")
    if np.isfinite(observed.values + expected).sum() < 2:
        return
    miss = abs(observed.values - expected)
    sides = {"benefit": (observed, expected), "harm": (observed.complement(), 1 - expected)}
    found, turned = [], []
    for side, own in [sides[finder.meaning]] if finder.meaning else sides.values():
        # On a common footing, so that the parts of an intersection can be told apart.
        level = Estimates((side.shares - own + np.nanmean(own)).clip(0, 1), side.sizes)
        for pair in finder.pairs_apart(side, finder.alpha("calibration"), expected=own):
            if finder.meaning or miss[pair.worse] >= miss[pair.better]:
                found.append((pair, level))
            else:
                turned.append((Pair(pair.better, pair.worse, pair.size), level.complement()))
    for pair, level in found or turned:
        gap = finder.gap("calibration", observed, pair)
        gap = replace(gap, expected=(expected[pair.worse], expected[pair.better]))
        yield finder.beside_its_parts(gap, level)
