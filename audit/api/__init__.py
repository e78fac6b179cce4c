"""What users call from Python."""

from ..settings.own import Standard
from .entry import audit
from .history_result import Comparison, HistoryResult
from .over_time import compare, history
from .result import Result
from .running import audit_with, load

__all__ = [
    "Comparison",
    "HistoryResult",
    "Result",
    "Standard",
    "audit",
    "audit_with",
    "compare",
    "history",
    "load",
]
