"""A decimal grid for scores too varied to count one by one.

Each score is raised to the first grid point at or above it. So for any grid point s, the people
above s are exactly those who were above it before.
"""

from collections.abc import Sequence
from typing import Any

import narwhals as nw
import numpy as np

from ...arrays import Floats

FEWEST_DIGITS, MOST_DIGITS = 3, 12
_EXACT_POWERS = 22  # 10**22 is the last power of ten that a float holds exactly
_BUCKETS_A_DECADE = 100


def stepped(value: nw.Expr, edges: Sequence[Any], results: Sequence[Any]) -> nw.Expr:
    """The result for the first edge at or above the value, or else the last, by binary search."""
    if not edges:
        return nw.lit(results[0])
    middle = len(edges) // 2
    return (
        nw.when(value <= edges[middle])
        .then(stepped(value, edges[:middle], results[: middle + 1]))
        .otherwise(stepped(value, edges[middle + 1 :], results[middle + 1 :]))
    )


def _detail(score: nw.Expr, digits: int) -> nw.Expr:
    """The size whose digits are kept: the distance from 0 or, for a near certainty, from 1."""
    size = score.abs()
    near_one = (1.0 - size).clip(10.0 ** (digits - MOST_DIGITS - 1) * 2)
    distance = nw.when((size > 0.5) & (size < 1.0)).then(near_one).otherwise(size)
    return distance.clip(10.0 ** (digits - _EXACT_POWERS - 1) * 2)


def raised(frame: Any, digits: int, keep: Sequence[float]) -> Any:
    """The frame with its column "score" on the grid, to which `keep` adds points."""
    score, places, up, down = map(nw.col, ("score", "places", "up", "down"))
    # Where the step changes, rounding in the logarithm must not give a score just above the change
    # the step from below it. The reverse is harmless: either step raises it to the same point.
    nudged = score + score.abs() * 1e-13
    frame = (
        frame.with_columns(places=nudged)
        .with_columns(places=_detail(places, digits))
        .with_columns(places=(digits - 1) - places.log(10).floor().cast(nw.Float64))
        .with_columns(power=10.0 ** places.abs())
        .with_columns(
            up=nw.when(places > 0).then("power").otherwise(1.0),
            down=nw.when(places > 0).then(1.0).otherwise("power"),
        )
        # 0.07 * 100 is above 7, so take the nearest point, and then compare it with the score.
        .with_columns(steps=(score * up / down + 0.5).floor().cast(nw.Float64))
    )
    nearest, following = nw.col("steps") * down / up, (nw.col("steps") + 1.0) * down / up
    frame = frame.with_columns(point=nw.when(nearest >= score).then(nearest).otherwise(following))
    point = nw.col("point")
    if points := sorted({float(value) for value in keep if np.isfinite(value)}):
        frame = frame.with_columns(kept=stepped(score, points, [*points, float("inf")]))
        point = nw.when(nw.col("kept") < point).then("kept").otherwise(point)
    return frame.with_columns(score=nw.when(~score.is_null()).then(point))


def bucket() -> nw.Expr:
    """Narrow bands of scores, from whose ranges the size of any grid can be bounded."""
    score = nw.col("score")
    band = (_detail(score, FEWEST_DIGITS).log(10) * _BUCKETS_A_DECADE).floor().cast(nw.Int32)
    return band * 4 + (score > 0).cast(nw.Int32) + 2 * (score.abs() > 0.5).cast(nw.Int32)


def most_points(low: Floats, high: Floats, entries: Floats, digits: int | None) -> int:
    """About the most distinct scores that buckets with these ranges can give. None: no grid."""
    if digits is None:
        return int(np.where(low < high, entries, 1).sum())
    size = np.minimum(abs(low), abs(high))
    from_one = np.maximum(1 - np.maximum(abs(low), abs(high)), 10.0 ** (digits - MOST_DIGITS - 1))
    size = np.where((size > 0.5) & (size < 1), from_one, size)
    size = np.maximum(size, 10.0 ** (digits - _EXACT_POWERS - 1))
    step = 10.0 ** (np.floor(np.log10(size)) - (digits - 1))
    return int(np.fmin(entries, np.nan_to_num(np.ceil((high - low) / step)) + 1).sum())
