"""The record holds gaps in the favourable rate. A report speaks of the decision as it is named."""

from ...metrics.definitions import Metric
from ...record import Lookup
from .rows import Adjusted, Attribution

# The field that each one is negated from. The ends of an interval change places.
_FROM = {
    "raw": "raw", "raw_low": "raw_high", "raw_high": "raw_low",
    "adjusted": "adjusted", "low": "high", "high": "low", "with_curves": "with_curves",
    "of_everyone": "of_everyone",
}  # fmt: skip


def unit_of(audit: Lookup) -> Metric:
    return audit.definitions[audit.followed]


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


def worse_side(audit: Lookup) -> int:
    """1 where more of the figure as it is told is worse, −1 where less is, else 0."""
    sides: dict[str | None, int] = {"benefit": -1, "higher": -1, "harm": 1, "lower": 1}
    return sides.get(unit_of(audit).better or audit.settings.flag_means, 0)


def event(audit: Lookup) -> str:
    """What the odds are of."""
    if audit.settings.task:
        return "a wrong class"
    return (
        "not " * (audit.settings.flag_means == "benefit")
        + f"being {audit.words.decisions[audit.followed]}"
    )
