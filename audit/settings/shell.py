"""Quote a command so that cmd.exe, PowerShell and POSIX shells all read the same words."""

import re
import shlex
from collections.abc import Iterable

# PowerShell takes typographic quotes and dashes for the plain ones.
_PLAIN = r"(?:[\w./:=+%-]|[^\x00-\x7f\s–—―‘-„])"
_BARE = re.compile(rf"(?!=){_PLAIN}+")
# A variable, as in $25k or %PATH%. A quote after its sign keeps it from being expanded.
_AFTER_SIGN = re.compile(rf"(?<=\$)(?![\s%])(?={_PLAIN})|(?<=%)(?=\w+%)")
# What some shell still acts on between double quotes.
_ACTIVE = re.compile(r'["`“”„\r\n]|\$[^\s%,)]|![^\s=]|\\(?:[\\$]|\Z)')


def command_line(words: Iterable[str]) -> str:
    return " ".join(map(_quoted, words))


def stands_alone(value: str) -> bool:
    """Whether a value is safe as a word of its own. If not, join it to its flag with "="."""
    return bool(value) and not (
        value.startswith("-") or _AFTER_SIGN.search(value) or _ACTIVE.search(value)
    )


def _quoted(word: str) -> str:
    # PowerShell joins quoted and bare pieces only in a word that starts bare.
    start, rest = _bare_start(word) if not stands_alone(word) else ("", word)
    first, *later = pieces = _AFTER_SIGN.split(rest)
    if any(map(_ACTIVE.search, pieces)):
        return start + shlex.quote(rest)  # no form suits all three, and cmd.exe is left out
    if not later:
        return word if _BARE.fullmatch(word) else f'{start}"{rest}"'
    tails = map(_bare_start, later)
    return f'{start}"{first}"' + "".join(bare + (more and f'"{more}"') for bare, more in tails)


def _bare_start(text: str) -> tuple[str, str]:
    match = re.match(rf"(?:(?!%){_PLAIN})*", text)
    end = match.end() if match else 0
    return text[:end], text[end:]
