"""A history or a comparison in Python: its figures as data frames, and its files."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..errors import AuditError
from ..record.over_time import History
from ..render.history.terminal import summary
from ..render.pages import Layout, in_frame
from ..render.tables import frame_of
from ..settings import make_settings
from ..settings.keywords import naming_keywords, with_keywords
from ..verdicts import gate_status
from ..words import counted, listed
from .base import BaseResult

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class _Audits(BaseResult[History]):
    def __init__(self, record: History, folder: Path, inputs: Sequence[Path] = ()) -> None:
        super().__init__(record, inputs)
        self._folder = folder

    @property
    def periods(self) -> pd.DataFrame:
        """The audits in order, with what sets each apart from the one before."""
        return frame_of(self.record, "periods")

    @property
    def changes(self) -> pd.DataFrame:
        """Act on `beyond_noise`: `low` and `high` make no allowance for the other comparisons."""
        return frame_of(self.record, "changes")

    @naming_keywords(out="folder")
    def save(
        self,
        folder: str | Path | None = None,
        *,
        format: str | Sequence[str] | None = None,
        force: bool = False,
        **layout: Any,
    ) -> list[Path]:
        """Write all the files or none, and return their paths.

        Parameters
        ----------
        folder : path, optional
            By default reports/history, or reports/compare.
        format : str or list of str, optional
            From html, pdf and json. By default all three.
        force : bool, default False
            Replace files that were made from other audits.
        **layout
            `paper`, `pdf_standard` and `templates`, as in `audit`.

        Examples
        --------
        >>> stricter = audit(frame, score="score", outcome="outcome", group="race", cutoff=0.7)
        >>> [path.name for path in compare(result, stricter).save(format="json")]
        ['compare.json']
        """
        from ..render.documents import DEFAULT_FORMATS
        from ..render.history.documents import history_files
        from ..render.history.view import HistoryView
        from .replacing import save_history

        chosen = make_settings({"out": folder, "format": format})
        if others := [name for name in chosen.format if name not in DEFAULT_FORMATS]:
            raise AuditError(f"--format takes html, pdf and json here, but not {listed(others)}.")
        style = Layout.of(layout)
        files = history_files(HistoryView(self.record), style, chosen.format or DEFAULT_FORMATS)
        return save_history(self.record, files, chosen.out or self._folder, force, self._inputs)

    def _plot(self, name: str, by: str | None) -> "Figure":
        from ..render import gallery
        from ..render.history.view import HistoryView

        return gallery.chosen(gallery.of_history(HistoryView(self.record)), name, by).figure()

    def _checked_strategy(self) -> str:
        return self.record.strategy

    def __repr__(self) -> str:
        audits = counted(len(self.record.periods), "audit", "audits")
        return f"<{type(self).__name__}: {audits} under {self.record.strategy}>"

    def __str__(self) -> str:
        return with_keywords(summary(self.record), [], {})

    def _repr_html_(self) -> str:
        from ..render.history.documents import history_files
        from ..render.history.view import HistoryView

        ((_, page),) = history_files(HistoryView(self.record), Layout(), ["html"])
        return in_frame(page.decode())


class HistoryResult(_Audits):
    """Audits over time. `record` holds every figure, as `history.json` does."""

    @property
    def tracked(self) -> pd.DataFrame:
        """Gaps and failed checks: new, open, unconfirmed or closed."""
        return frame_of(self.record, "tracked")

    @property
    def exit_status(self) -> int:
        """For the latest period: 0 no regression, 1 a regression, 3 undecided."""
        return gate_status(self.record.findings, self.record.strategy)


class Comparison(_Audits):
    """Two audits, A and B, side by side. `record` holds every figure, as `compare.json` does."""
