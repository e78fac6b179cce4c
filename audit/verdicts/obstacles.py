"""Why a check cannot be judged at all, or may not pass although its intervals would let it."""

from collections import Counter
from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..metrics import rates
from ..metrics.cells import KNOWN, PEOPLE, PRODUCTS
from ..metrics.tasks import MEAN
from ..metrics.tolerances import IMPACT_RATIO
from ..record import Lookup
from ..record.counts import cells_of
from ..stats.contrasts import lead
from ..stats.intervals import Estimates
from ..words import UNKNOWN, listed, percent, quoted, ratio
from .degenerate import (
    FAR_FEWER,
    HARDLY_ANY,
    SIDES,
    sides_needed,
    tells_hardly_anyone_apart,
    unseen_sides,
)
from .limits import Evidence, Limit
from .table import MISSING, GroupTable

# What "plausibly" means. People who are missing from all groups alike, up to a third of them, fare
# as the others do. Any further ones can have five times their group's odds, or a fifth of them.
_HARMLESSLY_MISSING = 1 / 3
_PLAUSIBLE_ODDS = 5
_TWICE = Limit("", "", IMPACT_RATIO, ratio=0.5)


class Reason(NamedTuple):
    message: str
    remedy: str
    groups: tuple[str, ...] = ()  # those whose figures the message gives


def _unseen_side(audit: Lookup, strategy: str, limit: Limit, factor: float) -> str | None:
    """A side with few outcomes, under this rule or the one in use, that the metric needs."""
    if audit.settings.task:
        return None
    needed = sides_needed(limit.plain_metric)
    rules = {strategy: ("", needed)}
    if audit.in_use not in (None, strategy) and strategy not in audit.same_as_lead:
        rules[audit.lead] = " today", [any(needed)] * len(SIDES)
    for name, (when, matter) in rules.items():
        short = unseen_sides(cells_of([audit.counts[name, None, None]])[0], factor) & matter
        if short.any():
            return audit.words.worded(list(SIDES)[short.argmax()]) + when
    return None


def fixed_by_construction(audit: Lookup, strategy: str, limit: Limit) -> str | None:
    if limit.metric == IMPACT_RATIO and not audit.settings.flag_means:
        return f"It is not stated whether being {audit.decision} is good or bad for a person."
    if limit.of_the_scores:
        if reason := _why_no_figure_of_scores(audit, strategy, limit):
            return reason
    elif limit.plain_metric not in audit.measured:
        return "The data has no outcomes."
    elif limit.is_ratio and limit.metric == MEAN and _has_a_negative_mean(audit, strategy):
        return "A group's mean is not above zero, so a ratio says nothing. Bound the spread."
    elif whom := audit.flags_all_or_none(strategy):
        return f"{whom.capitalize()} is {audit.decision}, so no one is told apart."
    if side := _unseen_side(audit, strategy, limit, HARDLY_ANY):
        return (
            f"Hardly any outcome is known for people who are {side}, so this figure says nothing "
            "of how often the rule errs."
        )
    return None


def _has_a_negative_mean(audit: Lookup, strategy: str) -> bool:
    return any(audit.value(strategy, MEAN, *row) <= 0 for row in audit.group)


def _why_no_figure_of_scores(audit: Lookup, strategy: str, limit: Limit) -> str | None:
    scale = audit.record.scale
    if strategy in audit.challengers:
        return "It is measured for the first model alone. Audit the challenger on its own."
    if not (scale.has_scores and scale.has_outcomes):
        return "The data lacks scores or outcomes."
    needs_chances = limit.metric in ("calibration", "slope")
    return "The scores are not chances." if needs_chances and not scale.probabilities else None


def obstacles(evidence: Evidence) -> Iterator[Reason]:
    table = evidence.table
    of_a_rule = not evidence.limit.of_the_scores
    if not table.of_a_part:
        is_yes_or_no = of_a_rule and not table.audit.settings.has_further_cells
        if is_yes_or_no and tells_hardly_anyone_apart(table.audit, table.strategy):
            yield Reason(
                "nearly everyone gets the same decision, so the rule tells little.",
                "make sure that the rule is the one meant",
            )
        if side := _unseen_side(table.audit, table.strategy, evidence.limit, FAR_FEWER):
            yield Reason(
                f"outcomes are known far less often for people who are {side}.",
                f"gather outcomes for people who are {side}",
            )
        yield from _unknown_group(evidence) if of_a_rule else ()
        yield from _in_strata(evidence)
    yield from _missing_people(evidence)
    yield from _missing_outcomes(evidence)
    yield from twice_as_often(table) if of_a_rule else ()


def _missing_people(evidence: Evidence) -> Iterator[Reason]:
    table = evidence.table
    missing = sum(table.missing.values(), Counter[str]())
    if not missing:
        return
    what = f"no {listed((MISSING[kind] for kind in table.missing), last='or no')}"
    everyone = table.people.sum() + missing.total()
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
    if unjudged and not table.of_a_part:
        yield Reason(
            f"most people in {listed(map(quoted, unjudged))} have {what}.",
            f"account for the people who have {what}",
            (*unjudged,),
        )
    absent = np.array([missing[group] for group in judged], float)
    sizes = table.people[evidence.judged] + absent
    # Whoever is missing and of no known group could be from any of them.
    common = max((absent / sizes).min() + missing[UNKNOWN] / everyone - _HARMLESSLY_MISSING, 0)
    yield from _could_overturn(evidence, absent, sizes, common, f"have {what}")


def _missing_outcomes(evidence: Evidence) -> Iterator[Reason]:
    metric = evidence.table.audit.unit(evidence.limit.plain_metric)
    counts = evidence.table.counts[evidence.judged]
    if not metric.needs_outcomes:
        return
    needed = compress(SIDES.values(), sides_needed(metric.name))
    cells = [cell for side in needed for cell in side]
    absent = rates.total(counts, [cell for cell in cells if cell not in KNOWN], PEOPLE)
    if absent.any():
        sizes = rates.total(counts, cells, PEOPLE)
        yield from _could_overturn(evidence, absent, sizes, 0, "have no known outcome")


def _could_overturn(
    evidence: Evidence, absent: Floats, sizes: Floats, common: float, lack: str
) -> Iterator[Reason]:
    """Let the people whom a group clearly lacks beyond another fare as badly as is plausible."""
    table, margins = evidence.table, evidence.margins()
    shares = Estimates.plain(absent / sizes, sizes).margins(table.audit.alpha)
    at_risk = lead(shares, shares.take(shares.values.argmin()), -1).clip(0) + common
    own, span = evidence.estimates.in_shares(margins), evidence.estimates.span
    lowest = _at_odds(own.values - own.below, 1 / _PLAUSIBLE_ODDS)
    highest = _at_odds(own.values + own.above, _PLAUSIBLE_ODDS)
    if evidence.limit.metric == IMPACT_RATIO:
        lowest = np.zeros_like(lowest)  # to be left without a decision is often to be turned down
    margins = margins.widened(
        at_risk * span * (own.values - lowest), at_risk * span * (highest - own.values)
    )
    unfavourable = table.favourable.complement()[evidence.judged].values
    at_worst = unfavourable + at_risk * (_at_odds(unfavourable, _PLAUSIBLE_ODDS) - unfavourable)
    pair = evidence.doubt(margins, margins)
    if not pair and "outcome" not in lack:
        strained = Estimates.plain(at_worst, table.people[evidence.judged])
        twice = _over_twice(table, strained, table.favourable.complement()[evidence.judged])
        pair = twice and (int(evidence.judged[twice[0]]), int(evidence.judged[twice[1]]))
    if pair:
        worst = max(evidence.judged.searchsorted(pair), key=lambda place: shares.values[place])
        label = table.labels[evidence.judged[worst]]
        message = f"{percent(shares.values[worst])} of people in {quoted(label)} {lack}"
        yield Reason(
            f"{message}, and they could overturn it.",
            f"account for the people in {quoted(label)} who {lack}",
            (label,),
        )


def _at_odds(share: Floats, factor: float) -> Floats:
    share = share.clip(0, 1)
    return share * factor / (1 - share + share * factor)


def _unknown_group(evidence: Evidence) -> Iterator[Reason]:
    """Where they fare unlike the rest, let them all belong to any one group."""
    table, audit = evidence.table, evidence.table.audit
    row = audit.counts.get((table.strategy, table.attribute, UNKNOWN))
    if row is None:
        return
    unknown, known = audit.cells([row], table.cut), table.counts[..., :PRODUCTS]
    pooled = np.vstack([unknown, known.sum(axis=0)[None]])
    joined = known[evidence.judged] + unknown

    def fare_otherwise(metric: str) -> bool:
        both = table.estimates(metric, pooled)
        return bool(np.isfinite(both.values).all() and both.spread_interval(audit.alpha)[0] > 0)

    def breach_the_limit() -> bool:
        with_them = table.estimates(evidence.limit.metric, joined).scaled(evidence.scale)
        own, other = evidence.margins(), with_them.margins(audit.alpha)
        return bool(evidence.doubt(own, other) or evidence.doubt(other, own))

    def double_a_harm() -> bool:
        own = table.favourable.complement()[evidence.judged]
        other = table.estimates(IMPACT_RATIO, joined).complement()
        return bool(_over_twice(table, other, own) or _over_twice(table, own, other))

    for metric, could in ((evidence.limit.metric, breach_the_limit), (IMPACT_RATIO, double_a_harm)):
        if fare_otherwise(metric) and could():
            plain = "positive_rate" if metric == IMPACT_RATIO else metric
            theirs, others = map(
                audit.definitions[plain].shown, table.estimates(plain, pooled).values
            )
            yield Reason(
                f"the {audit.counted(sum(row.people))} whose {audit.label(table.attribute)} is "
                f"not known fare unlike the rest ({audit.words.metric(table.named(plain))}: "
                f"{theirs} against {others}), and could overturn it if they belong mostly to one "
                "group.",
                f"find out the {audit.label(table.attribute)} of those who lack it",
                (UNKNOWN,),
            )


def _over_twice(table: GroupTable, top: Estimates, bottom: Estimates) -> tuple[int, int] | None:
    """Of unfavourable rates: the lower and the higher of a pair that is clearly that far apart."""
    if not table.audit.settings.flag_means or len(top.values) < 2:
        return None
    alpha = table.audit.alpha / table.comparisons
    pairs = _TWICE.exceeded(top.strict_margins(alpha), bottom.strict_margins(alpha), -1)
    return next(iter(pairs), None)


def twice_as_often(table: GroupTable) -> Iterator[Reason]:
    """Where most people are favoured, their rates can be close although a harm is very uneven."""
    unfavourable = table.favourable.complement()
    if pair := _over_twice(table, unfavourable, unfavourable):
        (low, high), labels = pair, table.labels
        own, other = unfavourable.values[[high, low]]
        times = f"{own / other:.1f} times" if other else "far more than twice"
        yield Reason(
            f"{quoted(labels[high])} gets the unfavourable decision {times} as often as "
            f"{quoted(labels[low])} ({percent(own)} against {percent(other)}).",
            f"find out why {quoted(labels[high])} gets the unfavourable decision so often",
            (labels[high], labels[low]),
        )


def _in_strata(evidence: Evidence) -> Iterator[Reason]:
    """Many small strata can each be too thin to fail, and together show what the totals hide."""
    table, limit, audit = evidence.table, evidence.limit, evidence.table.audit
    strata = audit.strata_name
    if limit.metric != (audit.received if audit.settings.task else IMPACT_RATIO):
        return
    for row in audit.within[table.strategy, table.attribute]:
        if row.difference is None:
            beyond = not limit.ratio <= (row.ratio or 0) <= 1 / limit.ratio
            where = f"at {ratio(row.ratio or 0)} of"
        else:
            base = abs(audit.value(table.strategy, limit.metric, row.attribute, row.reference))
            beyond = abs(row.difference) > limit.spread + (1 - limit.ratio) * base
            side = "above" if row.difference > 0 else "below"
            where = f"{audit.unit(limit.metric).apart(abs(row.difference))} {side}"
        if beyond and row.cut == table.cut and row.reading in ("appears", "reverses", "persists"):
            yield Reason(
                f"among people with the same {strata}, {quoted(row.group)} is {where} "
                f"{quoted(row.reference)}.",
                f"look at each {strata} on its own",
                (row.group, row.reference),
            )
