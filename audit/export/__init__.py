"""Export: the table that `apply` writes, with a decision for each row."""

from .decisions import write_with_decisions

__all__ = ["write_with_decisions"]
