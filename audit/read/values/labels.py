"""Outcomes and decisions: which values mean yes. Words are never guessed at."""

import re
from collections.abc import Collection, Iterable

import numpy as np

from ...errors import AuditError, flag, suggestion
from ...metrics.cells import NO, NOT_KNOWN, YES
from ...record.data import Note
from ...settings.model import Settings
from ...words import folded, listed, quoted
from ..cells import MISSING, all_shown, cell_text, shown
from ..roles import Role
from ..total_words import about_the_sum, reads_like_total
from .coding import Coding, Distinct
from .groups import natural_order
from .non_answers import says_not_known

MOST_VALUES = 50
_MOST_SHOWN = 12  # a column with more values may hold names
_TRUTH = dict.fromkeys(("1", "true", "yes", "y"), YES) | dict.fromkeys(
    ("0", "false", "no", "n"), NO
)
_LETTERS = {"t": YES, "f": NO}  # as PostgreSQL and R write them; among other words, mere letters
_SIGNS = {"1": YES, "-1": NO}  # as margin classifiers write them; beside 0, -1 is a third value


def label_key(value: str) -> str:
    text = folded(value)
    whole = re.fullmatch(r"[+-]?\d{1,15}([.,]0*)?", text) and not re.search(r"[1-9][.,]000$", text)
    if whole or re.fullmatch(r"0e-\d\d?|\d[.,]0+e[+-]0+", text):  # 0E-10 is a DECIMAL's zero
        return cell_text(float(text.replace(",", ".")))
    return "1" if text == "1.000" else text


def truth_of(value: str) -> int | None:
    return _TRUTH.get(label_key(value))


def named_values(role: Role, settings: Settings) -> tuple[str, dict[str, str]]:
    """The option that names the values which mean yes, and those values by their keys."""
    name = "positive" if role.option == "outcome" else "flagged"
    return name, {label_key(label): label for label in getattr(settings, name)}


def code_labels(role: Role, distinct: Distinct, settings: Settings) -> Coding:
    meaning, named = named_values(role, settings)
    option = flag(meaning)
    present = sorted(distinct.present(), reverse=True)
    spelled = {label_key(value): value.strip() for value in present}
    values = sorted(spelled.keys() - _not_known(role, spelled, named, option), key=natural_order)
    if settings.count is not None:
        _check_no_total(role, distinct)
    if cells := _confusion_cells(role, values, named, settings):
        all_codes = [cells.get(label_key(value), NOT_KNOWN) for value in distinct.values]
        return Coding(("no", "yes"), all_codes, NOT_KNOWN)
    truth = _LETTERS if values and set(values) <= _LETTERS.keys() else _TRUTH
    if "-1" in values and set(values) <= _SIGNS.keys():
        truth = _SIGNS
    if role.option == "decision" and settings.challengers and set(values) <= truth.keys():
        named = {key: named[key] for key in named if key in truth}  # another model has the words
    notes = []
    if all(key in truth for key in [*values, *named]):
        positive = {truth[key] for key in named} or {YES}
        codes = {key: YES if truth[key] in positive else NO for key in values}
    else:
        if not set(values) <= truth.keys():
            # "None" is an answer beside "Minor" and "Major", as "-" is beside "+".
            answers = {"none", "-", "–"} if "+" in values else {"none"}
            stated = map(label_key, role.unknown.own)
            values += sorted(answers.intersection(spelled).difference(values, stated))
        _check(role, {key: spelled[key] for key in values}, named, option, meaning)
        codes = {key: YES if key in named else NO for key in values}
        if len(others := [spelled[key] for key in values if key not in named]) > 1:
            shown_others = listed(map(quoted, others), _MOST_SHOWN)
            message = f"In {quoted(role.column)}, {shown_others} all counted as no."
            notes.append(Note(code=f"several_{role.option}_values", message=message))
    all_codes = [codes.get(label_key(value), NOT_KNOWN) for value in distinct.values]
    return Coding(("no", "yes"), all_codes, NOT_KNOWN, notes=notes)


def _confusion_cells(
    role: Role, values: list[str], named: dict[str, str], settings: Settings
) -> dict[str, int]:
    """TP, FP, FN and TN tell both the decision and the outcome."""
    found = [
        re.fullmatch(r"([tf])(?:rue|alse)?[ _-]?([pn])(?:os|eg)?(?:[ia]tives?)?", v) for v in values
    ]
    if values and all(found) and not named:
        yes = ("tp", "fn") if role.option == "outcome" else ("tp", "fp")
        return {cell[0]: YES if cell[1] + cell[2] in yes else NO for cell in found if cell}
    shared = (
        folded(role.column) == folded(settings.decision or "") == folded(settings.outcome or "")
    )
    stated = [set(map(label_key, own)) for own in (settings.flagged, settings.positive)]
    if shared and not (named and stated[0] != stated[1]):
        raise AuditError(
            f"Column {shown(role.column)} is given as both --outcome and --decision. That takes "
            "the values TP, FP, FN and TN, or else different values for --positive and --flagged."
        )
    return {}


def _not_known(role: Role, keys: Iterable[str], named: dict[str, str], option: str) -> set[str]:
    own = set(map(label_key, role.unknown.own))
    if both := own & named.keys():
        raise AuditError(
            f"{shown(named[min(both)])} in {role} is given to both {option} and --unknown. Give "
            "it to one of them."
        )
    others = set(keys) - named.keys()
    missing = {key for key in others if key in MISSING or says_not_known(key, role.column)}
    role.unknown.see(missing, label_key)
    # A bare --unknown 0 may be meant for a group column, and must not take an outcome's zeros.
    plain = _TRUTH.keys() | _LETTERS.keys()
    stated = role.unknown.among(others - missing - (plain - own), label_key)
    if not set(keys) - missing - stated <= plain:
        role.unknown.among(others & plain, label_key)  # among other codes, 0 may well be meant
    return missing | stated


def _check_no_total(role: Role, distinct: Distinct) -> None:
    """Beside "Hired" and "Rejected", the rows for "All" would count as not hired."""
    everyone = distinct.people.sum()
    for value, people in zip(distinct.values, distinct.people, strict=True):
        if (
            about_the_sum(people, everyone - people)
            and np.count_nonzero(distinct.people) > 2
            and reads_like_total(value)
        ):
            raise AuditError(
                f"{role.title} has {shown(value)} for about as many people as all its other "
                "values, so those rows look like totals. Remove them, or reword the value if it "
                "is data."
            )


def _other_tasks(role: Role, values: Collection[str]) -> str:
    if len(values) > _MOST_SHOWN and sum(any(map(str.isalpha, key)) for key in values) < 3:
        where = "name them with --score, and " * (role.option == "decision")
        return f" For amounts, {where}give --task regression; for classes, --task multiclass."
    ranked = ", or rank them with --tiers" * (role.option == "decision")
    return f" For several classes, give --task multiclass{ranked}."


def _check(
    role: Role, values: dict[str, str], named: dict[str, str], option: str, meaning: str
) -> None:
    if len(values) > (MOST_VALUES if named else _MOST_SHOWN):
        raise AuditError(
            f"{role.title} has {len(values):,} different values, where two are needed. Check that "
            f"it is the right column.{_other_tasks(role, values)}"
        )
    has = f"{len(values)} values" if len(values) != 1 else "one value"
    if 0 < len(values) <= _MOST_SHOWN:
        has += f" ({all_shown(values.values(), _MOST_SHOWN)})"
    if not named:
        trouble = "it needs two" if len(values) > 2 else "only 0/1, true/false and yes/no are plain"
        raise AuditError(
            f"{role.title} has {has}; {trouble}. Name the {meaning} one with {option}."
            + _other_tasks(role, values) * (len(values) > 2)
        )
    for key, label in named.items():
        if key not in values:
            raise AuditError(
                f"{option} {shown(label)} matches nothing in {role}, which has {has}."
                + (suggestion(label, values.values()) or f" Give one of its values to {option}.")
            )
