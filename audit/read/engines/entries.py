"""What every engine hands to the ledger."""

from dataclasses import dataclass, field
from typing import Any

from ...errors import AuditError
from ...record.data import LeftOut, Note
from ..roles import Role
from ..values.coding import Coding

# Columns by role key, one entry a row, a person or a set of alike people. Beside the roles:
#   rows            how many rows the entry came from
#   weight_squares  the sum of its people's squared weights ("weight" is their total)
# and under --id:
#   <key>_highest   the highest code that is not blank, or −1 (<key> is the lowest)
#   no_id, weights_differ, unscored_rows
#   person          under --aggregate none, a number for the row's person
Entries = dict[str, Any]


@dataclass
class Coded:
    """A table whose values are clean, with nothing left out yet but totals rows."""

    entries: Entries
    codings: dict[Role, Coding]
    totals_rows: int = 0
    score_digits: int | None = None
    files: int = 1
    left_out: list[LeftOut] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)


def no_rows() -> AuditError:
    return AuditError("The table has its columns, but no rows. Check the export or the filter.")
