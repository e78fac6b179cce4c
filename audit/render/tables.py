"""The record's lists as data frames, a workbook and CSV files."""

import datetime
import io
from collections.abc import Sequence
from typing import Any, get_args, get_origin

import pandas as pd

from .. import catalogue
from ..record import Lookup, Record
from ..rows import Part

_OWN_LISTS = ("findings", "groups", "rules", "counts")
_NO_TABLE = ("curves", "probable_joint")  # other sheets lay them out
_LISTS = [
    *_OWN_LISTS,
    *(
        name
        for analysis in catalogue.analyses("rows").values()
        for name, field in analysis.Rows.model_fields.items()
        if get_origin(field.annotation) is list and name not in _NO_TABLE
    ),
]
_FURTHER = {
    name: rows
    for analysis in catalogue.analyses("tables").values()
    for name, rows in analysis.TABLES.items()
}
TABLE_NAMES = tuple(dict.fromkeys([*_LISTS, *_FURTHER]))
_CELLS = ("tn", "fp", "fn", "tp", "unknown_not_flagged", "unknown_flagged")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def frame_of(record: Part, name: str) -> pd.DataFrame:
    """One of the record's lists. An empty one still has its columns."""
    row_type: type[Part] = get_args(type(record).model_fields[name].annotation)[0]
    first = [
        column
        for column in ("period", "strategy", "attribute", "group", "metric")
        if column in row_type.model_fields
    ]
    flat = (c for c, field in row_type.model_fields.items() if not _holds_rows(field.annotation))
    columns = list(dict.fromkeys([*first, *flat]))
    frame = pd.DataFrame([vars(row) for row in getattr(record, name)], columns=columns)
    numbers = [c for c, field in row_type.model_fields.items() if field.annotation == float | None]
    frame = frame.astype(dict.fromkeys(numbers, float))
    return _with_models(frame, record) if isinstance(record, Record) else frame


def _with_models(frame: pd.DataFrame, record: Record) -> pd.DataFrame:
    """The record keys a challenger's rows by its name. Here they give its model and its rule."""
    if "strategy" not in frame:
        return frame
    first, *others = record.settings.models
    own = {
        model.name: "current" if model.cutoff or model.decision else "equal-share"
        for model in others
    }
    is_challenger = frame["strategy"].isin(list(own))
    return frame.assign(
        model=frame["strategy"].where(is_challenger, first.name),
        strategy=frame["strategy"].where(~is_challenger, frame["strategy"].map(own)),
    )


def sheet_of(record: Record, name: str) -> pd.DataFrame:
    """A list with the further columns that its analysis gives it."""
    frame = frame_of(record, name)
    further = pd.DataFrame(_FURTHER[name](record))
    return frame.join(further.drop(columns=frame.columns, errors="ignore"))


def further_frame(record: Record, name: str, columns: Sequence[str]) -> pd.DataFrame:
    """A table that an analysis works out from its lists."""
    return pd.DataFrame(_FURTHER[name](record), columns=list(columns))


def _holds_rows(annotation: Any) -> bool:
    return any(isinstance(item, type) and issubclass(item, Part) for item in get_args(annotation))


def tables(record: Record) -> dict[str, pd.DataFrame]:
    """Every table with something in it, with one number or text in each cell."""
    found = {name: frame_of(record, name) for name in _LISTS}
    for counts in (frame for frame in found.values() if {"people", "weights"} <= {*frame}):
        del counts["products"], counts["further"]
        for mass in ("people", "weights", "weight_squares"):
            if (cells := counts.pop(mass)).notna().any():
                counts[[f"{mass}_{cell}" for cell in _CELLS]] = cells.tolist()
    if record.settings.task:  # its six cells are no true or false positives
        found = {name: frame for name, frame in found.items() if "people_tp" not in frame}
    for name, rows in _FURTHER.items():
        found[name] = sheet_of(record, name) if name in found else pd.DataFrame(rows(record))
    in_use = Lookup(record).in_use
    for frame in (frame for frame in found.values() if {"strategy", "model"} <= {*frame}):
        frame["hypothetical"] = frame["strategy"].notna() & (
            (frame["strategy"] != in_use) | (frame["model"] != record.settings.models[0].name)
        )
    return {name: frame.map(_flat) for name, frame in found.items() if len(frame)}


def _flat(value: Any) -> Any:
    return "; ".join(map(str, value)) if isinstance(value, list) else value


def workbook(record: Record) -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    as_typed = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    with xlsxwriter.Workbook(content, as_typed) as book:
        book.set_properties({"created": datetime.datetime.combine(record.date, datetime.time())})
        bold = book.add_format({"bold": True, "bottom": 1})
        for name, frame in tables(record).items():
            sheet = book.add_worksheet(name)
            # "{=1}" would be written as an array formula, whatever the options above say.
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
            sheet.write_row(0, 0, frame.columns, bold)
            cells = frame.astype(object).where(frame.notna(), None).to_numpy()
            for row, values in enumerate(cells, 1):
                sheet.write_row(row, 0, values)
            sheet.set_column(0, len(frame.columns) - 1, 18)
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(frame), len(frame.columns) - 1)
    return content.getvalue()


def csv_files(record: Record) -> dict[str, bytes]:
    """CSV has no type for text, so an apostrophe stops a spreadsheet from running a name."""

    def guarded(value: Any) -> Any:
        return (
            f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value
        )

    return {
        f"table-{name}.csv": frame.map(guarded)
        .to_csv(index=False, lineterminator="\n")
        .encode("utf-8-sig")
        for name, frame in tables(record).items()
    }
