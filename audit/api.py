"""The public functions."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

import pandas as pd

from .errors import AuditError
from .history_result import Comparison, HistoryResult
from .pipeline.over_time import comparison_of, history_of
from .pipeline.provenance import input_files
from .pipeline.run import Progress, run
from .record import Record, read_record, record_file
from .record.folders import audits_in, name_of
from .result import Result
from .settings import Settings, make_settings

Audit = str | Path | Result


def audit(data: object = None, *, config: str | Path | None = None, **options: Any) -> Result:
    """Audit a table: a path, a pandas, Polars or Spark frame, an Arrow table or a DuckDB relation.

    Every flag of the command is a keyword, as in
    `audit(frame, score="p", outcome="y", group=["race", "sex"])`. Keywords override the TOML
    file in `config`. Nothing is written until `save`.
    """
    return audit_with(data, make_settings(options, config))


def audit_with(data: object, settings: Settings, progress: Progress = lambda step: None) -> Result:
    source = settings.data if data is None else data
    if isinstance(source, Mapping):
        source = _frame_of(source)
    if source is None:
        raise AuditError('Name the table to audit, or set "data" in the file of --config.')
    return Result(run(source, settings, progress), settings, input_files(source, settings))


def _frame_of(columns: Mapping[Any, Any]) -> pd.DataFrame:
    """pandas would join Series by their labels, and so could pair one person with another."""
    indexes = [(name, c.index) for name, c in columns.items() if isinstance(c, pd.Series)]
    for (name, index), (other, others_index) in pairwise(indexes):
        if not index.equals(others_index):
            raise AuditError(
                f'The Series "{name}" and "{other}" have different indexes, so it is not clear '
                "which values are one person's. If their rows are in one order, pass each as "
                ".to_numpy(). If their labels say who is who, join them in a DataFrame."
            )
    try:
        return pd.DataFrame(columns)
    except ValueError as error:
        raise AuditError(f"The dict is not a table: {error}. Give columns of one length.") from None


def load(path: str | Path) -> Result:
    """Open a saved audit: its `audit.json`, its folder or its PDF."""
    path = Path(path)
    return Result(read_record(path), inputs=[record_file(path)])


def history(
    *audits: Audit | Iterable[Audit], strategy: str | None = None, suppress_below: int | None = None
) -> HistoryResult:
    """Follow audits over time: results, saved audits, or the folder that holds those.

    Each is placed by its `period`, else by its date. One strategy is followed, and its rates are
    tested only between audits that share its rule: see the option `rules`.
    """
    given = [
        audit
        for item in audits
        for audit in (item if _is_many(item) else [item])  # type: ignore[union-attr]
    ]
    found = [
        audit
        for item in given
        for audit in (audits_in(Path(item)) if isinstance(item, str | Path) else [item])
    ]
    if not found:
        raise AuditError("Name the audits to follow, or the folder that holds them.")
    record = history_of(_named(found), *_choices(strategy, suppress_below))
    return HistoryResult(record, Path("reports", "history"), _paths(found))


def compare(
    a: Audit, b: Audit, *, strategy: str | None = None, suppress_below: int | None = None
) -> Comparison:
    """Set two audits side by side, each under its first strategy or both under `strategy`."""
    record = comparison_of(_named([a, b]), *_choices(strategy, suppress_below))
    return Comparison(record, Path("reports", "compare"), _paths([a, b]))


def _paths(audits: Iterable[object]) -> list[Path]:
    return [Path(item) for item in audits if isinstance(item, str | Path)]


def _is_many(item: object) -> bool:
    return isinstance(item, Iterable) and not isinstance(item, str) and not hasattr(item, "columns")


def _choices(strategy: str | None, suppress_below: int | None) -> tuple[str | None, int | None]:
    chosen = make_settings({"strategy": strategy, "suppress_below": suppress_below})
    return next(iter(chosen.strategy), None), chosen.suppress_below


def _named(audits: Iterable[object]) -> list[tuple[str, Record]]:
    named = []
    for number, item in enumerate(audits, 1):
        if isinstance(item, Result):
            named.append((f"audit {number}", item.record))
        elif isinstance(item, str | Path):
            named.append((name_of(Path(item)), load(item).record))
        else:
            raise AuditError(
                f"Expected an audit or its folder, but got a {type(item).__name__}. Pass a table "
                "to audit() first."
            )
    return named
