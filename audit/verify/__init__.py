"""Check a record against its data, and a PDF against the record that it carries."""

from .outcome import Outcome
from .whole import verify

__all__ = ["Outcome", "verify"]
