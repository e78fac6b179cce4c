"""Turn an option's value, as typed in a flag, a TOML file or Python, into one form."""

import datetime
import math
import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import suggestion
from ..words import group_key

OVERALL = ""  # the key of a prevalence stated for everyone
_LONGEST_PHRASE = 60


class Cutoff(NamedTuple):
    operator: str
    threshold: float


def text(value: Any) -> Any:
    """Numbers, truth values and dates are fine where a name or a label is expected."""
    _refuse_data(value)
    return str(value) if isinstance(value, int | float | datetime.date) else value


def many(value: Any) -> list[Any]:
    if isinstance(value, str) or not isinstance(value, Iterable):
        return [] if value is None else [value]
    return list(value)


def _refuse_data(value: Any) -> None:
    if getattr(value, "shape", None):
        raise ValueError(
            "expected a column's name, but got its values. Put them in the table, as in "
            'frame.assign(score=values), and give the name: score="score"'
        )


def texts(value: Any) -> list[Any]:
    items = many(value)
    for item in [value] if len(items) > 20 else items:  # a short array can be of names
        _refuse_data(item)
    return list(dict.fromkeys(map(str, items)))


def earlier_audit(value: Any) -> Any:
    if isinstance(value, str | os.PathLike):
        return Path(value)
    if value is None or hasattr(getattr(value, "record", None), "rules"):
        return value
    raise ValueError(f"expected an audit or its folder, but got a {type(value).__name__}")


def number(value: Any) -> float:
    """A finite number; "5%" is 0.05."""
    typed = str(value).strip()
    try:
        result = float(typed[:-1] + "e-2") if typed.endswith("%") else float(typed)
    except ValueError:
        result = math.nan
    if not math.isfinite(result):
        raise ValueError(f'expected a number, such as 0.5, but got "{value}"')
    return result


def fraction(value: Any) -> float:
    result = number(value)
    if not 0 <= result <= 1:
        raise ValueError(f'expected a fraction from 0 to 1, such as 0.05 or 5%, but got "{value}"')
    return result


def one_of(name: str, valid: Collection[str]) -> str:
    """The valid name that this is, whatever its case and its hyphens or underscores."""
    for candidate in valid:
        if candidate.lower().replace("_", "-") == str(name).strip().lower().replace("_", "-"):
            return candidate
    raise ValueError(
        f'"{name}" is not known.{suggestion(str(name), valid)} Choose from: {", ".join(valid)}'
    )


def pairs(
    value: Any, example: str, parse: Callable[[Any], Any], same: Callable[[str], str] = str
) -> dict[str, Any]:
    """A mapping, or a list of NAME=VALUE. Two names are one where `same` gives one result."""
    if isinstance(value, Mapping):
        return _each_once(((str(name), item) for name, item in value.items()), parse, same)
    stated = []
    for item in many(value):
        name, equals, rest = str(item).partition("=")
        if not equals:
            raise ValueError(f'expected a pair, such as {example}, but got "{item}"')
        stated.append((name.strip(), rest.strip()))
    return _each_once(stated, parse, same)


def _each_once(
    stated: Iterable[tuple[str, Any]], parse: Callable[[Any], Any], same: Callable[[str], str]
) -> dict[str, Any]:
    first: dict[str, tuple[str, Any]] = {}
    for name, item in stated:
        _, earlier = first.setdefault(same(name), (name, item))
        if parse(earlier) != parse(item):
            whose = f' for "{name}"' if name else ""
            raise ValueError(f'got both "{earlier}" and "{item}"{whose}. Give one of them')
    return {name: parse(item) for name, item in first.values()}


def cutoff(value: Any, bare: str = ">=") -> Cutoff:
    typed = str(value).replace("≥", ">=").replace("≤", "<=").strip()
    operator = re.match(r"[<>]=?", typed)
    try:
        return Cutoff(operator[0] if operator else bare, number(re.sub(r"^[<>]=?", "", typed)))
    except ValueError:
        raise ValueError(
            f'expected a number or a rule, such as 0.5, ">0.5" or "<620", but got "{value}"'
        ) from None


def checked_cutoff(value: Any) -> str:
    cutoff(value)
    return str(value).strip()


def prevalences(value: Any) -> dict[str, float]:
    if isinstance(value, Mapping):
        return pairs(value, "", fraction, group_key)
    # A group's name may hold "=", as "<=25" does; a number never does.
    parts = (str(item).rpartition("=") for item in many(value))
    return _each_once(((group.strip(), share) for group, _, share in parts), fraction, group_key)


def shrinkage(value: Any) -> float | str:
    if str(value).strip()[:1].isalpha():
        return one_of(value, ("hierarchical", "cv"))
    return fraction(value)


def edges(value: Any) -> list[float]:
    """None at all, for a column whose every value is a label."""
    if isinstance(value, str | list) and value in ("each", []):
        return []
    result = [
        number(edge) for edge in (value.split(",") if isinstance(value, str) else many(value))
    ]
    if not result or result != sorted(set(result)):
        raise ValueError(f'expected rising edges, such as age=25,40,65, but got "{value}"')
    return result


def capacity(value: Any) -> str:
    typed = str(value).strip()
    if not (fraction(typed) if typed.endswith("%") else typed.isdecimal() and int(typed)):
        raise ValueError(f'expected people or a share, such as 500 or 3%, but got "{value}"')
    return typed


def unknown_entries(value: Any) -> list[str]:
    """From text, a list, or a mapping of columns to a value or a list of values."""
    if not isinstance(value, Mapping):
        return texts(value)
    pairs = ((column, item) for column, items in value.items() for item in texts(items))
    return [f"{column}={item}" for column, item in pairs]


def phrase(value: Any) -> str:
    """A few words to go in mid-sentence."""
    words = " ".join(str(value).split()).removesuffix(".")
    if not 0 < len(words) <= _LONGEST_PHRASE:
        raise ValueError(
            f'expected a few words, of up to {_LONGEST_PHRASE} letters, but got "{value}"'
        )
    return words


def decision_name(value: Any) -> str:
    return re.sub(r"^(is|are|was|were) ", "", _in_mid_sentence(value))


def outcome_name(value: Any) -> str:
    return re.sub(r"^(is|are|was) ", "were ", _in_mid_sentence(value).removeprefix("who "))


def _in_mid_sentence(value: Any) -> str:
    words = phrase(value)
    return words[0].lower() + words[1:] if words[1:2].islower() else words
