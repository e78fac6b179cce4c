"""The comparison of models, where none of it rests on a withheld group."""

from ...withhold.shown import Shown
from .rows import Paired, Rows


def published(shown: Shown) -> Rows:
    record = shown.audit.record

    def safe(rows: list[Paired]) -> list[Paired]:
        kept = (
            row
            for row in shown.kept(rows)
            if row.attribute not in shown.partial and row.model not in shown.partly_scored
        )
        return [row.model_copy(update={"gained": None, "lost": None}) for row in kept]

    # A curve's steps over few people, and the lowest of several groups, could each tell of one.
    partial = any(
        run.attribute in (*shown.partial, *shown.unshown_probable) for run in record.models
    )
    # Nor may the people who are left give a verdict that everyone does not.
    verdicts = [[run.verdict for run in own.models] for own in (record, shown.whole.record)]
    loses = any(run.losses for run in record.models)
    shows = not (partial or shown.partly_scored or loses) and verdicts[0] == verdicts[1]
    return Rows(
        models=[run.model_copy(update={"curve": []}) for run in record.models if shows],
        paired=safe(record.paired),
        equal_share=safe(record.equal_share),
    )
