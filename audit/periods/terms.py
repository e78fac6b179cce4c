"""Whether two audits measure the same thing."""

from collections.abc import Iterator, Sequence

from ..errors import AuditError, suggestion
from ..record import Lookup
from ..settings.unknown import stated_for
from ..vocabulary import PLAIN_YES
from ..words import folded, group_key, listed, upper_first
from .entry import Entry, key_of

OUTCOME, POSITIVE, SCORE = "outcome", "positive label", "score"
GROUPS, WEIGHTING, MEANING, RULE = "groups", "weighting", "meaning of the decision", "rule"
ROWS = "choice of rows"


def differences(one: Lookup, other: Lookup) -> Iterator[str]:
    """In all but the rule. An outcome or a meaning that one of them lacks is no difference."""

    def differ(*names: str) -> bool:
        return any(getattr(one.settings, name) != getattr(other.settings, name) for name in names)

    def in_both(name: str) -> bool:
        return bool(getattr(one.settings, name) and getattr(other.settings, name))

    if in_both("outcome") and differ("outcome"):
        yield OUTCOME
    elif in_both("outcome") and _labels(one, "positive") != _labels(other, "positive"):
        yield POSITIVE
    turned = one.record.scale.lower_is_positive != other.record.scale.lower_is_positive
    if differ("score") or turned or (in_both("id") and differ("aggregate")):
        yield SCORE
    if _groups_differ(one, other):
        yield GROUPS
    if _filtered_by(one) != _filtered_by(other):
        yield ROWS
    if differ("weight", "id"):
        yield WEIGHTING
    if in_both("flag_means") and differ("flag_means"):
        yield MEANING


def require_one_task(entries: Sequence[Entry]) -> None:
    def named(entry: Entry) -> str:
        words = entry.audit.words
        tasks = {"multiclass": "classes", "regression": "errors in amounts", None: "yes or no"}
        return (
            f"the tiers {listed(map(folded, words.tiers), 20)}"
            if words.tiers
            else tasks.get(words.task, "amounts")
        )

    def called(entry: Entry) -> str:
        return entry.label if entry.label.endswith(" audit") else f"the audit of {entry.label}"

    latest = entries[-1]
    for entry in entries:
        if named(entry) != named(latest):
            raise AuditError(
                f"{upper_first(called(entry))} is of {named(entry)}, and {called(latest)} is of "
                f"{named(latest)}. They have no figures to compare. Name audits of one kind."
            )


def _filtered_by(audit: Lookup) -> set[str]:
    """The values may differ, as where each audit keeps its own year."""
    return set(map(folded, [*audit.settings.only, *audit.settings.drop]))


def _labels(audit: Lookup, option: str) -> set[str]:
    return {folded(label) for label in getattr(audit.settings, option) or ()} - PLAIN_YES


def _groups_differ(one: Lookup, other: Lookup) -> bool:
    """Groups may come and go, and so may a column, as long as the others are cut alike."""

    def cut(audit: Lookup, column: str) -> object:
        unknown = {
            group_key(value) for kind in stated_for(column, dict(audit.settings)) for value in kind
        }
        by_ethnicity = bool(audit.settings.ethnicity) and column == audit.settings.race_column
        return audit.settings.bins.get(column), unknown, by_ethnicity

    def renamed(column: str) -> bool:
        own, others = (
            {key_of(column, g.group) for g in k.known_groups(column)} for k in (one, other)
        )
        one_table = one.record.data.sha256 == other.record.data.sha256
        return bool(own and others and not one_table and own.isdisjoint(others))

    shared = [column for column in one.columns if column in other.columns]
    return not shared or any(cut(one, c) != cut(other, c) or renamed(c) for c in shared)


def same_rule(one: Entry, other: Entry, strategy: str) -> bool:
    """Whether they decide alike for the same person, as far as withheld thresholds let us tell."""
    own, others = _cuts(one, strategy), _cuts(other, strategy)
    partial = any(
        entry.record.withheld and strategy in entry.record.withheld.thresholds
        for entry in (one, other)
    )
    if partial and (shared := own.keys() & others.keys()):
        return all(own[key] == others[key] for key in shared)
    return own == others


def _cuts(entry: Entry, strategy: str) -> dict[object, object]:
    audit = entry.audit
    if rows := audit.rules[entry.followed(strategy)]:
        return {key_of(row.attribute, row.group): (row.operator, row.threshold) for row in rows}
    return {audit.settings.decision_column: _labels(audit, "flagged")}


def breaks(entries: Sequence[Entry], strategy: str) -> list[list[str]]:
    """For each audit, what sets it apart from those that it would continue."""
    found: list[list[str]] = [[]]
    series = [entries[0]]
    for entry in entries[1:]:
        # The audit just before may lack an outcome or a meaning that earlier ones had.
        stating = (
            next((e for e in reversed(series) if getattr(e.audit.settings, name)), series[-1])
            for name in ("group", "outcome", "flag_means")
        )
        apart = list(dict.fromkeys(d for e in stating for d in differences(e.audit, entry.audit)))
        refitted = not same_rule(series[-1], entry, strategy)
        found.append([*apart, *[RULE] * refitted])
        series = [entry] if apart else [*series, entry]
    return found


def choose_strategy(entries: Sequence[Entry], asked: str | None) -> str:
    """The one asked for, or the latest gate; else the one whose rule has stood the longest."""
    latest = entries[-1].audit
    if asked and asked not in latest.strategies:
        raise AuditError(
            f'The audit of {entries[-1].label} has no strategy "{asked}".'
            f"{suggestion(asked, latest.strategies)} It has {listed(latest.strategies, 12)}."
        )
    if asked or latest.settings.gate in latest.strategies:
        return str(asked or latest.settings.gate)

    def standing(name: str) -> int:
        return sum(same_rule(entry, entries[-1], name) for entry in entries)

    return str(latest.lead if latest.lead == "current" else max(latest.strategies, key=standing))
