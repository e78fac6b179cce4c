"""For `init`: the settings that a table's columns suggest. None is used until it is switched on."""

import re
from collections.abc import Sequence
from typing import Any

from ..words import folded
from .describe import ColumnSummary

# By option, the words of a column's name. The first option that fits its values too is taken.
_NAMES = {
    "ethnicity": "ethnicity|ethnic|hispanic",
    "group": "race|sex|gender|age|disability|disabled|veteran|religion|nationality|group|language",
    "within": "job|position|role|requisition|req|department|dept|location|site|branch|product",
    "score": "score|prob|probability|proba|prediction|pred|risk|rating|decile",
    "weight": "weights?|wt|wgt",
    "count": "count|n|freq|frequency|applied|applicants|applications|people|total",
    "stage": "stage|step|round|screen(ed|ing)?|interview(ed)?|assessment|test|offer(ed)?|"
    "shortlist(ed)?",
    "decision": "decision|result|action|hired|hires|selected|approved|accepted|admitted|"
    "promoted|denied|declined|rejected|flagged|prediction|predicted|pred|disposition",
    "outcome": "outcome|label|target|y|actual|true|truth|default(ed)?|recid|repaid|readmitted|"
    "died|fraud|churn(ed)?",
    "id": "id|key|number|no",
}
_RACES = r"(?<![a-z])(white|black|hispanic|asian|api|aian|native|multiple|multi)(?![a-z])"
_FAVOURED = "hired|selected|approved|accepted|admitted|promoted|offered"
_REPEATED = ("group", "stage")


def roles_in(columns: Sequence[ColumnSummary]) -> dict[str, str]:
    """The option that each column's name and values suggest, by column."""
    roles = {column.name: role for column in columns if (role := _role(column))}
    chances = [c.name for c in columns if c.is_chance and re.search(_RACES, folded(c.name))]
    if len(chances) > 1:
        roles |= dict.fromkeys(chances, "probable_group")

    def of(role: str) -> list[str]:
        return [name for name in roles if roles[name] == role]

    if not any(re.search("race", name, re.IGNORECASE) for name in of("group")):
        roles |= dict.fromkeys(of("ethnicity"), "group")
    if not of("count"):
        roles = {name: role for name, role in roles.items() if role != "selected"}
    if len(of("stage")) == 1 and not of("decision"):
        roles[of("stage")[0]] = "decision"
    elif of("stage"):
        later = list(roles)[list(roles).index(of("stage")[-1]) :]
        roles |= {n: "stage" for n in of("decision")[-1:] if n in later and not _is_status(n)}
        roles = {name: role for name, role in roles.items() if role != "decision"}
    if not of("score"):
        roles |= {c.name: "score" for c in columns if c.is_chance and c.name not in roles}
    return {column.name: roles[column.name] for column in columns if column.name in roles}


def _is_status(name: str) -> bool:
    return bool(re.search("status|disposition", name, re.IGNORECASE))


def _favoured(column: ColumnSummary) -> str | None:
    return next((value for value in column.values if re.fullmatch(_FAVOURED, folded(value))), None)


def _role(column: ColumnSummary) -> str | None:
    if column.kind == "dates":
        return "date_column"
    words = re.findall(r"[^\W\d_]+", folded(re.sub("(?<=[a-z])(?=[A-Z])", " ", column.name)))
    few, numbers = 1 < column.distinct <= 8, "numbers" in column.kind
    counts = column.kind.startswith("whole numbers") and column.distinct > 2
    labels = column.distinct > 1 and column.kind != "many different values"
    fits = {
        "score": numbers,
        "weight": numbers,
        "count": counts or column.kind == "whole numbers",
        "stage": few,
        "decision": few or counts,
        "outcome": column.distinct == 2,
        "id": column.may_be_key,
    }
    for option, names in _NAMES.items():
        if fits.get(option, labels) and any(re.fullmatch(names, word) for word in words):
            is_tally = option == "decision" and numbers and "action" not in words
            return "selected" if is_tally else option
    return "decision" if few and _favoured(column) else None


def suggested_settings(columns: Sequence[ColumnSummary], roles: dict[str, str]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for column in (column for column in columns if column.name in roles):
        option = roles[column.name]
        if option == "group" and "numbers" in column.kind and column.distinct > 20:
            found.setdefault("bins", []).append(f"{column.name}=25,40,65")
        if option == "decision" and "decision" not in found and (value := _favoured(column)):
            found |= {"flagged": [value], "flag_means": "benefit"}
        if option == "probable_group":
            found[option] = [f"race={','.join(name for name in roles if roles[name] == option)}"]
        elif option in _REPEATED:
            found.setdefault(option, []).append(column.name)
        else:
            found.setdefault(option, [column.name] if option == "within" else column.name)
    return found
