"""The short summary that the command prints."""

import textwrap
from collections.abc import Iterable, Iterator

from ..analyses.checks.rows import Requirement
from ..record import Finding, Lookup, Record
from ..verdicts import opening
from ..words import percent, printable, ratio, upper_first

_WIDTH = 85  # of a message, after its indent


def summary(record: Record) -> str:
    audit = Lookup(record)
    audited = (
        f"Audited {record.data.audited} by "
        f"{audit.words.by(list(dict.fromkeys([*audit.attributes, *audit.compared_by])))}."
    )
    if record.withheld and record.withheld.left_out_under:
        audited += " A few more are left out, to protect them."
    said = [f for f in record.findings if f.code == "hypothetical_rules" or f is audit.status]
    status = [opening.answer(audit), *(f"{f.headline}. {f.message}" for f in said)]
    lines = [audited, *(line for text in status for line in textwrap.wrap(text, _WIDTH))]
    lines += ["", *finding_lines(audit.page_one), "", *_table(audit)]
    lines += advice(opening.next_steps(audit), [*record.findings, *record.requirements])
    return "\n".join(map(printable, lines))


def advice(steps: Iterable[opening.Step], hinting: Iterable[Finding | Requirement]) -> list[str]:
    """What to do next, and the options for it, which no document names."""
    texts = [f"Next: {step.text}" for step in steps]
    texts += dict.fromkeys(f"Hint: {each.hint}" for each in hinting if each.hint)
    return [""] * bool(texts) + texts


def finding_lines(findings: Iterable[Finding]) -> Iterator[str]:
    for finding in findings:
        yield f"{finding.rank}. {finding.headline}"
        for line in textwrap.wrap(finding.message, _WIDTH, break_on_hyphens=False):
            yield f"   {line}"


def _table(audit: Lookup) -> list[str]:
    rows = (audit.settings.tiers and _tiers(audit)) or _strategies(audit)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _tiers(audit: Lookup) -> list[list[str]]:
    rows = []
    for cut, placed in enumerate(audit.words.decisions.values(), 1):
        by_group = (audit.tier_rates[by, None, cut] for by in audit.settings.group)
        lowest = (
            min((r.ratio for r in own if r.ratio is not None), default=None) for own in by_group
        )
        rows += [
            [upper_first(placed), percent(everyone.rate or 0)]
            + ["undefined" if own is None else ratio(own) for own in lowest]
            for everyone in audit.tier_rates[None, None, cut]
        ]
    by = (f"Lowest ratio by {audit.label(column)}" for column in audit.settings.group)
    return [["Cut", "Share", *by], *rows] if rows and len(audit.strategies) == 1 else []


def _strategies(audit: Lookup) -> list[list[str]]:
    metrics = list(dict.fromkeys([audit.received, audit.main_metric]))
    labels = [audit.words.heading(metric) for metric in metrics]
    rows = [["Strategy", "Rule", *labels, f"Its spread by {audit.label(audit.record.vary_by)}"]]
    rows += [_row(audit, name, metrics) for name in audit.strategies]
    return rows if audit.settings.group else [row[:-1] for row in rows]


def _row(audit: Lookup, name: str, metrics: list[str]) -> list[str]:
    label, attribute = name, audit.record.vary_by
    values = [audit.value(name, metric) for metric in metrics]
    spread = audit.among_large(audit.spread[name, attribute, metrics[-1]]).value
    # A search fits noise, so its held-out figures lead.
    overall, gap = (audit.held_out.get((name, by, "accuracy")) for by in (None, attribute))
    if audit.strategies[name].searched and overall and gap and overall.value is not None:
        label, values[-1], spread = f"{name} (held-out)", overall.value, gap.value
    unit = audit.unit(audit.main_metric)
    shown = "undefined" if spread is None else unit.apart(spread)
    return [label, audit.rule_in_brief(name), *map(unit.shown, values), shown]
