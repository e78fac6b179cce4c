"""The short summary that the command prints."""

import textwrap
from collections.abc import Iterable, Iterator

from ..metrics.definitions import METRICS
from ..record import Finding, Lookup, Record
from ..words import counted, listed, percent, points, printable

_WIDTH = 85  # of a message, after its indent


def summary(record: Record) -> str:
    audit = Lookup(record)
    opening = f"Audited {counted(record.data.people)} by {listed(audit.attributes)}."
    if record.withheld and record.withheld.left_out_under:
        opening += " A few more are left out, to protect them."
    said = [f for f in record.findings if f.code == "hypothetical_rules" or f is audit.status]
    status = [line for f in said for line in textwrap.wrap(f"{f.headline}. {f.message}", _WIDTH)]
    lines = [opening, *status, "", *finding_lines(audit.page_one), "", *_strategies(audit)]
    return "\n".join(map(printable, lines))


def finding_lines(findings: Iterable[Finding]) -> Iterator[str]:
    for finding in findings:
        yield f"{finding.rank}. {finding.headline}"
        for line in textwrap.wrap(finding.message, _WIDTH, break_on_hyphens=False):
            yield f"   {line}"


def _strategies(audit: Lookup) -> list[str]:
    metrics = ["positive_rate", "accuracy"][: 1 + audit.record.scale.has_outcomes]
    labels = [METRICS[metric].label for metric in metrics]
    rows = [["Strategy", "Rule", *labels, f"Its spread by {audit.record.vary_by}"]]
    rows += [_row(audit, name, metrics) for name in audit.strategies]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _row(audit: Lookup, name: str, metrics: list[str]) -> list[str]:
    label, attribute = name, audit.record.vary_by
    values = [audit.value(name, metric) for metric in metrics]
    spread = audit.spread[name, attribute, metrics[-1]].value
    # A search fits noise, so its held-out figures lead.
    overall, gap = (audit.held_out.get((name, by, "accuracy")) for by in (None, attribute))
    if audit.strategies[name].searched and overall and gap and overall.value is not None:
        label, values[-1], spread = f"{name} (held-out)", overall.value, gap.value
    shown = "undefined" if spread is None else f"{points(spread)} points"
    return [label, audit.rule_in_brief(name), *map(percent, values), shown]
