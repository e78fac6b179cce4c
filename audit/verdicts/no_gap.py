"""What was looked for and not found, and how much could have been missed."""

import math
from collections.abc import Iterator, Sequence

from ..metrics.definitions import METRICS, SCORE_METRICS, in_prose
from ..metrics.tasks import MEAN_ERROR
from ..record import Finding, Lookup
from ..words import listed, lower_first, quoted
from .phrases import detectable, under_lead
from .table import GroupTable

_THIN = 0.2  # where only a gap this wide would show, "no clear gap" is no comfort


def no_clear_gap(audit: Lookup, findings: Sequence[Finding]) -> Iterator[Finding]:
    claims = [f for f in findings if f.disparity and f.code != "unknown_group_gap"]
    primary = audit.settings.primary
    if claims and (not primary or any(f.severity == "primary" for f in claims)):
        return
    metric = primary if primary in audit.measured else audit.received
    spreads = [audit.spread[audit.lead, column, metric] for column in audit.columns]
    spreads = [spread for spread in spreads if spread.detectable is not None]
    if not spreads or (primary and primary != metric and not audit.record.scale.has_outcomes):
        return
    weakest = max(spreads, key=lambda spread: spread.detectable or 0)
    where = f"by {audit.words.by([spread.attribute for spread in spreads], 'or')}"
    tables = (GroupTable.overall(audit, audit.lead, column) for column in audit.columns)
    errors = audit.record.scale.has_outcomes and not any(t.unseen("auc").any() for t in tables)
    what = [f"the share {audit.decision}", *["accuracy", "errors"] * errors]
    what += [in_prose(name) for name in audit.measured if errors and name not in METRICS]
    what += ["AUC", "average calibration"] * (errors and audit.record.scale.has_scores)
    what += ["the share in any lower tier or above"] * bool(audit.settings.tiers[2:])
    if audit.settings.task:
        what = [f"the {audit.words.metric(name)}" for name in audit.measured if name != MEAN_ERROR]
        what += ["any class's recall"] * (audit.settings.task == "multiclass")
        what += ["over- or under-prediction"] * (MEAN_ERROR in audit.measured)
        what += ["its distribution"] * (audit.settings.kind_of_task == "amounts")
    if claims and not errors and primary != audit.received:
        return
    if claims and primary:
        subject = "average " * (primary == "calibration") + audit.words.metric(primary)
        what, where = [subject], f"in {subject} {where}"
    unit = audit.definitions[metric]
    has_scale = bool(unit.average) or unit.bounds in ((0, 1), (-1, 1))
    thin = has_scale and (weakest.detectable or 0) > _THIN * unit.two_deviations
    doubt = lower_first(detectable(audit, weakest))
    doubt = f"For the {audit.words.metric(metric)} by {audit.label(weakest.attribute)}, {doubt}"
    doubt *= not (claims and primary in SCORE_METRICS)
    if lacking := _without_a_value(audit, metric):
        name = audit.words.metric(metric)
        doubt = f"{listed(lacking, 4)} could not be compared in {name}. {doubt}".strip()
    if (
        errors
        and metric != audit.main_metric
        and (lacking := _without_a_value(audit, audit.main_metric))
    ):
        doubt = f"There are no outcomes to compare for {listed(lacking, 4)}. {doubt}".strip()
    step = "Audit again when the system or the people change."
    if thin:
        step = "Gather more people, as so few can hide a wide gap."
    yield Finding(
        code="no_clear_gap",
        status="note",
        strategy=audit.lead,
        metric=primary,
        headline=f"No clear gap {where}{', but there are too few people to tell' * thin}",
        message=f"{under_lead(audit)}, no two groups differ by more than chance in "
        f"{listed(what, last='or')}. That does not show that they are treated alike."
        + (f" {doubt}" if doubt else ""),
        brief=f"That does not show that the groups are treated alike. {doubt}".strip(),
        step=None if claims else step,
        section="summary",
        severity="context" if claims else "no_gap",
    )


def _without_a_value(audit: Lookup, metric: str) -> list[str]:
    tables = (GroupTable.overall(audit, audit.lead, column) for column in audit.columns)
    return [
        quoted(label)
        for table in tables
        for label, sizeable in zip(table.labels, table.sizeable, strict=True)
        if sizeable and math.isnan(audit.value(audit.lead, metric, table.attribute, label))
    ]
