"""Probabilities can be 0 or 1, so a small probable group may be a few real people."""

import numpy as np

from ...record.lookup import gathered
from ...withhold.shown import Shown
from ...words import UNKNOWN
from .rows import Joint, ProbableRate, Rows


def published(shown: Shown) -> Rows:
    record = shown.source.record
    if shown.recounted or shown.partly_scored:
        return Rows()
    kept = {by: _kept(rows, shown) for by, rows in gathered(record.probable, "attribute").items()}
    return Rows(
        probable=[row for row in record.probable if row.group in kept[row.attribute]],
        probable_joint=[
            _among(row, kept[row.attribute])
            for row in record.probable_joint
            if kept[row.attribute] and row.stratum is None
        ],
    )


def _kept(rows: list[ProbableRate], shown: Shown) -> set[str]:
    """The smallest groups go, until they hold enough people to hide each other from the total."""
    sizes = {row.group: row.people for row in rows}
    gone = sum(size for size in sizes.values() if size < shown.below)
    kept = sorted(
        (name for name in sizes if not 0 < sizes[name] < shown.below), key=sizes.__getitem__
    )
    while kept and 0 < gone < shown.below:
        gone += sizes[kept.pop(0)]
    references = {row.reference for row in rows if row.reference}
    return set(kept) if references <= set(kept) and len(set(kept) - {UNKNOWN}) > 1 else set()


def _among(joint: Joint, kept: set[str]) -> Joint:
    at = [place for place, name in enumerate(joint.groups) if name in kept]
    update = {
        "groups": [joint.groups[place] for place in at],
        "people": [joint.people[place] for place in at],
        "values": np.array(joint.values, object)[:, at].tolist(),
        "covariances": np.array(joint.covariances, object)[:, at][:, :, at].tolist(),
        "unknown": joint.unknown if UNKNOWN in kept else None,
    }
    return joint.model_copy(update=update)
