"""Are an audit's groups the categories of the EEO-1 report? Their own names tell."""

import re
from collections import Counter

from ..record import Lookup
from ..vocabulary import people_in
from ..words import folded, listed, quoted

_HISPANIC = "Hispanic or Latino"
_RACES = {
    _HISPANIC: r"(hispanic|latin[oaxe]s?)( (or |and )?latin[oaxe]s?( a)?)?",
    "White": "white|caucasian",
    "Black or African American": "black( (or )?african americans?)?|african americans?",
    "Native Hawaiian or Other Pacific Islander": (
        "(native )?hawaiian.*|(other )?pacific islanders?|nho?pi"
    ),
    "Asian": "asians?( americans?)?",
    "American Indian or Alaska Native": (
        "american indian.*|alaskan? native.*|native americans?|ai ?an"
    ),
    "Two or More Races": "(two|2) (or more )?(minority )?races|(two|2) or more|multi ?racial",
}
_NOT_HISPANIC = re.compile(r" ?\b(not|non) ?hispanic( or latino)?\b ?")


def shortcomings(audit: Lookup) -> list[tuple[str, str]]:
    """What is still to supply, each with the options for it."""
    names = {c: [group.group or "" for group in audit.known_groups(c)] for c in audit.columns}
    found = []
    if not any(_is_of_sex(audit.label(column), own) for column, own in names.items()):
        found.append(
            (
                "Sex, as male and female.",
                'Give a --group column of sex. Name any codes, as in --recode "sex:1=Male".',
            )
        )
    races = max(names.values(), key=lambda own: len({*filter(None, map(_race, own))}))
    held = Counter(map(_race, races))
    others = [name for name in races if not _race(name) or held[_race(name)] > 1]
    if len(held.keys() - {None}) < 2:
        hint = 'Give a --group column of race. Name any codes, as in --recode "race:5=White".'
        found.append(("Race/ethnicity, in the EEO-1 categories.", hint))
    elif others:
        what = f"An EEO-1 category of its own for {listed(map(quoted, others), 4)}."
        found.append((what, "Merge groups with --recode, or set them aside with --unknown."))
    elif _HISPANIC not in held and not audit.settings.ethnicity:
        hint = "To let Hispanic or Latino stand in place of race, name its column with --ethnicity."
        found.append((f"{_HISPANIC}, in place of race, if anyone is.", hint))
    return found


def _is_of_sex(column: str, groups: list[str]) -> bool:
    """F and M could be grades or marital states, so letters alone need the column's name too."""
    named = re.search(
        r"(?<![a-z])(sex|gender)(?![a-z])", re.sub("(?<=[a-z])(?=[A-Z])", " ", column).lower()
    )
    found = {people_in(group, "sex") for group in groups if named or len(group) > 1}
    return {"women", "men"} <= found


def _race(group: str) -> str | None:
    plain = " ".join(re.findall(r"[^\W_]+", folded(group)))
    plain = _NOT_HISPANIC.sub("", plain)
    return next((name for name, spelled in _RACES.items() if re.fullmatch(spelled, plain)), None)
