"""Codes with labels, as Stata and SPSS store them: which of the two a role reads."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ...errors import AuditError, flag
from ...settings.model import Settings
from ...settings.roles import Kind
from ...words import group_key
from ..cells import Column, cell_texts, decoded, shown
from ..roles import Role
from .labels import label_key, named_values, truth_of
from .non_answers import is_non_answer, says_not_known

Labels = Mapping[str, str]  # by code


def with_labels(role: Role, column: Column, labels: Labels, settings: Settings) -> Any:
    """Each value as its code or its label. Whichever of them an option names is the one kept."""
    if role.kind in (Kind.ID, Kind.AMOUNT):
        return column
    column = decoded(column)
    values = pc.unique(column).drop_null().sort()
    codes = cell_texts(values)
    present = {code: labels[code] for code in codes if labels.get(code, "").strip()}
    role.unknown.see(present.values())
    if role.is_number or role.bound or role.kind is Kind.DATE:
        blank = _not_numbers(role, present)
        role.unknown.see(blank)
        blanks = values.filter(pa.array([code in blank for code in codes], pa.bool_()))
        return pc.if_else(pc.is_in(column, blanks), None, column)
    if role.kind is Kind.STAGE:
        named = named_values(role, settings)[1]
        names: Labels = {
            code: text for code, text in _of_groups(role, present).items() if code not in named
        }
    else:
        names = _of_groups(role, present) if role.is_group else _of_answers(role, present, settings)
    role.unknown.see(code for code, label in names.items() if says_not_known(label, role.column))
    return pa.DictionaryArray.from_arrays(
        pc.index_in(column, values).combine_chunks(),
        pa.array([names.get(code, code) for code in codes], pa.string()),
        ordered=bool(names),
    )


def _not_numbers(role: Role, labels: Labels) -> set[str]:
    """Codes such as 99, "Refused", among real values."""
    stated = role.unknown.among(labels.values())
    return {
        code
        for code, label in labels.items()
        if label in stated or is_non_answer(label, role.column)
    }


def _of_groups(role: Role, labels: Labels) -> Labels:
    stated = set(map(group_key, role.unknown.values))
    return {code: label for code, label in labels.items() if group_key(code) not in stated}


def _of_answers(role: Role, labels: Labels, settings: Settings) -> Labels:
    meaning, named = named_values(role, settings)
    stated = set(map(label_key, role.unknown.values))
    # A label that is another value's code, as "1" for 0, is not taken to be named.
    by_label = named.keys() - set(map(label_key, labels))
    if by_label.intersection(map(label_key, labels.values())):
        by_code = stated | named.keys()
        return {code: label for code, label in labels.items() if label_key(code) not in by_code}
    for code, label in labels.items():
        if not named and {truth_of(code), truth_of(label)} == {truth_of("yes"), truth_of("no")}:
            raise AuditError(
                f"{role.title} has the code {code} labelled {shown(label)}, which says the "
                f"opposite. Name the {meaning} label with {flag(meaning)}."
            )
    return {
        code: label
        for code, label in labels.items()
        if label_key(code) not in named
        and (label_key(label) in stated or says_not_known(label, role.column))
    }
