"""The entries of --unknown: COLUMN=VALUE for one column, or a bare value.

They are stored as typed. Which kind an entry is depends on the columns that the settings name,
because a value may hold "=" itself, as ">=65" does.
"""

import re
from collections.abc import Mapping
from typing import Any

from ..errors import AuditError, flag, suggestion
from ..words import folded, listed, quoted
from .roles import ROLES, Kind, named_in

ByName = Mapping[str, Any]  # settings by name, as a record stores them

COLUMN_ROLES = tuple(ROLES)
_REFUSE_UNKNOWN = tuple(name for name, role in ROLES.items() if role.kind in (Kind.ID, Kind.AMOUNT))
_TAKE_UNKNOWN = tuple(name for name in ROLES if name not in _REFUSE_UNKNOWN)
_SEEMS_A_COLUMN = re.compile(r"([^=]*[^\W\d_][^=]*)(?<![<>!])=")  # not ">=65" or "9=Refused"


def stated_for(column: str, options: ByName) -> tuple[list[str], list[str]]:
    """The values that are given for this column, and the bare ones."""
    split = [_split(entry, options) for entry in options.get("unknown") or ()]
    return (
        [value for named, value in split if named == column],
        [value for named, value in split if named is None],
    )


def check(options: ByName) -> None:
    """Refuse an entry for a column that is not read, or that cannot have unknown values."""
    usable = _columns(options, _TAKE_UNKNOWN)
    for entry in options["unknown"]:
        column, _ = _split(entry, options)
        if column is None and (typed := _SEEMS_A_COLUMN.match(entry)):
            raise AuditError(
                f'--unknown names the column "{typed[1]}", which is not among those that are read: '
                f"{listed(map(quoted, usable), 12)}.{suggestion(typed[1], usable)} If all of "
                f'"{entry}" is a value, put its column and "=" before it.'
            )
        if column is not None and column not in usable:
            role = next(role for role in _REFUSE_UNKNOWN if options.get(role) == column)
            raise AuditError(
                f'--unknown cannot be given for "{column}", the column of {flag(role)}. Leave '
                "those cells blank, and their rows are left out."
            )


def carried_over(earlier: ByName, now: ByName) -> list[str]:
    """An earlier audit's entries for the columns read now. A score or outcome may be renamed."""
    renamed = {earlier.get(role): now[role] for role in ("score", "outcome") if now.get(role)}
    read_now = {folded(column) for column in _columns(now, _TAKE_UNKNOWN)}
    kept = []
    for entry in earlier.get("unknown") or ():
        column, value = _split(entry, earlier)
        if column is None:
            kept.append(entry)
        else:
            names = dict.fromkeys((column, renamed.get(column, column)))
            kept += [f"{name}={value}" for name in names if folded(name) in read_now]
    return kept


def _columns(options: ByName, roles: tuple[str, ...]) -> list[str]:
    return [column for role in roles for column in named_in(options, role)]


def _split(entry: str, options: ByName) -> tuple[str | None, str]:
    """The column, as the settings spell it, and the value. A column's name may hold "=" too."""
    columns = _columns(options, COLUMN_ROLES)
    for equals in re.finditer("=", entry):
        name = entry[: equals.start()]
        if alike := [column for column in columns if folded(column) == folded(name)]:
            return name if name in alike else alike[0], entry[equals.end() :].strip()
    return None, entry
