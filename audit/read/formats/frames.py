"""Typed tables: pandas and Polars frames, Arrow tables, and Feather and Parquet files."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ...errors import AuditError
from ...settings.model import Settings
from ..cells import Batch, Column, Table, cell_text

PARQUET_BATCH_CELLS = 3_000_000
_ONE_TYPE = ("string", "floating", "integer", "boolean", "mixed-integer-float")


def library_of(source: object, *classes: str) -> str | None:
    """The package that the object comes from, if it is one of these classes. Imports nothing."""
    for kind in type(source).__mro__:
        package = kind.__module__.partition(".")[0].lstrip("_")
        if kind.__name__ in classes and package in ("pandas", "polars", "duckdb", "pyspark"):
            return package
    return None


def is_remote(source: object) -> bool:
    return library_of(source, "DataFrame", "DuckDBPyRelation") in ("duckdb", "pyspark")


def open_frame(frame: Any) -> Table:
    library = library_of(frame, "DataFrame", "LazyFrame")
    if library == "pandas":
        return _from_pandas(frame)
    if library == "polars":
        return _from_polars(frame)
    if isinstance(frame, pa.Table | pa.RecordBatch):
        return _whole(frame.schema.names, lambda positions: [frame.column(p) for p in positions])
    raise AuditError(
        f"The data is a {type(frame).__name__}, which cannot be read. Give a path, a pandas or "
        "Polars frame, an Arrow table, a DuckDB relation or a PySpark DataFrame."
    )


def _whole(names: list[str], pick: Callable[[Sequence[int]], list[Column]]) -> Table:
    return Table(names, lambda positions: iter([Batch(pick(positions), _rows_from(0))]))


def _rows_from(start: int) -> Callable[[int], str]:
    return lambda row: f"row {start + row + 1:,}"


def _from_polars(frame: Any) -> Table:
    import polars

    def pick(positions: Sequence[int]) -> list[Column]:
        wanted = [polars.nth(at).alias(str(index)) for index, at in enumerate(positions)]
        try:
            return list(frame.lazy().select(wanted).collect().to_arrow().columns)
        except polars.exceptions.PolarsError as error:
            raise AuditError(f"Polars could not compute the frame: {error}") from None

    try:
        return _whole(frame.collect_schema().names(), pick)
    except (polars.exceptions.PolarsError, OSError) as error:
        raise AuditError(f"Polars could not compute the frame: {error}") from None


def _from_pandas(frame: Any) -> Table:
    names = [str(name) for name in frame.columns]
    levels = [name for name in frame.index.names if name is not None and str(name) not in names]

    def column(position: int) -> Column:
        if position < len(names):
            return _from_series(frame.iloc[:, position])
        return _from_series(frame.index.get_level_values(levels[position - len(names)]))

    return _whole(names + [str(name) for name in levels], lambda at: list(map(column, at)))


def _from_series(series: Any) -> Column:
    import pandas as pd

    dtype = series.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return _from_categorical(series.array)
    if isinstance(dtype, np.dtype) and dtype.kind in "iuf" and dtype.isnative:
        return pa.array(series.to_numpy())  # no copy, and no search for NaN
    if not isinstance(dtype, pd.PeriodDtype | pd.IntervalDtype) and (
        dtype != np.dtype(object) or pd.api.types.infer_dtype(series) in _ONE_TYPE
    ):
        try:
            return pa.array(series, from_pandas=True)
        except (pa.ArrowException, OverflowError, TypeError):
            pass
    cells = series.to_numpy(object, copy=True)
    cells[pd.isna(cells)] = None
    return cells.tolist()


def _from_categorical(values: Any) -> Column:
    categories = _from_series(values.categories)
    if isinstance(categories, list):
        categories = pa.array(map(cell_text, categories), pa.string())
    if isinstance(categories, pa.ChunkedArray):
        categories = categories.combine_chunks()
    # Sorted categories are pandas's default, not the user's choice, and would give 1, 10, 2.
    ordered = values.ordered or not values.categories.is_monotonic_increasing
    ordered = ordered or values.categories.dtype.name == "interval"
    codes = pa.array(values.codes, mask=values.codes < 0)
    return pa.DictionaryArray.from_arrays(codes, categories, ordered=ordered, safe=False)


def open_feather(path: Path, settings: Settings, wanted: Sequence[str]) -> Table:
    import pyarrow.feather

    return open_frame(pyarrow.feather.read_table(path))


def open_parquet(path: Path, settings: Settings, wanted: Sequence[str]) -> Table:
    import pyarrow.parquet

    names = pyarrow.parquet.read_schema(path).names

    def batches(positions: Sequence[int]) -> Iterator[Batch]:
        columns, start = [names[position] for position in positions], 0
        repeats = [names[:position].count(names[position]) for position in positions]
        with pyarrow.parquet.ParquetFile(path, pre_buffer=False) as file:
            for batch in file.iter_batches(
                PARQUET_BATCH_CELLS // len(columns), columns=list(set(columns))
            ):
                # A name brings all the columns that have it.
                alike = map(batch.schema.get_all_field_indices, columns)
                picked = [batch[found[nth]] for found, nth in zip(alike, repeats, strict=True)]
                yield Batch(picked, _rows_from(start))
                start += len(batch)

    return Table(names, batches)
