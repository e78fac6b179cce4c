"""What the public functions take."""

import datetime
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from numpy.typing import ArrayLike

from .result import Result

FilePath: TypeAlias = str | os.PathLike[str]
Audit: TypeAlias = FilePath | Result
Text: TypeAlias = str | float | datetime.date
Texts: TypeAlias = Text | Iterable[Text]
Pairs: TypeAlias = Mapping[Any, Any] | Texts
Column: TypeAlias = str | ArrayLike
Columns: TypeAlias = Column | Iterable[Column] | Mapping[str, Column]
