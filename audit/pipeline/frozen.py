"""The rules of a stored audit, used again."""

from pathlib import Path
from typing import Any

from ..errors import AuditError
from ..fit import Cut, Rule
from ..record import Lookup, Record, read_record
from ..settings import Settings, make_settings, unknown
from ..settings.options import BY_DATE
from ..settings.own import OwnMetric, OwnStrategy, name_of
from ..verdicts.standard import standards_of, thresholds_by_group_suit
from ..withhold import require_whole_rule
from ..words import CROSS, folded, group_key
from .rules import RuleSet

# Frozen rules mean the same only on data that is read in the same way.
_READING = (
    "score", "outcome", "group", "positive", "id", "aggregate", "count", "weight", "bins",
    "flag_means", "drop", "ethnicity", "probable_group",
)  # fmt: skip
# And a gate must not pass because its checks were left behind.
_JUDGING = (
    "primary", "tolerance", "standard", "reference", "confidence", "min_group_size", "system",
    "system_version", "purpose", "decision_name", "outcome_name", "within",
)  # fmt: skip


def record_of(earlier: Any) -> Record:
    """From the value of `rules` or `previous`: a path, or a result."""
    return read_record(earlier) if isinstance(earlier, Path) else earlier.record


def inheriting(settings: Settings, stored: Record) -> Settings:
    """Take from the frozen audit how to read and judge the data, where this run does not say."""
    earlier = dict(stored.settings)
    options: dict[str, Any] = {name: earlier.get(name) for name in (*_READING, *_JUDGING)}
    options["lower_is_positive"] = stored.scale.lower_is_positive
    if (
        stored.settings.stage
        and not settings.has_current
        and "stage" not in settings.model_fields_set
    ):
        options |= {name: earlier[name] for name in ("stage", "flagged", "decision", "cutoff")}
    if stored.settings.aggregate in BY_DATE and "aggregate" not in settings.model_fields_set:
        options |= {name: earlier[name] for name in ("date_column", "date_order")}
    options |= {name: getattr(settings, name) for name in settings.model_fields_set}
    options["metric"] = _metrics(settings, stored)
    if settings.outcome not in (None, stored.settings.outcome):
        options["outcome_name"] = settings.outcome_name
    if "unknown" not in settings.model_fields_set:
        options["unknown"] = unknown.carried_over(earlier, options)
    if not settings.reference:
        named = (options["reference"] or {}).items()
        options["reference"] = {
            name: group
            for name, group in named
            if name in (*options["group"], *options["probable_group"])
        }
    if any(rule.group for rule in stored.rules):
        varying = next(a.columns for a in stored.attributes if a.name == stored.vary_by)
        columns: list[str] = options["group"]
        if set(varying) - set(columns) or set(settings.vary_by or varying) != set(varying):
            raise AuditError(
                f"The frozen thresholds vary by {CROSS.join(varying)}. Keep that among the --group "
                "columns, and leave out --vary-by."
            )
        # An intersection's name follows the order of its columns.
        in_order = iter(varying)
        options["group"] = [next(in_order) if name in varying else name for name in columns]
        options["vary_by"] = varying
    inherited = make_settings(options)
    columns = list(map(folded, inherited.columns))
    kept = {name: own for name, own in stored.settings.recode.items() if folded(name) in columns}
    labels = {
        name: text
        for name, text in stored.words.labels.items()
        if name in (*inherited.columns, *inherited.probable_group)
    }
    return inherited.model_copy(
        update={"label": labels | inherited.label, "recode": inherited.recode or kept}
    )


def _metrics(settings: Settings, stored: Record) -> list[str | OwnMetric]:
    metrics = {name_of(each): each for each in (*stored.settings.metric, *settings.metric)}
    for earlier in (each for each in stored.settings.metric if isinstance(each, OwnMetric)):
        keeps_limit = not settings.tolerance and earlier.name in stored.settings.bounded_metrics
        if keeps_limit and not earlier.is_same(metrics[earlier.name]):
            raise AuditError(
                f"The function {earlier.name} gives other values than the one in the audit of "
                "--rules, so that audit's limit may not suit it. State the limits again, with "
                "--tolerance."
            )
    for name, metric in metrics.items():
        if isinstance(metric, OwnMetric) and not metric.function:
            raise AuditError(
                f"The audit in --rules has a metric of its own, {name}, and a record holds no "
                "code. Pass that function again in Python, with --metric."
            )
    return list(metrics.values())


def stored_rule(record: Record, strategy: str) -> Rule:
    audit = Lookup(record)
    audit.require_strategy(strategy)
    if not audit.rules[strategy]:
        raise AuditError(f"Strategy {strategy} was a column of decisions, so it has no threshold.")
    require_whole_rule(record, strategy)
    overall, *own = audit.rules[strategy]
    by_group = {row.group or "": Cut.stated(row.operator, row.threshold) for row in own}
    spelled: dict[str, str] = {}
    for group, cut in by_group.items():
        if by_group[other := spelled.setdefault(group_key(group), group)] != cut:
            raise AuditError(
                f'Strategy {strategy} has one threshold for "{other}" and another for "{group}", '
                "which are spellings of one group. Run that audit again."
            )
    return Rule(Cut.stated(overall.operator, overall.threshold), overall.attribute, by_group)


def frozen_rules(record: Record, settings: Settings) -> RuleSet:
    """A record's thresholds, or those of its strategies that the settings name."""
    if record.scale.lower_is_positive != (settings.direction < 0):
        raise AuditError(
            "The frozen rules and this run disagree on whether low or high scores are flagged. "
            "Check --lower-is-positive and --cutoff."
        )
    frozen = RuleSet(calibrated=record.scale.calibrated)
    stored = list(dict.fromkeys(row.strategy for row in record.rules))
    if not stored:
        raise AuditError("The audit in --rules has only a column of decisions, and no threshold.")
    # What this run states itself, or a standard defines by this table, is not taken over.
    afresh = {s for standard in standards_of(settings) for s in standard.strategies}
    afresh |= {"current" if settings.has_current else "", "top" if settings.capacity else ""}
    afresh |= {own.name for own in settings.strategy if isinstance(own, OwnStrategy)}
    audit = Lookup(record)
    if not thresholds_by_group_suit(settings):
        suitable = [s for s in stored if s == settings.gate or not audit.varies_by_group(s)]
        stored = suitable or stored
    for name in [
        *(map(name_of, settings.strategy) if settings.strategy else stored),
        *({settings.gate} & set(stored)),
    ]:
        if name and name not in afresh:
            rule = stored_rule(record, name)
            frozen.add_frozen(audit.strategies[name], rule)
    return frozen
