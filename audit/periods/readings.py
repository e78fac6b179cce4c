"""Each period's figures with their intervals, all at one level of confidence."""

from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from ..arrays import Floats
from ..metrics import rates
from ..metrics.cells import PEOPLE
from ..metrics.definitions import METRICS
from ..record.over_time import RatioReading, Reading, Shift
from ..stats.combined import Mean, Proportion, moments
from ..stats.intervals import Estimates, wilson
from ..stats.ratios import Favoured
from .entry import key_of
from .measures import HEADLINES
from .timeline import Timeline

MOST_GROUPS = 50  # of an attribute; the others are tested all the same, and kept if they change
INCOMPLETE = "the outcomes look incomplete"


def kept_rows(timeline: Timeline, shifts: Collection[Shift]) -> list[int]:
    people = timeline.samples.mass()[..., PEOPLE].sum(axis=0)
    moved = {timeline.rows.index[key_of(s.attribute, s.group)] for s in shifts if s.beyond_noise}
    beyond = {
        int(row)
        for known in timeline.rows.known.values()
        for row in known[np.argsort(-people[known], kind="stable")[MOST_GROUPS:]]
    }
    return [row for row in range(len(people)) if row in moved or row not in beyond]


def metric_readings(timeline: Timeline, rows: list[int]) -> Iterator[Reading]:
    present = timeline.samples.mass()[..., PEOPLE] > 0
    small = rates.is_small(timeline.samples.cells, timeline.min_group_size)
    for measure in (*timeline.rates, "auc", "share", "mean_score"):
        value, low, high = _estimate(timeline, measure)
        if np.isnan(value).all():
            continue
        for period, row in ((p, r) for r in rows for p in np.flatnonzero(present[:, r]).tolist()):
            if measure == "share" and not row:
                continue
            reason = None
            # Prevalence stays, as it is the evidence that outcomes are incomplete.
            if not (timeline.shown(measure, period) or measure == "prevalence"):
                reason = INCOMPLETE
            elif np.isnan(value[period, row]):
                reason = _why_undefined(timeline, measure, timeline.samples.cells[period, row])
            yield Reading(
                **_about(timeline, period, row),
                metric=measure,
                value=None if reason else value[period, row],
                low=None if reason else rates.stable(low[period, row]),
                high=None if reason else rates.stable(high[period, row]),
                reason=reason,
                small=bool(small[period, row]),
            )


def _about(timeline: Timeline, period: int, row: int) -> dict[str, Any]:
    attribute, group = timeline.rows.names[row]
    return {"period": timeline.periods[period].label, "attribute": attribute, "group": group}


def _estimate(timeline: Timeline, measure: str) -> tuple[Floats, Floats, Floats]:
    samples = timeline.samples
    if measure == "mean_score":
        mean = Mean(*moments(samples.scores), rates.effective_size(samples.cells))
        return mean.value, *mean.bounds(timeline.alpha)
    if metric := timeline.definitions.get(measure):
        bounds = np.clip(
            Estimates.of(metric, samples.cells).interval(timeline.alpha), *metric.bounds
        )
        return timeline.values[measure], bounds[0], bounds[1]
    own = Proportion.of(*samples.masses(measure)[0])
    low, high = wilson(own.value, np.where(own.size, own.size, np.nan), timeline.alpha)
    return own.value, low.clip(0, 1), high.clip(0, 1)


def _why_undefined(timeline: Timeline, measure: str, counts: Floats) -> str:
    metric = timeline.definitions.get("balanced_accuracy" if measure == "auc" else measure)
    if metric and not (metric.sizes and metric.function) and np.isnan(rates.rate(metric, counts)):
        return rates.why_undefined(metric, counts)
    return "not measured"


def spread_readings(timeline: Timeline, *, without_small: bool = False) -> Iterator[Reading]:
    cells = timeline.samples.cells
    present = timeline.samples.mass()[..., PEOPLE] > 0
    small = rates.is_small(cells, timeline.min_group_size)
    followed = (name for name in timeline.rates if name in HEADLINES or name not in METRICS)
    for metric in sorted(followed, key=lambda name: name not in HEADLINES):
        values = timeline.values[metric]
        if np.isnan(values).all():
            continue
        for attribute, known in timeline.rows.known.items():
            for period in np.flatnonzero(present[:, known].any(axis=1)).tolist():
                about = {**_about(timeline, period, 0), "attribute": attribute, "metric": metric}
                defined = known[np.isfinite(values[period, known])]
                if without_small and len(large := defined[~small[period, defined]]) > 1:
                    defined = large
                if not timeline.shown(metric, period):
                    yield Reading(**about, value=None, reason=INCOMPLETE)
                elif len(defined) < 2:
                    yield Reading(**about, value=None, reason="defined in fewer than two groups")
                else:
                    estimates = Estimates.of(timeline.rates[metric], cells[period, defined])
                    low, high = map(rates.stable, estimates.spread_interval(timeline.alpha))
                    own = values[period, defined]
                    ends = defined[[own.argmin(), own.argmax()]]
                    value, by_small = np.ptp(own), bool(small[period, ends].any())
                    yield Reading(**about, value=value, low=low, high=high, small=by_small)


def ratio_readings(timeline: Timeline, rows: list[int]) -> Iterator[RatioReading]:
    cells = timeline.samples.cells
    favoured = [Favoured(*own) for own in zip(cells, timeline.meanings, strict=True)]
    value = np.array([own.shares for own in favoured])
    small = rates.is_small(cells, timeline.min_group_size)
    for attribute, known in timeline.rows.known.items():
        for row in known[np.isin(known, rows)]:
            for period in np.flatnonzero(np.isfinite(value[:, row])).tolist():
                base = timeline.references[period].get(attribute)
                if base is None or not value[period, base]:
                    continue
                ratio = favoured[period].ratio(row, base, timeline.alpha)
                yield RatioReading(
                    **_about(timeline, period, row),
                    metric="impact_ratio",
                    value=ratio.value,
                    low=rates.stable(ratio.low),
                    high=rates.stable(ratio.high),
                    small=bool(small[period, row]),
                    reference=timeline.rows.names[base][1],
                    below_four_fifths=ratio.below_four_fifths,
                )
