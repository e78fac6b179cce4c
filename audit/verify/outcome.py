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
