"""The categories that an auditor leaves out of the ratios under Local Law 144."""

import re
from collections.abc import Sequence

from ..words import CROSS, folded, group_key
from .options import Options


def is_excluded(
    settings: Options, columns: Sequence[str], members: Sequence[str], share: float
) -> bool:
    """An excluded category takes its intersections with it."""
    if not settings.exclude_under_2_percent or share >= 0.02 - 1e-12:
        return False
    chosen = settings.exclude_category
    return not chosen or any(
        names(typed, columns, members)
        or any(names(typed, [c], [m]) for c, m in zip(columns, members, strict=True))
        for typed in chosen
    )


def names(typed: str, columns: Sequence[str], members: Sequence[str]) -> bool:
    """As the tables write it, or with its column before it, or with an x for the ×."""
    column, _, rest = typed.partition("=")
    typed = rest if len(columns) == 1 and folded(column) == folded(columns[0]) and rest else typed
    parts = re.split(f"{CROSS}| [xX] ", typed) if len(columns) > 1 else [typed]
    return sorted(map(group_key, parts)) == sorted(map(group_key, members))
