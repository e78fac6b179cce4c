"""What a standard declares. Each is a module in `standards`, named after it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from .. import catalogue
from ..analyses.categories.rows import Category
from ..analyses.checks.rows import Requirement
from ..errors import flag
from ..record import Finding, Lookup, Record
from ..settings.options import Options
from ..settings.own import Standard
from ..words import listed, upper_first
from .limits import Limit


class Item(NamedTuple):
    """A requirement, the section that meets it, and what the user must still supply."""

    text: str
    section: str | None
    to_supply: str | None = None
    hint: str | None = None
    step: str | None = None


@dataclass(frozen=True)
class StandardMethod:
    name: str
    title: str
    items: Callable[[Lookup], Iterable[Item]]
    findings: Callable[[Lookup], Iterable[Finding]] = lambda audit: ()
    categories: Callable[[Lookup], Iterable[Category]] = lambda audit: ()
    limits: tuple[Limit, ...] = ()  # its pass marks
    strategies: tuple[str, ...] = ()  # also run, where there are scores
    pairs: bool = False  # also intersect the group columns two at a time
    us_filing: bool = False  # on Letter paper, and with no thresholds by group unless asked for

    def requirements(self, audit: Lookup) -> Iterator[Requirement]:
        for item in self.items(audit):
            yield Requirement(standard=self.name, title=self.title, **item._asdict())


def standards_of(settings: Options) -> list[StandardMethod]:
    return [
        catalogue.module("standards", each).STANDARD
        if isinstance(each, str)
        else _own(each, settings)
        for each in settings.standard
    ]


def _own(standard: Standard, settings: Options) -> StandardMethod:
    title = standard.title or standard.name
    stated = settings.limits_in(standard.tolerance)
    limits = [
        Limit.of(each, settings.metric_named(each.metric), settings.vocabulary) for each in stated
    ]

    def items(audit: Lookup) -> Iterator[Item]:
        yield from (under_current_rule(audit, limit.headline, "checks") for limit in limits)
        yield from (Item(text, None, "Evidence that it is met.") for text in standard.requirements)

    named = (replace(each, headline=f"{each.headline} ({title})") for each in limits)
    return StandardMethod(standard.name, title, items, limits=tuple(named))


def with_categories(record: Record) -> Record:
    """Add the tables whose method a standard lays down."""
    audit = Lookup(record)
    standards = standards_of(audit.settings)
    rows = [row for standard in standards for row in standard.categories(audit)]
    return record.model_copy(update={"categories": rows})


def thresholds_by_group_suit(settings: Options) -> bool:
    """Whether to show them unasked. To state a shrinkage is to ask for them."""
    shrinks = settings.shrinkage != Options.model_fields["shrinkage"].default
    return shrinks or not any(standard.us_filing for standard in standards_of(settings))


def paper_of(settings: Options) -> str:
    in_the_us = any(standard.us_filing for standard in standards_of(settings))
    return settings.paper or ("letter" if in_the_us else "a4")


_IN_WORDS = {
    "flag_means": "whether the decision is good or bad for a person",
    "reference": "the control groups",
    "control": "the factors that decisions may rest on",
    "score": "scores",
    "outcome": "outcomes",
    "review_decision": "the reviewer's decision",
    "review_reasons": "the reviewer's reasons",
    "data_source": "where the data comes from",
    "distribution_date": "when the tool came into use",
}


def given(audit: Lookup, text: str, section: str, *options: str) -> Item:
    """A requirement that a section meets once these options are set."""
    if missing := [option for option in options if not getattr(audit.settings, option)]:
        wanted = upper_first(listed(_IN_WORDS[option] for option in missing))
        return Item(text, None, f"{wanted}.", f"Give {listed(map(flag, missing))}.")
    return Item(text, section)


def under_current_rule(audit: Lookup, text: str, section: str, *options: str) -> Item:
    if not audit.in_use:
        return Item(text, None, "The rule in use.", "Give --cutoff or --decision.")
    return given(audit, text, section, *options)


def search_for_alternatives(audit: Lookup, text: str) -> Item:
    if (found := audit.record.alternatives) and found.lacking_outcomes and not found.better:
        return Item(text, None, "Outcomes for the people whom another cut-off would affect.")
    if found and audit.challengers:
        return Item(text, "models", "Any other models and features that were considered.")
    if found:
        return Item(text, "tradeoffs", "Other models and features: only cut-offs are searched.")
    if audit.settings.task:
        return Item(text, "models" if audit.challengers else None, "A search among other models.")
    return Item(text, None, "A search of your own, or scores and outcomes to search on.")
