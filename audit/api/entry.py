"""`audit()`. Editors and type checkers read its keywords in `entry.pyi`."""

from pathlib import Path
from typing import Any

from ..settings.keywords import naming_keywords
from . import keywords
from .result import Result
from .running import audit_from


@naming_keywords()
def audit(data: object = None, *, config: str | Path | None = None, **options: Any) -> Result:
    # Taken as **options, so that a misspelt keyword is answered with the nearest one.
    return audit_from(data, config, options)


vars(audit)["__signature__"] = keywords.signature()
audit.__doc__ = keywords.docstring()
