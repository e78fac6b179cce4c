"""Check that a record's lists fit together, so that a lost row is not silently passed over."""

from ..metrics import METRICS
from .lookup import Lookup
from .record import Record

_SETTINGS = (
    "group", "confidence", "min_group_size", "flag_means", "primary", "tolerance", "standard",
)  # fmt: skip


def first_gap(record: Record) -> str | None:
    """Say what is missing or stray, if anything."""
    look = Lookup(record)
    for name in _SETTINGS:
        if name not in record.settings:
            return f"the setting {name} is missing"
    if record.vary_by not in look.attributes or (None, None) not in look.group:
        return "an attribute, or the row for everyone, is missing"
    # Sizes first, so that the sets below are no larger than the record.
    if len(look.strategies) * len(look.group) != len(record.counts):
        return "its counts do not match its groups and strategies"
    if len(look.strategies) * len(look.attributes) > len(record.spreads):
        return "its spreads do not match its attributes and strategies"
    rows = {(strategy, *group) for strategy in look.strategies for group in look.group}
    if set(look.counts) != rows:
        return "its counts do not match its groups and strategies"
    metrics = {row.metric for row in record.metrics}
    if not {"positive_rate"} <= metrics <= set(METRICS):
        return "its list of metrics is not valid"
    found = {(row.strategy, row.attribute, row.group, row.metric) for row in record.metrics}
    if found != {(*row, metric) for row in rows for metric in metrics}:
        return "its metrics do not match its groups and strategies"
    spreads = {
        (s, a, metric) for s in look.strategies for a in look.attributes for metric in metrics
    }
    if set(look.spread) != spreads:
        return "its spreads do not match its attributes and strategies"
    for strategy in look.strategies:
        rules = look.rules[strategy]
        if (rules[0].group is not None) if rules else (strategy != "current"):
            return f"the overall threshold of {strategy} is missing"
    return None
