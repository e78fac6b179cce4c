"""The command that gives an audit's stored settings."""

from collections.abc import Iterator
from typing import Any

from ..errors import flag
from .model import Settings
from .models import as_options
from .shell import command_line, stands_alone
from .stored import StoredSettings


def command_of(table: str | None, stored: StoredSettings) -> str:
    table = table or "DATA"
    path = table if stands_alone(table) else f"./{table}"
    options = stored.model_dump(mode="json", exclude={"challengers"})
    options |= as_options(stored.models) if stored.challengers else {}
    return command_line(["fairness-audit", "run", path, *_flags(options)])


def _flags(stored: dict[str, Any]) -> Iterator[str]:
    for name, field in Settings.model_fields.items():
        value = stored.get(name, field.default)
        if value == field.default:
            continue
        if value is True:
            yield flag(name)
            continue
        if name == "recode":
            value = [f"{c}:{old}={new}" for c, own in value.items() for old, new in own.items()]
        elif name in ("only", "drop"):
            value = [f"{column}={each}" for column, own in value.items() for each in own]
        elif isinstance(value, dict):
            value = [f"{key}={_typed(item)}" if key else item for key, item in value.items()]
        for item in map(_typed, value if isinstance(value, list) else [value]):
            yield from [flag(name), item] if stands_alone(item) else [f"{flag(name)}={item}"]


def _typed(value: Any) -> str:
    if isinstance(value, dict):  # the user's own, which only Python or a TOML file can give
        return str(value["name"])
    if isinstance(value, list):
        return ",".join(map(_typed, value)) or "each"
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
