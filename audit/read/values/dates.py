"""Dates as people write them, placed in months, quarters or years."""

import datetime
import re
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import AuditError
from ...settings.model import Settings
from ...words import folded
from ..cells import MISSING, decoded, is_text, shown
from ..roles import Role
from ..unknowns import unknown_flag
from .coding import Coding, Distinct

# A date counts as written, so its time and zone are dropped. Valid in RE2 and in Java.
TIME_OF_DAY = (
    r"(T|\b)\d{1,2}:\d{2}(:\d{2}([.,]\d+)?)?( ?[AaPp]\.?[Mm]\.?)?"
    r"( ?(Z|UTC|GMT|[A-Z]{1,3}T)\b)?( ?[+-]\d{2}(:?\d{2})?)?(\[[\w/+-]+\])?"
)

# A time on the clock, or a count from an epoch, whose last digits hold the time.
_CLOCK = (
    r"(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))? ?(?:(?P<half>[ap])\.?m)?"
    r"|^\s*(?P<count>\d{5}\.\d+|\d{10}|\d{13})\s*$"
)
_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3], name[:4])
}
_FILLER = re.compile(r"(?<=\d)(st|nd|rd|th)\b|\b(of|at|(mon|tue|wed|thu|fri|sat|sun)[a-z]*)\b")
_EXCEL_DAYS = range(32_874, 73_051)  # 1990 to 2099, which SAS and Stata day numbers do not reach
_UNITS = str.maketrans("年月日", "   ")
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}


class Span(NamedTuple):
    year: int
    month: int
    months: int = 1  # 3 for "2026 Q1"
    day: int | None = None


def without_time(role: Role, column: Any) -> Any:
    """Leave few distinct values: the month of a typed date, and the date part of text."""
    column = decoded(column)
    if pa.types.is_timestamp(column.type) or pa.types.is_date(column.type):
        month = pc.add(pc.multiply(pc.year(column), 100), pc.month(column))
        if not (role.unknown.own or role.part):
            return month
        day = pc.add(pc.multiply(month, 100), pc.day(column))  # --unknown may name one day
        return pc.utf8_lpad(day.cast(pa.string()), 8, "0")
    if is_text(column) and pc.any(pc.match_substring(column, ":")).as_py():
        return pc.replace_substring_regex(column, TIME_OF_DAY, " ")
    return column


def time_of_day(column: Any) -> Any:
    """A number that orders the rows of one day, in the time as it is written."""
    column = decoded(column)
    if pa.types.is_timestamp(column.type):
        return column.cast(pa.int64()).cast(pa.float64(), safe=False)
    if not is_text(column):
        is_number = pa.types.is_integer(column.type) or pa.types.is_floating(column.type)
        return (
            column.cast(pa.float64(), safe=False)
            if is_number
            else pa.nulls(len(column), pa.float64())
        )
    found = pc.extract_regex(pc.utf8_lower(column), _CLOCK)

    def part(name: str) -> Any:
        digits = pc.replace_substring(pc.struct_field(found, name), ",", ".")
        return pc.if_else(pc.equal(digits, ""), "0", digits).cast(pa.float64()).to_numpy()

    half = pc.struct_field(found, "half").fill_null("").to_numpy()
    hour = np.where(half == "", part("hour"), part("hour") % 12 + 12 * (half == "p"))
    seconds = 3600 * hour + 60 * part("minute") + part("second")
    return pa.array(seconds + part("count"))


def looks_like_dates(values: list[str]) -> bool:
    """Bare numbers do not count, although a date column may hold them."""
    texts = map(_date_part, values)
    return all(not re.fullmatch(r"-?\d+[.,]?\d*", text) and readings_of(text) for text in texts)


def code_periods(role: Role, distinct: Distinct, settings: Settings) -> Coding:
    every = role.part or settings.every or "month"
    readings = {
        value: readings_of(folded(value))
        for value in sorted(distinct.present())
        if folded(value) not in MISSING and not _is_unknown(role, value, settings.date_order)
    }
    for value, spans in readings.items():
        if not spans:
            raise AuditError(
                f"{role.title} has {shown(value.strip())}, which is not a date. Write it as "
                f"2026-03-31, or name it with {unknown_flag(role.column, 'VALUE')}."
            )
        if any(span.months > _MONTHS_IN.get(every, 12) for span in spans.values()):
            raise AuditError(
                f"{role.title} has {shown(value)}, which is longer than a {every}. Give a longer "
                "period to --every, or fuller dates."
            )
    periods = {
        value: {order: _label(span, every) for order, span in spans.items()}
        for value, spans in readings.items()
    }
    order = _order(role, periods, settings.date_order)
    labels = sorted({by_order[order] for by_order in periods.values()})
    code_of = {label: code for code, label in enumerate(labels)}
    codes = [code_of[periods[v][order]] if v in periods else len(labels) for v in distinct.values]
    return Coding(tuple(labels), codes, blank=len(labels))


def _date_part(text: str) -> str:
    return folded(re.sub(TIME_OF_DAY, " ", text))


def _is_unknown(role: Role, value: str, order: str | None) -> bool:
    """Whether --unknown names this text, or this date in another form."""
    found = set()
    for typed in role.unknown.own:
        stated = _date_part(typed)
        own, named = _parsed(folded(value)), _parsed(stated)
        orders = [each for each in own if order in (None, each)]
        if folded(value) == stated or (orders and all(own[o] == named.get(o) for o in orders)):
            found.add(typed)
    role.unknown.met.update(found)
    return bool(found)


def _order(role: Role, periods: dict[str, dict[str, str]], stated: str | None) -> str:
    """The order that all the dates allow, unless both do and they give different periods."""
    against = {
        order: next((value.strip() for value in periods if order not in periods[value]), None)
        for order in ([stated] if stated else ["day-first", "month-first"])
    }
    possible = [order for order, value in against.items() if value is None]
    if not possible:
        found = " and ".join(f"{shown(value)}, which is not {o}" for o, value in against.items())
        fix = "Check --date-order" if stated else "Write all the dates in one way"
        raise AuditError(f"{role.title} has {found}. {fix}.")
    for value, by_order in periods.items():
        if len({by_order[order] for order in possible}) > 1:
            raise AuditError(
                f"{role.title} has {shown(value.strip())}, where day and month could be swapped. "
                "Add --date-order day-first or --date-order month-first."
            )
    return possible[0]


def _label(span: Span, every: str) -> str:
    if every == "year":
        return str(span.year)
    if every == "quarter":
        return f"{span.year} Q{(span.month + 2) // 3}"
    return f"{span.year}-{span.month:02}" + f"-{span.day or 0:02}" * (every == "day")


def readings_of(text: str) -> dict[str, Span]:
    """What the text means in each order of day and month in which it is a date."""
    spans = _parsed(text).items()
    return {order: s for order, s in spans if 1 <= s.month <= 12 and 1800 <= s.year <= 2200}


def _parsed(text: str) -> dict[str, Span]:
    """In any year, for 9999-12-31 often stands for no date."""
    spans = {}
    for order in ("day-first", "month-first"):
        with suppress(ValueError):
            spans[order] = _parse(text, order)
    return spans


def _parse(text: str, order: str) -> Span:
    if number := re.fullmatch(r"(\d+)(\.0+)?|(\d{5})\.\d+", text):
        return _from_number(number[1] or number[3])
    tokens = re.findall(r"\d+|[^\W\d_]+", _FILLER.sub(" ", text.translate(_UNITS)))
    numbers = [token for token in tokens if token.isdecimal()]
    words = [token for token in tokens if not token.isdecimal()]
    by_length = sorted(numbers, key=len)
    match words, [len(digits) for digits in numbers]:
        case ["q" | "qtr" | "quarter"], [4, 1] | [1, 4] | [1, 2] | [2, 1]:
            return Span(_year(by_length[1]), 3 * int(by_length[0]) - 2, 3)
        case [] | ["m"], [4, 1 | 2] | [1 | 2, 4]:
            return Span(int(by_length[1]), int(by_length[0]))
        case [], [4, 1 | 2, 1 | 2]:
            return _day(*numbers)
        case [], [1 | 2, 1 | 2, 2 | 4]:
            day, month = numbers[:2] if order == "day-first" else numbers[1::-1]
            return _day(numbers[2], month, day)
        case [name], [4] if name in _MONTHS:
            return Span(int(numbers[0]), _MONTHS[name])
        case [name], [2] if name in _MONTHS and re.fullmatch(r"[a-z]+(-| ?')\d\d", text):
            return Span(_year(numbers[0]), _MONTHS[name])  # Excel's Mar-26
        case [name], [4, 1 | 2] if name in _MONTHS:
            return _day(numbers[0], str(_MONTHS[name]), numbers[1])
        case [name], [1 | 2, 2 | 4] if name in _MONTHS:
            return _day(numbers[1], str(_MONTHS[name]), numbers[0])
    raise ValueError(text)


def _from_number(digits: str) -> Span:
    match len(digits):
        case 4:
            return Span(int(digits), 1, 12)
        case 5 if int(digits) in _EXCEL_DAYS:
            date = datetime.date(1899, 12, 30) + datetime.timedelta(int(digits))
        case 6:
            return Span(int(digits[:4]), int(digits[4:]))
        case 8:
            return _day(digits[:4], digits[4:6], digits[6:])
        case 10 | 13 if digits[0] == "1":  # Unix time, in seconds or milliseconds
            date = datetime.datetime.fromtimestamp(int(digits[:10]), datetime.UTC)
        case _:
            raise ValueError(digits)
    return Span(date.year, date.month, day=date.day)


def _day(year: str, month: str, day: str) -> Span:
    date = datetime.date(_year(year), int(month), int(day))
    return Span(date.year, date.month, day=date.day)


def _year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) > 2 else year + (2000 if year < 69 else 1900)
