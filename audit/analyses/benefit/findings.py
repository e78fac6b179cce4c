"""Where the outcome is rare, whether a rule beats flagging everyone and flagging no one."""

import math
from collections.abc import Iterator, Sequence

from ...metrics.rates import SLACK
from ...record import Finding, Lookup
from ...verdicts.degenerate import RARE
from ...verdicts.gap import Gap
from ...verdicts.table import GroupTable
from ...verdicts.wording import verbs
from ...words import listed, percent, points, quoted
from .net_benefit import Benefit


def findings(audit: Lookup, gaps: Sequence[Gap]) -> Iterator[Finding]:
    prevalence = audit.value(audit.lead, "prevalence")
    if not (0 < prevalence < RARE or (audit.settings.is_of_health and 0 < prevalence < 1)):
        return
    if any(GroupTable.overall(audit, audit.lead, by).unseen("auc").any() for by in audit.columns):
        return
    everyone = Benefit.under_the_rule(audit, None, None)
    beaten = any(audit.value(s, "accuracy") < 1 - prevalence - SLACK for s in audit.distinct)
    if beaten and prevalence < RARE:
        yield _rare(audit, everyone)
    if audit.in_use and math.isfinite(everyone.odds):
        yield from _no_benefit(audit)


def in_figures(audit: Lookup, own: Benefit) -> str:
    words = audit.words
    if not own.hits:
        return f"Under {audit.under(audit.lead)}, no one who {words.outcome} is {words.decision}."
    text = (
        f"Under {audit.under(audit.lead)}, 1 in {own.needed_to_evaluate:.1f} of those "
        f"{words.decision} {words.outcome}, against 1 in {1 / own.prevalence:.1f} of everyone. It "
        f"finds {percent(own.hits / own.prevalence)} of them."
    )
    return text + (f" {_against_all_and_none(audit, own)}" if math.isfinite(own.odds) else "")


def _against_all_and_none(audit: Lookup, own: Benefit) -> str:
    return (
        f"Its net benefit is {points(own.value)} in 100, against {points(own.of_treating_all)} if "
        f"everyone were {audit.decision} and 0 if no one were."
    )


def _rare(audit: Lookup, own: Benefit) -> Finding:
    return Finding(
        code="rare_outcome",
        status="note",
        strategy=audit.lead,
        headline="Accuracy says little, as the outcome is rare",
        message=in_figures(audit, own),
        metric="false_negative_rate",
        brief=f"Under {audit.under(audit.lead)}, {percent(1 - own.hits / own.prevalence)} of "
        f"people who {audit.words.outcome} {verbs(audit)['were']} {audit.words.missed}."
        if audit.counted_attributes
        else "Judge a rule by the share that it finds, and by its false alarms.",
        section="benefit" if audit.settings.is_of_health else "tradeoffs",
        severity="choice" if audit.performance == "accuracy" else "detail",
    )


def _no_benefit(audit: Lookup) -> Iterator[Finding]:
    rows = [audit.group[None, None], *(g for by in audit.columns for g in audit.known_groups(by))]
    rows = [row for row in rows if row.known_outcomes and not row.small]
    found = []
    for row in rows:
        own = Benefit.under_the_rule(audit, row.attribute, row.group)
        if whom := own.beaten_by(audit.alpha / 2 / len(rows)):
            found.append((row, own, whom))
    if not found:
        return
    (row, own, whom), *others = found
    where = f" for {quoted(row.group)} ({audit.label(row.attribute)})" if row.group else ""
    also = [other.group or "" for other, *_ in others if row.group]
    brief = _against_all_and_none(audit, own)
    yield Finding(
        code="no_net_benefit",
        status="note",
        strategy=audit.lead,
        attribute=row.attribute,
        headline=f"The rule does less good{where} than if {whom} were {audit.decision}",
        message=f"{brief} That counts one person found as worth {1 / own.odds:.3g} false alarms."
        + f" It also falls short for {listed(map(quoted, also), 4)}." * bool(also),
        brief=brief,
        step="Check that the cut-off is the chance at which acting is worth its cost.",
        section="benefit",
        groups=[*filter(None, [row.group]), *also[:4]],
        severity="limit" if audit.settings.is_of_health else "choice",
    )
