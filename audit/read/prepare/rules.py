"""What --only, --drop and --recode make of one column's values."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from ...errors import suggestion
from ...settings.model import Settings
from ...words import folded, group_key, listed, quoted
from ..cells import BLANKS, all_shown, shown
from ..roles import Role

_MOST_SHOWN = 20  # a column with more values may hold names
_MOST_KEPT = 1_000


def _key(text: str) -> str:
    return "" if folded(text) in BLANKS else group_key(text)


@dataclass
class ValueRules:
    """A value may be named by its text, its label in a statistical file, or its new name."""

    role: Role
    called: str  # in the report
    stated: dict[str, dict[str, str]]  # by option, then by key: each value as it was typed
    new_names: dict[str, str]  # by key
    _met: set[str] = field(default_factory=set)
    _examples: dict[str, str] = field(default_factory=dict)

    @property
    def filters(self) -> bool:
        return bool(self.stated["only"] or self.stated["drop"])

    def judge(self, text: str, labels: Mapping[str, str]) -> tuple[str | None, bool]:
        """The new name of a value that the column holds, if any, and whether its rows stay."""
        keys = [_key(text), *map(_key, filter(None, [labels.get(text)]))]
        self._met.update(key for key in keys if any(key in own for own in self.stated.values()))
        if len(self._examples) < _MOST_KEPT:
            self._examples.setdefault(keys[0], labels.get(text) or text.strip())
        new = next((self.new_names[key] for key in keys if key in self.new_names), None)
        names = {*keys} if new is None else {*keys, _key(new)}
        if new is not None and _key(new) not in self.new_names:
            self._met.add(_key(new))
        only, drop = self.stated["only"], self.stated["drop"]
        return new, bool((not only or names & only.keys()) and not names & drop.keys())

    @property
    def reason(self) -> str:
        """Why rows are left out."""

        def named(option: str) -> str:
            names = (quoted(v) if v else "blank" for v in self.stated[option].values())
            return listed(names, 12, "or")

        clauses = [f"is not {named('only')}"] * bool(self.stated["only"])
        clauses += [f"is {named('drop')}"] * bool(self.stated["drop"])
        return f"{self.called} {', or '.join(clauses)}"

    def unmatched(self) -> Iterator[str]:
        """For when the column has been read."""
        present = [value for value in self._examples.values() if value]
        can_list = 0 < len(present) <= _MOST_SHOWN
        has = f", which has {all_shown(sorted(present), _MOST_SHOWN)}" if can_list else ""
        for option, own in self.stated.items():
            for typed in (own[key] for key in own if key not in self._met):
                hint = suggestion(typed, present) if can_list else ""
                if "," in typed and all(_key(part) in self._examples for part in typed.split(",")):
                    hint = f" Give --{option} once for each value."
                yield (
                    f"{shown(typed)}, in --{option}, matches no value in column "
                    f"{shown(self.role.column)}{has}.{hint}"
                )


def rules_of(settings: Settings, read: list[Role]) -> list[ValueRules]:
    """In the order in which they leave rows out. A column that is not read needs no new names."""
    needed = {folded(c) for c in (*settings.only, *settings.drop, *(r.column for r in read))}
    found: dict[str, ValueRules] = {}
    for option in ("only", "drop", "recode"):
        for column, own in getattr(settings, option).items():
            if folded(column) not in needed:
                continue
            role = Role(f"prepared_{len(found)}", option, column)
            blank = ValueRules(
                role, settings.vocabulary.label(column), {"only": {}, "drop": {}, "recode": {}}, {}
            )
            rules = found.setdefault(folded(column), blank)
            rules.stated[option] = {_key(value): value for value in own}
            if option == "recode":
                rules.new_names = {_key(old): new for old, new in own.items()}
    return list(found.values())
