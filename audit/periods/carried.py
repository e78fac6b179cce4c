"""A regression in the last audit stands in this one too, until this one shows a recovery."""

from collections.abc import Iterator

import numpy as np
from scipy.special import ndtri

from ..record import Record
from ..record.over_time import History, Reading, Shift
from .entry import Audits, key_of
from .splits import is_back

LAST, THIS = "the last audit", "this audit"


def standing_in(record: Record, strategy: str) -> Iterator[Shift]:
    """Its regressions, with their periods named so that a later audit can cite them."""
    parts = record.over_time
    names = {THIS: f"the audit of {record.date}", LAST: "the audit before that"}
    for history in (parts.history, parts.since) if parts else ():
        if history and history.strategy == strategy:
            for shift in (shift for shift in history.changes if shift.standing):
                labels = {field: getattr(shift, field) for field in ("period", "later", "earlier")}
                yield shift.model_copy(update={f: names.get(v, v) for f, v in labels.items()})


def with_carried(history: History, audits: Audits) -> History:
    latest = history.periods[-1]
    if latest.differs_in:
        return history
    readings = {
        (row.metric, key_of(row.attribute, row.group)): row
        for row in (*history.metrics, *history.impact)
        if row.period == latest.label
    }
    carried = {}
    for shift in audits.carried:
        figure = shift.metric, key_of(shift.attribute, shift.group)
        if figure[1] not in audits.withheld:
            now = None if latest.skewed or audits.no_latest else readings.get(figure)
            standing = not (now and _has_recovered(shift, now, 1 - history.confidence))
            carried[figure, shift.later] = shift.model_copy(update={"standing": standing})
    return history.model_copy(update={"changes": [*carried.values(), *history.changes]})


def _has_recovered(fall: Shift, now: Reading, alpha: float) -> bool:
    if now.value is None or now.low is None or now.high is None:
        return now.value is not None  # it has become the reference of its ratio
    figures = np.array([fall.before, fall.after, now.value, now.low, now.high, fall.low, fall.high])
    if fall.kind == "ratio":
        figures = np.log(figures.clip(1e-100))
    before, after, value, low, high, least, most = figures
    # The record lacks the earlier period's own margin, which is about this part of the fall's.
    earlier = (most - least) / 2 / np.sqrt(2)

    def interval(level: float) -> tuple[float, float]:
        below, above = np.hypot([value - low, high - value], earlier)
        wider = ndtri(level / 2) / ndtri(alpha / 2)
        return value - before - wider * below, value - before + wider * above

    return bool(is_back(after - before, interval, alpha))
