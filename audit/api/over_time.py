"""Several audits: followed over time, or side by side."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from ..errors import AuditError
from ..pipeline.over_time import comparison_of, history_of
from ..record import Record
from ..record.files import stored_history
from ..record.folders import audits_in, name_of
from ..settings import make_settings
from ..settings.functions import strategy_named
from ..settings.keywords import naming_keywords
from ..settings.options import STRATEGIES
from .history_result import Comparison, HistoryResult
from .result import Result
from .running import load
from .types import Audit


@naming_keywords()
def history(
    *audits: Audit | Iterable[Audit], strategy: str | None = None, suppress_below: int | None = None
) -> HistoryResult:
    """Follow audits over time: results, saved audits, or the folder that holds those.

    Each is placed by its `period`, else by its date. One strategy is followed, and its rates are
    tested only between audits that share its rule: see the option `rules`.

    Parameters
    ----------
    *audits : Result, path, or a list of them
        Or one saved history.json, which is opened as it is.
    strategy : str, optional
        The strategy to follow. By default, the one with a lasting rule.
    suppress_below : int, optional
        Withhold the figures of groups under this many people.

    Examples
    --------
    >>> columns = {"score": "score", "outcome": "outcome", "group": "race"}
    >>> first = audit("q1.csv", **columns, cutoff=0.5, period="2026 Q1")
    >>> second = audit("q2.csv", rules=first, period="2026 Q2")
    >>> history(first, second).periods["label"].tolist()
    ['2026 Q1', '2026 Q2']
    """
    given = [
        audit
        for item in audits
        for audit in (item if _is_many(item) else [item])  # type: ignore[union-attr]
    ]
    if (
        len(given) == 1
        and isinstance(given[0], str | PathLike)
        and (stored := stored_history(Path(given[0])))
    ):
        if strategy or suppress_below:
            raise AuditError("A saved history opens as it is. To change it, name its audits.")
        return HistoryResult(stored, Path(given[0]).parent, [Path(given[0])])
    found = [
        audit
        for item in given
        for audit in (audits_in(Path(item)) if isinstance(item, str | PathLike) else [item])
    ]
    if not found:
        raise AuditError("Name the audits to follow, or the folder that holds them.")
    record = history_of(_named(found), *_choices(strategy, suppress_below))
    return HistoryResult(record, Path("reports", "history"), _paths(found))


@naming_keywords()
def compare(
    a: Audit, b: Audit, *, strategy: str | None = None, suppress_below: int | None = None
) -> Comparison:
    """Set two audits side by side.

    Parameters
    ----------
    a, b : Result or path
    strategy : str, optional
        The strategy of both. By default, each one's first.
    suppress_below : int, optional
        Withhold the figures of groups under this many people.

    Examples
    --------
    >>> stricter = audit("scores.csv", score="score", outcome="outcome", group="race", cutoff=0.7)
    >>> moved = compare(result, stricter).changes.query("beyond_noise")
    """
    record = comparison_of(_named([a, b]), *_choices(strategy, suppress_below))
    return Comparison(record, Path("reports", "compare"), _paths([a, b]))


def _paths(audits: Iterable[object]) -> list[Path]:
    return [Path(item) for item in audits if isinstance(item, str | PathLike)]


def _is_many(item: object) -> bool:
    return isinstance(item, Iterable) and not isinstance(item, str) and not hasattr(item, "columns")


def _choices(strategy: str | None, suppress_below: int | None) -> tuple[str | None, int | None]:
    below = make_settings({"suppress_below": suppress_below}).suppress_below
    return strategy and strategy_named(strategy, STRATEGIES), below


def _named(audits: Iterable[object]) -> list[tuple[str, Record]]:
    named = []
    for number, item in enumerate(audits, 1):
        if isinstance(item, Result):
            named.append((f"audit {number}", item.record))
        elif isinstance(item, str | PathLike):
            named.append((name_of(Path(item)), load(item).record))
        else:
            raise AuditError(
                f"Expected an audit or its folder, but got a {type(item).__name__}. Pass a table "
                "to audit() first."
            )
    return named
