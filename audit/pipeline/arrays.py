"""Arrays and Series as the columns of one table, with no row paired wrongly."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from ..errors import AuditError


def is_array(value: object) -> bool:
    """Whether it holds values in an order, as a name, a set or a dict does not."""
    if isinstance(value, str | bytes | np.generic):
        return False
    return isinstance(value, Sequence) or hasattr(value, "__array__")


def is_frame(value: object) -> bool:
    return hasattr(value, "columns") and not isinstance(value, pd.Series)


def columns_of(frame: Any) -> dict[Any, Any]:
    names = list(getattr(frame, "column_names", frame.columns))
    if len(set(names)) < len(names):
        raise AuditError("The frame has two columns of one name. Rename or remove one.")
    return {name: frame[name] for name in names}


def one_column(values: Any, what: str) -> Any:
    """A pandas Series as it is, as its index is still to be checked. Else an array."""
    if is_frame(values) and len(columns := columns_of(values)) == 1:
        (values,) = columns.values()
    if isinstance(values, pd.Series):
        return values
    shape = np.shape(values[:1] if isinstance(values, list | tuple) else values)
    if len(shape) == 2 and shape[1] == 1:
        values = np.asanyarray(values).ravel()
    elif len(shape) == 2:
        fix = "Give one of them."
        if what == "score" and shape[1] == 2:
            fix = "If it is from predict_proba, give the positive class: predict_proba(X)[:, 1]."
        raise AuditError(f'"{what}" has {shape[1]} columns, where one is needed. {fix}')
    elif len(shape) != 1:
        raise AuditError(f'"{what}" needs one value for each row, but has the shape {shape}.')
    return pd.Series(values.to_pandas() if hasattr(values, "to_pandas") else values).array


def require_same_rows(parts: Mapping[str, Any]) -> None:
    """pandas would join Series by their labels, and so could pair one person with another."""
    for (name, part), (other, others) in pairwise(parts.items()):
        if len(part) != len(others):
            raise AuditError(
                f'"{name}" has {len(part):,} rows and "{other}" has {len(others):,}. Give columns '
                "of one length."
            )
    indexes = [(n, p.index) for n, p in parts.items() if isinstance(p, pd.Series | pd.DataFrame)]
    for (name, index), (other, others_index) in pairwise(indexes):
        if not index.equals(others_index):
            raise AuditError(
                f'"{name}" and "{other}" have different indexes, so it is not clear which values '
                "are one person's. If their rows are in one order, pass each Series as "
                ".to_numpy(). If their labels say who is who, join them in a DataFrame."
            )


def table_of(columns: Mapping[Any, Any]) -> pd.DataFrame:
    given = {name: one_column(c, name) if is_array(c) else c for name, c in columns.items()}
    require_same_rows({name: column for name, column in given.items() if is_array(column)})
    try:
        return pd.DataFrame(given)
    except (TypeError, ValueError) as error:
        raise AuditError(f"The dict is not a table: {error}. Give columns of one length.") from None
