"""The tiers of the groups shown. A group can be tiny in one stratum."""

from ...withhold.shown import Shown
from .rows import Rows, TierRate

_OF_THE_REFERENCE = ("ratio", "reference", "low", "high", "shortfall")


def published(shown: Shown) -> Rows:
    def guarded(row: TierRate) -> TierRate:
        lost = _OF_THE_REFERENCE * ((row.attribute, row.reference) in shown.hidden)
        return row.model_copy(update=dict.fromkeys(("least", "most", *lost)))

    rows = (row for row in shown.audit.record.tiers if row.stratum is None)
    return Rows(
        tiers=list(map(guarded, shown.kept(rows))), followed_cut=shown.source.record.followed_cut
    )
