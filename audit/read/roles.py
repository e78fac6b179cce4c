"""Which columns the settings ask for, and where they are in a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from ..errors import AuditError, flag, suggestion
from ..settings.model import Settings
from ..words import folded, printable
from .cells import all_shown, shown

_SINGLE = ("score", "outcome", "decision", "id", "count", "weight", "within", "date_column")


@dataclass(frozen=True)
class Role:
    """One use of one column."""

    key: str  # our own name for it, so that the user's names can never collide with ours
    option: str
    column: str  # as typed in the settings
    edges: tuple[float, ...] = ()
    splits_people: bool = False  # under --id, a person counts once for each of its values

    @property
    def is_group(self) -> bool:
        return self.option in ("group", "within")

    @property
    def is_number(self) -> bool:
        return self.option in ("score", "count", "weight") or bool(self.edges)

    @property
    def is_coded(self) -> bool:
        return self.is_group or self.option in ("outcome", "decision", "date_column")

    def __str__(self) -> str:
        return f"column {shown(self.column)} ({flag(self.option)})"

    @property
    def title(self) -> str:
        return "C" + str(self)[1:]


def roles_of(settings: Settings, *, by_period: bool = False) -> list[Role]:
    edges = {folded(name): tuple(values) for name, values in settings.bins.items()}
    named = [(option, option, getattr(settings, option)) for option in _SINGLE]
    named += [(f"group_{index}", "group", name) for index, name in enumerate(settings.group)]
    roles = [
        Role(
            key,
            option,
            name,
            edges.get(folded(name), ()) if option in ("group", "within") else (),
            splits_people=by_period and option == "date_column",
        )
        for key, option, name in named
        if name is not None
    ]
    if not roles:
        raise AuditError("No column is named. Give --score or --decision, and --group.")
    if settings.id is not None and settings.count is not None:
        raise AuditError(
            "--id takes a row as part of one person, and --count as many people. Give one of them."
        )
    return roles


def check_bins(settings: Settings, roles: Sequence[Role]) -> None:
    groups = [role.column for role in roles if role.is_group]
    for name in settings.bins:
        if folded(name) not in map(folded, groups):
            raise AuditError(
                f"--bins names {shown(name)}, which is not a --group or --within column."
                + (suggestion(name, groups) or f" Add --group {shown(name)}.")
            )


def locate(roles: Sequence[Role], names: Sequence[str]) -> list[int]:
    """The position of each role's column, whatever its case and spacing."""
    positions = [_position(role, names) for role in roles]
    for (one, here), (other, there) in combinations(zip(roles, positions, strict=True), 2):
        if here == there and not (_may_share(one, other) or _may_share(other, one)):
            raise AuditError(
                f"Column {shown(names[here])} is given as both {flag(one.option)} and "
                f"{flag(other.option)}. Name a different column for one of them."
            )
    return positions


def _may_share(one: Role, other: Role) -> bool:
    if one.option == "score":
        return bool(other.edges)  # a rule on age can be audited by age band
    return one.option == "date_column" and other.is_group


def _position(role: Role, names: Sequence[str]) -> int:
    alike = [index for index, name in enumerate(names) if folded(name) == folded(role.column)]
    found = [index for index in alike if names[index].strip() == role.column.strip()] or alike
    if not found:
        present = [printable(name) for name in names if name.strip()]
        raise AuditError(
            f"There is no {role}.{suggestion(role.column, present)} "
            + (f"The columns are {all_shown(present, 30)}." if present else "The table is empty.")
        )
    if len(found) > 1:
        raise AuditError(
            f"{len(found)} columns are called {shown(role.column)} (columns "
            f"{' and '.join(str(index + 1) for index in found)}), so {flag(role.option)} could "
            "mean either. Rename or remove all but one."
        )
    return found[0]
