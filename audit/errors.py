"""The one error that users see, and the phrases that its messages share."""

import difflib
from collections.abc import Iterable


class AuditError(Exception):
    """The audit could not run. The message names the cause and the fix."""

    def __init__(self, message: str = "") -> None:
        super().__init__(message)
        self.with_flags = message  # for the command, as the Python API names keywords instead


def suggestion(typed: str, valid: Iterable[str]) -> str:
    """Return ' Did you mean "x"?' for the nearest valid name, or nothing."""
    by_folded = {name.casefold(): name for name in valid}
    nearest = difflib.get_close_matches(typed.casefold(), by_folded, n=1)
    return f' Did you mean "{by_folded[nearest[0]]}"?' if nearest else ""


def flag(option: str) -> str:
    """Spell a setting as its command-line flag."""
    return "--" + option.replace("_", "-")
