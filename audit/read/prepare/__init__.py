"""Join, recode and filter a table's raw cells, before any of them is read for its role."""

from .steps import Preparation

__all__ = ["Preparation"]
