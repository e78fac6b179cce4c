"""Under --id, rows that are not combined: a person's first or last, or each on its own."""

import numpy as np

from ...arrays import Codes
from ...errors import AuditError
from ...record.data import LeftOut, Note
from ...words import counted
from .entries import Coded, Entries


def each_as_a_decision(entries: Entries, person: Codes, people: int) -> None:
    entries |= {"person": person, "no_id": person == people}


def only_first_or_last(coded: Coded, person: Codes, people: int, which: str) -> Codes:
    """Leave the rows at each person's first or last moment, and return whose they are."""
    entries = coded.entries
    role = next(role for role in coded.codings if role.part == "day")
    day, undated = entries.pop(role.key), coded.codings.pop(role).blank
    if (day == undated).all():
        raise AuditError(f"{role.title} has no date, so no row is known to be anyone's {which}.")
    sign = 1 if which == "first" else -1
    time = np.nan_to_num(entries.pop("date_column_time"))
    kept = np.ones(len(person), bool)
    for moment in (np.where(day == undated, np.inf, sign * day.astype(float)), sign * time):
        earliest = np.full(people + 1, np.inf)
        np.minimum.at(earliest, person[kept], moment[kept])
        kept &= moment == earliest[person]
    kept |= person == people
    if dropped := int(np.count_nonzero(~kept)):
        coded.left_out.append(LeftOut(reason=f"not the person's {which}", rows=dropped))
    if unsure := len(np.unique(person[~kept & (day == undated)])):
        message = f"Rows with no date were passed over for {counted(unsure)} with a dated row."
        coded.notes.append(Note(code="undated_rows", message=message))
    if tied := int(np.count_nonzero(np.bincount(person[kept])[:people] > 1)):
        message = (
            f"For {counted(tied)}, the dates do not tell which of several rows came {which}. "
            "Those rows are combined, by the mean of their scores."
        )
        coded.notes.append(Note(code="tied_dates", message=message))
    entries |= {key: column[kept] for key, column in entries.items()}
    return person[kept]
