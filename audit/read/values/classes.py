"""Tiers, which the user lists, and classes, which the table holds."""

from ...errors import AuditError, suggestion
from ...record.data import Note
from ...settings.model import Settings
from ...words import listed, quoted
from ..cells import MISSING, all_shown, shown
from ..roles import Role
from ..unknowns import unknown_flag
from .coding import Coding, Distinct
from .groups import natural_order, usual_spelling
from .labels import label_key
from .non_answers import says_not_known
from .stages import is_withdrawal

MOST_CLASSES = 1_000
_NO_CLASS = MISSING - {"none"}  # "none" is often a class


def _spellings(distinct: Distinct) -> dict[str, dict[str, float]]:
    found: dict[str, dict[str, float]] = {}
    for value, people in zip(distinct.values, distinct.people, strict=True):
        if people:
            found.setdefault(label_key(value), {})[value] = people
    return found


def code_tiers(role: Role, distinct: Distinct, settings: Settings) -> Coding:
    tiers = {label_key(tier): code for code, tier in enumerate(settings.tiers)}
    spelled = {key: usual_spelling(own) for key, own in _spellings(distinct).items()}
    others = spelled.keys() - tiers.keys()
    blank = {
        key
        for key in others
        if key in MISSING or says_not_known(key, role.column) or is_withdrawal(key)
    }
    role.unknown.see(blank, label_key)
    if strays := others - blank - role.unknown.among(others - blank, label_key):
        first = spelled[min(strays, key=natural_order)]
        what = all_shown(spelled[key] for key in sorted(strays, key=natural_order))
        if len(strays) > 12:  # they may be names
            what, first = f"{len(strays):,} values", "VALUE"
        raise AuditError(
            f"{role.title} has {what}, which --tiers does not "
            f"list.{suggestion(first, settings.tiers)} List every tier, or set a value aside with "
            f"{unknown_flag(role.column, first)}."
        )
    absent = [quoted(settings.tiers[code]) for key, code in tiers.items() if key not in spelled]
    message = f"In {quoted(role.column)}, no one has the tier {listed(absent, last='or')}."
    return Coding(
        tuple(settings.tiers),
        [tiers.get(label_key(value), len(tiers)) for value in distinct.values],
        len(tiers),
        notes=[Note(code="empty_tier", message=message)] * bool(absent),
    )


def code_classes(role: Role, distinct: Distinct, settings: Settings) -> Coding:
    spelled = _spellings(distinct)
    role.unknown.see(spelled.keys() & _NO_CLASS, label_key)
    keys = spelled.keys() - _NO_CLASS
    keys -= role.unknown.among(keys, label_key)
    fractions = [
        key for key in keys if "." in key and key.lstrip("-").replace(".", "", 1).isdecimal()
    ]
    if len(keys) > MOST_CLASSES or len(fractions) > 20:
        has = f"numbers such as {shown(min(fractions))}" if fractions else f"{len(keys):,} values"
        raise AuditError(
            f"{role.title} has {has}, and --task multiclass takes up to {MOST_CLASSES:,} classes. "
            "For amounts, give --task regression."
        )
    codes = {key: code for code, key in enumerate(sorted(keys, key=natural_order))}
    ways = (sorted(set(map(str.strip, spelled[key]))) for key in codes)
    merged = [listed(map(quoted, own)) for own in ways if len(own) > 1]
    message = (
        f"In {quoted(role.column)}, spellings were taken as one class: {'; '.join(merged[:4])}."
    )
    return Coding(
        tuple(usual_spelling(spelled[key]) for key in codes),
        [codes.get(label_key(value), len(codes)) for value in distinct.values],
        len(codes),
        notes=[Note(code="classes_merged", message=message)] * bool(merged),
    )
