"""How numbers and names are spelled, in every output."""

import datetime
import math
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

Operator = Literal[">", ">=", "<", "<="]

UNKNOWN = "(unknown)"
CROSS = " × "
SYMBOLS = {">": ">", ">=": "≥", "<": "<", "<=": "≤"}

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")
# Zero-width spaces and joiners, soft hyphens and marks of direction.
_INVISIBLE = re.compile(r"[\u00ad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_FULL_STOP = re.compile(r"(?<=[^\W\d_]{2})\.$")  # "Female." is "Female"; "1." and "n.a." stay
_WHOLE_NUMBER = re.compile(r"^(-?(?:0|[1-9]\d*))\.(?!000$)0+$")  # 1.000 may be a thousand
_COMMA = re.compile(r"(?<!\d),|,(?!\d)")  # not that of 1,5


def folded(text: str) -> str:
    """The form in which spellings that differ in case, spacing or Unicode form are equal."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))
    return " ".join(text.casefold().replace("\0", " ").split())  # some exports pad with NUL


@lru_cache(maxsize=1 << 15)
def group_key(label: str) -> str:
    """What all spellings of one group, or of one intersection, have in common.

    Beyond `folded`, it drops a final full stop, the ".0" of a whole number, and the order in which
    several answers were ticked.
    """
    return CROSS.join(map(_answers_key, folded(label).split(CROSS)))


def _answers_key(text: str) -> str:
    answers = (", ".join(_in_order(_COMMA.split(answer))) for answer in re.split("[;|]", text))
    return "; ".join(_in_order(answers)) or text


def _in_order(parts: Iterable[str]) -> list[str]:
    plain = (_WHOLE_NUMBER.sub(r"\1", _FULL_STOP.sub("", part.strip())) for part in parts)
    return sorted(filter(None, plain))


def printable(text: str) -> str:
    """Show control characters as escapes, so that they cannot act on a terminal or a page."""
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def points(fraction: float, /) -> str:
    """A fraction in hundredths. Never rounds to 0 or 100 what is neither."""
    value = abs(fraction) * 100
    decimals = 1
    while decimals < 4 and any(1e-9 < gap < 0.5 * 10**-decimals for gap in (value, 100 - value)):
        decimals += 1
    return f"{'−' if fraction < -1e-11 else ''}{value:.{decimals}f}"


def signed_points(fraction: float) -> str:
    return ("+" if fraction > 1e-11 else "") + points(fraction)


def percent(fraction: float) -> str:
    return points(fraction) + "%"


def amount(value: float) -> str:
    """A figure in its own units, to three decimals where it is small."""
    if 999.95 <= abs(value) < 1e12:
        return f"{value:,.0f}".replace("-", "−")
    if 1e-9 < abs(value) < 0.01:
        return f"{value:.{1 - math.floor(math.log10(abs(value)))}f}".rstrip("0").replace("-", "−")
    if abs(value) >= 10 or 1e-12 < abs(value) < 0.01:
        return number(value, 4 if abs(value) > 1 else 2)
    return f"{round(value, 3) + 0:.3f}".replace("-", "−")


def level(fraction: float) -> str:
    """A share that the user chose, such as a confidence level, with no padding."""
    return f"{fraction * 100:g}%"


def ratio(value: float, /) -> str:
    """Two decimals, or more where rounding would lift a ratio to four-fifths."""
    value, decimals = round(value, 12), 2  # so that 0.225 rounds alike, however it was reached
    while decimals < 8 and value < 0.8 - 1e-12 and round(value, decimals) >= 0.8:
        decimals += 1
    return f"{value:.{decimals}f}"


def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}"


def p_phrase(value: float) -> str:
    return f"p {'' if value < 0.001 else '= '}{p_value(value)}"


def number(value: float, digits: int = 3) -> str:
    """So many significant digits, or all the whole ones of a large number."""
    text = f"{value:.0f}" if 10**digits <= abs(value) < 1e12 else f"{value + 0:.{digits}g}"
    return text.replace("-", "−")


def score(value: float) -> str:
    """As `number`, with trailing zeros, so that a column lines up."""
    return number(value) if abs(value) >= 100 else f"{value:#.3g}".replace("-", "−")


def day(date: datetime.date) -> str:
    return f"{date.day} {date:%B %Y}"


def a_year_from(date: datetime.date) -> str:
    leap_day = (date.month, date.day) == (2, 29)
    return day(date.replace(year=min(date.year + 1, datetime.MAXYEAR), day=date.day - leap_day))


def whole(value: float) -> str:
    return f"{round(value):,}"


def counted(value: float, one: str = "person", many: str = "people") -> str:
    return f"{whole(value)} {one if round(value) == 1 else many}"


def listed(names: Iterable[str], most: int = 6, last: str = "and") -> str:
    """Join names as a sentence does, and count those beyond the first few."""
    items = list(names)
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def lower_first(text: str) -> str:
    return text[:1].lower() + text[1:]


def upper_first(text: str) -> str:
    return text[:1].upper() + text[1:]


def quoted(name: str) -> str:
    """Set a name from the user's data apart from the sentence around it."""
    return f"“{name}”"
