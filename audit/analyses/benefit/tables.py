"""The curves, as sheets of the workbook."""

from collections.abc import Iterator

import numpy as np

from ...record import Record
from .net_benefit import Benefit
from .rows import Curve

NET_BENEFIT = (
    "attribute",
    "group",
    "threshold",
    "value",
    "low",
    "high",
    "treat_all",
    "needed_to_evaluate",
)


def at_each_chance(curve: Curve) -> tuple[list[float], Benefit]:
    chances, hits, alarms = np.array([curve.thresholds, curve.hits, curve.false_alarms])
    kept = (chances > 0) & (chances < 1)
    odds = chances[kept] / (1 - chances[kept])
    return chances[kept].tolist(), Benefit(
        hits[kept], alarms[kept], curve.prevalence, curve.size, odds
    )


def _net_benefit(record: Record) -> Iterator[dict[str, object]]:
    for curve in record.curves if record.scale.probabilities else ():
        chances, own = at_each_chance(curve)
        bounds = own.interval(1 - record.settings.confidence)
        for figures in zip(
            chances, own.value, *bounds, own.of_treating_all, own.needed_to_evaluate, strict=True
        ):
            yield dict(zip(NET_BENEFIT, (curve.attribute, curve.group, *figures), strict=True))


def _roc(record: Record) -> Iterator[dict[str, object]]:
    for curve in record.curves:
        for threshold, hits, alarms in zip(
            curve.thresholds, curve.hits, curve.false_alarms, strict=True
        ):
            yield {
                "attribute": curve.attribute,
                "group": curve.group,
                "threshold": threshold,
                "sensitivity": hits / curve.prevalence if curve.prevalence else None,
                "false_positive_rate": alarms / (1 - curve.prevalence)
                if curve.prevalence < 1
                else None,
                "ppv": hits / (hits + alarms) if hits + alarms else None,
            }


TABLES = {"net_benefit": _net_benefit, "roc": _roc}
