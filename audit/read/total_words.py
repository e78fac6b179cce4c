"""The words that mark a row or a label as a total."""

import re
from collections.abc import Sequence

from ..words import folded
from .cells import cell_text

_TOTAL = re.compile(r"(grand |sub-? ?)?totals?( ?[:(].*)?")
_SUMMARY = re.compile(r"(sum|average|mean|summe|gesamt|totaal|totale|total général):?")
_LIKE_A_TOTAL = re.compile(
    r"\b(all(?! others?\b)|(sub)?totals?|overall|every(one|body)|combined|both|pooled|aggregated?|"
    r"sum|whole|entire|(ins)?gesamt|summe|alle|totaal|totale|ensemble|tous|tod[oa]s)\b"
)
NOT_A_TOTAL = "(not a total)"  # ends the name of a real group that is the sum of others by chance


def reads_like_total(label: str) -> bool:
    """As "Overall" and "All applicants" do. Such a label is a total only if the sums agree."""
    return not label.endswith(NOT_A_TOTAL) and bool(_LIKE_A_TOTAL.search(folded(label)))


def about_the_sum(people: float, others: float) -> bool:
    """A total may be rounded, or include people of no stated group who have no row."""
    return bool(0.95 * others <= people <= 1.25 * others)


def says_total(cell: object) -> bool:
    return isinstance(cell, str) and bool(_TOTAL.fullmatch(folded(cell)))


def totals_column(row: Sequence[object]) -> int | None:
    """Where the row's first filled cell is, if that cell announces a summary."""
    for position, cell in enumerate(row):
        if text := folded(cell_text(cell)):
            return position if _TOTAL.fullmatch(text) or _SUMMARY.fullmatch(text) else None
    return None
