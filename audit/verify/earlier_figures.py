"""Where an audit cannot be made again as it was, check what follows from its thresholds."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

from ..metrics.definitions import METRICS
from ..record import Lookup, Record
from ..rows import Part
from ..settings import Settings
from ..words import listed
from .differences import by_name, differences
from .outcome import Outcome
from .stored_rules import under_stored_rules

_NAMES = {"period", "baseline", "strategy", "stratum", "stage", "attribute", "group", "metric"}
# By section, the fields that follow from the data and the thresholds alone.
_OF_ONE_GROUP = {
    "metrics": "value numerator denominator low high",
    "counts": "people weights weight_squares",
    "groups": "members people known_outcomes effective_size small",
    "impact": "rate rate_low rate_high selected",
    "categories": "people selected rate",
    "changes": "newly_flagged no_longer_flagged errors_made errors_mended accuracy",
}
# These also depend on which groups are shown.
_BETWEEN_GROUPS = {
    "spreads": "value without_small",
    "impact": "ratio reference low high below_four_fifths z p_value shortfall",
    "categories": "ratio reference excluded",
    "within": "reference strata pooled_odds_ratio odds_ratio",
}
_OF_SCORES = "auc auc_low auc_high observed"
_LEDGER = {"rows_read", "rows_used", "people"}


def check_earlier_figures(
    record: Record, today: Record, data: Path, settings: Settings, outcome: Outcome
) -> None:
    again = under_stored_rules(record, today, data, settings)
    if own := [each.name for each in record.settings.metric if not isinstance(each, str)]:
        outcome.unchecked.append(f"every figure of {listed(own)}")
        lists = {name: getattr(record, name) for name in ("metrics", "spreads")}
        others = {
            name: [row for row in rows if row.metric not in own] for name, rows in lists.items()
        }
        record = record.model_copy(update=others)
    if record.made_in_format > 1 and today.data.missing_decisions:
        again = _with_median_of(today, again)
    if not any(row.stratum for row in record.categories):
        together = [row for row in again.categories if row.stratum is None]
        again = again.model_copy(update={"categories": together})
    partial = set(record.withheld.people) if record.withheld else set()
    found = [
        *differences("data", *(r.data.model_dump(include=_LEDGER) for r in (record, again))),
        *differences("inputs", record.provenance.inputs, today.provenance.inputs),
        *differences("cut-off", *(_stated(r) for r in (record, today))),
        *_sections(record, again, partial),
    ]
    outcome.checked.append(
        "under the record's own thresholds: every count, rate and its interval, spread, impact "
        "ratio, odds ratio and AUC"
    )
    opening = "what an earlier method made: " if outcome.earlier else ""
    outcome.unchecked.append(
        f"{opening}findings and verdicts, how thresholds were chosen, other intervals, the "
        "allowance for chance, held-out figures, means, curves and histograms"
    )
    if partial:
        outcome.unchecked.append(
            f"spreads and ratios by {listed(sorted(partial))}, where groups are withheld"
        )

    # Without the people left out, other counts are no sign of other decisions.
    moved = [] if again.data != today.data else _deciding_otherwise(again, today)
    if moved and outcome.earlier:
        outcome.notes.append(f"Today's method would flag other people under {listed(moved)}.")
    if record.over_time:
        found += _over_time(record, today, moved, outcome)
    outcome.differences += found
    if (
        outcome.earlier
        and record.data.sha256 == today.data.sha256
        and _names(record) - _names(today)
    ):
        outcome.notes.append(
            "The record has groups that this version does not find in the same table. It may read "
            f"some answers otherwise, so verify the record with {outcome.earlier} too."
        )


def _sections(record: Record, again: Record, partial: Collection[str]) -> Iterator[str]:
    for section, fields in _OF_ONE_GROUP.items():
        stored, computed = (_rows(getattr(r, section), fields) for r in (record, again))
        if record.withheld:
            computed = {name: row for name, row in computed.items() if name in stored}
        yield from differences(section, stored, computed)
    for section, fields in _BETWEEN_GROUPS.items():
        if record.withheld and not getattr(record, section):
            continue
        whole = (
            [row for row in getattr(r, section) if row.attribute not in partial]
            for r in (record, again)
        )
        yield from differences(section, *(_rows(rows, fields) for rows in whole))
    # The smallest groups get no figures of their scores today.
    stored, computed = (_rows(r.quality, _OF_SCORES) for r in (record, again))
    for name, row in stored.items():
        given = {k: v for k, v in computed.get(name, row).items() if None not in (v, row[k])}
        yield from differences(f"quality {name}", row, row | given)


def _over_time(
    record: Record, today: Record, moved: Collection[str], outcome: Outcome
) -> list[str]:
    found: list[str] = []
    for part in ("history", "since"):
        stored, computed = (getattr(r.over_time, part, None) for r in (record, today))
        if not stored:
            continue
        if record.withheld and record.made_in_format > 1:
            outcome.unchecked.append("the figures over time, which may leave people out")
            continue
        if not computed or stored.strategy in moved or stored.strategy != computed.strategy:
            outcome.unchecked.append("the figures over time, as today's rule is another")
            continue
        theirs, ours = (
            _rows((row for row in history.metrics if row.metric in METRICS), "value")
            for history in (stored, computed)
        )
        found += differences("over time", theirs, {n: ours[n] for n in theirs if n in ours})
        outcome.checked.append("each period's rates")
        outcome.unchecked.append("the other figures over time, and the tests of change")
    return found


def _rows(rows: Iterable[Part], fields: str) -> dict[str, Any]:
    return by_name([row.model_dump(include=_NAMES | set(fields.split())) for row in rows])


def _stated(record: Record) -> dict[str, Any]:
    return _rows((r for r in record.rules if r.strategy == "current"), "operator threshold")


def _names(record: Record) -> set[tuple[str | None, str | None]]:
    return {(row.attribute, row.group) for row in record.groups}


def _with_median_of(today: Record, again: Record) -> Record:
    """Since format 2, the median also takes in people who have no decision."""
    sections = {
        name: [row for row in getattr(again, name) if row.strategy != "median"]
        + [row for row in getattr(today, name) if row.strategy == "median"]
        for name in ("counts", "metrics", "spreads", "impact", "categories")
    }
    return again.model_copy(update=sections)


def _deciding_otherwise(again: Record, today: Record) -> list[str]:
    fresh = Lookup(today).counts
    both = ((key[0], row, fresh.get(key, row)) for key, row in Lookup(again).counts.items())
    return list(dict.fromkeys(strategy for strategy, row, now in both if now != row))
