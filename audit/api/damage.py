"""A clear error for a saved record that has been edited."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from jinja2 import UndefinedError

from ..errors import AuditError

_SIGNS_OF_DAMAGE = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    TypeError,
    ValueError,
    UndefinedError,
)
_Method = TypeVar("_Method", bound=Callable[..., Any])


def suspecting_damage(method: _Method) -> _Method:
    """A loaded record can be edited in ways that show only when a row is looked for."""

    @wraps(method)
    def guarded(self: Any, *arguments: Any, **options: Any) -> Any:
        try:
            return method(self, *arguments, **options)
        except _SIGNS_OF_DAMAGE as error:
            if not self._loaded:
                raise
            raise AuditError(
                f"The record seems damaged, as its parts do not fit together ({error!r}). Restore "
                "it from a copy or from its PDF, or check it with fairness-audit verify."
            ) from error

    return cast(_Method, guarded)
