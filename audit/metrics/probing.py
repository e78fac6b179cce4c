"""Try a user's function on made-up groups, to learn whether and how it can be audited."""

import inspect
import itertools
import math
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from numbers import Real
from typing import Any, Literal

import numpy as np

from ..arrays import Floats
from .cells import FN, FP, TN, TP
from .definitions import OF_SCORES
from .functions import Y_PRED, Y_TRUE, OnCells

USUAL_GROUPS = np.array([[41, 17, 11, 31], [83, 7, 13, 5], [3, 29, 19, 53], [11, 37, 43, 7]], float)
_FARTHEST = 1e4  # times its usual size: where the range of an unbounded function is cut off


def require_labels(name: str, function: Callable[..., Any]) -> None:
    """A function of scores runs on 0 and 1 too, and would give a figure that misleads."""
    arguments = ["", ""]
    with suppress(ValueError, TypeError):  # it has no signature
        arguments = [*inspect.signature(function).parameters, "", ""]
    inner = function.func if isinstance(function, partial) else function
    is_log_loss = "log_loss" in getattr(inner, "__name__", "")
    if re.search("score|prob|pred_decision", arguments[1]) or is_log_loss:
        raise ValueError(
            f"{name} is a function of scores, and a metric gets decisions. {OF_SCORES}"
        )
    if arguments[0] == "y_pred" or arguments[1] == "y_true":
        raise ValueError(f"{name} must take y_true first, and y_pred second")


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
    """Numbers that its values lie between. Only 0 and 1 mean that it is a share."""
    usual = function(USUAL_GROUPS)
    lopsided = function(np.array(list(itertools.product([1e2, 1e7, 1e12], repeat=4))))
    values, farthest = np.append(usual, lopsided), _FARTHEST * abs(usual).max()
    values = values[np.isfinite(values)].clip(-farthest, farthest)
    trace = 1e-6 * abs(usual).max()
    below, above = (
        _round_up(side.max()) if side.max() > trace else 0.0 for side in (-values, values)
    )
    return 0.0 - below, above


def _round_up(value: float) -> float:
    """A round value is the true end of the range. Any other was only the farthest one tried."""
    end = float(f"{value:.2g}")
    return end if math.isclose(end, value, rel_tol=1e-4) else float(f"{2.05 * value:.2g}")


def better_side(function: OnCells) -> Literal["higher", "lower"] | None:
    """The way that it moves when a wrong decision is put right, if that is always one way."""
    cell: Floats = np.eye(4)
    usual = function(USUAL_GROUPS)[:, None]
    mended = USUAL_GROUPS[:, None] + [cell[TP] - cell[FN], cell[TN] - cell[FP]]
    moves = set(np.sign(((function(mended) - usual) / abs(usual).max()).round(9)).flat) - {0}
    return "higher" if moves == {1} else "lower" if moves == {-1} else None


def ignores_outcomes(function: OnCells) -> bool:
    shuffled = USUAL_GROUPS + 2 * np.array([[1, 0, -1, 0], [0, 1, 0, -1]])[:, None]
    return bool(np.allclose(function(shuffled), function(USUAL_GROUPS), rtol=1e-9, atol=0))
