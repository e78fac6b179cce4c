"""The files of a history or a comparison, by format."""

from collections.abc import Collection, Iterator

from ...record import record_bytes
from ..pages import Layout, fill
from ..pdf import write_pdf
from .view import HistoryView

STEMS = {"history": "history", "comparison": "compare"}


def history_files(
    view: HistoryView, layout: Layout, formats: Collection[str]
) -> Iterator[tuple[str, bytes]]:
    """Names and contents. The PDF comes last, as a machine may be unable to make it."""
    history = view.history
    stem = STEMS[history.kind]
    data = f"{stem}.json", record_bytes(history)

    def page(squeeze: int = 0, *, for_print: bool) -> str:
        return fill(f"{stem}.html", layout, view=view, for_print=for_print, squeeze=squeeze)

    if "json" in formats:
        yield data
    if "html" in formats:
        yield f"{stem}.html", page(for_print=False).encode()
    if "pdf" in formats:
        yield (
            f"{stem}.pdf",
            write_pdf(lambda squeeze: page(squeeze, for_print=True), layout, history.date, data),
        )
