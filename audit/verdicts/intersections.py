"""Is an intersection worse off than its parts would make it?"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.special import ndtri

from ..arrays import Codes
from ..record import Lookup
from ..stats.intervals import Estimates
from ..words import CROSS
from .gap import Gap


def parts_with_its_gap(audit: Lookup, gap: Gap, others: Iterable[Gap]) -> set[tuple[bool, ...]]:
    """The parts that have a gap in the same metric, each as a mask of the gap's columns."""
    row, columns = audit.group.get((gap.attribute, gap.group)), audit.columns_of[gap.attribute]
    if row is None or len(columns) == 1:
        return set()
    members = dict(zip(columns, row.members, strict=True))
    return {
        tuple(column in own for column in columns)
        for other in others
        if other.metric == gap.metric
        and other.stratum in (None, gap.stratum)
        and other.stage in (None, gap.stage)
        and set(own := audit.columns_of[other.attribute]) < set(columns)
        and other.group == CROSS.join(members[column] for column in own)
    }


def adds_to_its_parts(
    adverse: Estimates, members: Codes, cell: int, parts: Iterable[tuple[bool, ...]], alpha: float
) -> bool:
    """Whether its rate is clearly above each part's, and above the product of what that part and
    the rest of it each do. Harms that merely pile up, in points or in ratios, stay below that.
    """
    sizes = np.nan_to_num(adverse.sizes.sum(axis=0))
    events = np.nan_to_num(adverse.values) * sizes
    shared = members == members[cell]
    lowest, critical = adverse[[cell]].interval(alpha)[0][0], -ndtri(alpha / 2 / len(members))

    def adds_to(part: Any) -> bool:
        inside = shared[:, part].all(axis=1)
        corner = 2 * inside + shared[:, ~part].all(axis=1)
        sums = (np.bincount(corner, each, 4) for each in (events, sizes))
        return bool(lowest > events @ inside / (sizes @ inside) and _interaction(*sums) > critical)

    if not (lowest > events @ shared / (sizes @ shared)).all():
        return False
    masks = [np.array(part) for part in parts]
    widest = max(mask.sum() for mask in masks)
    # Of three columns, one can be a bystander to a harm that the other two make together.
    judged = any if widest < members.shape[1] - 1 else all
    return judged(adds_to(mask) for mask in masks if mask.sum() == widest)


def _interaction(events: Any, sizes: Any) -> float:
    """In standard errors, on the log scale. The corners: neither part, one, the other, both."""
    if not sizes.all():
        return 0.0
    shares = (events + 0.5) / (sizes + 1)
    return float(np.log(shares) @ [1, -1, -1, 1] / np.sqrt(((1 - shares) / shares / sizes).sum()))
