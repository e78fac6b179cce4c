"""The last step of every way in: leave out what cannot be used, and account for each row."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Bools
from ..errors import AuditError
from ..metrics.cells import NOT_KNOWN, YES
from ..people import Absent, Factor, Grouping, People, missing_rows
from ..record.data import BUSIEST, WITHDRAWN, Data, LeftOut, Note
from ..settings.model import Settings
from ..settings.roles import ROLES, Kind
from ..words import CROSS, UNKNOWN, counted, folded, listed, quoted
from .cells import MISSING, all_shown, shown
from .chances import chances_of
from .derived import derive
from .engines.entries import Coded, Entries
from .engines.repeated_rows import disagreement_note, recurrence, settle
from .prepare import Preparation
from .roles import Role, unmatched_unknowns
from .tasks import ACTUAL, GIVEN, with_task
from .totals import check_counted_groups, check_summed_score
from .values.coding import MOST_GROUPS, Coding, recoded, tallied, too_many_values

MOST_INTERSECTIONS = 10_000
# From this many people on, a column in which nearly everyone differs is taken for names.
_ENOUGH_TO_TELL, _NEARLY_ALL = 12, 0.8


def account(
    coded: Coded, roles: Sequence[Role], steps: Preparation, name: str | None, sha256: str
) -> People:
    entries, codings, settings = coded.entries, coded.codings, steps.settings
    roles = [role for role in roles if role.part not in ("day", "time")]
    combined = settings.id is not None and not settings.keeps_each_row
    recurring = recurrence(entries, codings)
    disagree = settle(entries, codings) if combined else {}
    classes = with_task(coded, roles, settings)
    derived = derive(coded, roles, settings)
    if settings.count is not None:
        check_counted_groups(entries, codings)
    check_summed_score(entries, codings, coded.score_digits)
    left_out = [LeftOut(reason="totals row", rows=coded.totals_rows)] if coded.totals_rows else []
    left_out += [*steps.left_out, *coded.left_out]
    rows_read = _total(entries, "rows") + sum(part.rows for part in left_out)
    absent: dict[str, list[Absent]] = {o: [] for o in ROLES if ROLES[o].required}
    used = np.ones(_length(entries), bool)
    are_people = used.copy()  # whether or not they have a score or a decision
    for reason, lacking, unusable in _unusable(entries, roles):
        if (unusable := unusable & used).any():
            left_out.append(LeftOut(reason=reason, rows=_total(entries, "rows", unusable)))
            used &= ~unusable
            if lacking:
                absent[lacking] += _absent(entries, codings, unusable)
            else:
                are_people &= used
        if reason == "no id" and "weights_differ" in entries:
            _check_weights(_total(entries, "count", entries["weights_differ"] & used), settings)
    if not used.any():
        reasons = listed(f"{part.reason} ({part.rows:,})" for part in left_out)
        raise AuditError(f"Every row is left out: {reasons}. Check that the columns are right.")
    _check_blanks_are_not_noes(entries, codings)
    named = [coding for role, coding in codings.items() if not role.part]
    of_values = {note.message: note for coding in named for note in coding.notes}
    notes = [*steps.notes, *coded.notes, *of_values.values(), *derived]
    notes += unmatched_unknowns(roles)
    if coded.files > 1:
        message = f"The table was put together from {coded.files:,} files."
        notes.insert(0, Note(code="several_files", message=message))
    for role, mixed in disagree.items():
        if people := _total(entries, "count", mixed & used):
            notes.append(disagreement_note(role, people))
    unscored: dict[str, int] = {}
    only_theirs = 0
    if any(role.is_challenger for role in roles):
        unscored, only_theirs = _of_some_models(entries, roles, are_people)
    if unscored or only_theirs:
        lacks = [f"{quoted(name)} has no result for {counted(n)}" for name, n in unscored.items()]
        lacks += [f"{counted(only_theirs)} had a result only from a challenger"] * bool(only_theirs)
        message = f"Two models are compared on the people whom both scored: {listed(lacks, 21)}."
        notes.append(Note(code="scored_by_some", message=message))
    everyone = {key: own[are_people] for key, own in entries.items()} if settings.stage else None
    if not used.all():
        for key in entries:
            entries[key] = entries[key][used]
    if "unscored_rows" in entries and (rows := _total(entries, "unscored_rows")):
        message = (
            f"{counted(rows, 'row has', 'rows have')} no score, but the same person has one in "
            "another row. Such rows still tell the person's outcome and groups."
        )
        notes.append(Note(code="partly_scored", message=message))
    fields = _fields(entries, roles, codings, settings)
    attributes = fields.setdefault("attributes", ())
    _check_intersections(attributes)
    if "outcome" in entries and entries["outcome"].min() == NOT_KNOWN:
        message = f"No outcome in {quoted(settings.outcome or '')} is known."
        notes.append(Note(code="no_known_outcomes", message=message))
    columns = [(attribute.name,) for attribute in attributes]
    data = Data(
        name=name,
        sha256=sha256,
        rows_read=rows_read,
        rows_used=_total(entries, "rows"),
        people=_total(entries, "count"),
        left_out=left_out,
        missing_scores=missing_rows(absent["score"], columns),
        missing_decisions=missing_rows(absent["decision"], columns),
        unscored_by=unscored,
        merges=[merge for coding in named for merge in coding.merges],
        notes=notes,
        score_digits=coded.score_digits,
        classes=classes,
        **_of_persons(entries),
    )
    started = everyone and _people(data, everyone, _fields(everyone, roles, codings, settings))
    return replace(
        _people(data, entries, fields),
        rows=entries["rows"] if combined else None,
        started=started or None,
        inputs={"join": steps.joined.sha256} if steps.joined else {},
        recurrence=recurring,
        absent=absent,
    )


def _of_persons(entries: Entries) -> dict[str, Any]:
    if "person" not in entries:
        return {}
    rows = np.sort(np.bincount(entries["person"]))
    return {"persons": np.count_nonzero(rows), "busiest": int(rows[-BUSIEST:].sum())}


def _people(data: Data, entries: Entries, fields: dict[str, Any]) -> People:
    weight, squares = entries.get("weight"), entries.get("weight_squares")
    if (person := entries.get("person")) is not None:
        # Until more is known, a person's rows tell no more than one of them does.
        own = np.ones(len(person)) if weight is None else weight
        squares = own * np.bincount(person, own)[person]
    return People(
        data,
        count=entries.get("count"),
        weight=weight,
        weight_squares=weight**2 if weight is not None and squares is None else squares,
        person=person,
        **fields,
    )


def _fields(
    entries: Entries, roles: Sequence[Role], codings: Mapping[Role, Coding], settings: Settings
) -> dict[str, Any]:
    """The columns, under the fields of `People` that their roles declare."""
    fields: dict[str, Any] = {}
    for role in roles:
        if (into := role.declared.into) is None or role.part == "numbers":
            continue
        column = entries[role.key]
        if role.part == "words":
            column = _factor(role, codings[role], entries)
        elif role.kind in (Kind.GROUP, Kind.DATE):
            column = _grouping(role, codings[role], entries)
        elif role.is_challenger:
            fields.setdefault("further", {})[role.column] = column
            continue
        elif role.option == "decision":
            column = column == YES
        repeats = isinstance(getattr(settings, role.option), list | tuple | dict)
        fields[into] = (*fields.get(into, ()), column) if repeats else column
    fields["given"] = {r.column: entries[GIVEN + r.key] for r in roles if GIVEN + r.key in entries}
    fields["actual"] = entries.get(ACTUAL)
    if settings.task == "regression":  # no threshold applies, and no one is flagged
        fields |= {"score": None, "decision": np.zeros(_length(entries), bool)}
    if "chances" in fields:
        fields["chances"] = chances_of(fields["chances"], settings)
        nobody = Grouping(settings.group_columns[0], (), np.zeros(_length(entries), np.int8))
        fields.setdefault("attributes", (nobody,))
    if "stratum" in fields:
        fields["stratum"] = reduce(_crossed, fields["stratum"])
    if "stages" in fields:
        fields["stages"] += (entries["ending"],)
    return fields


def _factor(role: Role, coding: Coding, entries: Entries) -> Factor:
    words = _grouping(role, coding, entries)
    numbers = entries.get(role.key.replace("words", "numbers"))
    if role.edges or numbers is None or np.isnan(numbers).all():
        return Factor(words, None)
    # Among numbers, "NA" is a blank and no region.
    kept = np.array([folded(label) not in MISSING for label in words.labels], bool)
    return Factor(
        grouping_of(role, Coding(words.labels, [], len(kept)), words.codes, kept), numbers
    )


def _crossed(one: Grouping, other: Grouping) -> Grouping:
    """Each pair of values that someone has is a stratum."""
    known = (one.codes < len(one.labels)) & (other.codes < len(other.labels))
    pairs = one.codes[known].astype(np.int32) * len(other.labels) + other.codes[known]
    present = np.flatnonzero(np.bincount(pairs))
    if len(present) > MOST_GROUPS:
        raise AuditError(
            f"The columns of --within make {len(present):,} strata together, and can make "
            f"{MOST_GROUPS:,} at most. Give fewer, or keep a part of the table with --only."
        )
    codes = np.full(len(known), len(present), np.int16)
    codes[known] = present.searchsorted(pairs)
    places = zip(*np.divmod(present, len(other.labels)), strict=True)
    labels = tuple(f"{one.labels[a]}{CROSS}{other.labels[b]}" for a, b in places)
    return Grouping(f"{one.name}{CROSS}{other.name}", labels, codes)


def _length(entries: Entries) -> int:
    return len(next(iter(entries.values())))


def _total(entries: Entries, key: str, among: Bools | None = None) -> int:
    """The sum of a column which, where absent, is one for each entry."""
    if key in entries:
        return int(np.nansum(entries[key] if among is None else entries[key][among]))
    return _length(entries) if among is None else int(np.count_nonzero(among))


def _unusable(entries: Entries, roles: Sequence[Role]) -> Iterator[tuple[str, str | None, Bools]]:
    """Reasons to leave an entry out, each with what its people lack. The first is reported."""
    if "no_id" in entries:
        yield "no id", None, entries["no_id"]
    for key in ("count", "weight"):
        if key in entries:
            yield f"no {key}", None, np.isnan(entries[key])
            yield f"{key} of zero", None, entries[key] == 0
    if "withdrew" in entries:
        yield WITHDRAWN, "decision", entries["withdrew"]
    for role in roles:
        if role.declared.required and not role.is_challenger:
            yield f"no {role.option}", role.option, _is_blank(entries, role)


def _is_blank(entries: Entries, role: Role) -> Any:
    values = entries[role.key]
    return np.isnan(values) if role.kind is Kind.SCORE else values == NOT_KNOWN


def _of_some_models(
    entries: Entries, roles: Sequence[Role], are_people: Bools
) -> tuple[dict[str, int], int]:
    """By column, the people whom a challenger lacks but the first model has; and the reverse."""
    blank = {role: _is_blank(entries, role) for role in roles if role.declared.required}
    first = np.logical_or.reduce([own for role, own in blank.items() if not role.is_challenger])
    others = {role.column: own for role, own in blank.items() if role.is_challenger}
    only_theirs = are_people & first & ~np.logical_and.reduce(list(others.values()))
    lacking = {
        name: _total(entries, "count", are_people & own & ~first) for name, own in others.items()
    }
    unscored = {name: people for name, people in lacking.items() if people}
    return unscored, _total(entries, "count", only_theirs)


def _check_blanks_are_not_noes(entries: Entries, codings: Mapping[Role, Coding]) -> None:
    """A column of ticks and blanks would otherwise show everyone as flagged, or as positive."""
    for role in codings:
        if role.kind is Kind.YES_NO:
            codes = entries[role.key]
            only_yes = codes.min() == YES and _total(entries, "count", codes == NOT_KNOWN) > 0
            if only_yes and _total(entries, "count", codes == YES) >= _ENOUGH_TO_TELL:
                raise AuditError(
                    f"{role.title} says yes wherever it is not blank, and a blank is read as not "
                    "known. If a blank means no, fill the blanks with 0."
                )


def _check_weights(people: int, settings: Settings) -> None:
    if people:
        raise AuditError(
            f"Column {shown(settings.weight)} (--weight) differs between the rows of "
            f"{counted(people)}. Under --id, give all of a person's rows the same weight."
        )


def _absent(entries: Entries, codings: Mapping[Role, Coding], among: Bools) -> list[Absent]:
    roles = [r for r in codings if (r.is_group or r.kind is Kind.DATE) and not r.part]
    codes = {r.key: np.minimum(entries[r.key][among], len(codings[r].labels)) for r in roles}
    if not codes:
        return []
    people = entries["count"][among] if "count" in entries else 1
    mixes = pd.DataFrame(codes | {"people": people}).groupby(list(codes), as_index=False).sum()
    labels = {role: (*codings[role].labels, UNKNOWN) for role in roles}
    absent = []
    for *mix, size in mixes.to_numpy(int).tolist():
        named = {role: labels[role][code] for role, code in zip(roles, mix, strict=True)}
        groups = {role.column: label for role, label in named.items() if role.option == "group"}
        others = {role.option: label for role, label in named.items()}
        within = [label for role, label in named.items() if role.option == "within"]
        stratum = UNKNOWN if UNKNOWN in within else CROSS.join(within) or None
        absent.append(Absent(groups, others.get("date_column"), stratum, size))
    return absent


def _grouping(role: Role, coding: Coding, entries: Entries) -> Grouping:
    people = tallied(entries[role.key], coding.blank + 1, entries.get("count"))
    people = people[: len(coding.labels)]
    groups, known = np.count_nonzero(people), int(people.sum())
    if (
        role.is_group
        and not role.edges
        and known >= _ENOUGH_TO_TELL
        and groups > _NEARLY_ALL * known
    ):
        raise too_many_values(role, f"{groups:,} different values for {counted(known)}")
    return grouping_of(role, coding, entries[role.key], people > 0)


def grouping_of(role: Role, coding: Coding, codes: Any, kept: Bools) -> Grouping:
    """Only the kept labels, and one code for everyone who is not known."""
    labels = tuple(label for label, keep in zip(coding.labels, kept, strict=True) if keep)
    new = np.full(coding.blank + 1, len(labels))
    new[np.flatnonzero(kept)] = np.arange(len(labels))
    return Grouping(role.column, labels, recoded(codes, new))


def _check_intersections(attributes: tuple[Grouping, ...]) -> None:
    if np.prod([float(len(attribute.labels)) for attribute in attributes]) <= MOST_INTERSECTIONS:
        return
    known = np.logical_and.reduce([each.codes < len(each.labels) for each in attributes])
    joint = np.zeros(np.count_nonzero(known), np.int32)
    for attribute in attributes:
        joint = joint * len(attribute.labels) + attribute.codes[known]
        present = np.bincount(joint) > 0
        if np.count_nonzero(present) > MOST_INTERSECTIONS:
            raise AuditError(
                f"Columns {all_shown(each.name for each in attributes)} (--group) have over "
                f"{MOST_INTERSECTIONS:,} intersections. Audit fewer of them at a time."
            )
        joint = (np.cumsum(present, dtype=np.int32) - 1)[joint]
