"""Group labels: merge spellings, set aside non-answers, and cut numbers into bands."""

import re
import unicodedata
from collections import defaultdict
from itertools import pairwise
from typing import Any

from ...errors import AuditError
from ...record.data import Merge, Note
from ...settings.model import Settings
from ...settings.shell import command_line
from ...words import folded, group_key, listed, quoted
from ..cells import BLANKS, cell_text, shown
from ..roles import Role
from ..total_words import NOT_A_TOTAL, reads_like_total, says_total
from ..unknowns import unknown_flag
from .coding import MOST_GROUPS, Coding, Distinct, too_many_values
from .non_answers import may_be_non_answer, names_no_group

_MARGINS = ("all", "(all)", "sum")  # what pandas and R call the totals of a counted table
_ZERO_WIDTH = dict.fromkeys(map(ord, "\u200b\u2060\ufeff"))  # joiners shape letters, so they stay


def natural_order(label: str) -> tuple[Any, ...]:
    """2 before 10, whether alone or within a name."""
    text = folded(label)
    if re.fullmatch(r"-?\d{1,50}(\.\d+)?", text):
        return ["", float(text)], label
    parts = re.split(r"(\d{1,50})", text)
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], label


def code_groups(role: Role, distinct: Distinct, settings: Settings) -> Coding:
    keys = list(map(group_key, distinct.values))
    spellings: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for key, value, people in zip(keys, distinct.values, distinct.people, strict=True):
        if people and key:
            spellings[key][value] += people
    kept = {key: usual_spelling(people) for key, people in spellings.items()}
    unknown = {key for key in kept if names_no_group(kept[key], role.column)}
    role.unknown.see(kept)
    unknown |= role.unknown.among(kept.keys() - unknown - BLANKS)
    groups = [key for key in kept if key not in unknown and key not in BLANKS]
    if len(groups) > MOST_GROUPS:
        raise too_many_values(role, f"{len(groups):,} different values")
    is_counted = settings.count is not None
    for key in groups:
        if says_total(kept[key].rstrip(". ")) or (is_counted and key in _MARGINS):
            raise AuditError(
                f"{role.title} has the value {shown(kept[key])}, which looks like a totals row "
                "and would count people twice. Remove those rows, or rename it if it is a group."
            )
    if not distinct.ordered:
        groups.sort(key=lambda key: natural_order(kept[key]))
    blank = len(groups) + 1
    codes = dict.fromkeys(unknown, len(groups)) | {key: code for code, key in enumerate(groups)}
    return Coding(
        labels=tuple(kept[key] for key in groups),
        codes=[codes.get(key, blank) if key else blank for key in keys],
        blank=blank,
        merges=[
            Merge(attribute=role.column, group=kept[key], spellings=sorted(spellings[key]))
            for key in groups
            if len(spellings[key]) > 1
        ],
        notes=_notes(
            role,
            set_aside=sorted(kept[key] for key in kept.keys() - set(groups)),
            doubtful=[kept[key] for key in groups if may_be_non_answer(kept[key], role.column)],
            like_totals=[kept[key] for key in groups if is_counted and reads_like_total(kept[key])],
        )
        + _on_initials(role, [kept[key] for key in groups]),
    )


def usual_spelling(people: dict[str, float]) -> str:
    """The one that most people have. In a tie, "Asian" beats "ASIAN" and "asian"."""
    tidy: dict[str, float] = defaultdict(float)
    for spelling, count in people.items():
        words = spelling.translate(_ZERO_WIDTH).replace("\0", " ").split()
        tidy[unicodedata.normalize("NFC", " ".join(words))] += count
    return min(tidy, key=lambda text: (-tidy[text], text.isupper() or text.islower(), text))


def _notes(
    role: Role, set_aside: list[str], doubtful: list[str], like_totals: list[str]
) -> list[Note]:
    notes = []
    if set_aside:
        message = (
            f"In {quoted(role.column)}, {listed(map(quoted, set_aside))} counted as not known."
        )
        notes.append(Note(code="taken_as_unknown", message=message, attribute=role.column))
    for code, label in [
        *(("maybe_unknown", d) for d in doubtful),
        *(("maybe_total", t) for t in like_totals),
    ]:
        message = f"In {quoted(role.column)}, {quoted(label)} was kept as a group"
        if code == "maybe_unknown":
            message += ", although it may mean that the group is not known."
            hint = (
                f"If {quoted(label)} means that the group is not known, add "
                f"{unknown_flag(role.column, label)}."
            )
        else:
            message += ". If it is a total, it counts people twice."
            hint = (
                f"If {quoted(label)} is a total, remove its rows. If not, end its name with "
                f'"{NOT_A_TOTAL}".'
            )
        notes.append(
            Note(code=code, message=message, hint=hint, attribute=role.column, groups=[label])
        )
    return notes


def _on_initials(role: Role, labels: list[str]) -> list[Note]:
    """F beside Female may be one group, as two exports spell it."""
    pairs: dict[str, str] = {}
    for letter in (label for label in labels if len(label) == 1 and label.isalpha()):
        words = [own for own in labels if len(own) > 2 and folded(own).startswith(folded(letter))]
        if len(words) == 1:
            pairs[letter] = words[0]
    if not pairs:
        return []
    alike = listed(f"{quoted(letter)} and {quoted(word)}" for letter, word in pairs.items())
    options = [
        own for pair in pairs.items() for own in ("--recode", f"{role.column}:{'='.join(pair)}")
    ]
    note = Note(
        code="maybe_alike",
        message=f"In {quoted(role.column)}, {alike} were kept apart, but may be the same.",
        hint=f"If they are the same group, add {command_line(options)}.",
        attribute=role.column,
        groups=[*pairs, *pairs.values()],
    )
    return [note]


def code_bands(role: Role) -> Coding:
    """A band holds its lower edge. Its code is the number of edges at or below the value."""
    edges = [cell_text(float(edge)) for edge in role.edges]
    between = (f"{low} to under {high}" for low, high in pairwise(edges))
    labels = (f"under {edges[0]}", *between, f"{edges[-1]} and over")
    return Coding(labels, codes=[], blank=len(labels) + 1)
