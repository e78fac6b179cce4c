"""Name whatever differs between stored figures and computed ones."""

import math
from collections.abc import Iterator
from typing import Any

_ROW_NAMES = ("code", "period", "baseline", "strategy", "attribute", "stratum", "group", "metric")


def differences(where: str, stored: Any, computed: Any) -> Iterator[str]:
    if stored == computed:
        return
    if isinstance(stored, dict) and isinstance(computed, dict):
        for key in {**stored, **computed}:
            yield from differences(f"{where} {key}".strip(), stored.get(key), computed.get(key))
    elif isinstance(stored, list) and isinstance(computed, list):
        yield from differences(where, by_name(stored), by_name(computed))
    elif isinstance(stored, dict | list) or isinstance(computed, dict | list):
        yield f"{where}: {'not in the record' if stored is None else 'only in the record'}"
    elif not (
        isinstance(stored, float)
        and isinstance(computed, float)
        # Another machine may round differently.
        and math.isclose(stored, computed, rel_tol=1e-9, abs_tol=1e-13)
    ):
        yield f"{where}: the record has {stored!r}, and the data gives {computed!r}"


def by_name(rows: list[Any]) -> dict[str, Any]:
    """Rows by what they are about, so that one missing row does not shift all the others."""
    named: dict[str, Any] = {}
    for position, row in enumerate(rows):
        names = [row[key] for key in _ROW_NAMES if row.get(key)] if isinstance(row, dict) else []
        name = f"[{', '.join(names) or position}]"
        while name in named:
            name += "+"
        named[name] = row
    return named
