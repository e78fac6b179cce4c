"""Test every figure for a change, and allow for all the tests together."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Literal

import numpy as np

from ..arrays import Codes, Floats
from ..metrics import rates
from ..metrics.definitions import distinct_metric
from ..metrics.tasks import MEAN, MEAN_ERROR, is_a_cut
from ..record.over_time import Shift
from ..stats.contrasts import cohens_h
from ..words import listed
from .measures import HEADLINES, OTHER_MEASURES, measure_of
from .series import Contrast, Series, Windows, series_of
from .splits import after_a_spell, between_neighbours, find_splits, has_recovered
from .timeline import Timeline

Runs = Callable[[Timeline, str], list[list[int]]]
Verdict = Literal["worse", "better"] | None

# Of the error allowance, for the comparisons that end in one period. A year of monthly gates stays
# within the whole of it, as those comparisons overlap: see benchmarks/drift.py.
A_PERIOD, A_COMPARISON = 0.2, 0.5
# That part is shared among the primary metric, the figures that say what happens to the groups of
# a column, and all the others.
_PRIMARY, _MAIN, _OTHER = _CLASSES = range(3)
_WEIGHTS = np.array([12, 3, 2])


def runs_in_time(timeline: Timeline, measure: str) -> list[list[int]]:
    """The periods in which the measure can be compared, in runs that share a set-up."""
    series = "rule_series" if measure_of(measure).needs_rule else "series"
    shown = (index for index in range(len(timeline.periods)) if timeline.shown(measure, index))
    return [list(run) for _, run in groupby(shown, lambda i: getattr(timeline.periods[i], series))]


def find_shifts(timeline: Timeline, runs_for: Runs, spent: float) -> tuple[list[Shift], int]:
    """Those beyond noise and those of the latest period; and the number of comparisons."""
    planned = [
        (series, _classes(series))
        for measure in (*timeline.rates, *timeline.recalls, *OTHER_MEASURES)
        for run in runs_for(timeline, measure)
        for periods in _with_and_without_skewed(timeline, run)
        for series in series_of(timeline, measure, periods)
        if len(series.row)
    ]
    # A figure counts once, however many runs it is followed through.
    figures: Counter[tuple[str, str, int]] = Counter()
    for series, classes in planned:
        figures |= Counter((series.metric, series.kind, own) for own in classes.tolist())
    counts = np.bincount([key[2] for key in figures], list(figures.values()), len(_CLASSES))
    each = spent * timeline.alpha * rates.divide(_WEIGHTS, counts * _WEIGHTS[counts > 0].sum())

    found = [shift for series, classes in planned for shift in _shifts(series, each[classes])]
    found = _without_hollow_gains(found)
    found.sort(key=lambda shift: (not shift.beyond_noise, -(shift.size or 0)))
    windows = (len(s.row) * len(s.periods) * (len(s.periods) - 1) // 2 for s, _ in planned)
    return found, sum(windows)


def _without_hollow_gains(shifts: list[Shift]) -> list[Shift]:
    """A group that is hired less often is also wrongly hired less often, and is no better off."""

    def whose(shift: Shift) -> tuple[str | None, ...]:
        return shift.attribute, shift.group, shift.period

    losing = {whose(s) for s in shifts if (s.metric, s.verdict) == ("positive_rate", "worse")}
    return [
        shift.model_copy(update={"verdict": None})
        if shift.verdict == "better" and whose(shift) in losing
        else shift
        for shift in shifts
    ]


def _with_and_without_skewed(timeline: Timeline, run: list[int]) -> list[list[int]]:
    """A period that may lack people is no baseline, yet a leap into it is worth telling."""
    complete = [index for index in run if not timeline.periods[index].skewed]
    return [periods for periods in [complete, *[run] * (complete != run)] if len(periods) > 1]


def _classes(series: Series) -> Codes:
    timeline = series.timeline
    of_column = [timeline.rows.names[row][0] in (None, *timeline.columns) for row in series.row]
    metric = "positive_rate" if series.kind == "ratio" else series.metric
    own = _MAIN if metric in HEADLINES or is_a_cut(metric) else _OTHER
    own = _PRIMARY if timeline.primary and metric == distinct_metric(timeline.primary) else own
    return np.where(np.array(of_column) & ((series.kind == "gap") == (metric == MEAN)), own, _OTHER)


def _shifts(series: Series, alphas: Floats) -> Iterator[Shift]:
    def level(at: Windows) -> Floats:
        """The splits that end in one period share its part, whatever periods come after."""
        return np.asarray((alphas / series.choices)[at.figure] / (at.end - 1))

    skewed = np.array([series.timeline.periods[index].skewed for index in series.periods])
    # Among periods that may lack people, only the leap into them or out of them is looked for.
    found = find_splits(series, level, np.diff(skewed, prepend=False) | ~skewed.any())
    changes = between_neighbours(series, level, found)
    contrast = series.contrast(changes)
    verdicts = [
        None if skewed.any() else _verdict(series, *values)
        for values in zip(contrast.before, contrast.after, strict=True)
    ]
    worse, better = (np.array([v == kind for v in verdicts], bool) for kind in ("worse", "better"))
    # The end of a good spell is no regression if it only goes back to the level before.
    returns = worse & after_a_spell(changes, better)
    start, split = (np.where(returns, np.roll(ends, 1), ends) for ends in changes[1:3])
    falls = Windows(changes.figure, start, split, changes.split + ~returns, changes.end)
    standing, depths = worse.copy(), series.contrast(found.take(worse)).change
    standing[worse] = ~has_recovered(series, falls.take(worse), depths)
    verdicts = [None if gone else v for v, gone in zip(verdicts, returns & ~standing, strict=True)]
    standing &= _reaches_the_present(series)
    sizes = _sizes(series, contrast, level(changes))
    for entry, shift in enumerate(_rows(series, changes, contrast)):
        found_so = {"verdict": verdicts[entry], "standing": bool(standing[entry])}
        size = rates.stable(sizes[entry])
        yield shift.model_copy(update={"beyond_noise": True, "size": size, **found_so})
    has_latest = series.periods[-1] == len(series.timeline.periods) - 1
    is_usual = series.metric not in series.timeline.recalls
    if has_latest and is_usual and series.kind != "gap" and skewed[-1] == skewed.any():
        yield from _latest_steps(series, changes)


def _reaches_the_present(series: Series) -> bool:
    """A new set-up or rule starts afresh."""
    last, latest = (series.timeline.periods[index] for index in (series.periods[-1], -1))
    needs_rule = measure_of(series.metric).needs_rule
    return last.rule_series == latest.rule_series if needs_rule else last.series == latest.series


def _latest_steps(series: Series, changes: Windows) -> Iterator[Shift]:
    """The latest period against the others since the figure last changed."""
    start, last = np.zeros(len(series.row), int), len(series.periods) - 1
    np.maximum.at(start, changes.figure, changes.split)
    figure = np.flatnonzero(start < last)
    at = Windows.adjoining(figure, start[figure], last, last + 1)
    at = at.take(np.isfinite(series.contrast(at).change))
    return _rows(series, at, series.contrast(at))


def _rows(series: Series, at: Windows, contrast: Contrast) -> Iterator[Shift]:
    timeline = series.timeline
    low, high = contrast.interval(timeline.alpha)
    if series.kind == "ratio":
        low, high = np.exp(low), np.exp(high)
    elif series.metric != "mean_score" and not series.average:
        low, high = np.clip([low, high], *((-2, 2) if series.kind == "gap" else (-1, 1)))
    metric = timeline.definitions.get(series.metric)
    least, most = metric.bounds if metric and not series.average else (0, 1)
    levels = least + (most - least) * np.array([contrast.before, contrast.after])
    figures = np.vstack([levels, (most - least) * np.array([low, high])])
    if series.average and series.average.is_root:
        roots = np.sqrt(figures[:2])
        figures = np.vstack([roots, rates.divide(figures[2:], roots.sum(axis=0))])
    if (series.kind, series.metric, metric and metric.better) == ("gap", MEAN, "higher"):
        figures = -figures[[0, 1, 3, 2]]  # so that the group named first is the one worse off
    for entry, (figure, start, split, _, end) in enumerate(zip(*at, strict=True)):
        attribute, group = timeline.rows.names[series.row[figure]]
        against = None if series.against is None else timeline.rows.names[series.against[figure]][1]
        before, after, *bounds = figures[:, entry]
        if series.kind == "gap" and after < 0:
            group, against, before, after = against, group, -before, -after
            bounds = [-bound for bound in bounds[::-1]]
        yield Shift(
            attribute=attribute,
            group=group,
            period=timeline.periods[series.periods[split]].label,
            later=span_of(timeline, series.periods[split:end]),
            earlier=span_of(timeline, series.periods[start:split]),
            pooled=bool(split - start > 1 or end - split > 1),
            metric=series.metric,
            kind=series.kind,
            own_units=bool(metric and not metric.is_share),
            against=against,
            before=rates.stable(before) or 0,
            after=rates.stable(after) or 0,
            low=rates.stable(bounds[0]) or 0,
            high=rates.stable(bounds[1]) or 0,
            beyond_noise=False,
        )


def span_of(timeline: Timeline, periods: Sequence[int]) -> str:
    """Exactly these periods, such as "2026-01 to 2026-03 and 2026-05"."""
    blocks = (list(run) for _, run in groupby(enumerate(periods), lambda pair: pair[1] - pair[0]))
    ends = (dict.fromkeys(timeline.periods[run[at][1]].label for at in (0, -1)) for run in blocks)
    return listed(map(" to ".join, ends), len(periods))


def _sizes(series: Series, contrast: Contrast, alpha: Floats) -> Floats:
    """The least Cohen's h that each change can be vouched for, as for a gap between groups."""
    vouched = contrast.change * (1 - rates.divide(1, contrast.strength(alpha)))
    if series.kind == "ratio":  # as a move of the group's own rate
        rate = np.exp(contrast.terms[1][1].value)
        return np.asarray(abs(cohens_h(rate, rate / np.exp(vouched))))
    if series.metric == "mean_score" or (series.metric, series.kind) == (MEAN, "value"):
        return np.zeros(len(vouched))
    if series.average:
        if series.average.is_root:
            vouched = rates.divide(vouched, np.sqrt(contrast.before) + np.sqrt(contrast.after))
        return np.asarray(abs(vouched) / series.timeline.definitions[series.metric].two_deviations)
    middle = 0.5 if series.kind == "gap" else (contrast.before + contrast.after) / 2
    return np.asarray(abs(cohens_h(middle + vouched / 2, middle - vouched / 2)))


def _verdict(series: Series, before: float, after: float) -> Verdict:
    if series.kind == "ratio":
        if min(before, after) >= rates.FOUR_FIFTHS - rates.SLACK:
            return None
        return "worse" if after < before else "better"
    better = measure_of(series.metric, series.timeline.tested).better
    meaning = series.timeline.meanings[series.periods[-1]]
    if series.metric == "positive_rate" and meaning:
        better = "higher" if meaning == "benefit" else "lower"
    if series.metric == MEAN:  # prices move for everyone, so only a gap in them is judged
        return None if series.kind != "gap" else "worse" if abs(after) > abs(before) else "better"
    if (series.metric, series.kind) == (MEAN_ERROR, "value"):
        return "worse" if abs(after) > abs(before) else "better"
    if series.kind == "gap" or not better:
        return None
    return "better" if (after > before) == (better == "higher") else "worse"
