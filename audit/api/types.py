"""What the public functions take."""

import datetime
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, SupportsFloat, TypeAlias

from numpy.typing import ArrayLike

from ..settings.own import Standard
from .result import Result

FilePath: TypeAlias = str | os.PathLike[str]
Audit: TypeAlias = FilePath | Result
Text: TypeAlias = str | SupportsFloat | datetime.date
Texts: TypeAlias = Text | Iterable[Text]
Pairs: TypeAlias = Mapping[Any, Any] | Texts
Column: TypeAlias = str | ArrayLike
Columns: TypeAlias = Column | Iterable[Column] | Mapping[str, Column]
_Function: TypeAlias = str | Callable[..., Any] | Mapping[str, Callable[..., Any]]
Functions: TypeAlias = _Function | Iterable[_Function]
Standards: TypeAlias = str | Standard | Iterable[str | Standard]
