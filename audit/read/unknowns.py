"""The values of --unknown that bear on one column, and which of them the column holds."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from ..errors import AuditError
from ..settings.shell import command_line
from ..words import group_key, listed
from .cells import all_shown, shown

_WORD = re.compile(r"[^\W\d_]{3}")


@dataclass(frozen=True)
class Unknowns:
    own: list[str] = field(default_factory=list)  # given as COLUMN=VALUE
    bare: list[str] = field(default_factory=list)
    met: set[str] = field(default_factory=set)  # filled in as the column is read
    seen: set[str] = field(default_factory=set)  # held too, though perhaps not known in any case

    @property
    def values(self) -> list[str]:
        return [*self.own, *self.bare]

    def among(self, texts: Iterable[str], key: Callable[[str], str] = group_key) -> set[str]:
        """Those of the column's texts that are stated to be unknown."""
        stated = set(map(key, self.values))
        found = {text for text in texts if key(text) in stated} if stated else set()
        keys = set(map(key, found))
        self.met.update(value for value in self.values if key(value) in keys)
        return found

    def see(self, texts: Iterable[str], key: Callable[[str], str] = group_key) -> None:
        keys = set(map(key, texts)) if self.values else set()
        self.seen.update(value for value in self.values if key(value) in keys)


def check_bare_codes(by_column: Mapping[str, Unknowns]) -> None:
    """A word means the same in any column. The code 5 may be "withdrawn" here and "White" there."""
    for code in dict.fromkeys(value for each in by_column.values() for value in each.bare):
        columns = [column for column, each in by_column.items() if code in each.met]
        if len(columns) > 1 and not _WORD.search(code):
            fixes = listed((unknown_flag(column, code) for column in columns), last="or")
            raise AuditError(
                f"--unknown {shown(code)} matches a value in columns {all_shown(columns)}, and a "
                f"code may mean something else in each. In its place, give {fixes}, once for each "
                "column in which it means not known."
            )


def unknown_flag(column: str, value: str) -> str:
    """The option that sets this value aside, as it is typed in a shell."""
    return command_line(["--unknown", f"{column}={value}"])
