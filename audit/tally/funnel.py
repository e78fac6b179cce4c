"""Everyone who started a process of several steps, by their groups and their way through it."""

from dataclasses import dataclass

from ..arrays import Codes, Floats
from ..people import Grouping


@dataclass(frozen=True)
class Funnel:
    """A row for each mix of groups, stratum and results that someone has."""

    groups: dict[str, Grouping]  # by attribute
    stratum: Grouping | None
    results: Codes  # a column for each step, and a last one from end to end
    mass: Floats
