"""The files of an audit, by format."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any

from ..progress import tell
from ..record import RECORD_NAME, Record, record_bytes
from ..verdicts import opening
from . import tables
from .explorer import explorer_data
from .history.documents import history_files
from .history.view import HistoryView
from .outline import Outline
from .pages import Layout, fill
from .pdf import write_pdf
from .view import View

DEFAULT_FORMATS = ("html", "pdf", "json")
# Every name that an audit's files can have.
FILE_PATTERNS = (
    RECORD_NAME, "report.html", "report.pdf", "public-summary.html", "public-summary.pdf",
    "tables.xlsx", "model-card.md", "model-card-*.svg", "history.html",
    "history.pdf", "history.json", *(f"table-{name}.csv" for name in tables.TABLE_NAMES),
)  # fmt: skip


class Documents:
    def __init__(self, record: Record, layout: Layout) -> None:
        self._record, self._layout = record, layout

    @cached_property
    def _view(self) -> View:
        return View(self._record)

    @cached_property
    def _outline(self) -> Outline:
        return Outline(self._view)

    @cached_property
    def _json(self) -> bytes:
        return record_bytes(self._record)

    @cached_property
    def _periods(self) -> HistoryView:
        assert self._record.over_time and self._record.over_time.history
        return HistoryView(self._record.over_time.history)

    def page(self, name: str = "report", squeeze: int = 0, *, for_print: bool = False) -> str:
        tell(f"Writing the {name.replace('-', ' ')}")
        view = self._view
        context: dict[str, Any] = {"view": view, "record": view.record, "settings": view.settings}
        return fill(
            f"{name}.html",
            self._layout,
            for_print=for_print,
            squeeze=squeeze,
            explorer=None if for_print else explorer_data(view),
            outline=self._outline,
            opening=opening,
            **context,
        )

    def files(self, formats: Collection[str]) -> Iterator[tuple[str, bytes]]:
        """Names and contents. PDFs come last, as a machine may be unable to make them."""
        if "json" in formats:
            yield RECORD_NAME, self._json
        if "xlsx" in formats:
            tell("Writing the workbook")
            yield "tables.xlsx", tables.workbook(self._record)
        if "csv" in formats:
            yield from tables.csv_files(self._record).items()
        pages = ["report", *(["public-summary"] if self._record.categories else [])]
        if "html" in formats:
            yield from ((f"{name}.html", self.page(name).encode()) for name in pages)
        yield from self._history(set(formats) - {"pdf"})
        if "pdf" in formats:
            yield from ((f"{name}.pdf", self._pdf(name)) for name in pages)
            yield from self._history(["pdf"])

    def _history(self, formats: Collection[str]) -> Iterator[tuple[str, bytes]]:
        if (parts := self._record.over_time) and parts.history:
            yield from history_files(self._periods, self._layout, formats)

    def _pdf(self, name: str) -> bytes:
        # The public summary must not carry the whole record out with it.
        attachment = (RECORD_NAME, self._json) if name == "report" else None
        return write_pdf(
            lambda squeeze: self.page(name, squeeze, for_print=True),
            self._layout,
            self._record.date,
            attachment,
        )
