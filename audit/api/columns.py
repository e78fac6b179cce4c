"""Keywords that hold a column's values: put those in the table, and name them."""

from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any, NamedTuple, get_origin

import narwhals as nw
import numpy as np
import pandas as pd
import pyarrow as pa

from ..errors import AuditError, flag
from ..pipeline.arrays import (
    columns_of,
    is_array,
    is_frame,
    one_column,
    require_same_rows,
    table_of,
)
from ..settings import OPTIONS, Settings
from ..settings.models import MODEL_OPTIONS

# `vary_by` only chooses among the groups, and `on` names a column of two tables.
_COLUMNS = [
    name
    for name, option in OPTIONS.items()
    if option.metavar == "COLUMN" and name not in ("vary_by", "on")
]
SEVERAL_COLUMNS = [
    name
    for name in _COLUMNS
    if name in MODEL_OPTIONS or get_origin(Settings.model_fields[name].annotation) is list
]
_ONE_COLUMN = [name for name in _COLUMNS if name not in SEVERAL_COLUMNS]
_MOST_NAMES = 20


class _Given(NamedTuple):
    values: Any  # or a column's name
    key: str | None = None  # the name that a dict or a frame gives it


def with_arrays(data: Any, options: Mapping[str, Any]) -> tuple[object, dict[str, Any]]:
    """The table with every array as a column, and the options with names in their place."""
    if isinstance(data, Mapping):
        data = table_of(data)
    arrays = {role: options[role] for role in _ONE_COLUMN if is_array(options.get(role))}
    several = {
        role: list(_several(role, options.get(role), data, bool(arrays) or role != "group"))
        for role in SEVERAL_COLUMNS
    }
    entries = [given for own in several.values() for given in own]
    if not arrays and not any(is_array(given.values) for given in entries):
        return data, dict(options)

    added: dict[str, Any] = {}
    names = [*(options.get(role) for role in _ONE_COLUMN), *(given.values for given in entries)]
    in_use = {name for name in names if isinstance(name, str)}

    def is_free(name: str, column: Any) -> bool:
        """A column of the table is replaced only if no other keyword reads it."""
        if name in added:
            return _same(added[name], column)
        in_table = isinstance(data, pd.DataFrame) and name in data
        return name not in in_use or (in_table and _same(data[name], column))

    def add(role: str, given: _Given) -> Any:
        if not is_array(given.values):
            return given.values
        column = one_column(given.values, given.key or role)
        if given.key and not is_free(given.key, column):
            raise AuditError(f'Two different columns are named "{given.key}". Rename one.')
        own = given.key or getattr(given.values, "name", None)
        name = own if own and isinstance(own, str) else role
        numbered = (name if number == 1 else f"{name}_{number}" for number in count(1))
        name = next(each for each in numbered if is_free(each, column))
        if name in added:
            require_same_rows({name: added[name], role: column})
        added[name] = column
        return name

    named = {role: [add(role, given) for given in own] for role, own in several.items() if own}
    cutoff, scores = options.get("cutoff"), named.get("score", [])
    is_bare = cutoff is not None and not isinstance(cutoff, Mapping) and len(scores) == 1
    if is_bare and isinstance(options.get("decision"), Mapping):
        # Named decisions beside a cut-off are challengers, so tie the cut-off to its score.
        options = {**options, "cutoff": {scores[0]: cutoff}}
    named |= {role: add(role, _Given(values)) for role, values in arrays.items()}
    if data is None and in_use:
        raise AuditError(
            f'"{min(in_use)}" names a column, but there is no table. Give its values, or the '
            "table as the first argument."
        )
    return _joined(data, added), {**options, **named}


def _several(role: str, value: Any, data: Any, beside_arrays: bool) -> Iterator[_Given]:
    if role in MODEL_OPTIONS and (is_frame(value) or _is_one_matrix(value)):
        yield _Given(value)  # as predict_proba gives, whose columns are no models
    elif isinstance(value, Mapping) or is_frame(value):
        for key, values in (value if isinstance(value, Mapping) else columns_of(value)).items():
            if not is_array(values):
                raise AuditError(
                    f'A dict in {flag(role)} holds each column\'s values, but "{key}" has a '
                    f"{type(values).__name__}. Give the names of columns as a list."
                )
            yield _Given(values, key if isinstance(key, str) else None)
    elif not is_array(value):
        many = isinstance(value, set | Iterator) or hasattr(value, "isdisjoint")
        yield from map(_Given, [] if value is None else value if many else [value])
    elif isinstance(value, list | tuple) and any(map(is_array, value[:_MOST_NAMES])):
        yield from map(_Given, value)
    elif len(getattr(value, "shape", ())) == 2:
        yield from map(_Given, np.asanyarray(value).T)
    elif _are_names(value, data, beside_arrays):
        yield from map(_Given, value)
    else:
        yield _Given(value)


def _is_one_matrix(value: Any) -> bool:
    rows = isinstance(value, list | tuple) and len(value) > _MOST_NAMES
    return rows or bool(getattr(value, "shape", ()))


def _are_names(items: Any, data: Any, beside_arrays: bool) -> bool:
    """A flat list holds either the names of columns or one value for each row."""
    if data is None:
        return not beside_arrays
    if len(items) > _MOST_NAMES and not isinstance(items, list | tuple):
        return False
    frame = _eager(data)
    if frame is None or len(items) != len(frame):
        return True
    return set(map(str, items)) <= set(map(str, getattr(frame, "column_names", frame.columns)))


def _same(one: Any, other: Any) -> bool:
    return bool(pd.Series(one).array.equals(pd.Series(other).array))


def _eager(data: Any) -> Any:
    """The frame, if its rows are in memory and so have an order."""
    if isinstance(data, pd.DataFrame | pa.Table):
        return data
    return data if nw.dependencies.is_polars_dataframe(data) else None


def _joined(data: Any, added: dict[str, Any]) -> object:
    if data is None:
        return table_of(added)
    if _eager(data) is None:
        raise AuditError(
            "Arrays can only go with a pandas or Polars DataFrame or an Arrow table, whose rows "
            "have an order. Read the table into one, or name its columns."
        )
    require_same_rows({"the table": data, **added})
    if isinstance(data, pd.DataFrame):
        joined = data.drop(columns=list(added), errors="ignore")
        for name, column in added.items():
            joined[name] = pd.Series(column).array
        return joined
    table = pa.table(data)
    table = table.drop_columns([name for name in added if name in table.column_names])
    for name, column in added.items():
        try:
            table = table.append_column(name, pa.array(pd.Series(column)))
        except pa.ArrowException:
            raise AuditError(f'"{name}" holds values of several types. Give it one.') from None
    return table
