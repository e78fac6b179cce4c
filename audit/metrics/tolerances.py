"""What a tolerance bounds: the spread of a metric, or the ratio of its lowest to its highest."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

IMPACT_RATIO = "impact_ratio"


class Tolerance(NamedTuple):
    name: str
    bound: float
    metric: str
    is_ratio: bool

    @property
    def on_favourable_rate(self) -> bool:
        return self.name == IMPACT_RATIO


def tolerances(stated: Mapping[str, float], own: Collection[str]) -> list[Tolerance]:
    """`own` names the user's metrics, one of which may itself end in "_ratio"."""
    found = []
    for name, bound in stated.items():
        plain = name if name in own else name.removesuffix("_ratio")
        metric = "positive_rate" if name == IMPACT_RATIO else plain
        found.append(Tolerance(name, bound, metric, plain != name))
    return found
