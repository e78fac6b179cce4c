"""Tiers, classes and amounts are kept beside the yes or no that every audit counts by."""

import numpy as np

from ..errors import AuditError
from ..metrics.cells import NO, NOT_KNOWN, YES
from ..record.data import Note
from ..settings.model import Settings
from ..settings.roles import Kind
from ..words import listed, quoted
from .cells import all_shown, shown
from .engines.entries import Coded
from .roles import Role
from .values.coding import recoded
from .values.groups import natural_order
from .values.labels import label_key
from .values.non_answers import says_not_known

ACTUAL, GIVEN = "actual", "given_"  # a key of the entries, and a prefix to a role's key
_LARGEST = 1e50  # its fourth power must be a number


def with_task(coded: Coded, roles: list[Role], settings: Settings) -> list[str]:
    """Changes the entries, and returns the classes."""
    if settings.task == "multiclass":
        return _with_classes(coded, settings)
    if settings.task:
        _with_amounts(coded, roles, settings)
    for role in (role for role in roles if role.kind is Kind.TIER):
        tier = coded.entries[GIVEN + role.key] = coded.entries[role.key]
        coded.entries[role.key] = recoded(tier, [YES, *[NO] * (len(settings.tiers) - 1), NOT_KNOWN])
    return []


def _with_amounts(coded: Coded, roles: list[Role], settings: Settings) -> None:
    entries = coded.entries
    for role in (role for role in roles if role.kind is Kind.SCORE):
        values = entries[role.key]
        if max(np.fmax.reduce(values), -np.fmin.reduce(values)) > _LARGEST:
            raise AuditError(f"{role.title} has an amount of over {_LARGEST:g}. Check its values.")
        if role.option == "score":
            entries[GIVEN + role.key] = values
    if settings.outcome is None:
        return
    actual = entries[ACTUAL] = entries["outcome"]
    entries["outcome"] = (YES + np.isnan(actual)).astype(np.int8)
    column = f"Column {shown(settings.outcome)} (--outcome)"
    if np.isnan(highest := np.fmax.reduce(actual)):
        raise AuditError(
            f"{column} has no known value. To compare the amounts alone, leave it out."
        )
    if highest == 1 and not np.nan_to_num(actual * (1 - actual)).any():
        raise AuditError(f"{column} has only 0 and 1, which is yes or no. Leave out --task.")


def _with_classes(coded: Coded, settings: Settings) -> list[str]:
    """One list for all the columns. A decision is then a yes where it is right."""
    entries = coded.entries
    labels = {role: own.labels for role, own in coded.codings.items() if role.kind is Kind.CLASS}
    outcome, *decisions = labels
    given = {label_key(label): label for role in decisions for label in labels[role]}
    true = {label_key(label): label for label in labels[outcome]}
    if unknown := [
        k for k in true if k not in given and k != "none" and says_not_known(k, outcome.column)
    ]:
        names = listed(quoted(true.pop(key)) for key in unknown)
        message = f"In {quoted(outcome.column)}, {names} counted as not known."
        coded.notes.append(Note(code="taken_as_unknown", message=message))
    for role in decisions:
        if not true.keys() & set(map(label_key, labels[role])):
            raise AuditError(
                f"{role.title} has {all_shown(labels[role], 4) or 'no value'}, and {outcome} has "
                f"{all_shown(true.values(), 4) or 'none'}. They share no class. Name them alike, "
                "as with --recode."
            )
    spelled = given | true
    codes = {key: code for code, key in enumerate(sorted(spelled, key=natural_order))}
    for role, own in labels.items():
        new = [codes.get(label_key(label), len(codes)) for label in own]
        key = ACTUAL if role is outcome else GIVEN + role.key
        entries[key] = recoded(entries[role.key], [*new, len(codes)])
    entries["outcome"] = recoded(entries[ACTUAL], [*[YES] * len(codes), NOT_KNOWN])
    for role in decisions:
        own_class = entries[GIVEN + role.key]
        right = (own_class == entries[ACTUAL]).astype(np.int8)
        entries[role.key] = np.where(own_class == len(codes), np.int8(NOT_KNOWN), right)
    return [spelled[key] for key in codes]
