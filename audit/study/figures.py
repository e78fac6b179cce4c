"""Run every analysis on a study."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

from .. import catalogue
from ..progress import tell
from ..record import Record
from ..record.data import Data
from .counts import count_rows, group_rows
from .study import Study

# With fewer entries, the work is Python's, and two threads only wait for each other.
_WORTH_A_THREAD, _WORTH_IT_A_SEGMENT = 50_000, 1000
_SHARED = (
    "format_version", "date", "settings", "words", "provenance", "attributes", "vary_by",
    "foremost_metric",
)  # fmt: skip


def figures_of(study: Study) -> dict[str, Any]:
    """By the record's fields."""
    analyses = catalogue.analyses("measure").values()
    tally = study.tally
    entries = len(tally.rows.segment) if tally.rows else sum(len(s.values) for s in tally.scores)
    is_large = entries >= max(_WORTH_A_THREAD, _WORTH_IT_A_SEGMENT * len(tally.scores))
    with ThreadPoolExecutor(1) as beside:
        started = {
            analysis: beside.submit(analysis.measure, study)
            for analysis in analyses
            if getattr(analysis, "IN_BACKGROUND", False) and is_large
        }
        figures = {"groups": list(group_rows(study)), "counts": list(count_rows(study))}
        for step, analysis in enumerate(sorted(analyses, key=started.__contains__), 1):
            if not study.brief:
                tell(f"Measuring: step {step} of {len(analyses)}")
            rows = started[analysis].result() if analysis in started else analysis.measure(study)
            figures |= dict(rows)
    return figures


def brief_record(study: Study, whole: Record, data: Data) -> Record:
    """A record of other people under an audit's rules, with only the figures by group."""
    return Record(
        **{name: getattr(whole, name) for name in _SHARED},
        **figures_of(replace(study, brief=True)),
        data=data,
        scale=whole.scale.model_copy(update={"has_outcomes": study.tally.has_outcomes}),
        strategies=[row for row in whole.strategies if row.name in study.rules],
        rules=[row for row in whole.rules if row.strategy in study.rules],
    )
