"""New York City Local Law 144. It sets no pass mark, so there is no check."""

import re
from collections.abc import Iterator
from functools import partial

from ..analyses.categories.rows import Category
from ..record import Finding, Lookup
from ..record.counts import cells_of
from ..stats.ratios import Favoured
from ..verdicts.standard import Item, StandardMethod, given
from ..words import listed, quoted, ratio

NAME = "nyc-ll144"


def _strategies(audit: Lookup) -> list[str]:
    """Selection rates come from the rule in use, and scoring rates from the median."""
    return [name for name in ("current", "median") if name in audit.strategies]


def categories(audit: Lookup) -> Iterator[Category]:
    everyone = audit.group[None, None].people
    for strategy in _strategies(audit):
        for attribute in audit.attributes:
            rows = audit.impact[strategy, attribute]
            people = {row.group: audit.group[attribute, row.group].people for row in rows}
            excluded = {
                group
                for group, size in people.items()
                if audit.settings.exclude_under_2_percent and size * 50 < everyone
            }
            # The rule's reference is the highest category, however small.
            kept = [row for row in rows if row.group not in excluded]
            top = max(kept, key=lambda row: (row.rate, people[row.group]), default=None)
            flags_anyone = audit.value(strategy, "positive_rate") > 0
            if not (top and top.rate and flags_anyone and audit.settings.flag_means):
                top = None
            counts = cells_of([audit.counts[strategy, attribute, row.group] for row in rows])
            favoured, base = Favoured(counts, audit.settings.flag_means), top and rows.index(top)
            for place, row in enumerate(rows):
                compared = base is not None and row.group not in excluded
                yield Category(
                    standard=NAME,
                    strategy=strategy,
                    attribute=attribute,
                    group=row.group,
                    people=people[row.group],
                    selected=row.selected,
                    rate=row.rate,
                    ratio=favoured.ratio(place, base or 0, audit.alpha).value if compared else None,
                    reference=top.group if top else None,
                    excluded=row.group in excluded,
                    unknown=everyone - sum(people.values()),
                )


def findings(audit: Lookup) -> Iterator[Finding]:
    for strategy in _strategies(audit):
        rows = [row for row in audit.record.categories if row.strategy == strategy]
        kind = "selection" if strategy == "current" else "scoring"
        finding = partial(Finding, code="ll144_ratios", strategy=strategy, section="categories")
        lowest = [
            min(rated, key=lambda row: row.ratio or 0)
            for attribute in audit.attributes
            if (rated := [r for r in rows if r.attribute == attribute and r.ratio is not None])
        ]
        if not lowest:
            yield finding(
                status="not_assessable",
                headline=f"Local Law 144: no impact ratios of {kind} rates",
                message=f"They cannot be taken, as {_why_no_ratios(audit, strategy)}.",
                severity="limit",
            )
            continue
        parts = [
            f"{ratio(row.ratio or 0)} by {audit.label(row.attribute)} ({quoted(row.group)})"
            for row in lowest
        ]
        yield finding(
            status="note",
            headline=f"Local Law 144: impact ratios of {kind} rates",
            message=f"Against the highest category, the lowest ratio is {listed(parts, 4)}. The "
            "law sets no pass mark, and these ratios make no allowance for chance.",
            brief=f"The lowest is {listed(parts, 4)}. The law sets no pass mark.",
            groups=[name for row in lowest for name in (row.group, row.reference or "")],
            severity="context" if strategy == _strategies(audit)[0] else "detail",
        )


def _why_no_ratios(audit: Lookup, strategy: str) -> str:
    if not audit.settings.flag_means:
        return f"it was not stated whether being {audit.decision} is good for a person"
    if whom := audit.flags_all_or_none(strategy):
        return f"{whom} is {audit.decision}"
    return "no category that counts has anyone selected"


def items(audit: Lookup) -> Iterator[Item]:
    yield given(audit, "Selection or scoring rates, and impact ratios", "categories", "flag_means")
    sex, race = (
        any(re.search(pattern, column, re.IGNORECASE) for column in audit.columns)
        for pattern in ("sex|gender", "race|ethnic")
    )
    text = "Categories of sex, of race/ethnicity, and of their intersections"
    if sex and race:
        yield Item(text, "categories")
    else:
        yield Item(
            text,
            None,
            f"Each of the two; this audit is by {audit.words.by(audit.columns)}.",
            "Give a --group column for sex, and one for race or ethnicity.",
        )
    yield Item("The number of people in an unknown category", "categories")
    if any(row.excluded for row in audit.record.categories):
        yield Item("The justification, count and rate of each excluded category", "categories")
    yield given(audit, "The source of the data, and its explanation", "data", "data_source")
    yield given(
        audit,
        "The date of the audit, and the tool's distribution date",
        "data",
        "distribution_date",
    )
    yield Item(
        "An independent auditor",
        "signoff" if audit.settings.auditor else None,
        "The auditor's own confirmation of independence.",
    )
    publish = "Publish the summary that comes with this report."
    if any(row.people < 11 for row in audit.record.categories):
        publish += " It shows categories of under 11 people."
    yield Item(
        "A public summary of results",
        "categories",
        publish,
        step="Publish the summary of results that comes with this report.",
    )


STANDARD = StandardMethod(
    NAME,
    "New York City Local Law 144, 6 RCNY §§ 5-300 to 5-303",
    items,
    findings,
    categories,
    strategies=("median",),
    pairs=True,
    us_filing=True,
)
