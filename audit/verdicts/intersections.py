"""Is an intersection worse off than its parts would make it?"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import ndtri

from ..people import Codes
from ..record import Lookup
from ..stats.intervals import Estimates
from .gap import Gap


def marked_if_explained(look: Lookup, gap: Gap, others: Iterable[Gap]) -> Gap:
    """Whether one of its parts has a gap in the same metric, overall or in its stratum."""
    row = look.group.get((gap.attribute, gap.group))
    if gap.attribute in look.columns or row is None:
        return gap
    parts = set(zip(look.columns_of[gap.attribute], row.members, strict=True))
    alike = (o for o in others if o.metric == gap.metric and o.stratum in (None, gap.stratum))
    return replace(gap, explained=any((other.attribute, other.group) in parts for other in alike))


def adds_to_its_parts(adverse: Estimates, members: Codes, cell: int, alpha: float) -> bool:
    """Whether its rate is clearly above each part's, and above the product of what they each do.

    Harms that merely pile up, in points or in ratios, stay below that product.
    """
    sizes = np.nan_to_num(adverse.sizes.sum(axis=0))
    events = np.nan_to_num(adverse.values) * sizes
    shared = members == members[cell]
    lowest = adverse[[cell]].interval(2 * alpha)[0][0]
    if not (lowest > events @ shared / (sizes @ shared)).all():
        return False
    critical = -ndtri(alpha / len(members) / (1 if shared.shape[1] == 2 else shared.shape[1]))
    for column in range(shared.shape[1]):
        corner = 2 * shared[:, column] + np.delete(shared, column, axis=1).all(axis=1)
        if _interaction(np.bincount(corner, events, 4), np.bincount(corner, sizes, 4)) > critical:
            return True
    return False


def _interaction(events: Any, sizes: Any) -> float:
    """In standard errors, on the log scale. The corners: neither part, one, the other, both."""
    if not sizes.all():
        return 0.0
    shares = (events + 0.5) / (sizes + 1)
    return float(np.log(shares) @ [1, -1, -1, 1] / np.sqrt(((1 - shares) / shares / sizes).sum()))
