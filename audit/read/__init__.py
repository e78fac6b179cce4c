"""Read: a file, frame or relation in; clean, typed columns and a ledger out."""

from .describe import ColumnSummary, describe_columns
from .for_rules import read_for_decisions, scores_and_groups
from .formats.paths import find_files
from .reader import read
from .suggest import roles_in, suggested_settings
from .values.dates import readings_of
from .values.labels import label_key

__all__ = [
    "ColumnSummary",
    "describe_columns",
    "find_files",
    "label_key",
    "read",
    "read_for_decisions",
    "readings_of",
    "roles_in",
    "scores_and_groups",
    "suggested_settings",
]
