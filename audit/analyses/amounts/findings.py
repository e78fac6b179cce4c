"""Predictions that run high or low for a group, and what limits an audit of amounts."""

from collections.abc import Iterator, Sequence

from scipy.special import ndtri

from ...metrics.tasks import MEAN_ERROR
from ...record import Finding, Lookup
from ...record.finding import TERMINAL
from ...record.lookup import gathered
from ...verdicts.gap import Gap
from ...verdicts.gaps import allowance_of
from ...verdicts.phrases import interval
from ...verdicts.ranking import severity_of
from ...verdicts.wording import who
from ...words import amount, listed, quoted
from .rows import AmountGap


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
    yield from _one_extreme(audit)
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
    group, other = (row.group, row.reference)[:: -1 if turned else 1]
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


def _one_extreme(audit: Lookup) -> Iterator[Finding]:
    """Kurtosis nears the number of people where one of them holds all the variance."""
    everyone, shape = audit.group[None, None], audit.record.data.shapes[audit.main_metric]
    people = everyone.known_outcomes or everyone.people
    if people >= 30 and shape.kurtosis > max(people / 10, 25) and shape.kurtosis > people**0.5 * 8:
        yield Finding(
            code="extreme_amounts",
            status="note",
            headline="A few extreme values dominate the amounts",
            message="They move the means and widen every interval, so a real gap can be hidden.",
            step="Check the largest values for mistakes, or for codes such as 9999.",
            hint="To set a code aside, give --unknown COLUMN=9999.",
            section="data",
            severity="context",
        )
