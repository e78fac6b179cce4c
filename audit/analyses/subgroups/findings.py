"""A confirmed subgroup is a gap like any other. Where there is none, say what could be missed."""

from collections.abc import Iterator, Sequence

from ...metrics.definitions import in_prose
from ...record import Finding, Lookup
from ...record.finding import Side
from ...stats.contrasts import cohens_h
from ...verdicts.gap import Gap
from ...verdicts.phrases import under_lead
from ...verdicts.ranking import severity_of
from ...verdicts.wording import verbs, words_for
from ...words import CROSS, percent, points, upper_first, whole
from .rows import Search, Subgroup

OTHERS = "Everyone else"


def findings(audit: Lookup, gaps: Sequence[Gap]) -> Iterator[Finding]:
    search, found = audit.record.search, [row for row in audit.record.subgroups if not row.named]
    yield from (_gap(audit, row, search, leads=not at) for at, row in enumerate(found) if search)
    if search and search.idle:
        yield Finding(
            code="not_searched",
            status="not_assessable",
            headline=f"The search could not use {audit.words.by(search.idle)}",
            message=f"No value there sets {audit.counted(search.fewest)} apart from the rest.",
            hint="To search a column with many rare values, merge them with --recode.",
            section="subgroups",
            severity="context",
        )
    if search and not found:
        yield _none(audit, search)


def _gap(audit: Lookup, row: Subgroup, search: Search, *, leads: bool) -> Finding:
    side = 1 if row.value > row.others else -1
    size = round(abs(float(cohens_h(row.others + side * row.excess_low, row.others))), 9)
    harms = row.metric != "positive_rate" or bool(audit.settings.flag_means)
    headline, rates = _in_words(audit, row, "more" if side > 0 else "less")
    gap = f"Allowing for the search, the gap is about {points(row.excess)} points"
    severity = severity_of(row.metric, size, audit.settings.primary, direct=harms)
    pair = [
        Side(group=row.description, value=row.value, low=row.low, high=row.high, people=None),
        Side(group=OTHERS, value=row.others, low=row.others_low, high=row.others_high, people=None),
    ]
    return Finding(
        code="subgroup_gap",
        status="note",
        strategy=audit.lead,
        attribute=CROSS.join(each.column for each in row.conditions),
        harmed=row.description if harms else None,
        metric=row.metric,
        headline=headline,
        message=f"{under_lead(audit)}, {rates} {gap}, and at least {points(row.excess_low)}. It is "
        f"more than chance would give among the {whole(search.subgroups)} subgroups searched.",
        brief=f"{upper_first(rates)} {gap}.",
        step=f"Review a sample of the decisions on people whose {row.description}.",
        pair=pair,
        section="subgroups",
        disparity=True,
        size=size,
        severity=severity if leads else "detail",
    )


def _in_words(audit: Lookup, row: Subgroup, more: str) -> tuple[str, str]:
    whom, own, other = f"People whose {row.description}", percent(row.value), percent(row.others)
    if not (words := words_for(audit, row.metric)):
        name, side = in_prose(row.metric), "higher" if more == "more" else "lower"
        headline = f"{whom} {verbs(audit)['had']} a {side} {name} than the rest"
        return headline, f"it is {own} for these {audit.counted(row.people)}, against {other}."
    counts = f" ({whole(row.value * row.counted)} of {whole(row.counted)})"
    return (
        f"{whom} {words.happens.replace('was ', 'were ', 1)} {more} often than the rest",
        f"{own} of {'those' if words.of_whom else 'them'}{words.of_whom} {words.what}"
        f"{counts * (not audit.record.scale.weighted)}, against {other} of the rest.",
    )


def _none(audit: Lookup, search: Search) -> Finding:
    beyond = " beyond the named groups" * bool(audit.record.subgroups)
    message = "There are too few people to search, or too few values in the columns."
    if search.detectable is not None:
        message = (
            f"None of the {whole(search.subgroups)} searched is worse off{beyond} by more than "
            "chance would give. Even in a twentieth of the people, a real gap in "
            f"{audit.words.metric(search.metrics[0])} under {points(search.detectable)} points "
            "could easily be missed."
        )
    return Finding(
        code="no_subgroup",
        status="note" if search.metrics else "not_assessable",
        strategy=audit.lead,
        headline="The search found no further subgroup that is clearly worse off"
        if search.metrics
        else "No subgroup could be searched",
        message=message,
        section="subgroups",
        severity="limit",
    )
