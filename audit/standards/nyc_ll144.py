"""New York City Local Law 144. It sets no pass mark, so there is no check."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from ..analyses.categories.rows import Category
from ..arrays import Floats
from ..metrics import rates
from ..metrics.cells import FURTHER, PEOPLE
from ..record import Finding, Lookup
from ..record.counts import at_cut, cells_of, with_further
from ..rows import Counts
from ..settings.exclusions import is_excluded
from ..stats.ratios import Favoured
from ..verdicts.eeo1 import shortcomings
from ..verdicts.standard import Item, StandardMethod, given
from ..words import a_year_from, counted, listed, quoted, ratio

NAME = "nyc-ll144"


def _strategies(audit: Lookup) -> list[str]:
    """Selection rates come from the rule in use, and scoring rates from the median."""
    return [name for name in ("current", "median") if name in audit.strategies]


def categories(audit: Lookup) -> Iterator[Category]:
    """For everyone, then for each stratum. The median and the 2% are those of the whole data."""
    everyone = audit.group[None, None].people
    for strategy in _strategies(audit):
        for attribute in audit.attributes:
            groups, columns = audit.known_groups(attribute), audit.columns_of[attribute]
            excluded = {
                group.group
                for group in groups
                if is_excluded(audit.settings, columns, group.members, group.people / everyone)
            }
            rows = [audit.counts[strategy, attribute, group.group] for group in groups]
            yield from _tables(audit, rows, excluded, everyone, None)
            for stratum, own in audit.strata(strategy, attribute).items():
                (total,) = audit.stratum_rates[strategy, None, stratum]
                yield from _tables(audit, own, excluded, total.people, stratum)


def _tables(
    audit: Lookup,
    rows: Sequence[Counts],
    excluded: set[str | None],
    everyone: int,
    stratum: str | None,
) -> Iterator[Category]:
    """A tool that classifies people gets a table for each class."""
    if not (rows and rows[0].further):
        yield from _table(audit, rows, cells_of(rows), excluded, everyone, stratum=stratum)
        return
    counts = with_further(rows)
    for place, tier in enumerate(audit.settings.tiers):
        first = np.concatenate([counts[:, :FURTHER], np.roll(counts[:, FURTHER:], -place, 1)], 1)
        yield from _table(
            audit, rows, at_cut(first, 1), excluded, everyone, stratum=stratum, tier=tier
        )


def _table(
    audit: Lookup,
    rows: Sequence[Counts],
    counts: Floats,
    excluded: set[str | None],
    everyone: int,
    **part: str | None,
) -> Iterator[Category]:
    meaning = audit.settings.flag_means
    favoured, people = Favoured(counts, meaning), rates.total(counts, mass=PEOPLE).round()
    selected = rates.total(counts, rates.favoured_cells(meaning), PEOPLE).round()
    kept = [place for place, row in enumerate(rows) if row.group not in excluded]
    # The rule's reference is the highest category, however small.
    top = max(reversed(kept), key=lambda at: (favoured.shares[at], people[at]), default=None)
    flags_anyone = rows and (part.get("tier") or audit.value(rows[0].strategy, "positive_rate") > 0)
    if top is not None and not (favoured.shares[top] and flags_anyone and meaning):
        top = None
    for place, row in enumerate(rows):
        own = None
        if top is not None and place in kept:
            own = float(favoured.exactly(place) / favoured.exactly(top))
        yield Category(
            standard=NAME,
            strategy=row.strategy,
            **part,
            attribute=row.attribute or "",
            group=row.group or "",
            people=people[place],
            selected=selected[place],
            rate=favoured.shares[place],
            ratio=own,
            reference=None if top is None else rows[top].group,
            excluded=row.group in excluded,
            unknown=everyone - round(people.sum()),
        )


def findings(audit: Lookup) -> Iterator[Finding]:
    for strategy in _strategies(audit):
        rows = [r for r in audit.record.categories if (r.strategy, r.stratum) == (strategy, None)]
        # A low rate of the worst tier is no disadvantage.
        rows = [row for row in rows if row.tier not in audit.settings.tiers[-1:]]
        kind = "selection" if strategy == "current" else "scoring"
        tier = ", in every tier but the worst" if rows and rows[0].tier else ""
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
            f"{ratio(row.ratio or 0)} by {audit.label(row.attribute)} ({_named(audit, row)})"
            for row in lowest
        ]
        tops = (
            row for row in rows if row.group == row.reference and row.attribute in audit.columns
        )
        few = "".join(
            dict.fromkeys(
                f" The highest category by {audit.label(row.attribute)} is {_named(audit, row)}."
                for row in tops
                if row.people < audit.settings.min_group_size
            )
        )
        together = f", over every {audit.strata_name} together" * bool(audit.settings.within)
        yield finding(
            status="note",
            headline=f"Local Law 144: impact ratios of {kind} rates{tier}{together}",
            message=f"Against the highest category, the lowest ratio is {listed(parts, 4)}.{few} "
            "The law sets no pass mark, and these ratios make no allowance for chance.",
            brief=f"The lowest is {listed(parts, 4)}.{few} The law sets no pass mark.",
            groups=[name for row in lowest for name in (row.group, row.reference or "")],
            severity="context" if strategy == _strategies(audit)[0] else "detail",
        )


def _named(audit: Lookup, row: Category) -> str:
    small = row.people < audit.settings.min_group_size
    tier = f" in {quoted(row.tier)}" if row.tier else ""
    return f"{quoted(row.group)}{tier}" + f", of only {counted(row.people)}" * small


def _why_no_ratios(audit: Lookup, strategy: str) -> str:
    if not audit.settings.flag_means:
        return f"it was not stated whether being {audit.decision} is good for a person"
    if whom := audit.flags_all_or_none(strategy):
        return f"{whom} is {audit.decision}"
    return "no category that counts has anyone selected"


def items(audit: Lookup) -> Iterator[Item]:
    settings, rows = audit.settings, audit.record.categories
    yield given(audit, "Selection or scoring rates, and impact ratios", "categories", "flag_means")
    text = "The EEO-1 categories of sex, of race/ethnicity, and of their intersections"
    if lacks := shortcomings(audit):
        step = "Put sex and race/ethnicity in the EEO-1 categories, which the law asks for."
        yield Item(text, None, " ".join(what for what, _ in lacks), lacks[0][1], step)
    else:
        yield Item(text, "categories")
    yield Item("The number of people in an unknown category", "categories")
    if any(row.excluded for row in rows):
        yield Item("The justification, count and rate of each excluded category", "categories")
    yield given(audit, "The source of the data, and its explanation", "data", "data_source")
    yield Item(
        "Where test data was used, an explanation",
        "data" if settings.data_source else None,
        "Unless the data is from the tool's real use: why there was too little of that, and how "
        "the test data was made.",
    )
    text = "The date of the audit, and the tool's distribution date"
    yield given(audit, text, "data", "distribution_date")
    yield Item(
        "An audit no more than a year old",
        "categories",
        f"A new audit by {a_year_from(audit.record.date)}, to go on using the tool.",
    )
    yield Item(
        "An independent auditor",
        "signoff" if settings.auditor else None,
        "The auditor's own confirmation of independence.",
    )
    yield _summary(audit)


def _summary(audit: Lookup) -> Item:
    text = "A public summary of results, for all categories"
    if audit.record.withheld and audit.record.withheld.hides(audit.settings.within):
        return Item(
            text,
            None,
            "The summary of the full audit. This one withholds figures, so does not meet the rule.",
            step="For Local Law 144, publish the summary of the full audit, and not this one.",
        )
    everyone = audit.record.data.people
    under = any(
        group.people * 50 < everyone
        for column in audit.columns
        for group in audit.known_groups(column)
    )
    publish = "Publish the summary of results that comes with this report."
    if under and not audit.settings.exclude_under_2_percent:
        return Item(
            text,
            "categories",
            publish,
            'To exclude categories under 2% from the ratios, give --exclude-under-2-percent "WHY".',
            "Decide whether to exclude the smallest categories from the ratios, then publish the "
            "summary that comes with this report.",
        )
    return Item(text, "categories", publish, step=publish)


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
