"""Follow gaps and failed checks. One closes on evidence, never for want of it."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from ..analyses.results.rows import Spread
from ..metrics.rates import FOUR_FIFTHS
from ..record import Finding, Lookup
from ..record.over_time import Period, Tracked
from ..rows import Group
from ..words import lower_first
from .entry import Entry, GroupKey, key_of
from .measures import HEADLINES, opening

_STATES = ("new", "open", "unconfirmed", "closed")


@dataclass(frozen=True)
class _Concern:
    code: str
    attribute: str | None
    headline: str
    groups: list[str]
    needs_outcomes: bool
    is_gone: Callable[[Lookup, str], bool]  # from a later audit, under its strategy


def track(
    entries: Sequence[Entry], periods: Sequence[Period], withheld: Collection[GroupKey]
) -> list[Tracked]:
    rows: dict[str, Tracked] = {}
    unclosed: dict[str, tuple[_Concern, int]] = {}
    for entry, period in zip(entries, periods, strict=True):
        seen = {
            concern.headline: concern
            for concern in _concerns(entry.audit, period.strategy)
            if not (concern.needs_outcomes and period.incomplete)
            and not any(key_of(concern.attribute, name) in withheld for name in concern.groups)
        }
        for headline, (concern, series) in list(unclosed.items()):
            if headline in seen:
                continue
            doubtful = period.skewed or (concern.needs_outcomes and period.incomplete)
            assessable = series == period.series and not doubtful
            update = {"state": "unconfirmed"}
            if assessable and concern.is_gone(entry.audit, period.strategy):
                update = {"state": "closed", "closed_in": period.label}
                del unclosed[headline]
            rows[headline] = rows[headline].model_copy(update=update)
        for headline, concern in seen.items():
            standing = headline in unclosed
            rows[headline] = Tracked(
                code=concern.code,
                attribute=concern.attribute,
                headline=headline,
                state="open" if standing else "new",
                first_seen=rows[headline].first_seen if standing else period.label,
                last_seen=period.label,
            )
            unclosed[headline] = concern, period.series
    return sorted(rows.values(), key=lambda row: _STATES.index(row.state))


def _concerns(audit: Lookup, strategy: str) -> Iterator[_Concern]:
    for check in audit.record.findings:
        own = check.check and check.code != "regression"  # that one is about two audits
        if own and check.status == "fail" and check.strategy == strategy:
            gone, name = partial(_passes, audit, check), lower_first(check.headline)
            headline = f"A check fails by {audit.label(check.attribute)}: {name}"
            on_errors = check.code == "tolerance"
            yield _Concern(check.code, check.attribute, headline, check.groups, on_errors, gone)
    for attribute in audit.attributes:
        rows = audit.impact[strategy, attribute]
        below = [row.group for row in rows if row.significant and row.below_four_fifths]
        selection = audit.spread.get((strategy, attribute, "positive_rate"))
        if below and selection and selection.beyond_chance:
            headline = f"Impact ratio below four-fifths by {audit.label(attribute)}"
            gone = partial(_above_four_fifths, attribute, below)
            yield _Concern("impact_ratio", attribute, headline, below, False, gone)
        for metric in HEADLINES:
            spread = audit.spread.get((strategy, attribute, metric))
            if spread and spread.beyond_chance:
                yield _Concern(
                    "error_rate_gap" if metric.startswith("false_") else f"{metric}_spread",
                    attribute,
                    f"{opening(metric, audit.words)} differs by {audit.label(attribute)}",
                    spread.clearest,
                    audit.unit(metric).needs_outcomes,
                    partial(_narrowed, spread),
                )


def _found(audit: Lookup, attribute: str | None, names: Collection[str]) -> list[Group] | None:
    """These groups, where all of them are there and none is small."""
    wanted = {key_of(attribute, name) for name in names}
    groups = [g for g in audit.groups.get(attribute, ()) if key_of(attribute, g.group) in wanted]
    return groups if len(groups) == len(wanted) and not any(g.small for g in groups) else None


def _narrowed(earlier: Spread, audit: Lookup, strategy: str) -> bool:
    """The spread is narrower beyond noise, and is measured about as well as it was."""
    attribute, metric = earlier.attribute, earlier.metric
    later = audit.spread.get((strategy, attribute, metric))
    groups = _found(audit, attribute, earlier.clearest)
    if not (later and groups) or later.without_small is None or later.without_small_high is None:
        return False
    if any(math.isnan(audit.value(strategy, metric, attribute, g.group)) for g in groups):
        return False
    was, low = earlier.without_small, earlier.without_small_low
    if was is None or not low:
        was, low = earlier.value or 0, earlier.low or 0
    margin = later.without_small_high - later.without_small
    return (
        not later.without_small_low
        and margin <= 2 * (was - low)
        and was - later.without_small > math.hypot(was - low, margin)
    )


def _above_four_fifths(attribute: str, names: list[str], audit: Lookup, strategy: str) -> bool:
    groups = {group.group for group in _found(audit, attribute, names) or ()}
    rows = [row for row in audit.impact[strategy, attribute] if row.group in groups]
    return (
        bool(rows)
        and all(row.group == row.reference or (row.low or 0) >= FOUR_FIFTHS for row in rows)
        and any(row.p_value is not None for row in audit.impact[strategy, attribute])
    )


def _passes(earlier: Lookup, check: Finding, audit: Lookup, strategy: str) -> bool:
    """A pass counts where the groups that failed still have half their people, or more."""
    same = (
        f
        for f in audit.record.findings
        if (f.headline, f.attribute) == (check.headline, check.attribute)
    )
    groups = _found(audit, check.attribute, check.groups)
    sizes = {key_of(g.attribute, g.group): g.effective_size for g in earlier.record.groups}
    return (
        any(f.status == "pass" and f.strategy == strategy for f in same)
        and bool(groups)
        and all(
            g.effective_size >= sizes.get(key_of(g.attribute, g.group), 0) / 2 for g in groups or ()
        )
    )
