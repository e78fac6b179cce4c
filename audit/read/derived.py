"""Columns that follow from others: a decision from counts or steps, and race from ethnicity."""

import re
from dataclasses import replace

import numpy as np

from ..errors import AuditError, suggestion
from ..metrics.cells import NO, NOT_KNOWN, YES
from ..people import FAILED, NO_RESULT, NOT_REACHED, PASSED, SKIPPED, WITHDREW
from ..record.data import Note
from ..settings.model import Settings
from ..settings.roles import Kind
from ..words import counted, folded, listed, quoted
from .cells import all_shown, shown
from .engines.entries import Coded
from .roles import Role
from .values.coding import Coding, recoded
from .values.groups import natural_order
from .values.labels import label_key, truth_of

HISPANIC = "Hispanic or Latino"
_SAYS_HISPANIC = re.compile(r"hispanic|latin[oaxe]|mexican|puerto ric|cuban|chican[oa]")
_DENIES = re.compile(
    r"(?<![a-z])(no|not|non|nor|neither|never|if|whether|unsure|unable|other than|except)(?![a-z])"
    r"|no[nt]hispanic|n['’]t|declin|refus|prefer|unknown|undisclosed|unspecified|withh"
)
_ENOUGH_TO_TELL = 12


def derive(coded: Coded, roles: list[Role], settings: Settings) -> list[Note]:
    """Changes the entries, their codings and the roles."""
    notes = with_ethnicity(coded, settings) if settings.ethnicity else []
    if settings.stage:
        notes += _follow_steps(coded, settings)
    if settings.selected:
        _split_selected(coded, settings)
    if "decision" in coded.entries and not settings.decision:
        roles.append(Role("decision", "decision", settings.decision_column or ""))
        coded.codings[roles[-1]] = Coding(("no", "yes"), [], NOT_KNOWN)
    return notes


def _people(coded: Coded, among: np.ndarray) -> int:
    count = coded.entries.get("count")
    return int(np.count_nonzero(among) if count is None else np.nansum(count[among]))


def with_ethnicity(coded: Coded, settings: Settings) -> list[Note]:
    """As in the EEO-1 report, Hispanic or Latino stands in place of any race."""
    entries, codings = coded.entries, coded.codings
    own = next(role for role in codings if role.option == "ethnicity")
    race = next(r for r in codings if (r.option, r.column) == ("group", settings.race_column))
    hispanic = _hispanic_values(own, codings[own].labels)
    is_hispanic = np.isin(entries[own.key], [codings[own].labels.index(v) for v in hispanic])
    old = codings[race]
    name = next((label for label in old.labels if _is_hispanic(label)), HISPANIC)
    labels = old.labels
    if name not in labels:
        labels = tuple(sorted([*labels, name], key=natural_order))
    codes = recoded(
        entries[race.key], [*map(labels.index, old.labels), len(labels), len(labels) + 1]
    )
    entries[race.key] = np.where(is_hispanic, labels.index(name), codes).astype(codes.dtype)
    codings[race] = replace(old, labels=labels, blank=len(labels) + 1)
    message = (
        f"In {quoted(race.column)}, the {counted(_people(coded, is_hispanic))} with "
        f"{listed(map(quoted, hispanic), last='or')} in {settings.vocabulary.column(own.column)} "
        f"count as {quoted(name)}, whatever their race. Everyone else keeps theirs."
    )
    return [Note(code="ethnicity", message=message, attribute=race.column, groups=[name])]


def _is_hispanic(label: str) -> bool:
    return bool(_SAYS_HISPANIC.search(folded(label)) and not _DENIES.search(folded(label)))


def _hispanic_values(role: Role, labels: tuple[str, ...]) -> list[str]:
    found = list(filter(_is_hispanic, labels))
    answers = [truth_of(label) for label in labels if truth_of(label) is not None]
    is_code = any(label_key(label).isdecimal() and truth_of(label) is None for label in labels)
    if not (found or is_code or _DENIES.search(folded(role.column))):
        found = [label for label in labels if truth_of(label) == YES]
    if found or answers == [NO] or any(_SAYS_HISPANIC.search(folded(each)) for each in labels):
        return found
    raise AuditError(
        f"{role.title} has {all_shown(labels) or 'no known value'}, and none plainly says Hispanic "
        f'or Latino. Name the value that does, as in --recode "{role.column}:'
        f'{labels[0] if labels else 1}=Hispanic".'
    )


def _split_selected(coded: Coded, settings: Settings) -> None:
    """Each entry becomes two: those who were selected, and the rest."""
    entries = coded.entries
    count, selected = entries["count"], entries.pop("selected")
    if (excess := selected > count).any():
        raise AuditError(
            f"Column {shown(settings.selected)} (--selected) has more people than "
            f"{shown(settings.count)} (--count): {selected[excess][0]:,.0f} of "
            f"{count[excess][0]:,.0f}. --count is everyone, selected or not."
        )
    rows = entries.get("rows", np.ones(len(count)))
    first = np.where(selected > 0, selected, count)
    rest = (selected > 0) & (selected < count)
    decided = np.select([np.isnan(selected), selected > 0], [NOT_KNOWN, YES], NO)
    own = {
        "count": (first, count - selected),
        "rows": (rows, np.zeros_like(rows)),
        "decision": (decided.astype(np.int8), np.full(len(count), NO, np.int8)),
    }
    halves = {key: (column, column) for key, column in entries.items()} | own
    entries |= {key: np.concatenate([one, two[rest]]) for key, (one, two) in halves.items()}


def _follow_steps(coded: Coded, settings: Settings) -> list[Note]:
    """Leave each person's results up to the step that ends their way."""
    entries = coded.entries
    stages = [role for role in coded.codings if role.kind is Kind.STAGE]
    _check_named(coded, settings)
    recorded = np.array([entries[role.key] for role in stages])
    decided = (recorded == PASSED) | (recorded == FAILED)
    still_in, failed, withdrew = np.ones(recorded.shape[1], bool), False, False
    after_a_fail = after_leaving = ~still_in
    for step, (role, result) in enumerate(zip(stages, recorded, strict=True)):
        after_a_fail = after_a_fail | (failed & (result == PASSED))
        after_leaving = after_leaving | (withdrew & (result == PASSED))
        skipped = (result == NO_RESULT) & decided[step + 1 :].any(axis=0)
        own = np.where(still_in, np.where(skipped, SKIPPED, result), NOT_REACHED).astype(np.int8)
        _check_someone_fails(coded, role, own)
        failed, withdrew = failed | (own == FAILED), withdrew | (own == WITHDREW)
        still_in = (own == PASSED) | (own == SKIPPED)
        entries[role.key] = own
    ending = np.select(
        [recorded[-1] == PASSED, failed, withdrew], [PASSED, FAILED, WITHDREW], NO_RESULT
    )
    entries["ending"] = ending.astype(np.int8)
    if not settings.has_own_decision:
        entries["decision"] = np.select(
            [ending == PASSED, ending == FAILED], [YES, NO], NOT_KNOWN
        ).astype(np.int8)
        entries["withdrew"] = ending == WITHDREW
    notes = []
    for whom, left in ((after_a_fail, "failed"), (after_leaving, "withdrawn at")):
        if people := _people(coded, whom):
            message = (
                f"{counted(people)} passed a step although they had {left} an earlier one. They "
                "count in no step after that one. End to end, a pass at the last step counts."
            )
            notes.append(Note(code="pass_after_fail", message=message))
    return notes


def _check_named(coded: Coded, settings: Settings) -> None:
    met = {key for coding in coded.codings.values() for key in coding.named}
    for label in (label for label in settings.flagged if label_key(label) not in met):
        raise AuditError(
            f"--flagged {shown(label)} matches nothing in {all_shown(settings.stage)} (--stage)."
            + (suggestion(label, met) or " Give a value that means a pass.")
        )


def _check_someone_fails(coded: Coded, role: Role, results: np.ndarray) -> None:
    """Ticks and blanks would otherwise show everyone as passing."""
    passed, failed, blank = (_people(coded, results == own) for own in (PASSED, FAILED, NO_RESULT))
    if not failed and blank and passed >= _ENOUGH_TO_TELL:
        raise AuditError(
            f"{role.title} has a pass or a blank for everyone who reached it, and a blank is read "
            f'as no result. If it means a fail, add --recode "{role.column}:=failed". If not, add '
            f'--recode "{role.column}:=withdrew".'
        )
