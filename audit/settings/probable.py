"""Groups that are known only as a probability for each person, as from BISG."""

import re
from collections.abc import Mapping
from typing import Any

from ..words import folded, listed, quoted
from . import values

MOST_PROBABLE = 12  # groups of one attribute


def probable_groups(value: Any) -> dict[str, list[str]]:
    def columns(given: Any) -> list[str]:
        names = values.texts(map(str.strip, given.split(",")) if isinstance(given, str) else given)
        if not 1 < len(names) <= MOST_PROBABLE:
            raise ValueError(
                f"expected 2 to {MOST_PROBABLE} columns, one for each group, as in "
                "race=pr_white,pr_black"
            )
        return names

    return values.pairs(value, "race=pr_white,pr_black", columns)


def column_meant(typed: str, labels: Mapping[str, str]) -> str:
    """By a column's name, its label, or a word of its name, as "White" is of pr_white."""
    wanted = folded(typed)
    exact = [name for name, label in labels.items() if wanted in (folded(name), folded(label))]
    found = exact or [name for name in labels if wanted in re.split(r"[\W_]+", folded(name))]
    if len(found) != 1:
        raise ValueError(f'--reference: "{typed}" is not one of {listed(map(quoted, labels), 12)}')
    return found[0]
