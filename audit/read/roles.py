"""Which columns the settings ask for, and where they are in a table."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import combinations

from ..errors import AuditError, flag, suggestion
from ..record.data import Note
from ..settings.model import Settings
from ..settings.models import MODEL_OPTIONS
from ..settings.options import BY_DATE
from ..settings.roles import ROLES, Declaration, Kind, named_in
from ..settings.unknown import stated_for
from ..settings.values import Cutoff, cutoff
from ..words import folded, printable, quoted
from .cells import LONGEST_NAME, MISSING, all_shown, shown
from .unknowns import Unknowns, check_bare_codes, unknown_flag

_PARTS = {"numbers": Kind.NUMBER, "words": Kind.GROUP, "day": Kind.DATE, "time": Kind.NUMBER}
_OF_LABELS = (Kind.GROUP, Kind.YES_NO, Kind.TIER, Kind.CLASS, Kind.STAGE, Kind.FACTOR)
# One column may be both of a pair. That of TP, FP, FN and TN is both decision and outcome.
_SHARING = {("outcome", "decision"), ("decision", "stage"), ("ethnicity", "group")}


@dataclass(frozen=True)
class Role:
    """One use of one column."""

    key: str  # our own name for it, so that the user's names can never collide with ours
    option: str
    column: str  # as typed in the settings
    edges: tuple[float, ...] = ()
    splits_people: bool = False  # under --id, a person counts once for each of its values
    bound_as_typed: str = ""  # of an amount that is to be yes or no, such as ">=1000"
    as_labels: bool = False  # its numbers are codes
    part: str = ""  # one of `_PARTS`, where a column is read in two
    under_task: Kind | None = None  # what it holds in place of yes or no
    unknown: Unknowns = field(default_factory=Unknowns, compare=False)

    @property
    def declared(self) -> Declaration:
        return ROLES[self.option]

    @property
    def kind(self) -> Kind:
        return self.under_task or _PARTS.get(self.part, self.declared.kind)

    @property
    def is_challenger(self) -> bool:
        return self.option in MODEL_OPTIONS and self.key != self.option

    @property
    def bound(self) -> Cutoff | None:
        return cutoff(self.bound_as_typed) if self.bound_as_typed else None

    @property
    def is_group(self) -> bool:
        return self.kind is Kind.GROUP

    @property
    def is_number(self) -> bool:
        return self.kind in (Kind.SCORE, Kind.AMOUNT, Kind.NUMBER) or bool(self.edges)

    @property
    def is_coded(self) -> bool:
        return self.kind in (Kind.GROUP, Kind.YES_NO, Kind.TIER, Kind.CLASS, Kind.STAGE, Kind.DATE)

    def __str__(self) -> str:
        return f"column {shown(self.column)} ({flag(self.option)})"

    @property
    def title(self) -> str:
        return "C" + str(self)[1:]


def roles_of(settings: Settings, *, apart: str | None = None) -> list[Role]:
    edges = {folded(name): tuple(values) for name, values in settings.bins.items()}
    roles = []
    for option, declared in ROLES.items():
        under_task = _under_task(option, settings) if declared.kind is Kind.YES_NO else None
        kind = under_task or declared.kind
        first = 0 if getattr(settings, option) else 1  # where only challengers have one
        for index, column in enumerate(named_in(dict(settings), option), first):
            own, bare = stated_for(column, dict(settings))
            role = Role(
                f"{option}_{index}" if index else option,
                option,
                column,
                edges.get(folded(column), ()) if kind in (Kind.GROUP, Kind.FACTOR) else (),
                as_labels=edges.get(folded(column)) == (),
                splits_people=option == apart,
                bound_as_typed=_bound(option, settings) if kind is Kind.YES_NO else "",
                under_task=under_task,
                unknown=Unknowns(own, bare if kind in _OF_LABELS else []),
            )
            roles += _in_parts(role, settings)
    if not roles:
        raise AuditError("No column is named. Give --score or --decision, and --group.")
    for role in roles:
        if len(role.column) > LONGEST_NAME:
            raise AuditError(
                f"{role.title} has a name of over {LONGEST_NAME:,} characters. Shorten it."
            )
    if settings.id is not None and settings.count is not None:
        raise AuditError(
            "--id takes a row as part of one person, and --count as many people. Give one of them."
        )
    return roles


def _under_task(option: str, settings: Settings) -> Kind | None:
    if settings.task:
        return Kind.CLASS if settings.task == "multiclass" else Kind.SCORE
    return Kind.TIER if settings.tiers and option == "decision" else None


def _in_parts(role: Role, settings: Settings) -> list[Role]:
    parts = [""]
    if role.kind is Kind.FACTOR:
        parts = ["words"] if role.edges or role.as_labels else ["numbers", "words"]
    elif role.kind is Kind.DATE:
        by_date = settings.id is not None and settings.aggregate in BY_DATE
        parts = [""] * bool(settings.every) + ["day", "time"] * by_date
    return [replace(role, key=f"{role.key}_{part}", part=part) if part else role for part in parts]


def _bound(option: str, settings: Settings) -> str:
    named = settings.positive if option == "outcome" else settings.flagged * (not settings.stage)
    if len(named) == 1 and named[0].strip().startswith(tuple("<>≤≥")):
        with suppress(ValueError):
            cutoff(named[0])
            return named[0].strip()
    return ""


def check_unknown_codes(roles: Iterable[Role]) -> None:
    """For when the columns have been read, and each knows which values it met."""
    check_bare_codes({role.column: role.unknown for role in roles if role.unknown.bare})


def unmatched_unknowns(roles: Sequence[Role]) -> list[Note]:
    """Notes and not errors, as a code that is absent this quarter may be back in the next."""
    held = {(r.column, value) for r in roles for value in r.unknown.met | r.unknown.seen}
    # Among numbers and dates, "NA" is a blank before anything is matched.
    held |= {
        (role.column, value)
        for role in roles
        if role.is_number or role.kind is Kind.DATE
        for value in role.unknown.values
        if folded(value) in MISSING
    }
    groups = {role.column for role in roles if role.option == "group"}
    own = dict.fromkeys((role.column, value) for role in roles for value in role.unknown.own)
    bare = dict.fromkeys(value for role in roles for value in role.unknown.bare)
    idle = [
        (column, f"{unknown_flag(column, value)} matches no value in {quoted(column)}")
        for column, value in own
        if (column, value) not in held
    ] + [
        ("", f"--unknown {quoted(value)} matches no value that it can set aside")
        for value in bare
        if not any(value == found for _, found in held)
    ]
    return [
        Note(
            code="unknown_unmatched",
            message=f"{what}, so it changed nothing. Check its spelling.",
            attribute=column if column in groups else None,
        )
        for column, what in idle
    ]


def check_bins(settings: Settings, roles: Sequence[Role]) -> None:
    groups = [role.column for role in roles if role.is_group]
    for name in settings.bins:
        if folded(name) not in map(folded, groups):
            raise AuditError(
                f"--bins names {shown(name)}, which is no column of --group, --within, --explore "
                "or --control." + (suggestion(name, groups) or f" Add --group {shown(name)}.")
            )


def locate(roles: Sequence[Role], names: Sequence[str]) -> list[int]:
    """The position of each role's column, whatever its case and spacing."""
    positions = [_positions(role, names)[0] for role in roles]
    for (one, here), (other, there) in combinations(zip(roles, positions, strict=True), 2):
        if here == there and not (_may_share(one, other) or _may_share(other, one)):
            raise AuditError(
                f"Column {shown(names[here])} is given as both {flag(one.option)} and "
                f"{flag(other.option)}. Name a different column for one of them."
            )
    return positions


def twins(roles: Sequence[Role], names: Sequence[str]) -> list[tuple[Role, int]]:
    """Further columns of a role's name. They leave no doubt if they hold the same values."""
    return [(role, position) for role in roles for position in _positions(role, names)[1:]]


def twins_differ(role: Role, names: Sequence[str]) -> AuditError:
    found = _positions(role, names)
    return AuditError(
        f"{len(found)} columns are called {shown(role.column)} (columns "
        f"{' and '.join(str(index + 1) for index in found)}) and their values differ, so "
        f"{flag(role.option)} could mean either. Rename or remove all but one."
    )


def not_plain(role: Role) -> AuditError:
    return AuditError(f"{role.title} holds lists or records. Name a plain column.")


def _may_share(one: Role, other: Role) -> bool:
    if (one.option, other.option) in _SHARING:
        return one.option != "outcome" or not other.under_task
    if one.part and (one.option, one.column) == (other.option, other.column):
        return True
    if one.declared.kind is Kind.FACTOR:
        if (one.option, other.option) == ("control", "score"):
            return True
        return other.declared.kind in (Kind.GROUP, Kind.FACTOR) and one.option != other.option
    if one.kind is Kind.SCORE:
        return bool(other.edges)  # a rule on age can be audited by age band
    return one.declared.kind is Kind.DATE and other.is_group


def _positions(role: Role, names: Sequence[str]) -> list[int]:
    alike = [index for index, name in enumerate(names) if folded(name) == folded(role.column)]
    found = [index for index in alike if names[index].strip() == role.column.strip()] or alike
    if not found:
        present = [printable(name) for name in names if name.strip()]
        raise AuditError(
            f"There is no {role}.{suggestion(role.column, present)} "
            + (f"The columns are {all_shown(present, 30)}." if present else "The table is empty.")
        )
    return found
