"""The last stage that sees rows. After it, any threshold's counts are a binary search."""

from .build import build_tally
from .scores import Scores
from .tally import Attribute, Tally

__all__ = ["Attribute", "Scores", "Tally", "build_tally"]
