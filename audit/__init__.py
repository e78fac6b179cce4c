"""From a table of scores, outcomes and groups to a fairness audit that can be filed.

Start with `audit()`. `load()` opens a saved audit, and `history()` and `compare()` take several.
"""

import importlib
from typing import TYPE_CHECKING, Any

from .errors import AuditError

if TYPE_CHECKING:
    from .api import Comparison, HistoryResult, Result, Standard, audit, compare, history, load

__all__ = [
    "AuditError",
    "Comparison",
    "HistoryResult",
    "Result",
    "Standard",
    "audit",
    "compare",
    "history",
    "load",
]


def __getattr__(name: str) -> Any:
    """Import the libraries only when they are needed, so that `--help` is quick."""
    if name in __all__:
        return getattr(importlib.import_module(".api", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, *globals()]
