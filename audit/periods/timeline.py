"""What a history compares, and on what terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..metrics import rates
from ..metrics.frames import metric_values
from ..record.over_time import Period
from ..stats.combined import Proportion
from .measures import MEASURES, RATES
from .samples import Rows, Samples


@dataclass(frozen=True)
class Timeline:
    periods: list[Period]
    rows: Rows
    samples: Samples
    references: list[dict[str, int]]  # each period's reference row, by attribute
    meanings: list[str | None]  # what a flag means in each period
    columns: list[str]  # the attributes that are not intersections
    alpha: float
    min_group_size: int
    primary: str | None = None
    shared: Floats | None = None  # the people whom each two periods have in common, if known
    independent: bool = True

    @cached_property
    def values(self) -> dict[str, Floats]:
        """Each rate, by period and row."""
        values = metric_values(self.samples.cells, RATES)
        return dict(zip(RATES, np.moveaxis(values, -1, 0), strict=True))

    def favoured(self, samples: Samples, periods: Sequence[int]) -> Proportion:
        """The favourable rate of samples, by what a flag means in each of these periods."""
        harm = np.array([self.meanings[period] == "harm" for period in periods])
        flagged, others = (samples.mass(rates.favoured_cells(m)) for m in ("benefit", "harm"))
        return Proportion.of(np.where(harm[:, None, None], others, flagged), samples.mass())

    def shown(self, measure: str, period: int) -> bool:
        return not (MEASURES[measure].needs_outcomes and self.periods[period].incomplete)
