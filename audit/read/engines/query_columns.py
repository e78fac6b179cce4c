"""Give a query engine's columns the types that the in-memory reader gives its own."""

from collections.abc import Sequence
from typing import Any

import narwhals as nw
import numpy as np

from ...errors import AuditError
from ...settings.model import Settings
from ...settings.roles import Kind
from ..cells import MISSING, SPACES, cell_texts, shown
from ..roles import Role, not_plain
from ..values.amounts import COMPARISONS, answers
from ..values.dates import TIME_OF_DAY
from ..values.numbers import (
    MOST_WORDS,
    PLAIN_NUMBER,
    blank_texts,
    check_range,
    stated_numbers,
    unknown_numbers,
)
from .entries import no_rows

_TEXTS = (nw.String, nw.Categorical, nw.Enum)


def collect(frame: Any) -> Any:
    return frame.collect(backend="pyarrow").to_native()


def typed_columns(
    frame: Any, roles: Sequence[Role], settings: Settings
) -> tuple[Any, int, dict[str, float]]:
    """The checked frame, with its number of rows and the largest size in each column of scores."""
    schema = frame.collect_schema()
    for role in roles:
        if schema[role.key].is_nested():
            raise not_plain(role)
    frame = frame.select(
        **{role.key: _typed(frame, role, schema[role.key], settings) for role in roles}
    )
    checks = {"rows": nw.len()}
    for role in roles:
        if role.is_number:
            column = nw.col(role.key)
            checks |= {f"{role.key} low": column.min(), f"{role.key} high": column.max()}
    for key in (role.key for role in roles if role.option in ("count", "selected")):
        checks[f"{key} fraction"] = nw.when(nw.col(key) % 1 > 0).then(nw.col(key)).max()
    found = collect(frame.select(**checks)).to_pylist()[0]
    if not found["rows"]:
        raise no_rows()
    largest = {}
    for role in roles:
        extremes = [value for name, value in found.items() if name.startswith(f"{role.key} ")]
        check_range(role, np.array(extremes, float), lambda _: "one of its rows")
        if role.kind is Kind.SCORE:
            largest[role.key] = max(abs(value or 0) for value in extremes)
    return frame, found["rows"], largest


def _typed(frame: Any, role: Role, dtype: Any, settings: Settings) -> nw.Expr:
    column = nw.col(role.key)
    is_text = dtype in _TEXTS
    if is_text:
        column = column.cast(nw.String)
    elif dtype.is_float():
        column = column.fill_nan(None)
    if role.is_number:
        return _as_numbers(frame, role, column, dtype, settings)
    if role.bound and not (is_text and _holds_labels(frame, role, column)):
        amounts = _as_numbers(frame, role, column, dtype, settings)
        meets = COMPARISONS[role.bound.operator](amounts, role.bound.threshold)
        no, yes = map(nw.lit, answers(role))
        return nw.coalesce(nw.when(meets).then(yes), nw.when(~meets).then(no))
    if role.kind is Kind.DATE and dtype in (nw.Date, nw.Datetime):  # as dates.without_time
        month = column.dt.year().cast(nw.Int32) * 100 + column.dt.month().cast(nw.Int32)
        day = (month * 100 + column.dt.day().cast(nw.Int32)).cast(nw.String).str.zfill(8)
        return day if role.unknown.own else month
    if role.kind is Kind.DATE and is_text:
        return column.str.replace_all(TIME_OF_DAY, " ")
    if role.kind is Kind.ID and is_text:
        column = column.str.strip_chars(SPACES)
        return nw.when(~column.str.to_lowercase().is_in(sorted(MISSING))).then(column)
    return column


def _as_numbers(frame: Any, role: Role, column: nw.Expr, dtype: Any, settings: Settings) -> nw.Expr:
    is_text = dtype in _TEXTS
    column = _from_text(frame, role, column, settings) if is_text else _number(role, column, dtype)
    precision = np.float32 if dtype == nw.Float32 else np.float64
    column = _without_codes(frame, role, column, unknown_numbers(role, precision))
    stated = stated_numbers(role, settings, precision)
    as_stated = [nw.when(column == held).then(value) for held, value in stated.items()]
    return nw.coalesce(*as_stated, column) if as_stated else column


def _holds_labels(frame: Any, role: Role, column: nw.Expr) -> bool:
    """As `amounts.against_bound` tells."""
    text = column.str.strip_chars(SPACES)
    marks = frame.select(
        literal=text == role.bound_as_typed, number=text.str.contains(PLAIN_NUMBER)
    )
    found = collect(marks.unique()).to_pydict()
    return any(found["literal"]) or not any(found["number"])


def _number(role: Role, column: nw.Expr, dtype: Any) -> nw.Expr:
    if not (dtype.is_numeric() or dtype == nw.Boolean):
        raise AuditError(f"{role.title} holds {dtype}, not numbers. Name a column of numbers.")
    return (column.cast(nw.String) if dtype.is_decimal() else column).cast(nw.Float64)


def _without_codes(frame: Any, role: Role, column: nw.Expr, codes: dict[float, str]) -> nw.Expr:
    if not codes:
        return column
    coded = frame.select(code=column).filter(nw.col("code").is_in(list(codes))).unique()
    role.unknown.met.update(codes[code] for code in collect(coded)["code"].to_pylist())
    return nw.when(~column.is_in(list(codes))).then(column)


def _from_text(frame: Any, role: Role, column: nw.Expr, settings: Settings) -> nw.Expr:
    """Plain numbers only. Engines differ in what else they take, and some make it null."""
    text = column.str.strip_chars(SPACES).str.to_lowercase()
    is_number = text.str.contains(PLAIN_NUMBER)
    if settings.decimal == "comma":
        is_number = is_number & ~text.str.contains(".", literal=True)
    others = frame.filter(~is_number).select(nw.col(role.key)).unique().head(MOST_WORDS)
    words = cell_texts(collect(others)[0])
    wrong = set(words).difference(blank_texts(role, words))
    if wrong or len(words) == MOST_WORDS:
        raise AuditError(
            f"{role.title} has {shown(min(wrong or words))}, which is not a plain number such as "
            "0.63. Convert the column to numbers in the query or the files."
        )
    return nw.when(is_number).then(text).cast(nw.Float64)
