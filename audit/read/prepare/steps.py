"""The steps for one audit, and their account in the ledger."""

from collections import Counter
from collections.abc import Sequence

from ...errors import AuditError
from ...record.data import LeftOut, Note
from ...settings.model import Settings
from ...words import counted, folded, listed, quoted
from ..cells import shown
from ..roles import Role
from .joined import load_joined
from .rules import rules_of

_MOST_NAMED = 30


class Preparation:
    """Rows are joined, then recoded, then filtered. Whichever engine does so counts them here.

    Settings that were written for another table are not `strict`: a value may be absent.
    """

    def __init__(self, settings: Settings, roles: list[Role], *, strict: bool = True) -> None:
        self.settings, self.strict = settings, strict
        self.rules = rules_of(settings, roles)
        read = [role.column for role in (*roles, *(each.role for each in self.rules))]
        self.joined = None if settings.join is None else load_joined(settings, read)
        theirs = set(map(folded, self.joined.columns)) if self.joined else set()
        self.wanted = [column for column in read if folded(column) not in theirs]
        self.wanted += [self.joined.own_key.column] if self.joined else []
        self.start()

    def __bool__(self) -> bool:
        return bool(self.rules or self.joined)

    def start(self) -> None:
        self.dropped: Counter[str] = Counter()
        self.kept = self.unmatched = 0  # of the rows that stay
        self.matched = False  # any row

    def names_with_joined(self, own: Sequence[str]) -> list[str]:
        theirs = list(self.joined.columns) if self.joined else []
        if both := [name for name in theirs if folded(name) in map(folded, own)]:
            raise AuditError(
                f"Column {shown(both[0])} is in both the table and that of --join, so either could "
                "be meant. Rename or remove one."
            )
        return [*own, *theirs]

    def check(self) -> None:
        """For when every row has been seen."""
        if self.joined and not self.matched and (self.kept or self.dropped.total()):
            raise AuditError(
                f"No key in column {shown(self.joined.own_key.column)} is in the table of --join. "
                "Check --on, and that both tables write their keys alike."
            )
        if self.strict and (errors := [e for each in self.rules for e in each.unmatched()]):
            raise AuditError(" ".join(errors[:3]))
        if self.dropped.total() and not self.kept:
            reasons = listed(f"{part.reason} ({part.rows:,})" for part in self.left_out)
            raise AuditError(f"Every row is left out: {reasons}. Check --only and --drop.")

    @property
    def left_out(self) -> list[LeftOut]:
        reasons = (each.reason for each in self.rules if self.dropped[each.reason])
        return [LeftOut(reason=reason, rows=self.dropped[reason]) for reason in reasons]

    @property
    def notes(self) -> list[Note]:
        notes = [self._of_join()] if self.joined else []
        for each in self.rules:
            column, typed = each.role.column, each.stated["recode"]
            changes = (
                f"{_value(typed[key])} as {_value(new)}" for key, new in each.new_names.items()
            )
            if typed:
                message = (
                    f"In {quoted(column)}, values were read anew: {listed(changes, _MOST_NAMED)}."
                )
                names = [*filter(None, each.new_names.values())]
                notes.append(Note(code="recoded", message=message, attribute=column, groups=names))
            if each.filters and not self.dropped[each.reason]:
                message = f"Rows were to be left out where {each.reason}, and there were none."
                notes.append(Note(code="nothing_left_out", message=message))
            notes += [Note(code="value_unmatched", message=text) for text in each.unmatched()]
        return notes

    def _of_join(self) -> Note:
        assert self.joined is not None
        joined, plain = self.joined, not (self.settings.id or self.settings.count)
        units = ("person has", "people have") if plain else ("row has", "rows have")
        names = listed(map(self.settings.vocabulary.column, joined.columns))
        message = (
            f"{names} came from {quoted(joined.name) if joined.name else 'a second table'}, "
            f"matched on {quoted(joined.own_key.column)}. "
        )
        if self.unmatched:
            message += (
                f"{counted(self.unmatched, *units)} no match there, so "
                f"{'those are' if len(joined.columns) > 1 else 'that is'} not known for them."
            )
        else:
            message += "Every row has a match."
        return Note(code="joined", message=message)


def _value(text: str) -> str:
    return quoted(text) if text else "a blank"
