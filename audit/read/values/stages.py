"""A step of a process: who passed it, who failed it, and who withdrew."""

import re

from ...errors import AuditError
from ...metrics.cells import NO, NOT_KNOWN, YES
from ...people import FAILED, NO_RESULT, PASSED, WITHDREW
from ...record.data import Note
from ...settings.model import Settings
from ...words import listed, quoted
from ..cells import MISSING, all_shown
from ..roles import Role
from .coding import Coding, Distinct, too_many_values
from .labels import MOST_VALUES, label_key, named_values, truth_of
from .non_answers import says_not_known

_WORDS = {
    PASSED: "t|pass(ed)?|advanced?|hired|offered|selected|promoted|shortlisted|successful",
    FAILED: "f|fail(ed)?|reject(ed)?|unsuccessful|not (passed|advanced|hired|offered|selected|"
    "promoted|shortlisted)",
    WITHDREW: "(candidate |applicant )?withdr(ew|awn?|awal)( by (the )?(candidate|applicant))?",
    NO_RESULT: "pending|in progress|skipped|not (reached|applicable|started)",
}
_MOST_SHOWN = 12


def code_stage(role: Role, distinct: Distinct, settings: Settings) -> Coding:
    """Only words that cannot be mistaken are known. "Declined" could be said of either side."""
    spelled = {label_key(value): value.strip() for value in sorted(distinct.present())}
    if len(spelled) > MOST_VALUES:
        raise too_many_values(role, f"{len(spelled):,} different values, where two are needed")
    named = named_values(role, settings)[1].keys() & spelled.keys()
    stated = role.unknown.among(
        (
            key
            for key in spelled
            if truth_of(key) is None or key in map(label_key, role.unknown.own)
        ),
        label_key,
    )
    inverted = any(truth_of(key) == NO for key in named)  # as where 0 means "not rejected"
    codes = {key: _result(key, role, inverted=inverted) for key in spelled}
    codes |= dict.fromkeys(stated, WITHDREW) | dict.fromkeys(named, PASSED)
    others = [spelled[key] for key, code in codes.items() if code is None]
    if others and not settings.flagged:
        raise AuditError(
            f"{role.title} has {all_shown(others, _MOST_SHOWN)}, which could mean a pass, a fail "
            "or a withdrawal. Name each value that is a pass with --flagged, and the rest are "
            f'fails. Or say what each means, as in --recode "{role.column}:{others[0]}=withdrew".'
        )
    message = f"In {quoted(role.column)}, {listed(map(quoted, others), _MOST_SHOWN)} counted as no."
    results = {key: FAILED if code is None else code for key, code in codes.items()}
    return Coding(
        ("passed", "failed", "withdrew"),
        [results.get(label_key(value), NO_RESULT) for value in distinct.values],
        NO_RESULT,
        notes=[Note(code="several_decision_values", message=message)] * bool(others),
        named=frozenset(named),
    )


def _result(key: str, role: Role, *, inverted: bool) -> int | None:
    if (truth := truth_of(key)) is not None:
        return PASSED if (truth == YES) != inverted else FAILED
    if key in MISSING or says_not_known(key, role.column):
        return NO_RESULT
    words = key.replace("_", " ")
    return next((code for code, known in _WORDS.items() if re.fullmatch(known, words)), None)


def is_withdrawal(key: str) -> bool:
    return bool(re.fullmatch(_WORDS[WITHDREW], key.replace("_", " ")))


def code_as_decision(role: Role, distinct: Distinct, settings: Settings) -> Coding:
    """Beside steps, a column of decisions has their words, so a withdrawal is no rejection."""
    stage = code_stage(role, distinct, settings)
    codes = [{PASSED: YES, FAILED: NO}.get(code, NOT_KNOWN) for code in stage.codes]
    return Coding(("no", "yes"), codes, NOT_KNOWN, notes=stage.notes, named=stage.named)
