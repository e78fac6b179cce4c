"""Compare a PDF, page by page, with a new copy made from its record."""

import math
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import dropwhile, zip_longest
from typing import Any

from ..words import quoted
from .marks import judge_marks, pages_named
from .outcome import Outcome
from .pdf import Page, Pdf

_WORDS_QUOTED = 8


def compare_pages(pdf: Pdf, copy: Pdf, *, same_versions: bool) -> Outcome:
    outcome = Outcome()
    drawn_otherwise, other_fonts = [], []
    for number, expected in _paired(pdf, copy, outcome):
        page, model = pdf.pages[number], copy.pages[expected]
        where = pages_named([number])
        if not _letters(page).startswith(_letters(model)):
            outcome.differences.append(f"{where} {_first_change(page.text, model.text)}")
            continue
        added = _added_drawing(page, model)
        if page.frame != model.frame:
            outcome.differences.append(f"{where} is cropped, turned or of another size")
        elif added is None and same_versions:
            outcome.differences.append(
                f"{where} has its text, but is not drawn as the record gives"
            )
        elif added is None:
            drawn_otherwise.append(number)
        elif not model.fonts.items() <= page.fonts.items():
            other_fonts.append(number)
        if added is None:
            added = page.has_untagged_paint or _letters(page) != _letters(model)
        judge_marks(number, page, outcome, is_sign_off=expected in copy.sign_off, painted=added)

    drawings = "" if drawn_otherwise else ", drawings"
    outcome.checked.append(
        f"every page against the attached record: order, text{drawings} and anything laid over it"
    )
    if drawn_otherwise:
        outcome.unchecked.append(
            f"the drawings on {pages_named(drawn_otherwise)}. They differ from a new copy's, which "
            "the other versions that made them may explain: look at them"
        )
    if other_fonts:
        outcome.unchecked.append("the shapes of the letters, as the fonts differ from a new copy's")
    return outcome


def _paired(pdf: Pdf, copy: Pdf, outcome: Outcome) -> Iterator[tuple[int, int]]:
    """Each page with its model, so that one lost page does not shift all the others."""
    found, expected = ([_letters(page) for page in each.pages] for each in (pdf, copy))
    for _, start, end, first, last in SequenceMatcher(None, found, expected, False).get_opcodes():
        for number, model in zip_longest(range(start, end), range(first, last)):
            if number is not None and model is not None:
                yield number, model
            elif number is None:
                if expected[model] not in found:
                    outcome.differences.append(f"page {model + 1} of the report is missing")
            elif found[number] in expected:
                outcome.differences.append(
                    f"page {number + 1} is out of place: it is page "
                    f"{expected.index(found[number]) + 1} of the report"
                )
            else:
                outcome.differences.append(f"page {number + 1} is not a page of the report")


def _letters(page: Page) -> str:
    return "".join(page.text.split())


def _added_drawing(page: Page, model: Page) -> bool | None:
    """Whether the page draws more than its model. None unless it first draws all of that."""
    # A program that adds to a page first wraps what is there in q and Q.
    found, expected = (
        list(dropwhile(lambda step: step[0] == b"q", each.drawing)) for each in (page, model)
    )
    if not _same(found[: len(expected)], expected):
        return None
    return any(operator not in (b"q", b"Q") for operator, _ in found[len(expected) :])


def _same(one: Any, other: Any) -> bool:
    """A program that saves a PDF again may round its numbers."""
    if one == other:
        return True
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(_same, one, other))
    numbers = isinstance(one, int | float) and isinstance(other, int | float)
    return numbers and math.isclose(one, other, rel_tol=1e-6, abs_tol=1e-5)


def _first_change(text: str, model: str) -> str:
    found, expected = text.split(), model.split()
    if not found:
        return "has no text"
    at = next((n for n, (a, b) in enumerate(zip_longest(found, expected)) if a != b), 0)
    has, gives = (
        quoted(" ".join(words[max(at - 2, 0) :][:_WORDS_QUOTED])) for words in (found, expected)
    )
    return f"has {has}, where the record gives {gives}"
