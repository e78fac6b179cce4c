"""The comparison of models, where none of it rests on a withheld group."""

from ...withhold.shown import Shown
from .rows import Paired, Rows


def published(shown: Shown) -> Rows:
    record = shown.audit.record

    def safe(rows: list[Paired]) -> list[Paired]:
        kept = (row for row in shown.kept(rows) if row.attribute not in shown.partial)
        return [row.model_copy(update={"gained": None, "lost": None}) for row in kept]

    # A curve's steps over few people, and the lowest of several groups, could each tell of one.
    shows_disparity = not any(run.attribute in shown.partial for run in record.models)
    return Rows(
        models=[run.model_copy(update={"curve": []}) for run in record.models if shows_disparity],
        paired=safe(record.paired),
        equal_share=safe(record.equal_share),
    )
