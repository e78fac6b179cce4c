"""All-or-nothing writes, and the one rule on what may be replaced."""

from .keeping import SUPERSEDED
from .ownership import SINGLE, is_our_output, sealed
from .swap import recover
from .writing import Earlier, Plan, write_file, write_folder

__all__ = [
    "SINGLE",
    "SUPERSEDED",
    "Earlier",
    "Plan",
    "is_our_output",
    "recover",
    "sealed",
    "write_file",
    "write_folder",
]
