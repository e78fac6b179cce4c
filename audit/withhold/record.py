"""From a record to one that can be published."""

from collections import Counter
from typing import Any

from ..errors import AuditError
from ..record import Lookup, Record
from ..record.withheld import Withheld
from ..words import counted
from . import figures, ledger
from .findings import judged_again
from .shown import Shown

# Each of these rests on every group that thresholds vary by, and cannot be taken again.
_SEARCHES: dict[str, tuple[Any, str]] = {
    "shrinkage_path": (None, "the shrinkage curve"),
    "frontier": ([], "the frontier"),
    "alternatives": (None, "the search for other cut-offs"),
}


def withhold(record: Record, below: int) -> Record:
    """The record without any group of fewer than `below` people, or a way back to one.

    Every sum or difference of the rows that are left involves no one, or at least `below`
    people. Checks keep the verdicts that all the groups gave them.
    """
    earlier = record.withheld
    if below <= (earlier.below if earlier else 0):
        return record
    if earlier and (earlier.people or earlier.thresholds):
        raise AuditError(
            f"This record already withholds groups under {earlier.below:,}, and lacks what it "
            f"takes to protect those under {below:,}. Start from the full record, or run the "
            f"audit again with --suppress-below {below}."
        )
    if record.data.people < below:
        raise AuditError(
            f"The whole table has {counted(record.data.people)}, and figures of fewer than "
            f"{below:,} are withheld. Audit more people, or lower --suppress-below "
            "(0 turns it off)."
        )
    shown = Shown(Lookup(record), below)
    settings = ledger.settings(shown)
    left = record.model_copy(
        update={
            "settings": settings,
            "provenance": ledger.provenance(shown, settings),
            "data": ledger.data(shown),
            "groups": shown.kept(record.groups),
            "rules": figures.thresholds(shown),
            "counts": shown.kept(record.counts),
            "stratum_counts": [],  # a large group can be small in one stratum
            "row_counts": shown.kept(record.row_counts),
            "metrics": shown.kept(record.metrics),
            "spreads": list(figures.spreads(shown)),
            "impact": list(figures.impact(shown)),
            "within": figures.within(shown),
            "categories": figures.categories(shown),
            "changes": shown.kept(record.changes),
            "held_out": figures.held_out(shown),
            "quality": shown.kept(record.quality),
            "over_time": None,
            "alternatives": None
            if set(shown.partial) & _searched_by(record)
            else record.alternatives,
            **(_curves(shown) if record.vary_by in shown.partial else {}),
        }
    )
    left = left.model_copy(update={"withheld": _account(shown, left)})
    return judged_again(shown, left)


def _searched_by(record: Record) -> set[str | None]:
    found = record.alternatives
    return {found.attribute, *found.worse_elsewhere} if found else set()


def _curves(shown: Shown) -> dict[str, Any]:
    record = shown.look.record
    return {
        "histogram": record.histogram and figures.histogram(shown, record.histogram),
        "sweep": record.sweep and figures.sweep(shown, record.sweep),
        **{name: empty for name, (empty, _) in _SEARCHES.items()},
    }


def _account(shown: Shown, left: Record) -> Withheld:
    whole = shown.look.record
    before, after = (Counter(rule.strategy for rule in r.rules) for r in (whole, left))
    parts = {
        **{text: getattr(whole, n) != getattr(left, n) for n, (_, text) in _SEARCHES.items()},
        "missing scores by group": whole.data.missing_scores != left.data.missing_scores,
        "missing decisions by group": whole.data.missing_decisions != left.data.missing_decisions,
        "the figures of each stratum": bool(whole.stratum_counts),
        "the figures over time": whole.over_time is not None,
    }
    earlier = whole.withheld.parts if whole.withheld else []
    return Withheld(
        below=shown.below,
        people=shown.partial,
        thresholds=list(before - after),
        parts=[text for text, gone in parts.items() if gone or text in earlier],
    )


def require_whole_rule(record: Record, strategy: str) -> None:
    """Refuse a rule whose withheld groups would silently get the overall threshold."""
    if record.withheld and strategy in record.withheld.thresholds:
        raise AuditError(
            f"Some thresholds of strategy {strategy} are withheld from this record, so its rule "
            "is not the one that was audited. Use a record made without --suppress-below."
        )
