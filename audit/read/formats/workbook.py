"""Excel and OpenDocument workbooks."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile

from ...errors import AuditError, suggestion
from ...settings.model import Settings
from ...words import folded
from ..cells import Batch, Table, all_shown, cell_text, shown
from .layout import HEAD_ROWS, batch_of, count_position, find_header, is_blank
from .sheet_extent import MOST_CELLS, Extent, oversized_sheets

# What zipfile and the XML parsers raise for a file that is damaged, encrypted or something else.
_NOT_A_WORKBOOK = (BadZipFile, KeyError, RuntimeError, ValueError, ExpatError, ParseError)


def open_workbook(path: Path, settings: Settings, wanted: Sequence[str]) -> Table:
    import python_calamine as calamine

    try:
        oversized = {extent.sheet: extent for extent in oversized_sheets(path)}
        _check_extent(oversized.get(None))
        with calamine.CalamineWorkbook.from_path(path) as book:
            if settings.sheet is not None:
                names = [_named_sheet(settings.sheet, book.sheet_names)]
            else:
                visible = calamine.SheetVisibleEnum.Visible
                names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == visible]
            merged = path.suffix.lower() != ".ods"  # calamine cannot tell them there
            for name in names:
                _check_extent(oversized.get(name))
            sheets = (book.get_sheet_by_name(name, load_merged_cells=merged) for name in names)
            sheet = _best_sheet(sheets, wanted)
    except (calamine.CalamineError, *_NOT_A_WORKBOOK) as error:
        raise AuditError(
            f"{shown(path.name)} cannot be read as a workbook ({error}). Save it again as .xlsx "
            "with no password or, if it is text, name it .csv."
        ) from None
    rows = sheet.to_python(skip_empty_area=False) if sheet else []
    header, _ = find_header(rows[:HEAD_ROWS], wanted)
    columns = [cell_text(cell) for cell in rows[header]] if rows else []
    if sheet and merged:
        _fill_merged_cells(rows, sheet.merged_cell_ranges or [], header)

    def batches(positions: Sequence[int]) -> Iterator[Batch]:
        filled = [index for index in range(header + 1, len(rows)) if not is_blank(rows[index])]
        yield batch_of(
            [rows[index] for index in filled],
            lambda row: f"row {filled[row] + 1:,} of sheet {shown(sheet.name)}",
            positions,
            count_position(columns, settings.count),
        )

    return Table(columns, batches)


def _check_extent(extent: Extent | None) -> None:
    if extent:
        which = f"Sheet {shown(extent.sheet)}" if extent.sheet else "A sheet"
        raise AuditError(
            f"{which} reaches row {extent.rows:,} and column {extent.columns:,}, which is over the "
            f"limit of {MOST_CELLS:,} cells. Delete stray cells beyond the table (Ctrl+End goes to "
            f"the last){', name another sheet with --sheet,' * bool(extent.sheet)} or save the "
            "table as CSV."
        )


def _named_sheet(typed: str, names: list[str]) -> str:
    for name in names:
        if folded(name) == folded(typed):
            return name
    raise AuditError(
        f"There is no sheet {shown(typed)} (--sheet).{suggestion(typed, names)} "
        f"The sheets are {all_shown(names)}."
    )


def _best_sheet(sheets: Iterable[Any], wanted: Sequence[str]) -> Any:
    """The one sheet that has the wanted columns or, failing that, the nearest and largest."""
    best, best_rank, whole = None, (0, 0), []
    for sheet in sheets:  # only the best so far is kept in memory
        if not sheet.height:
            continue
        held = find_header(list(islice(sheet.iter_rows(), HEAD_ROWS)), wanted)[1]
        if held == len(wanted):
            whole.append(sheet.name)
        if (held, sheet.height) > best_rank:
            best, best_rank = sheet, (held, sheet.height)
    if wanted and len(whole) > 1:
        raise AuditError(
            f"Sheets {all_shown(whole)} each have these columns. Name one with --sheet."
        )
    return best


def _fill_merged_cells(rows: list[list[Any]], ranges: list[Any], header: int) -> None:
    """A value merged down several rows belongs to each of them."""
    for (top, left), (bottom, _) in ranges:
        if top > header and left < len(rows[0]):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
