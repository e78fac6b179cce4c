"""US fair-lending practice: ratios and mean differences against named control groups."""

from collections.abc import Iterator
from functools import partial

from ..record import Finding, Lookup
from ..settings.shell import command_line
from ..verdicts.standard import (
    Item,
    StandardMethod,
    given,
    search_for_alternatives,
    under_current_rule,
)
from ..words import quoted, ratio


def findings(audit: Lookup) -> Iterator[Finding]:
    if audit.settings.task:
        return
    for attribute in audit.settings.group:
        rows = audit.impact[audit.lead, attribute]
        compared = [row for row in rows if row.p_value is not None]
        finding = partial(
            Finding,
            code="control_group",
            strategy=audit.lead,
            attribute=attribute,
            section="checks",
        )
        headline = f"Adverse impact ratios by {audit.label(attribute)}"
        if attribute not in audit.settings.reference:
            option = command_line(["--reference", f"{attribute}=GROUP"])
            message, hint = "No control group is named.", f"Name a control group with {option}."
            yield finding(status="not_assessable", headline=headline, message=message, hint=hint)
        elif not compared:
            message = f"No ratio can be taken: {audit.words.worded(rows[0].reason or '')}."
            yield finding(status="not_assessable", headline=headline, message=message)
        else:
            row = min(compared, key=lambda row: row.ratio or 0)
            message = (
                f"Against the control group {quoted(row.reference or '')}, the lowest ratio is "
                f"{ratio(row.ratio or 0)}, for {quoted(row.group)}. That gap is "
                f"{'' if row.significant else 'not '}significant."
            )
            if row.mean_difference is not None:
                message += (
                    f" Its mean score is {abs(row.mean_difference):.2f} standard deviations "
                    f"{'lower' if row.mean_difference < 0 else 'higher'}."
                )
            groups = [row.group, row.reference or ""]
            yield finding(status="note", headline=headline, message=message, groups=groups)


def items(audit: Lookup) -> Iterator[Item]:
    named = ("flag_means", "reference")
    section = "selection" if audit.settings.group else "probable"
    if audit.settings.task:
        own = "amounts" if audit.settings.score else "results"
        yield given(
            audit,
            "Gaps against control groups",
            own if audit.settings.group else section,
            "reference",
        )
    else:
        text = "Adverse impact ratios against control groups"
        yield under_current_rule(audit, text, section, *named)
    if audit.settings.group and not audit.settings.task:
        by = f", by {audit.words.by(audit.settings.group)} alone"
        text = "Standardised mean differences of scores" + by * bool(audit.settings.probable_group)
        yield given(audit, text, section, "score", *named)
    yield given(audit, "Gaps after legitimate factors, and proxies", "controls", "control")
    yield search_for_alternatives(audit, "The search for a less discriminatory alternative")
    decided = given(
        audit, "The decision and its reasons", "signoff", "review_decision", "review_reasons"
    )
    step = "Record your decision on the rule, with the business need that it serves."
    yield decided._replace(step=None if decided.section else step)


STANDARD = StandardMethod("fair-lending", "Fair-lending review", items, findings, us_filing=True)
