"""Try a user's function on made-up groups, to learn whether and how it can be audited."""

import itertools
import math
import warnings
from collections.abc import Callable
from numbers import Real
from typing import Any, Literal

import numpy as np

from ..arrays import Floats
from .cells import FN, FP, TN, TP
from .functions import Y_PRED, Y_TRUE, OnCells

USUAL_GROUPS = np.array([[41, 17, 11, 31], [83, 7, 13, 5], [3, 29, 19, 53], [11, 37, 43, 7]], float)
_FARTHEST = 1e4  # times its usual size: where the range of an unbounded function is cut off


def require_cells_to_suffice(name: str, function: Callable[..., Any]) -> None:
    """Raise ValueError unless four weighted rows give what a group's own rows would."""

    def value(rows: Any, weights: Any) -> float:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                result = function(Y_TRUE[rows], Y_PRED[rows], sample_weight=weights)
        except Exception as error:
            raise ValueError(
                f"{name}(y_true, y_pred, sample_weight=…) fails on arrays of 0 and 1, with "
                f"{error!r}. A metric must take just those three, and labels rather than scores. "
                "Fix any other argument with functools.partial"
            ) from error
        result = result.item() if getattr(result, "shape", None) == () else result
        if not isinstance(result, Real) or not math.isfinite(result):
            raise ValueError(f"{name} must give one finite number, but gave {result!r:.60}")
        return float(result)

    for cells in USUAL_GROUPS:
        people = np.random.default_rng(0).permutation(np.repeat(np.arange(4), cells.astype(int)))
        own = value(np.arange(4), cells.copy())
        if not math.isclose(own, value(people, np.ones(len(people))), rel_tol=1e-5, abs_tol=1e-7):
            raise ValueError(
                f"{name} gives another value for four weighted rows than for the people whom they "
                "stand for. It must weight every row by sample_weight, and not depend on the "
                "number or the order of the rows"
            )
        if not math.isclose(own, value(np.arange(4), cells * 7), rel_tol=1e-5, abs_tol=1e-7):
            raise ValueError(
                f"{name} changes with the size of the group, so groups cannot be compared by it. "
                "Make it a rate, as by dividing by sample_weight.sum()"
            )
    run = OnCells(function)
    nearby = run(USUAL_GROUPS[:, None] * (1 + 1e-4 * np.eye(4)))
    if (nearby == run(USUAL_GROUPS)[:, None]).all():
        raise ValueError(
            f"{name} does not move when a few decisions do, so it can have no interval. It may "
            "not round its result"
        )


def bounds_of(function: OnCells) -> tuple[float, float]:
    """Round numbers that its values lie between: 0 and 1, wherever those serve."""
    usual = function(USUAL_GROUPS)
    lopsided = function(np.array(list(itertools.product([1e2, 1e6, 1e10], repeat=4))))
    values, farthest = np.append(usual, lopsided), _FARTHEST * abs(usual).max()
    values = values[np.isfinite(values)].clip(-farthest, farthest)
    below, above = (max(side.max() - 1e-6, 0) for side in (-values, values))
    return 0.0 - _round_up(below), _round_up(max(above, 1))


def _round_up(value: float) -> float:
    power = 10.0 ** math.floor(math.log10(max(value, 1)))
    return next(step * power for step in (0, 1, 2, 5, 10) if step * power >= value)


def better_side(function: OnCells) -> Literal["higher", "lower"] | None:
    """The way that it moves when a wrong decision is put right, if that is always one way."""
    cell: Floats = np.eye(4)
    mended = USUAL_GROUPS[:, None] + [cell[TP] - cell[FN], cell[TN] - cell[FP]]
    moves = set(np.sign((function(mended) - function(USUAL_GROUPS)[:, None]).round(9)).flat) - {0}
    return "higher" if moves == {1} else "lower" if moves == {-1} else None
