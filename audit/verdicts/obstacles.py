"""Why a check cannot be judged at all, or may not pass although its intervals would let it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .. import rates
from ..measure.groups import cells_of
from ..metrics import EVERYONE, FLAGGED, KNOWN, METRICS
from ..people import Floats
from ..record import Lookup
from ..stats.contrasts import lead
from ..stats.intervals import Estimates
from ..tally import PEOPLE
from ..tolerances import IMPACT_RATIO
from ..words import UNKNOWN, counted, listed, percent, quoted, ratio
from .gaps import MISSING
from .limits import Evidence, Limit
from .table import GroupTable

_SIDES = {"flagged": FLAGGED, "not flagged": tuple(c for c in EVERYONE if c not in FLAGGED)}
_ENOUGH_ON_A_SIDE = 30
_HARDLY_ANY = 0.1  # of the other side's share of known outcomes
# What "plausibly" means. People who are missing from all groups alike, up to a third of them, fare
# as the others do. Any further ones can have five times their group's odds, or a fifth of them.
_HARMLESSLY_MISSING = 1 / 3
_PLAUSIBLE_ODDS = 5
_TWICE = Limit("", "", IMPACT_RATIO, ratio=0.5)


class Reason(NamedTuple):
    message: str
    groups: tuple[str, ...] = ()  # those whose figures the message gives


def known_by_side(look: Lookup, strategy: str) -> dict[str, float]:
    """The share with a known outcome among the flagged and among the others."""
    cells = np.array(look.counts[strategy, None, None].people)
    known = np.isin(EVERYONE, KNOWN) * cells
    sides = {name: list(side) for name, side in _SIDES.items()}
    return {
        name: known[side].sum() / cells[side].sum()
        for name, side in sides.items()
        if cells[side].sum() >= _ENOUGH_ON_A_SIDE or (cells[side].any() and not known[side].any())
    }


def outcomes_are_selective(look: Lookup, strategy: str, factor: float = 0.5) -> str | None:
    """The side of the rule on which far fewer outcomes are known."""
    known = known_by_side(look, strategy)
    short = [side for side, share in known.items() if share < factor * max(known.values())]
    return next(iter(short), None)


def _unseen_side(table: GroupTable, limit: Limit, factor: float) -> str | None:
    """A side with few outcomes, under this rule or the one in use, that the metric needs."""
    look, metric = table.look, METRICS[limit.plain_metric]
    if not metric.needs_outcomes:
        return None
    side = outcomes_are_selective(look, table.strategy, factor)
    if side and any(set(share.denominator) & set(_SIDES[side]) for share in metric.shares):
        return side
    if look.in_use not in (None, table.strategy) and table.strategy not in look.same_as_lead:
        side = outcomes_are_selective(look, look.lead, factor)
        return side and f"{side} today"
    return None


def fixed_by_construction(table: GroupTable, limit: Limit) -> str | None:
    look = table.look
    if limit.metric == IMPACT_RATIO and not look.settings["flag_means"]:
        return "It is not stated whether a flag is a benefit or a harm (--flag-means)."
    if limit.plain_metric not in look.measured:
        return "The data has no outcomes."
    if whom := look.flags_all_or_none(table.strategy):
        return f"{whom.capitalize()} is flagged, so no one is told apart."
    if side := _unseen_side(table, limit, _HARDLY_ANY):
        return (
            f"Hardly any outcome is known for people who are {side}, so this figure says nothing "
            "of how often the rule errs."
        )
    return None


def obstacles(evidence: Evidence) -> Iterator[Reason]:
    if side := _unseen_side(evidence.table, evidence.limit, 0.5):
        yield Reason(f"outcomes are known far less often for people who are {side}.")
    for find in (_missing_people, _missing_outcomes, _unknown_group, _twice_as_often, _in_strata):
        yield from find(evidence)


def _missing_people(evidence: Evidence) -> Iterator[Reason]:
    table = evidence.table
    missing = table.look.missing(table.attribute, *MISSING.values())
    if not missing:
        return
    lacking = [
        kind.removeprefix("missing_")
        for kind, rows in MISSING.items()
        if table.look.missing(table.attribute, rows)
    ]
    what, everyone = f"no {listed(lacking, last='or no')}", table.people.sum() + missing.total()
    audited = dict(zip(table.labels, table.people, strict=True))
    judged = [table.labels[group] for group in evidence.judged]
    # Had they been there, these groups would have had to be judged.
    unjudged = [
        group
        for group, people in missing.items()
        if group not in (*judged, UNKNOWN)
        and people > audited.get(group, 0)
        and people + audited.get(group, 0) >= rates.SIZEABLE * everyone
    ]
    if unjudged:
        yield Reason(f"most people in {listed(map(quoted, unjudged))} have {what}.", (*unjudged,))
    absent = np.array([missing[group] for group in judged], float)
    sizes = table.people[evidence.judged] + absent
    # Whoever is missing and of no known group could be from any of them.
    common = max((absent / sizes).min() + missing[UNKNOWN] / everyone - _HARMLESSLY_MISSING, 0)
    yield from _could_overturn(evidence, absent, sizes, common, f"have {what}")


def _missing_outcomes(evidence: Evidence) -> Iterator[Reason]:
    metric, counts = METRICS[evidence.limit.plain_metric], evidence.table.counts[evidence.judged]
    if not metric.needs_outcomes:
        return
    needed = {cell for share in metric.shares for cell in share.denominator}
    cells = [cell for side in _SIDES.values() if needed & set(side) for cell in side]
    absent = rates.total(counts, [cell for cell in cells if cell not in KNOWN], PEOPLE)
    if absent.any():
        sizes = rates.total(counts, cells, PEOPLE)
        yield from _could_overturn(evidence, absent, sizes, 0, "have no known outcome")


def _could_overturn(
    evidence: Evidence, absent: Floats, sizes: Floats, common: float, lack: str
) -> Iterator[Reason]:
    """Let the people whom a group clearly lacks beyond another fare as badly as is plausible."""
    table, margins = evidence.table, evidence.margins()
    shares = Estimates.plain(absent / sizes, sizes).margins(table.look.alpha)
    at_risk = lead(shares, shares.take(shares.values.argmin()), -1).clip(0) + common
    lowest = _at_odds(margins.values - margins.below, 1 / _PLAUSIBLE_ODDS)
    highest = _at_odds(margins.values + margins.above, _PLAUSIBLE_ODDS)
    if evidence.limit.metric == IMPACT_RATIO:
        lowest = np.zeros_like(lowest)  # to be left without a decision is often to be turned down
    margins = margins.widened(
        at_risk * (margins.values - lowest), at_risk * (highest - margins.values)
    )
    if pair := evidence.doubt(margins, margins):
        worst = max(evidence.judged.searchsorted(pair), key=lambda place: shares.values[place])
        label = table.labels[evidence.judged[worst]]
        message = f"{percent(shares.values[worst])} of people in {quoted(label)} {lack}"
        yield Reason(f"{message}, and they could overturn it.", (label,))


def _at_odds(share: Floats, factor: float) -> Floats:
    share = share.clip(0, 1)
    return share * factor / (1 - share + share * factor)


def _unknown_group(evidence: Evidence) -> Iterator[Reason]:
    """Where they fare unlike the rest, let them all belong to any one group."""
    table, look = evidence.table, evidence.table.look
    row = look.counts.get((table.strategy, table.attribute, UNKNOWN))
    if row is None:
        return
    unknown = cells_of([row])
    both = table.estimates(evidence.limit.metric, np.vstack([unknown, table.counts.sum(0)[None]]))
    if not (np.isfinite(both.values).all() and both.spread_interval(look.alpha)[0] > 0):
        return
    joined = table.estimates(evidence.limit.metric, table.counts[evidence.judged] + unknown)
    joined = joined.scaled(evidence.scale)
    margins, with_them = evidence.margins(), joined.margins(look.alpha)
    if evidence.doubt(margins, with_them) or evidence.doubt(with_them, margins):
        yield Reason(
            f"the {counted(sum(row.people))} whose {table.attribute} is not known fare unlike the "
            f"rest ({percent(both.values[0])} against {percent(both.values[1])}), and could "
            "overturn it if they belong mostly to one group.",
            (UNKNOWN,),
        )


def _twice_as_often(evidence: Evidence) -> Iterator[Reason]:
    """Where most people are favoured, their rates can be close although a harm is very uneven."""
    table = evidence.table
    if not table.look.settings["flag_means"]:
        return
    unfavourable = table.favourable.complement()
    margins = unfavourable.strict_margins(table.look.alpha / table.pairs)
    if pairs := _TWICE.exceeded(margins, margins, -1):
        (low, high), labels = pairs[0], table.labels
        own, other = unfavourable.values[[high, low]]
        times = f"{own / other:.1f} times" if other else "far more than twice"
        yield Reason(
            f"{quoted(labels[high])} gets the unfavourable decision {times} as often as "
            f"{quoted(labels[low])} ({percent(own)} against {percent(other)}).",
            (labels[high], labels[low]),
        )


def _in_strata(evidence: Evidence) -> Iterator[Reason]:
    """Many small strata can each be too thin to fail, and together show what the totals hide."""
    table, limit = evidence.table, evidence.limit
    for row in table.look.within[table.strategy, table.attribute] * (limit.metric == IMPACT_RATIO):
        clear = row.reading in ("appears", "reverses", "persists")
        if clear and not limit.ratio <= (row.ratio or 0) <= 1 / limit.ratio:
            yield Reason(
                f"among people with the same {table.look.settings['within']}, {quoted(row.group)} "
                f"is at {ratio(row.ratio or 0)} of {quoted(row.reference)}.",
                (row.group, row.reference),
            )
