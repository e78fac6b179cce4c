"""What a history compares, and on what terms."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..metrics.definitions import Metric
from ..metrics.frames import metric_values
from ..record.over_time import Period
from .measures import measure_of
from .samples import Rows, Samples


@dataclass(frozen=True)
class Timeline:
    periods: list[Period]
    rows: Rows
    samples: Samples
    definitions: dict[str, Metric]
    references: list[dict[str, int]]  # each period's reference row, by attribute
    meanings: list[str | None]  # what a flag means in each period
    columns: list[str]  # the attributes that are not intersections
    alpha: float
    min_group_size: int
    primary: str | None = None
    shared: Floats | None = None  # the people whom each two periods have in common, if known
    independent: bool = True
    recalls: dict[str, Metric] = field(default_factory=dict)  # of classes; told if they change

    @cached_property
    def tested(self) -> dict[str, Metric]:
        return self.definitions | self.recalls

    @cached_property
    def rates(self) -> dict[str, Metric]:
        return {name: metric for name, metric in self.definitions.items() if not metric.mirrors}

    @cached_property
    def values(self) -> dict[str, Floats]:
        """Each rate, by period and row."""
        values = metric_values(self.samples.cells, list(self.rates.values()))
        return dict(zip(self.rates, np.moveaxis(values, -1, 0), strict=True))

    def shown(self, measure: str, period: int) -> bool:
        return not (measure_of(measure).needs_outcomes and self.periods[period].incomplete)
