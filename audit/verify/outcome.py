"""What a verification found, and how far it went."""

from dataclasses import dataclass, field


@dataclass
class Outcome:
    differences: list[str] = field(default_factory=list)  # any one is a failure
    checked: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    earlier: str | None = None  # the earlier version that made the record
    changed_verdicts: list[str] = field(default_factory=list)  # by today's method; no failure
    own_functions: list[str] = field(default_factory=list)  # the user's, which no record holds

    @property
    def in_part(self) -> bool:
        """The audit cannot be made again as it was."""
        return bool(self.earlier or self.own_functions)
