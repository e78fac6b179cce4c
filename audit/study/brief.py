"""A record of other people under an audit's rules, with only the figures by group."""

from ..measure import groups
from ..measure.impact import impact_rows
from ..measure.spreads import spread_rows
from ..record import Record
from ..record.data import Data
from .study import Study

_SHARED = (
    "format_version", "date", "settings", "provenance", "attributes", "vary_by", "foremost_metric",
)  # fmt: skip


def brief_record(study: Study, whole: Record, data: Data) -> Record:
    return Record(
        **{name: getattr(whole, name) for name in _SHARED},
        data=data,
        scale=whole.scale.model_copy(update={"has_outcomes": study.tally.has_outcomes}),
        groups=list(groups.group_rows(study)),
        strategies=[row for row in whole.strategies if row.name in study.rules],
        rules=[row for row in whole.rules if row.strategy in study.rules],
        counts=list(groups.count_rows(study)),
        metrics=list(groups.metric_rows(study)),
        spreads=list(spread_rows(study)),
        impact=list(impact_rows(study)),
    )
