"""Options that were given, and that the rest of the audit leaves nothing to act on."""

from collections.abc import Iterator

from ..errors import flag
from ..record import Record
from ..settings import Settings

_FROM_PREVALENCE = {"single", "varying", "quantile", "group-quantile"}


def unused_options(settings: Settings, record: Record) -> Iterator[str]:
    """A sentence for each."""
    fitted = set() if settings.rules else {strategy.name for strategy in record.strategies}
    has_outcomes, is_frozen = record.scale.has_outcomes, bool(settings.rules)
    has_rivals = bool(record.models or record.alternatives)
    needs = {
        "aggregate": (record.settings.id, "--id"),
        "date_order": (record.settings.date_column, "--date-column"),
        "shrinkage": (fitted & {"varying", "group-quantile"}, "thresholds by group to fit"),
        "prevalence": (fitted & _FROM_PREVALENCE, "a threshold to fit at the prevalence"),
        "calibrate": (fitted & {"single", "varying"}, "the strategy single or varying to fit"),
        "fit_on": (is_frozen or fitted - {"current"}, "a strategy that can be fitted"),
        "margin": (has_rivals, "a challenger, or other cut-offs to weigh"),
        **dict.fromkeys(
            ("cost_fp", "cost_fn"),
            (has_outcomes and (has_rivals or record.scale.has_scores), "outcomes, and scores"),
        ),
    }
    for name, (is_met, needed) in needs.items():
        if not is_met and settings.is_stated(name):
            yield f"{flag(name)} has no effect here. It needs {needed}."
