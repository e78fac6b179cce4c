"""Figures in; gaps, checks and ranked findings out, each with a stable code."""

from .findings import judge
from .ranking import ranked
from .status import gate_status

__all__ = ["gate_status", "judge", "ranked"]
