"""Numbers as people write them: 0.63, 0,63, 63.2% or 1 234."""

from collections.abc import Callable, Collection
from contextlib import suppress
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Floats
from ...errors import AuditError
from ...settings.model import Settings
from ...settings.roles import Kind
from ...words import folded
from ..cells import MISSING, Column, Place, decoded, is_text, shown
from ..roles import Role
from ..unknowns import unknown_flag
from .non_answers import is_non_answer

LARGEST = 1e60  # leaves room for squares and sums
PLAIN_NUMBER = r"^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?$"
MOST_WORDS = 1_000  # among numbers; a column with more is the wrong one

_PRECISIONS: dict[Any, Any] = {pa.float16(): np.float16, pa.float32(): np.float32}
_COUNTS = ("count", "selected")
_GAPS = " '’\u00a0\u202f\u2009"
_MARKS = {"point": ".", "comma": ","}
_THOUSANDS_OR_DECIMALS = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"


def _pattern(decimal: str, thousands: str) -> str:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{thousands}{_GAPS}]\d{{3}})+)"
    return rf"^[+-]?({whole}([{decimal}]\d*)?|[{decimal}]\d+)(e[+-]?\d+)?$"


PATTERNS = {"point": _pattern(".", ","), "comma": _pattern(",", ".")}


def blank_texts(role: Role, texts: Collection[str]) -> list[str]:
    """Those that stand for no number: missing values, --unknown and, in bands, non-answers."""
    others = {text for text in texts if folded(text) not in MISSING}
    role.unknown.see(texts)
    if role.edges or role.bound:
        others = {text for text in others if not is_non_answer(text, role.column)}
    return sorted(set(texts) - (others - role.unknown.among(others)))


def unknown_numbers(role: Role, precision: Any = np.float64) -> dict[float, str]:
    """Codes such as 999 for an age that is not known, as a column of this type holds them."""
    codes = {}
    for value in role.unknown.values:
        with suppress(ValueError):
            codes[_held_as(float(value), precision)] = value
    return codes


def stated_numbers(role: Role, settings: Settings, precision: Any) -> dict[float, float]:
    """The cut-off or the edges, by what a column of less precision holds in their place.

    Single precision stores 0.7 as 0.69999999, which a cut-off of 0.7 should still meet.
    """
    models = (m for m in settings.models if role.kind is Kind.SCORE and m.score == role.column)
    cutoffs = filter(None, [*map(settings.cutoff_of, models), role.bound])
    stated = [*(cutoff.threshold for cutoff in cutoffs), *role.edges]
    return {held: value for value in stated if (held := _held_as(value, precision)) != value}


def _held_as(value: float, precision: Any) -> float:
    with np.errstate(over="ignore"):
        held = float(precision(value))
    return held if np.isfinite(held) else value


def check_range(role: Role, values: Floats, place: Callable[[int], str]) -> None:
    """Refuse numbers that the role cannot have. NaN is a blank."""

    def refuse(wrong: Any, why: str) -> None:
        if wrong.any():
            row = int(wrong.argmax())
            raise AuditError(f"{role.title} has {shown(values[row])} at {place(row)}{why}")

    low, high = np.fmin.reduce(values, initial=0), np.fmax.reduce(values, initial=0)
    if max(-low, high) > LARGEST:
        refuse(abs(values) > LARGEST, ", which is infinite or too large. Correct it, or blank it.")
    if role.kind is Kind.AMOUNT and low < 0:
        refuse(values < 0, ". It cannot be negative. Correct it.")
    if role.option == "weight":
        refuse((values > 0) & (values < 1 / LARGEST), ", which is too small. Scale the weights up.")
    if role.option in _COUNTS:
        refuse(
            (values > np.floor(values)) | (values > 2**53),
            ", which is not a whole number of people. For survey weights, use --weight.",
        )


class NumberReader:
    """Reads one table's numbers, and remembers the decimal mark that they have shown."""

    def __init__(self, settings: Settings, separator: str | None) -> None:
        self.settings = settings
        self.separator = separator
        self.marks: dict[Role, str] = {}

    def read(self, role: Role, column: Column, place: Place) -> Floats:
        """The values, with NaN for blanks."""
        if isinstance(column, list):
            values, precision = self._from_cells(role, column, place), np.float64
        else:
            column = decoded(column)
            values = self._from_arrow(role, column, place)
            precision = _PRECISIONS.get(column.type, np.float64)
        for code, typed in unknown_numbers(role, precision).items():
            if (is_code := values == code).any():
                role.unknown.met.add(typed)
                values = np.where(is_code, np.nan, values)
        for held, stated in stated_numbers(role, self.settings, precision).items():
            values = np.where(values == held, stated, values)
        check_range(role, values, place)
        return values

    def _from_cells(self, role: Role, cells: list[Any], place: Place) -> Floats:
        """Cells that are numbers already have no decimal mark to doubt."""
        typed = [isinstance(cell, float | bool | np.floating | Decimal) for cell in cells]
        others = [None if is_typed else cell for cell, is_typed in zip(cells, typed, strict=True)]
        values = np.array(self._from_text(role, decoded(others), place))
        values[typed] = [cell for cell, is_typed in zip(cells, typed, strict=True) if is_typed]
        return values

    def _from_arrow(self, role: Role, column: Any, place: Place) -> Floats:
        kind = column.type
        if is_text(column):
            return self._from_text(role, column, place)
        if pa.types.is_decimal(kind):
            return _floats(column.cast(pa.string()))  # the direct cast misses the last digit
        if not (pa.types.is_floating(kind) or pa.types.is_integer(kind) or kind == pa.bool_()):
            raise AuditError(f"{role.title} holds {kind}, not numbers. Name a column of numbers.")
        return _floats(column)

    def _from_text(self, role: Role, typed: Any, place: Place) -> Floats:
        missing = pa.array(sorted(MISSING))
        # 1.234 is plain enough, except where commas are likely to be the decimal mark.
        doubts_point = self.separator == ";" or role.option in _COUNTS
        doubts_point = doubts_point or "comma" in self.marks.values()
        mark = self.settings.decimal or self.marks.get(role)
        if mark == "point" or not (mark or doubts_point):
            with suppress(pa.ArrowInvalid):
                return _floats(typed)
            with suppress(pa.ArrowInvalid):
                return _floats(_blanked(pc.utf8_lower(typed), missing))
        text = _blanked(pc.utf8_lower(pc.utf8_trim_whitespace(typed)), missing)
        if role.edges or role.bound or role.unknown.values:
            text = _blanked(text, pa.array(blank_texts(role, _words_and_codes(role, text)), "str"))

        def example(rows: Any) -> str | None:
            row = pc.index(rows, True).as_py()
            return None if row < 0 else f"{shown(typed[row].as_py())} at {place(row)}"

        if not pc.all(pc.string_is_ascii(text), min_count=0).as_py():
            for plain in "0123456789.,%-":  # East Asian keyboards type these at full width
                text = pc.replace_substring(text, chr(ord(plain) + 0xFEE0), plain)
        percent = pc.ends_with(text, "%")
        text = pc.replace_substring(pc.utf8_trim(text, "%$£€" + _GAPS), "−", "-")
        mark = self._decimal_mark(role, text, example, doubts_point)
        for character in _GAPS + ("," if mark == "point" else "."):
            if pc.any(pc.match_substring(text, character)).as_py():
                text = pc.replace_substring(text, character, "")
        text = pc.replace_substring(text, _MARKS[mark], ".")
        values = _floats(text)
        if not pc.any(percent).as_py():
            return values
        if bare := example(pc.and_(pc.invert(percent), pa.array(abs(values) > 1))):
            raise AuditError(
                f"{role.title} has {example(percent)}, but {bare} has no % sign. Write all the "
                "values in one way."
            )
        if self.settings.task and role.kind is Kind.SCORE:  # a rate of 7.5% is the amount 7.5
            return values
        # Moving the point in the text keeps 63.2% equal to 0.632 to the last digit.
        movable = pc.and_(percent, pc.invert(pc.match_substring(text, "e")))
        moved = pc.binary_join_element_wise(pc.if_else(movable, text, None).cast("str"), "e-2", "")
        values = np.where(percent.fill_null(False).to_numpy(), values / 100, values)
        return np.where(movable.fill_null(False).to_numpy(), _floats(moved), values)

    def _decimal_mark(
        self, role: Role, text: Any, example: Callable[[Any], str | None], doubts_point: bool
    ) -> str:
        fits = {mark: pc.match_substring_regex(text, PATTERNS[mark]) for mark in _MARKS}
        if wrong := example(pc.invert(pc.or_(*fits.values()))):
            can_name = role.kind is not Kind.AMOUNT
            fix = (
                f"name it with {unknown_flag(role.column, 'VALUE')}"
                if can_name
                else "leave it blank"
            )
            raise AuditError(
                f"{role.title} has {wrong}, which is not a number. Correct it, or {fix}."
            )
        shows = {
            "point": example(pc.invert(fits["comma"])),
            "comma": example(pc.invert(fits["point"])),
        }
        shown_marks = [mark for mark in shows if shows[mark]]
        if mark := self.settings.decimal or self.marks.get(role) or next(iter(shown_marks), None):
            if wrong := shows["comma" if mark == "point" else "point"]:
                reason = (
                    f"--decimal is {mark}" if self.settings.decimal else "other values have one"
                )
                raise AuditError(
                    f"{role.title} has {wrong}, which does not have a decimal {mark}, although "
                    f"{reason}. Write all the values in one way."
                )
            self.marks[role] = mark
            return mark
        if len(others := set(self.marks.values())) == 1:
            return others.pop()
        doubtful = pc.match_substring_regex(text, _THOUSANDS_OR_DECIMALS)
        if not doubts_point:
            doubtful = pc.and_(doubtful, pc.match_substring(text, ","))
        if value := example(doubtful):
            raise AuditError(
                f"{role.title} has {value}, where the mark could set off thousands or decimals. "
                "Say which is the decimal mark, with --decimal point or --decimal comma."
            )
        return "point"


def _words_and_codes(role: Role, text: Any) -> list[str]:
    """The distinct texts that may stand for no number."""
    codes = pa.array(map(folded, role.unknown.values), pa.string())
    is_word = pc.invert(pc.match_substring_regex(text, r"^[-+$£€]?\d[\d.,% ]*$"))
    found = pc.unique(text.filter(pc.or_(is_word, pc.is_in(text, codes))))
    return list(found[:MOST_WORDS].to_pylist())


def _blanked(text: Any, missing: Any) -> Any:
    return pc.if_else(pc.is_in(text, missing), None, text)


def _floats(column: Any) -> Floats:
    values: Floats = column.cast(pa.float64(), safe=False).to_numpy()
    return values
