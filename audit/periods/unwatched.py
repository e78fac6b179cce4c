"""Notice a group that the latest period can no longer speak for, though everyone else is there."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..metrics import rates
from ..metrics.cells import FURTHER, KNOWN, PEOPLE
from ..stats.combined import Proportion
from ..vocabulary import Vocabulary
from ..words import percent, quoted
from .outcomes import VANISHING, incomplete, is_clearly_lower
from .timeline import Timeline

_HARDLY_ANY = 0.05  # of everyone's share of known outcomes


def unwatched(timeline: Timeline, words: Vocabulary) -> Iterator[tuple[str, str]]:
    """Each such group of a column, with a sentence on what it lacks."""
    series = [period.series for period in timeline.periods]
    earlier = [at for at, own in enumerate(series[:-1]) if own == series[-1]]
    for column in timeline.columns if earlier else ():
        rows = timeline.rows.known.get(column, np.zeros(0, int))
        before = timeline.samples.cells[earlier][:, rows, :FURTHER].sum(axis=0)
        large = rates.is_sizeable(before) & ~rates.is_small(before, timeline.min_group_size)
        for row in rows[large].tolist():
            group = timeline.rows.names[row][1] or ""
            if lack := _gone(timeline, row, earlier) or _without_outcomes(timeline, row, series):
                yield group, f"For {quoted(group)} ({words.label(column)}), {lack}."


def _gone(timeline: Timeline, row: int, earlier: list[int]) -> str | None:
    """Against the periods in which it was there as usual, or a long absence would become usual."""
    part, whole = (own[:, row] for own in timeline.samples.masses("share")[0])
    shares = np.nan_to_num(rates.divide(part[:, PEOPLE], whole[:, PEOPLE]))
    usual = [at for at in earlier if shares[at] >= VANISHING * shares[earlier].max()]
    now, then = (
        Proportion.of(part[at].sum(0)[None], whole[at].sum(0)[None]) for at in ([-1], usual)
    )
    if not (now.value[0] < VANISHING * then.value[0] and is_clearly_lower(now, then)):
        return None
    return (
        f"its share of those audited fell from {percent(then.value[0])} to "
        f"{percent(now.value[0])}, so its rows, scores or decisions may be missing"
    )


def _without_outcomes(timeline: Timeline, row: int, series: Sequence[int]) -> str | None:
    cells = timeline.samples.cells[:, :, :FURTHER]
    everyone, own = rates.divide(rates.total(cells[-1], KNOWN), rates.total(cells[-1]))[[0, row]]
    if rates.is_small(cells[-1, row], timeline.min_group_size):
        return None
    if own < _HARDLY_ANY * everyone:
        return f"the outcome is known for {percent(own)}, against {percent(everyone)} of everyone"
    doubt = incomplete(cells[:, row], series)[-1]
    return doubt.reason if doubt else None
