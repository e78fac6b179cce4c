"""The command that gives an audit's stored settings."""

import shlex
from collections.abc import Iterator
from typing import Any

from ..errors import flag
from .model import Settings


def command_of(table: str | None, stored: dict[str, Any]) -> str:
    return shlex.join(["fairness-audit", "run", table or "DATA", *_flags(stored)])


def _flags(stored: dict[str, Any]) -> Iterator[str]:
    for name, field in Settings.model_fields.items():
        value = stored.get(name, field.default)
        if value == field.default:
            continue
        if value is True:
            yield flag(name)
            continue
        if isinstance(value, dict):
            value = [f"{key}={_typed(item)}" if key else item for key, item in value.items()]
        for item in map(_typed, value if isinstance(value, list) else [value]):
            yield from [f"{flag(name)}={item}"] if item.startswith("-") else [flag(name), item]


def _typed(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(_typed, value))
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
