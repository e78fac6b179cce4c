"""Check that a record's lists fit together, so that a lost row is not silently passed over."""

from .lookup import Lookup
from .record import Record

_SETTINGS = (
    "group", "confidence", "min_group_size", "flag_means", "primary", "tolerance", "standard",
)  # fmt: skip


def first_gap(record: Record) -> str | None:
    """Say what is missing or stray, if anything."""
    audit = Lookup(record)
    for name in _SETTINGS:
        if name not in record.settings.model_fields_set:
            return f"the setting {name} is missing"
    if record.vary_by not in audit.attributes or (None, None) not in audit.group:
        return "an attribute, or the row for everyone, is missing"
    if audit.challengers:  # no page looks their own rows up
        lists = {name: getattr(record, name) for name in ("counts", "metrics", "spreads")}
        own = {
            n: [r for r in rows if r.strategy not in audit.challengers] for n, rows in lists.items()
        }
        audit = Lookup(record := record.model_copy(update=own))
    # Sizes first, so that the sets below are no larger than the record.
    if len(audit.strategies) * len(audit.group) != len(record.counts):
        return "its counts do not match its groups and strategies"
    if len(audit.strategies) * len(audit.attributes) > len(record.spreads):
        return "its spreads do not match its attributes and strategies"
    rows = {(strategy, *group) for strategy in audit.strategies for group in audit.group}
    if set(audit.counts) != rows:
        return "its counts do not match its groups and strategies"
    if not _has_further_cells(audit):
        return "its counts do not match its tiers, classes or amounts"
    metrics = {row.metric for row in record.metrics}
    if not {audit.received} <= metrics <= set(record.settings.definitions):
        return "its list of metrics is not valid"
    found = {(row.strategy, row.attribute, row.group, row.metric) for row in record.metrics}
    if found != {(*row, metric) for row in rows for metric in metrics}:
        return "its metrics do not match its groups and strategies"
    spreads = {
        (s, a, metric) for s in audit.strategies for a in audit.attributes for metric in metrics
    }
    if set(audit.spread) != spreads:
        return "its spreads do not match its attributes and strategies"
    for strategy in audit.strategies:
        rules = audit.rules[strategy]
        if (rules[0].group is not None) if rules else (strategy != "current"):
            return f"the overall threshold of {strategy} is missing"
    return None


def _has_further_cells(audit: Lookup) -> bool:
    settings = audit.settings
    widths = {"multiclass": 3 * len(audit.record.data.classes), "regression": 5, "amounts": 3}
    width = widths.get(settings.kind_of_task or "", len(settings.tiers))
    own = (row.further or [[]] for row in audit.record.counts if row.strategy == "current")
    return all(len(masses) in (1, 3) and set(map(len, masses)) == {width} for masses in own)
