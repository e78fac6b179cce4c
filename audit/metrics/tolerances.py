"""What a tolerance bounds: the spread of a metric, or the ratio of its lowest to its highest."""

from collections.abc import Mapping
from typing import NamedTuple

from .definitions import METRICS

IMPACT_RATIO = "impact_ratio"
NAMES = (*METRICS, IMPACT_RATIO, *(f"{name}_ratio" for name in METRICS))


class Tolerance(NamedTuple):
    name: str
    bound: float

    @property
    def is_ratio(self) -> bool:
        return self.name.endswith("_ratio")

    @property
    def on_favourable_rate(self) -> bool:
        return self.name == IMPACT_RATIO

    @property
    def metric(self) -> str:
        return "positive_rate" if self.on_favourable_rate else self.name.removesuffix("_ratio")


def tolerances(stated: Mapping[str, float]) -> list[Tolerance]:
    return [Tolerance(*pair) for pair in stated.items()]


def bounded_metrics(stated: Mapping[str, float]) -> list[str]:
    return list(dict.fromkeys(tolerance.metric for tolerance in tolerances(stated)))
