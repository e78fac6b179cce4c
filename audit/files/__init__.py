"""All-or-nothing writes, and the one rule on what may be replaced."""

from .ownership import is_our_output, sealed
from .swap import recover
from .writing import SUPERSEDED, Earlier, Plan, write_file, write_folder

__all__ = [
    "SUPERSEDED",
    "Earlier",
    "Plan",
    "is_our_output",
    "recover",
    "sealed",
    "write_file",
    "write_folder",
]
