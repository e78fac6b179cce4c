"""Predictions that run high or low for a group, and what limits an audit of amounts."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import ndtri

from ...metrics import rates
from ...metrics.tasks import MEAN, MEAN_ERROR
from ...record import Finding, Lookup
from ...record.finding import TERMINAL
from ...record.lookup import gathered, keyed
from ...stats.intervals import Estimates
from ...verdicts.gap import Gap
from ...verdicts.gaps import GapFinder, allowance_of
from ...verdicts.phrases import interval
from ...verdicts.ranking import severity_of
from ...verdicts.table import GroupTable
from ...verdicts.wording import who
from ...words import amount, listed, percent, quoted
from .rows import MARKS, AmountGap


def findings(audit: Lookup, gaps: Sequence[Gap]) -> Iterator[Finding]:
    if audit.settings.task != "regression":
        return
    if audit.settings.outcome:
        by_attribute = gathered(audit.record.amount_gaps, "attribute")
        told: set[str | None] = set()
        for attribute in audit.attributes:
            for finding in _run_high(audit, by_attribute[attribute], told):
                told.add(attribute)
                yield finding
        yield from _off_scale(audit)
    else:
        in_means = {gap.attribute for gap in gaps if not gap.stratum}
        for column in (name for name in audit.settings.group if name not in in_means):
            yield from _in_distribution(audit, column)
    yield from _extremes(audit)
    if not audit.settings.flag_means:
        yield Finding(
            code="flag_meaning_unstated",
            status="not_assessable",
            headline="",
            message="It was not stated whether a larger amount is good or bad for a person.",
            hint="If more is better, give --flag-means benefit; if worse, --flag-means harm.",
            section=TERMINAL,
        )


def _run_high(audit: Lookup, rows: list[AmountGap], told: set[str | None]) -> Iterator[Finding]:
    alpha = allowance_of(audit).share(audit.lead, "given_the_prediction") / max(len(rows), 1)
    stricter = float(ndtri(alpha / 2) / ndtri(audit.alpha / 2))

    def vouched(row: AmountGap) -> float:
        return abs(row.value or 0) - stricter * ((row.high or 0) - (row.value or 0))

    clear = sorted((row for row in rows if vouched(row) > 0), key=vouched, reverse=True)
    if not clear:
        return
    row, meaning = clear[0], audit.settings.flag_means
    value = row.value or 0
    turned = meaning == ("benefit" if value > 0 else "harm")  # the reference is the one worse off
    group, other = (row.reference, row.group) if turned else (row.group, row.reference)
    high = (value > 0) != turned
    brief = (
        f"Among people with the same prediction, its outcomes are {amount(abs(value))} "
        f"{'lower' if high else 'higher'} on average."
    )
    ends = sorted(abs(end or 0) for end in (row.low, row.high))
    others = [quoted(each.group) for each in clear[1:]]
    size = round(vouched(row) / audit.unit(MEAN_ERROR).two_deviations, 9)
    severity = severity_of(MEAN_ERROR, size, audit.settings.primary, direct=bool(meaning))
    yield Finding(
        code="prediction_bias",
        status="note",
        strategy=audit.lead,
        attribute=row.attribute,
        harmed=group if meaning else None,
        metric=MEAN_ERROR,
        headline=f"{who(audit, row.attribute, group)} is {'over' if high else 'under'}-predicted, "
        f"compared with {quoted(other)}",
        message=f"{brief.removesuffix('.')} ({interval(audit, ends[0], ends[1], amount)})."
        + f" Also clearly unlike {quoted(row.reference)}: {listed(others, 4)}." * bool(others),
        brief=brief,
        step=f"Find out what the model misses about {quoted(group)}, and fit it again.",
        section="amounts",
        groups=[group, other, *(each.group for each in clear[1:4])],
        disparity=True,
        size=size,
        severity="explained" if told & {*audit.columns_of[row.attribute]} else severity,
    )


def _in_distribution(audit: Lookup, column: str) -> Iterator[Finding]:
    """Means can be alike where the amounts are not. This holds whatever their shape."""
    table = GroupTable.overall(audit, audit.lead, column)
    rows = keyed(audit.record.distributions, "attribute", "group")
    if not ((everyone := rows.get((None, None))) and everyone.percentiles):
        return
    marks = everyone.percentiles[0], everyone.median, everyone.percentiles[-1]
    own = (rows.get((column, label)) for label in table.labels)
    above = np.array([(row and row.above) or [np.nan] * len(MARKS) for row in own]).reshape(-1, 3)
    finder, found = GapFinder(table), []
    for mark, shares in zip(marks, above.T, strict=True):
        estimates = Estimates.plain(shares, rates.effective_size(table.counts))
        pairs = finder.pairs_apart(estimates, finder.alpha("distributions") / len(MARKS))
        found += [(pair, mark, shares) for pair in sorted(pairs, key=lambda p: -p.size)[:1]]
    if not found:
        return
    found.sort(key=lambda each: -each[0].size)
    widest, meaning = found[0][0], audit.settings.flag_means
    names = [table.labels[group] for group in widest[:2]][:: -1 if meaning == "benefit" else 1]
    # A group can be at both ends more often, and is then not simply worse off.
    ahead = above[widest.worse] - above[widest.better]
    one_way = bool(meaning) and ahead.min() > -ahead.max() / 4
    told = (
        f"{percent(shares[pair.worse])} in {quoted(table.labels[pair.worse])} are above "
        f"{amount(mark)}, against {percent(shares[pair.better])} in "
        f"{quoted(table.labels[pair.better])}"
        for pair, mark, shares in found[:2]
    )
    yield Finding(
        code="distribution_gap",
        status="note",
        strategy=audit.lead,
        attribute=column,
        harmed=names[0] if one_way else None,
        headline=f"The distribution of {audit.words.amount} differs by {audit.label(column)}, "
        "though the means show no clear gap",
        message=f"{'; and '.join(told)}. That is more than chance.",
        step="Compare the distributions, and not the means alone.",
        section="amounts",
        groups=[*names, *(table.labels[at] for pair, *_ in found[1:2] for at in pair[:2])],
        disparity=True,
        size=widest.size,
        severity=severity_of(MEAN, widest.size, None, direct=one_way),
    )


def _off_scale(audit: Lookup) -> Iterator[Finding]:
    signed, size = (audit.value(audit.lead, name) for name in (MEAN_ERROR, audit.main_metric))
    if audit.group[None, None].known_outcomes >= 30 and abs(signed) > 0.95 * size:
        yield Finding(
            code="off_scale",
            status="note",
            headline=f"Nearly every prediction is too {'high' if signed > 0 else 'low'}",
            message="If predictions and outcomes are in different units, the errors mean nothing.",
            step="Check that predictions and outcomes are in the same units.",
            section="data",
            severity="context",
        )


def _extremes(audit: Lookup) -> Iterator[Finding]:
    """Kurtosis nears the number of people where one of them holds all the variance."""
    everyone, shape = audit.group[None, None], audit.record.data.shapes[audit.main_metric]
    people = everyone.known_outcomes or everyone.people
    ends = [row.percentiles for row in audit.record.distributions if row.attribute is None]
    usual = ends[0][-1] - ends[0][0] if ends and ends[0] else 0
    one_dominates = shape.kurtosis > max(people / 10, 25, people**0.5 * 8)
    if people >= 30 and (one_dominates or shape.deviation > 5 * usual > 0):
        yield Finding(
            code="extreme_amounts",
            status="note",
            headline="A few extreme values dominate the amounts",
            message="They move the means and widen every interval, so a real gap can be hidden.",
            step="Check the largest values for mistakes, or for codes that mean not known.",
            hint="To set a code aside, give --unknown COLUMN=9999.",
            section="data",
            severity="context",
        )
