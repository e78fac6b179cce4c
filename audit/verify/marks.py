"""What lies over the pages. Only the sign-off page may be written on."""

from collections.abc import Iterable

from ..words import listed
from .outcome import Outcome
from .pdf import Page


def pages_named(numbers: Iterable[int]) -> str:
    names = [str(number + 1) for number in sorted(numbers)]
    return f"page{'s' * (len(names) > 1)} {listed(names, 12)}"


def judge_marks(
    number: int, page: Page, outcome: Outcome, *, is_sign_off: bool, painted: bool
) -> None:
    """`painted`: the page's own content was added to."""
    marks = [f"an annotation ({kind})" for kind in dict.fromkeys(page.overlays)]
    marks += ["added text or drawing"] * painted
    where = pages_named([number])
    if marks and is_sign_off:
        outcome.notes.append(
            f"The sign-off page, {where}, carries {listed(marks)}. That is allowed."
        )
        outcome.unchecked.append(f"what the marks on {where} say or cover: look at that page")
    elif marks:
        only = ". Only the sign-off page may show a signature" * ("signature" in page.overlays)
        outcome.differences.append(f"{where} has {listed(marks)} laid over it{only}")
