"""The options that prepare a table. They hold values, never code."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from ..words import folded, group_key
from . import values

Recodes = dict[str, dict[str, str]]
_BECOMES = re.compile(r"(?<![<>!])=")  # not that of ">=65"


def values_by_column(value: Any) -> dict[str, list[str]]:
    """From COLUMN=VALUE, a list of those, or a mapping to a value or a list of values."""
    if isinstance(value, Mapping):
        stated = [(column, each) for column, own in value.items() for each in _each(own)]
    else:
        stated = [_pair(str(item)) for item in values.many(value)]
    found: dict[str, list[str]] = {}
    for column, each in stated:
        own = found.setdefault(_as_first_spelled(str(column), found), [])
        if (text := _text(each)) not in own:
            own.append(text)
    return found


def _each(value: Any) -> list[Any]:
    items = [None] if value is None else values.many(value)
    if not items:
        raise ValueError("expected a value for each column, but got an empty list")
    return items


def _pair(typed: str) -> tuple[str, str]:
    column, *rest = _BECOMES.split(typed, maxsplit=1)
    if not rest:
        raise ValueError(
            f'expected a column and one of its values, such as status=Withdrawn, but got "{typed}"'
        )
    return column, rest[0]


def _text(value: Any) -> str:
    """None and NaN stand for a blank."""
    if isinstance(value, Mapping) or callable(value):
        raise ValueError(f"expected a value, but got a {type(value).__name__}")
    return "" if value is None or value != value else str(value).strip()


def _as_first_spelled(column: str, earlier: Iterable[str]) -> str:
    return next((name for name in earlier if folded(name) == folded(column)), column.strip())


def recodes(value: Any, columns: Iterable[str]) -> Recodes:
    """From COLUMN:FROM=TO, or a mapping of columns to mappings. `columns` are those read."""
    if isinstance(value, Mapping):
        if not all(isinstance(own, Mapping) for own in value.values()):
            raise ValueError('expected a table for each column, such as {"race": {"5": "White"}}')
        stated = [(str(c), old, new) for c, own in value.items() for old, new in own.items()]
    else:
        stated = [_triple(str(item), list(columns)) for item in values.many(value)]
    found: Recodes = {}
    first: dict[tuple[str, str], str] = {}
    for column, old, new in stated:
        column, old, new = _as_first_spelled(column, found), _text(old), _text(new)
        if (earlier := first.setdefault((column, group_key(old)), new)) != new:
            raise ValueError(f'got both "{earlier}" and "{new}" for "{old}". Give one of them')
        found.setdefault(column, {})[old] = new
    return found


def _triple(typed: str, columns: list[str]) -> tuple[str, str, str]:
    """A column's name and a value may each hold a colon, so the columns that are read decide."""
    colons = [found.start() for found in re.finditer(":", typed)]
    known = [at for at in colons if folded(typed[:at]) in map(folded, columns)]
    at = (known[-1:] or colons or [len(typed)])[0]
    old, *new = _BECOMES.split(typed[at + 1 :], maxsplit=1)
    if not new:
        raise ValueError(f'expected COLUMN:FROM=TO, such as race:5=White, but got "{typed}"')
    return typed[:at], old, new[0]
