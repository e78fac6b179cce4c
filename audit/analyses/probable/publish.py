"""Probabilities can be 0 or 1, so a small probable group may be a few real people."""

from ...withhold.shown import Shown
from .rows import Rows


def published(shown: Shown) -> Rows:
    record, gone = shown.source.record, shown.unshown_probable
    return Rows(
        probable=[row for row in record.probable if row.attribute not in gone],
        probable_joint=[
            row
            for row in record.probable_joint
            if row.attribute not in gone and row.stratum is None
        ],
    )
