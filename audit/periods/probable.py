"""Probable groups through the periods. A change counts only where both estimates show it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from ..arrays import Floats
from ..metrics import rates
from ..record.over_time import RatioReading, Shift
from ..stats.contrasts import cohens_h
from ..stats.two_estimates import TwoEstimates
from .entry import Entry
from .shifts import Runs, span_of
from .timeline import Timeline

RATIOS = ("impact_ratio", "regression_ratio")  # by the two estimates


def _by_period(entries: Sequence[Entry], timeline: Timeline) -> dict[str, dict[int, TwoEstimates]]:
    """Favourable rates, in the periods that have the same groups as the latest that has any."""
    found: dict[str, dict[int, TwoEstimates]] = {}
    for at, entry in reversed(list(enumerate(entries))):
        wanted = timeline.periods[at].strategy, "positive_rate", None
        meaning = timeline.meanings[at]
        for row in entry.record.probable_joint if meaning else ():
            own = found.setdefault(row.attribute, {})
            alike = all(other.groups == row.groups for other in own.values())
            if (row.strategy, row.metric, row.stratum) == wanted and alike:
                own[at] = TwoEstimates.of(row).favourable(meaning)
    return {name: own for name, own in found.items() if own}


def _reference(entries: Sequence[Entry], name: str, periods: dict[int, TwoEstimates]) -> int:
    """The named group, or else the largest, so that it stays the same."""
    latest = periods[max(periods)]
    named = entries[max(periods)].audit.settings.named_reference(name)
    return latest.groups.index(named) if named in latest.groups else int(latest.people.argmax())


def readings(entries: Sequence[Entry], timeline: Timeline) -> Iterator[RatioReading]:
    for name, periods in _by_period(entries, timeline).items():
        base = _reference(entries, name, periods)
        for at, own in sorted(periods.items()):
            for group, label in enumerate(own.groups):
                figures = np.transpose(own.ratio(group, base, timeline.alpha))
                for metric, (value, low, high) in zip(RATIOS, figures, strict=True):
                    yield RatioReading(
                        period=timeline.periods[at].label,
                        attribute=name,
                        group=label,
                        metric=metric,
                        value=rates.stable(value),
                        low=rates.stable(low),
                        high=rates.stable(high),
                        small=bool(own.people[group] < timeline.min_group_size),
                        reference=own.groups[base],
                        below_four_fifths=bool(value < rates.FOUR_FIFTHS),
                    )


def _pooled(periods: Sequence[TwoEstimates]) -> TwoEstimates:
    sizes = np.array([own.people.sum() for own in periods])
    parts = sizes / sizes.sum()
    return replace(
        periods[0],
        people=np.sum([own.people for own in periods], axis=0),
        values=np.tensordot(parts, np.array([own.values for own in periods]), 1),
        covariances=np.tensordot(parts**2, np.array([own.covariances for own in periods]), 1),
    )


def _change(
    before: TwoEstimates, after: TwoEstimates, group: int, base: int
) -> tuple[Floats, Floats]:
    """In the ratio, with its standard error."""
    ratios = [rates.divide(own.values[:, group], own.values[:, base]) for own in (before, after)]
    errors = (
        rates.divide(own.gap(group, base, r).error, own.values[:, base])
        for own, r in zip((before, after), ratios, strict=True)
    )
    return ratios[1] - ratios[0], np.hypot(*errors)


def shifts(
    entries: Sequence[Entry], timeline: Timeline, runs_for: Runs, spent: float
) -> Iterator[Shift]:
    """For each group, the clearest split of the latest run of periods."""
    found = _by_period(entries, timeline)
    for name, periods in found.items():
        runs = [
            [at for at in run if at in periods and not timeline.periods[at].skewed]
            for run in runs_for(timeline, "impact_ratio")
        ]
        if not runs or len(run := runs[-1]) < 2:
            continue
        base, own = _reference(entries, name, periods), [periods[at] for at in run]
        sides = [(_pooled(own[:split]), _pooled(own[split:])) for split in range(1, len(run))]
        needed = -ndtri(
            spent * timeline.alpha / len(found) / len(sides) / (len(own[0].groups) - 1) / 2
        )
        for group in (at for at in range(len(own[0].groups)) if at != base):
            z = np.nan_to_num([rates.divide(*_change(*pair, group, base)) for pair in sides])
            strengths = abs(z).min(axis=1) * (z.prod(axis=1) > 0)
            strengths *= [
                min(side.people[group] for side in pair) >= timeline.min_group_size
                for pair in sides
            ]
            if strengths[split := int(strengths.argmax())] > needed:
                vouched = 1 - needed / strengths[split]
                yield _shift(timeline, name, run, split + 1, own, (group, base), vouched)


def _shift(
    timeline: Timeline,
    name: str,
    run: list[int],
    split: int,
    periods: list[TwoEstimates],
    pair: tuple[int, int],
    vouched: float,
) -> Shift:
    old, new = _pooled(periods[:split]), _pooled(periods[split:])
    before, after = (own.ratio(*pair, timeline.alpha)[0] for own in (old, new))
    change, error = _change(old, new, *pair)
    bounds = rates.divide(
        after[0] + np.array([1, -1]) * ndtri(timeline.alpha / 2) * error[0], before[0]
    )
    # Mixing hides part of a fall from the weighted estimate, so either may be the one below.
    matters = min(*before, *after) < rates.FOUR_FIFTHS
    worse = bool(matters and change[0] < 0)
    regained, noise = (each[0] for each in _change(new, periods[-1], *pair))
    recovered = regained > max(-change[0] / 2, -ndtri(timeline.alpha / 2) * noise)
    rate = new.values[0, pair[0]]
    return Shift(
        attribute=name,
        group=old.groups[pair[0]],
        against=old.groups[pair[1]],
        period=timeline.periods[run[split]].label,
        earlier=span_of(timeline, run[:split]),
        later=span_of(timeline, run[split:]),
        pooled=len(run) > 2,
        metric="impact_ratio",
        kind="ratio",
        before=rates.stable(before[0]) or 0,
        after=rates.stable(after[0]) or 0,
        low=rates.stable(max(bounds[0], 0)) or 0,
        high=rates.stable(bounds[1]) or 0,
        beyond_noise=True,
        size=rates.stable(abs(cohens_h(rate, rate - vouched * change[0] * new.values[0, pair[1]]))),
        verdict="worse" if worse else "better" if matters else None,
        standing=worse and not recovered and run[-1] == len(timeline.periods) - 1,
    )
