"""What an audit, a history and a comparison share: frames, figures and checks."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

import pandas as pd

from ..record import Finding, Record
from ..record.over_time import History
from ..render.tables import frame_of
from ..settings.keywords import naming_keywords
from ..verdicts import gate_status
from ..words import printable, quoted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_Stored = TypeVar("_Stored", Record, History)


class BaseResult(ABC, Generic[_Stored]):
    def __init__(self, record: _Stored, inputs: Sequence[Path]) -> None:
        self.record: _Stored = record
        self._inputs = [path.absolute() for path in inputs]  # never to be written over

    @property
    def metrics(self) -> pd.DataFrame:
        """A row for each strategy or period, group and metric. NaN comes with a reason."""
        return frame_of(self.record, "metrics")

    @property
    def spreads(self) -> pd.DataFrame:
        """Highest group less lowest. In an audit, read `beyond_chance` before you act."""
        return frame_of(self.record, "spreads")

    @property
    def impact(self) -> pd.DataFrame:
        """Each group's rate of favourable decisions, and its ratio to the reference's."""
        return frame_of(self.record, "impact")

    @property
    def findings(self) -> pd.DataFrame:
        """What was found, in words. Match on `code`, as the words may change."""
        return frame_of(self.record, "findings")

    @naming_keywords()
    def plot(self, name: str, *, by: str | None = None) -> "Figure":
        """One of the report's figures, as a new Matplotlib figure.

        Parameters
        ----------
        name : str
            Of an audit: "histogram", "groups", "calibration", "sweep", "shrinkage", "frontier",
            "roc", "precision-recall", "net-benefit", "strata", "funnel",
            "models", "subgroups", "controls", "probable", "tiers", "classes" or
            "distributions".
            Over time: "overall", "spreads", "results" or "population".
        by : str, optional
            The attribute. By default the first that the figure can be drawn by.

        Examples
        --------
        >>> result.plot("histogram", by="race").savefig("scores.png")
        """
        return self._plot(name, by)

    def assert_passes(self) -> None:
        """Raise AssertionError unless there are checks, and every one passes.

        They are those of the strategy in `gate`, else of the rule in use. The message gives each
        check that fails or is undecided.

        Examples
        --------
        >>> columns = {"score": "score", "outcome": "outcome", "group": "sex"}
        >>> audit(frame, **columns, cutoff=0.5, tolerance={"accuracy": 0.2}).assert_passes()
        """
        __tracebackhide__ = True  # pytest then points at the caller's line
        strategy, findings = self._checked_strategy(), self.record.findings
        checks = [f for f in findings if f.check and f.strategy == strategy]
        if not checks:
            raise AssertionError(
                f"Strategy {strategy} has no checks, so nothing has passed. Give the audit "
                'tolerance=, previous= or a standard with a pass mark: "uniform-guidelines".'
            )
        if gate_status(checks, strategy):
            lines: list[str] = [_line(check) for check in checks if check.status != "pass"]
            opening = f"Checks that do not pass under {strategy}: {len(lines)} of {len(checks)}"
            raise AssertionError("\n".join([opening, *lines]))

    @abstractmethod
    def _plot(self, name: str, by: str | None) -> "Figure": ...

    @abstractmethod
    def _checked_strategy(self) -> str: ...


def _line(check: Finding) -> str:
    by = f", by {check.attribute}" if check.attribute else ""
    within = f" at {quoted(check.stage)}" if check.stage else ""
    within += f" in {quoted(check.stratum)}" if check.stratum else ""
    return printable(f"  {check.status}: {check.headline}{by}{within}. {check.message}")
