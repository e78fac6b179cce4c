"""Use an audited rule on new people."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..errors import AuditError
from ..export import write_with_decisions
from ..people import Floats, Grouping
from ..read import read_for_decisions, scores_and_groups
from ..record import Record
from ..settings import Settings, make_settings, unknown
from ..tally.build import cross
from ..words import group_key
from .frozen import stored_rule

COLUMN = "flagged"
_READING = ("score", "id", "aggregate", "cutoff")  # as the audit read its table


@dataclass(frozen=True)
class Decisions:
    """Counts are of rows. Those of an unseen or unknown group got the overall threshold."""

    flags: Any  # 1, 0, or missing where there is no score
    rows: int
    flagged: int
    no_score: int
    unseen_group: int
    unknown_group: int


class AuditedRule:
    """One strategy's thresholds, exactly as they were audited."""

    def __init__(self, record: Record, strategy: str) -> None:
        self._record, self._rule = record, stored_rule(record, strategy)

    def apply(self, data: object, *, column: str = COLUMN, **reading: Any) -> pd.DataFrame:
        """The table's rows and columns, and a column of decisions: 1, 0, or NA for no score.

        `attrs["decisions"]` holds the counts, such as the rows of a group that the audit never
        saw. `reading` takes options such as `score` and `sheet`.
        """
        table, scores, groups = read_for_decisions(data, self._settings(reading))
        if column in table.columns:
            raise AuditError(
                f'The table already has a column "{column}". Name another with --column.'
            )
        counts = vars(self._decide(scores, groups)).copy()
        decided = table.copy(deep=False)
        decided[column] = counts.pop("flags")
        decided.attrs["decisions"] = counts
        return decided

    def write(self, data: Path, out: Path, column: str, reading: dict[str, Any]) -> Decisions:
        """As `apply`, from file to file, with every cell kept as it was typed."""
        settings = self._settings(reading)
        decisions = self._decide(*scores_and_groups(data, settings))
        write_with_decisions(data, settings, column, decisions.flags, out)
        return decisions

    def _settings(self, reading: dict[str, Any]) -> Settings:
        stored: dict[str, Any] = self._record.settings
        columns = next(
            (a.columns for a in self._record.attributes if a.name == self._rule.attribute), []
        )
        bins = {name: edges for name, edges in stored["bins"].items() if name in columns}
        options = {name: stored[name] for name in _READING} | {"group": columns, "bins": bins}
        options |= {name: value for name, value in reading.items() if value is not None}
        settings = make_settings(options)
        unknown.check(dict(settings))
        # Further entries add to the audit's, but "race=9" takes the place of a bare "9".
        kept = [
            entry
            for entry in unknown.carried_over(stored, options)
            if not any(further.endswith(f"={entry}") for further in settings.unknown)
        ]
        return settings.model_copy(update={"unknown": [*kept, *settings.unknown]})

    def _decide(self, scores: Floats, groupings: tuple[Grouping, ...]) -> Decisions:
        groups = cross(list(groupings)) if groupings else None
        codes = groups.codes if groups else np.zeros(len(scores), int)
        direction = -1 if self._record.scale.lower_is_positive else 1
        flags, missing = scores * direction > self._rule.bounds(groups)[codes], np.isnan(scores)
        unseen = unknown = 0
        if groups:
            rows = np.bincount(codes[~missing], minlength=len(groups.labels) + 1)
            seen = set(map(group_key, self._rule.by_group))
            unseen = sum(
                n
                for label, n in zip(groups.labels, rows, strict=False)
                if group_key(label) not in seen
            )
            unknown = rows[-1]
        return Decisions(
            flags=pd.arrays.IntegerArray(flags.astype(np.int8), missing),
            rows=len(scores),
            flagged=int(flags.sum()),
            no_score=int(missing.sum()),
            unseen_group=int(unseen),
            unknown_group=int(unknown),
        )
