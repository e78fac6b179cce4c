"""Outcomes can be incomplete for part of a quarter or a year, and still skew all of it."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
from scipy.stats import chi2_contingency

from ..arrays import Floats
from ..errors import AuditError
from ..metrics.cells import PEOPLE
from ..people import People
from ..periods.entry import Doubt
from ..periods.outcomes import incomplete
from ..settings import Settings

_SHORTER = {"year": ("month", "quarter"), "quarter": ("month",)}
_ENOUGH_TO_SKEW = 0.05  # of a period's people
_ALPHA = 0.01


def incomplete_parts(
    people: People, settings: Settings, read_again: Callable[..., People] | None
) -> dict[str, Doubt]:
    """By period. The table is read again only where the periods' outcomes differ at all."""
    if read_again is None or people.outcome is None or not _outcomes_differ(_cells(people)):
        return {}
    for shorter in _SHORTER.get(settings.every or "", ()):
        with suppress(AuditError):  # the dates may be too coarse, or in doubt within a year
            return _by_longer_period(read_again(apart="date_column", every=shorter), settings)
    return {}


def _cells(people: People) -> Floats:
    """Each period's people by outcome, as counts with no one flagged."""
    assert people.period is not None and people.outcome is not None
    periods = len(people.period.labels) + 1
    cell = people.period.codes.astype(int) * 6 + 2 * people.outcome
    return np.bincount(cell, people.count, 6 * periods).reshape(-1, 6, 1)[:-1] * np.ones(3)


def _outcomes_differ(cells: Floats) -> bool:
    table = cells[..., PEOPLE]
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    return min(table.shape) > 1 and bool(chi2_contingency(table).pvalue < _ALPHA)


def _by_longer_period(people: People, settings: Settings) -> dict[str, Doubt]:
    assert people.period is not None
    cells, labels = _cells(people), people.period.labels
    sizes, doubts = cells[..., PEOPLE].sum(axis=1), incomplete(cells, [0] * len(labels))
    longer = np.array([_period_of(label, settings.every) for label in labels])
    found = {}
    for period in dict.fromkeys(longer.tolist()):
        own = np.flatnonzero(longer == period)
        parts = [(part, doubt) for part in own if (doubt := doubts[part])]
        if sum(sizes[part] for part, _ in parts) > _ENOUGH_TO_SKEW * sizes[own].sum():
            first, doubt = parts[0]
            skewed = any(each.skewed for _, each in parts)
            found[period] = Doubt(f"for {labels[first]} alone, {doubt.reason}", skewed)
    return found


def _period_of(label: str, every: str | None) -> str:
    """The year of "2026 Q1" or "2026-03", or the quarter of the latter."""
    return label[:4] if every == "year" else f"{label[:4]} Q{(int(label[5:]) + 2) // 3}"
