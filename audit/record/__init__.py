"""The frozen, versioned result of an audit."""

from .files import RECORD_NAME, read_record, record_bytes, record_file
from .lookup import Lookup
from .record import FORMAT_VERSION, Finding, Record

__all__ = [
    "FORMAT_VERSION",
    "RECORD_NAME",
    "Finding",
    "Lookup",
    "Record",
    "read_record",
    "record_bytes",
    "record_file",
]
