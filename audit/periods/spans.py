"""The days that a stated period covers: "2026 Q1", "March 2026", "Jan–Jun 2026"."""

import calendar
import datetime
import re
from collections import Counter
from typing import NamedTuple

from ..read import readings_of
from ..words import folded

_BETWEEN = re.compile(r"\b(?:to|until|till|through|and)\b|\.\.+|[-–—/]")
_PADDING = re.compile(r"\b(?:from|between|calendar|year)\b|\b[fc]y")
_HALF = re.compile(r"h([12])\W*([12]\d{3})|([12]\d{3})\W*h([12])")
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")


class Days(NamedTuple):
    last: datetime.date  # first in the tuple, as periods are ordered by their end
    first: datetime.date

    def overlaps(self, other: "Days") -> bool:
        return self.first <= other.last and other.first <= self.last


def days_of(period: str) -> Days | None:
    """None where the text is no period, or could be read in two ways."""
    text = _PADDING.sub("", folded(period)).strip()
    if years := re.fullmatch(r"(\d\d)(\d\d)[-–/](\d\d)", text):
        century, start, end = years.groups()
        if int(end) == int(start) + 1 > 12:  # 2025/26, which cannot be a month
            text = f"{century}{start} to {century}{end}"
    for order in ("day-first", "month-first"):
        other = "month-first" if order == "day-first" else "day-first"
        if found := _range(text, order):
            return found if _range(text, other) in (None, found) else None
    return None


def _range(text: str, order: str) -> Days | None:
    if whole := _single(text, order):
        return whole
    for between in _BETWEEN.finditer(text):
        left, right = text[: between.start()].strip(), text[between.end() :].strip()
        if not (left and right and (years := _YEAR.findall(text))):
            continue
        if left.isdecimal() and len(left) < 3 and re.match(r"\d\d? [a-z]{3}", right):
            left += right[right.index(" ") :]  # "3–9 March 2026"
        # "January to March 2026" and "2026 Q1–Q2" give the year once.
        start, end = (
            _single(side if _YEAR.search(side) else f"{side} {years[0]}", order)
            for side in (left, right)
        )
        if start and end and start.first <= end.last:
            return Days(end.last, start.first)
    return None


def _single(text: str, order: str) -> Days | None:
    if half := _HALF.fullmatch(text):
        return _months(int(half[2] or half[3]), 6 * int(half[1] or half[4]) - 5, 6)
    span = readings_of(text).get(order)
    if span is None:
        return None
    numbers = [int(digits) for digits in re.findall(r"\d+", text)]
    named_month = bool(re.search(r"[a-z]{3}", text))
    if span.months > 1 or len(numbers) + named_month < 3:
        return _months(span.year, span.month, span.months)
    # The reader stops at the month, so the day is the number that it did not use.
    used = [
        span.year if span.year in numbers else span.year % 100,
        *[span.month] * (not named_month),
    ]
    day = datetime.date(span.year, span.month, min(Counter(numbers) - Counter(used), default=1))
    return Days(day, day)


def _months(year: int, month: int, months: int) -> Days:
    end = month + months - 1
    last = datetime.date(year, end, calendar.monthrange(year, end)[1])
    return Days(last, datetime.date(year, month, 1))
