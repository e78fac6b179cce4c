"""The ledger: what was read, and what was left out or merged on the way."""

import math

from ..metrics.definitions import Shape
from ..rows import Many, Part
from ..words import counted

BUSIEST = 10  # people
WITHDRAWN = "withdrew"  # a reason to be left out


class LeftOut(Part):
    reason: str  # such as "no score"
    rows: int


class Missing(Part):
    """People left out of one group because they have no score, or no decision."""

    attribute: str
    group: str
    people: int
    stratum: str | None = None  # None: in all of them together


class Merge(Part):
    """Spellings that were taken as one group."""

    attribute: str
    group: str
    spellings: Many[str]


class Note(Part):
    """Something that the reader of the report should know about how the table was read."""

    code: str
    message: str
    hint: str | None = None  # for the terminal
    attribute: str | None = None
    groups: Many[str] = []  # the groups that the message names


class Data(Part):
    name: str | None  # the file's name without its folder; None for a frame
    sha256: str  # of the file; for a frame, of its tally
    rows_read: int  # always rows_used plus the rows left out
    rows_used: int
    people: int  # differs from rows_used under --id and --count
    # Under --aggregate none, every count of `people` in a record is one of decisions.
    persons: int | None = None
    busiest: int | None = None  # the decisions on the ten who have the most
    left_out: Many[LeftOut] = []
    missing_scores: Many[Missing] = []
    missing_decisions: Many[Missing] = []
    unscored_by: dict[str, int] = {}  # by a challenger's column, people whom the first model has
    merges: Many[Merge] = []
    notes: Many[Note] = []
    score_digits: int | None = None  # significant digits kept, where scores were put on a grid
    classes: Many[str] = []
    shapes: dict[str, Shape] = {}  # by metric of an amount

    @property
    def units(self) -> tuple[str, str]:
        return ("decision", "decisions") if self.persons else ("person", "people")

    @property
    def audited(self) -> str:
        return counted(self.people, *self.units) + (
            f" on {counted(self.persons)}" if self.persons else ""
        )

    def rows_for(self, people: int) -> int:
        """So many rows are surely of that many people."""
        if not self.busiest or people < 2:
            return people
        return math.ceil(self.busiest * max((people - 1) / BUSIEST, 1)) + 1

    def less(self, people: int) -> "Data":
        """As if the table lacked them. Rows that are not one a person stay as they were."""
        rows = people if self.rows_used == self.people else 0
        left = {"rows_read": self.rows_read - rows, "rows_used": self.rows_used - rows}
        return self.model_copy(update={"people": self.people - people, **left})
