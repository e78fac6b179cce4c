"""Messages are written with the command's flags. In Python they name keywords instead."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import wraps
from typing import ParamSpec, TypeVar

from ..errors import AuditError
from ..metrics.further import FURTHER
from .metric_names import PRIMARY_METRICS
from .options import FORMATS, OPTIONS, STANDARDS, STRATEGIES

_Arguments = ParamSpec("_Arguments")
_Returned = TypeVar("_Returned")

_NOT_SETTINGS = ("config", "into", "column")
_NAMED_VALUES = {
    "primary": PRIMARY_METRICS,
    "metric": FURTHER,
    "standard": STANDARDS,
    "strategy": STRATEGIES,
    "format": FORMATS,
}
# A name may hold quotes of its own, so one closes only at a word's end, and if the next one opens.
_QUOTED = r'“.*?”|(?<!\w)".*?"(?=[.,:;?)]*(?:\s|$))(?=[^"]*(?:$|(?<=[\s(=\[])"))'
_FLAG = r"(?<![^\s(])--(?P<name>[a-z][a-z\d-]*)(?=[.,:;)]*(?:\s|$))"
_VALUE = rf"(?: (?P<value>{_QUOTED}|(?!--)[^\s(]*[^\s.,:;)]))?"


def naming_keywords(
    **renamed: str,
) -> Callable[[Callable[_Arguments, _Returned]], Callable[_Arguments, _Returned]]:
    """Decorate a public function. `renamed` has the settings that it takes by another name."""

    def decorate(function: Callable[_Arguments, _Returned]) -> Callable[_Arguments, _Returned]:
        @wraps(function)
        def call(*arguments: _Arguments.args, **options: _Arguments.kwargs) -> _Returned:
            try:
                return function(*arguments, **options)
            except AuditError as error:
                typed = _texts_in([arguments, options])
                error.args = (with_keywords(error.with_flags, typed, renamed),)
                raise

        return call

    return decorate


def with_keywords(message: str, typed: Iterable[str], renamed: Mapping[str, str]) -> str:
    """What is quoted is the user's and stays, as does what they `typed`, such as a path."""

    def respelled(match: re.Match[str]) -> str:
        name, value = (match["name"] or "").replace("-", "_"), match["value"]
        if name not in (*OPTIONS, *_NOT_SETTINGS):
            return match[0]
        keyword = renamed.get(name, name)
        if name in OPTIONS and not OPTIONS[name].metavar:
            keyword += "=True"
        elif value and (literal := _literal(name, value)):
            return f"{keyword}={literal}"
        elif value or not message.startswith(":", match.end()):
            keyword += "="
        return f"{keyword} {value}" if value else keyword

    # A bare flag among them would hide our own; a message quotes such a value anyway.
    own = {text for text in typed if re.search(r"\S[\s(]+--", text)}
    kept = [*map(re.escape, sorted(own, key=len, reverse=True)), _QUOTED]
    return re.sub("|".join([*kept, _FLAG + _VALUE]), respelled, message)


def _literal(name: str, word: str) -> str | None:
    """The word after a flag as Python writes it, or None where the sentence just goes on."""
    if word[0] in '"“':
        return f'"{word[1:-1]}"'
    if word.isdecimal():
        return word
    choices = OPTIONS[name].metavar.split("|") if name in OPTIONS else []
    return f'"{word}"' if "=" in word or word in _NAMED_VALUES.get(name, choices) else None


def _texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str | os.PathLike):
        yield from (str(value), *re.split(r"[/\\]", str(value)))
    elif isinstance(value, dict):
        yield from _texts_in([*value, *value.values()])
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _texts_in(item)
