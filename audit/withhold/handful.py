"""Find the few people whom it costs less to leave out of everything than to hide among others."""

from collections import Counter
from collections.abc import Iterable

from ..record import Lookup
from ..settings.values import OVERALL
from ..words import UNKNOWN, group_key
from .choice import rows_to_withhold
from .mixes import Mix, Mixes, Row

_LARGE_TIMES, _LARGE_SHARE = 5, 0.1  # a large group: five times the limit, or a tenth of everyone
_HANDFUL_TIMES, _HANDFUL_SHARE = 2, 0.02


def most_to_leave_out(people: int, below: int) -> float:
    return min(max(_HANDFUL_TIMES * below, _HANDFUL_SHARE * people), people / 4)


def large_rows_among(audit: Lookup, rows: Iterable[Row], below: int) -> tuple[int, int]:
    """How many of these rows are large groups: of single columns, then of intersections."""
    large = max(min(_LARGE_TIMES * below, _LARGE_SHARE * audit.record.data.people), below)
    lost = Counter(
        name in audit.columns
        for name, group in rows
        if group != UNKNOWN and audit.group[name, group].people >= large
    )
    return lost[True], lost[False]


def handful(audit: Lookup, below: int) -> frozenset[Mix]:
    """No one, unless leaving them out keeps a large group's row."""
    mixes = Mixes.stored(audit)
    if mixes is None:
        return frozenset()
    people = mixes.people
    in_tiny_rows = frozenset(
        mix
        for mix in people
        if any(audit.group[row].people < below for row in zip(mixes.columns, mix, strict=True))
    )
    tiny = frozenset(mix for mix, size in people.items() if size < below)
    named = {(column, group_key(group)) for column, group in audit.settings.reference.items()}

    stated = audit.settings.prevalence.keys() - {OVERALL}
    named |= {(audit.record.vary_by, group_key(group)) for group in stated}

    def is_allowed(some: frozenset[Mix]) -> bool:
        size, left = sum(map(people.__getitem__, some)), people.keys() - some
        stay = {(name, group_key(group)) for mix in left for name, group in mixes.rows(mix)}
        few = size <= most_to_leave_out(people.total(), below)
        return not some or (few and named <= stay and people.total() - size >= below)

    def cost(some: frozenset[Mix]) -> tuple[int, int]:
        return large_rows_among(audit, rows_to_withhold(audit, below, mixes.without(some)), below)

    return min(filter(is_allowed, dict.fromkeys([frozenset(), in_tiny_rows, tiny])), key=cost)
