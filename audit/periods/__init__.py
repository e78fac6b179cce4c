"""Records in; a history or a comparison out. Nothing here sees a row of data."""

from .build import build_comparison, build_history
from .entry import Audits, Entry
from .placing import line_up

__all__ = ["Audits", "Entry", "build_comparison", "build_history", "line_up"]
