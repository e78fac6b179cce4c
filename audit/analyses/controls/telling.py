"""The record holds gaps in the favourable rate. A report speaks of the decision as it is named."""

from ...metrics.definitions import Metric
from ...record import Lookup
from .rows import Adjusted, Attribution

_FROM = {
    "raw": "raw", "raw_low": "raw_high", "raw_high": "raw_low",
    "adjusted": "adjusted", "low": "high", "high": "low", "with_curves": "with_curves",
    "of_everyone": "of_everyone",
}  # fmt: skip


def unit_of(audit: Lookup) -> Metric:
    return audit.definitions["positive_rate"]


def _is_turned(audit: Lookup) -> bool:
    return audit.settings.flag_means == "harm" and unit_of(audit).name == "positive_rate"


def _negated(value: float | None) -> float | None:
    return value and -value


def adjusted_as_told(audit: Lookup) -> list[Adjusted]:
    if not _is_turned(audit):
        return audit.record.adjusted
    return [
        row.model_copy(
            update={name: _negated(getattr(row, source)) for name, source in _FROM.items()}
        )
        for row in audit.record.adjusted
    ]


def attributions_as_told(audit: Lookup) -> list[Attribution]:
    if not _is_turned(audit):
        return audit.record.attributions
    return [
        row.model_copy(update={"accounts_for": _negated(row.accounts_for)})
        for row in audit.record.attributions
    ]
