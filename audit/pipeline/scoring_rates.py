"""The median compares scores, so it takes everyone who has one, with or without a decision."""

from dataclasses import replace
from typing import Any

from ..record import Lookup, Record
from ..study.figures import brief_record
from ..study.study import Study
from ..verdicts.standard import with_categories


def over_everyone_scored(record: Record, scored: Study) -> Record:
    """The record, with the figures of the one rule in `scored` taken from there."""
    audit, name = Lookup(record), scored.lead
    # It is one among the audit's strategies, and gets only that much of the error allowance.
    scored = replace(scored, foremost=record.foremost_metric, among=list(audit.strategies))
    wider = with_categories(brief_record(scored, record, record.data))

    def belongs(row: Any) -> bool:
        """A group that no one with a decision is in has a row only in a standard's table."""
        names = [getattr(row, field, None) for field in ("group", "lowest", "highest")]
        audited = all((row.attribute, group) in audit.group for group in names if group)
        return audited and getattr(row, "metric", "positive_rate") in audit.measured

    def replaced(field: str, *fields: str) -> list[Any]:
        def key(row: Any) -> tuple[object, ...]:
            return row.strategy, row.attribute, *(getattr(row, f) for f in fields)

        new = {key(row): row for row in getattr(wider, field) if belongs(row)}
        return [new.get(key(row), row) for row in getattr(record, field)]

    return record.model_copy(
        update={
            "counts": replaced("counts", "group"),
            "metrics": replaced("metrics", "group", "metric"),
            "spreads": replaced("spreads", "metric"),
            "impact": replaced("impact", "group"),
            **{
                field: [
                    *(r for r in getattr(record, field) if r.strategy != name),
                    *getattr(wider, field),
                ]
                for field in ("categories", "stratum_counts", "strata")
            },
        }
    )
