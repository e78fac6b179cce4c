"""Rates and impact ratios within each part of the people, such as a job or a step."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Codes, Floats
from ..metrics import rates
from ..metrics.cells import FLAGGED_NOT_KNOWN, PEOPLE, UNFLAGGED_NOT_KNOWN, WEIGHT
from ..metrics.definitions import METRICS
from ..metrics.frames import metric_tables
from ..stats.intervals import ratio_interval, wilson
from ..stats.ratios import Favoured, whatever_their_groups
from ..words import UNKNOWN
from .selection import Yardstick
from .study import Study


class Parts(NamedTuple):
    """One attribute's people. Rows are sorted by part, then by group with the unknown last."""

    attribute: str | None  # None: everyone
    part: Codes
    group: list[str | None]
    mass: Floats  # (rows, not favoured or favoured, 3)
    summed: Floats  # whatever else was to be added up

    @classmethod
    def of(
        cls,
        attribute: str | None,
        labels: Sequence[str | None],
        groups: Codes,
        parts: Codes,
        mass: Floats,
        further: Floats | None = None,
    ) -> "Parts":
        names = [*labels, UNKNOWN]
        present, rows = np.unique(parts.astype(np.int64) * len(names) + groups, return_inverse=True)
        total = np.zeros((len(present), 2, 3))
        np.add.at(total, rows, mass)
        part, group = np.divmod(present, len(names))
        further = np.zeros((len(rows), 0)) if further is None else further
        summed = np.zeros((len(present), further.shape[1]))
        np.add.at(summed, rows, further)
        return cls(attribute, part, [names[code] for code in group.tolist()], total, summed)

    @property
    def counts(self) -> Floats:
        """As cells in which to be flagged is to be favoured."""
        counts = np.zeros((len(self.mass), 6, 3))
        counts[:, [UNFLAGGED_NOT_KNOWN, FLAGGED_NOT_KNOWN]] = self.mass
        return counts


def compared(study: Study, tables: Sequence[Parts]) -> list[list[dict[str, Any]]]:
    """For each row of each table, the fields of `Compared`."""
    counts = {place: table.counts for place, table in enumerate(tables)}
    shares = metric_tables(counts, [METRICS["positive_rate"]])
    return [list(_rows(study, t, counts[at], shares[at][:, 0])) for at, t in enumerate(tables)]


def _rows(study: Study, table: Parts, counts: Floats, shares: Floats) -> Iterator[dict[str, Any]]:
    with np.errstate(all="ignore"):
        low, high = wilson(shares, Favoured(counts, "benefit").sizes, study.alpha)
    figures = np.column_stack([shares, low, high]).tolist()
    people, weights = rates.total(counts, mass=PEOPLE).tolist(), table.mass[..., WEIGHT]
    yardstick = table.attribute and Yardstick(study, study.tally.attributes[table.attribute])
    for rows in np.split(np.arange(len(counts)), np.flatnonzero(np.diff(table.part)) + 1):
        unknown = [row for row in rows[-1:].tolist() if table.group[row] == UNKNOWN]
        known = [row for row in rows.tolist() if people[row] and row not in unknown]
        base = None
        if yardstick and study.settings.flag_means and len(known) > 1:
            names = [table.group[row] or "" for row in known]
            place = yardstick.reference(names, counts[known], shares[known])
            base = known[place] if place is not None and shares[known[place]] else None
        for row in rows.tolist():
            fields: dict[str, Any] = {"attribute": table.attribute, "group": table.group[row]}
            fields |= zip(
                ("rate", "rate_low", "rate_high"), map(rates.defined, figures[row]), strict=True
            )
            if base is not None and row in known and yardstick:
                fields["reference"] = table.group[base]
                if table.group[row] not in yardstick.excluded:
                    fields["ratio"] = rates.stable(shares[row] / shares[base])
                if row != base and "ratio" in fields:
                    bounds = ratio_interval(*figures[row], *figures[base])
                    fields |= zip(("low", "high"), map(rates.defined, bounds), strict=True)
                    fields["shortfall"] = rates.stable(
                        max(shares[base] - shares[row], 0) * people[row]
                    )
                    if unknown:
                        fields |= whatever_their_groups(*weights[[row, base, *unknown]])
            yield fields
