"""What each option that names a column means for reading it."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from .values import many


class Kind(Enum):
    """What a column holds. This alone tells an engine how to clean, combine and count it."""

    SCORE = auto()  # any number; a person's rows are combined by --aggregate
    AMOUNT = auto()  # how much a row stands for: a number that is not negative
    YES_NO = auto()  # a person has yes if any of their rows has
    STAGE = auto()  # passed, failed or withdrew; a person has the first of these that a row has
    TIER = auto()  # one of --tiers; a person has the best that a row has
    CLASS = auto()  # any label; a person's rows must agree
    GROUP = auto()  # a label, or a number in bands; not known if a person's rows disagree
    DATE = auto()  # placed in a period; a person has their first
    ID = auto()
    NUMBER = auto()  # any number, or none; a person has the mean of their rows
    FACTOR = auto()  # numbers, words or both: read once as a NUMBER, and once as a GROUP


@dataclass(frozen=True)
class Declaration:
    """What an option that names columns means for reading."""

    kind: Kind
    into: str | None = None  # the field of `People`: a tuple, if the option is a list
    required: bool = False  # people who lack this score, or this yes or no, are left out
    for_rules: bool = False  # `apply` reads it too
    mixed: tuple[str, str] | None = None  # the note's code and ending, if a person's rows disagree


# By option. Columns are checked, and their notes listed, in this order.
ROLES = {
    "score": Declaration(Kind.SCORE, "score", required=True, for_rules=True),
    "outcome": Declaration(
        Kind.YES_NO,
        "outcome",
        mixed=("mixed_outcomes", "have mixed outcomes, which count as positive."),
    ),
    "decision": Declaration(
        Kind.YES_NO,
        "decision",
        required=True,
        mixed=("mixed_decisions", "have mixed decisions, and count as a yes."),
    ),
    "id": Declaration(Kind.ID, for_rules=True),
    "count": Declaration(Kind.AMOUNT),
    "selected": Declaration(Kind.AMOUNT),
    "stage": Declaration(
        Kind.STAGE,
        "stages",
        mixed=("mixed_results", "have mixed results at a step, where a pass counts."),
    ),
    "ethnicity": Declaration(Kind.GROUP, for_rules=True),
    "weight": Declaration(Kind.AMOUNT),
    "within": Declaration(
        Kind.GROUP,
        "stratum",
        mixed=(
            "mixed_strata",
            "are in several strata. Each counts once overall, and once in each.",
        ),
    ),
    "date_column": Declaration(
        Kind.DATE,
        "period",
        mixed=(
            "mixed_periods",
            "span several periods. Each counts once here, and once in each such period.",
        ),
    ),
    "group": Declaration(Kind.GROUP, "attributes", for_rules=True),
    "explore": Declaration(Kind.FACTOR, "explored"),
    "control": Declaration(Kind.FACTOR, "controls"),
    "probable_group": Declaration(Kind.NUMBER, "chances"),
}


def named_in(options: Mapping[str, Any], option: str) -> list[str]:
    """The columns that have this role, with those of any challengers."""
    further = (dict(model).get(option) for model in options.get("challengers") or ())
    named = options.get(option)
    if option == "probable_group":
        named = (
            [name for own in named.values() for name in many(own)]
            if isinstance(named, dict)
            else ()
        )
    return list(dict.fromkeys(map(str, [*many(named), *filter(None, further)])))
