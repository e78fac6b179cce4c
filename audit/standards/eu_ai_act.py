"""The EU AI Act's demands on the documentation of a high-risk system."""

from collections.abc import Iterator
from functools import partial

from ..record import Finding, Lookup
from ..verdicts.standard import Item, StandardMethod, given, under_current_rule
from ..words import quoted


def findings(audit: Lookup) -> Iterator[Finding]:
    finding = partial(Finding, code="declared_accuracy", strategy=audit.lead, section="checks")
    headline = "Accuracy to declare"
    if not audit.record.scale.has_outcomes:
        message = "The data has no outcomes."
        yield finding(status="not_assessable", headline=headline, message=message)
        return
    unit = audit.unit(audit.main_metric)
    overall, end = audit.metric(audit.lead, unit.name), "highest" if unit.average else "lowest"
    value, low, high = (unit.shown(own or 0) for own in (overall.value, overall.low, overall.high))
    message = (
        f"Tested on {audit.record.date}, {audit.words.metric(unit.name)} under "
        f"{audit.under(audit.lead)} is {value} ({low} to {high})."
    )
    spreads = [audit.spread[audit.lead, column, unit.name] for column in audit.columns]
    worst = [(spread.attribute, getattr(spread, end)) for spread in spreads if spread.lowest]
    for attribute, group in worst:
        value = unit.shown(audit.value(audit.lead, unit.name, attribute, group))
        message += f" By {audit.label(attribute)}, it is {end} for {quoted(group)}, at {value}."
    groups = [group for _, group in worst]
    yield finding(status="note", headline=headline, message=message, groups=groups)


def items(audit: Lookup) -> Iterator[Item]:
    yield Item(
        "Art. 10(2)(f): examination for bias",
        "amounts" if audit.words.task == "amounts" else "results",
        "The same for the training data.",
    )
    yield given(audit, "Art. 10(2)(g): measures against bias", "signoff", "review_decision")
    yield under_current_rule(
        audit, "Art. 13(3)(b)(v): performance for specific groups", "results", "outcome"
    )
    yield under_current_rule(
        audit, "Art. 15(3): declared accuracy and its metrics", "checks", "outcome"
    )
    yield Item("Annex IV: why the metrics fit", "appendix", "Why they suit this system's purpose.")
    yield Item(
        "Annex IV: a dated and signed test report",
        "signoff",
        "The signatures.",
        step="Sign this report, and file it with the technical documentation.",
    )


STANDARD = StandardMethod("eu-ai-act", "EU AI Act, Regulation (EU) 2024/1689", items, findings)
