"""A function of labels, run on a group's four cells with their people as `sample_weight`."""

import math
import warnings
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ..arrays import Floats

Y_TRUE, Y_PRED = np.divmod(np.arange(4), 2)
_A_TRACE = 1e-8  # of the group's weight


class OnCells:
    """Takes weights in the shape (…, 4), and gives NaN where the function has no value."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._value = lru_cache(100_000)(self._defined_value)

    def __call__(self, cells: Floats) -> Floats:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about zero counts, which the report explains
            values = [self._value(*own) for own in cells.reshape(-1, 4).tolist()]
        return np.reshape(values, cells.shape[:-1])

    @cached_property
    def _scale(self) -> float:
        return max(abs(self._tried(np.array(cells))) for cells in ([4.0, 1, 2, 3], [1.0, 4, 3, 2]))

    def _defined_value(self, *cells: float) -> float:
        """Libraries turn 0/0 into 0. Such a value jumps when an empty cell gets a trace."""
        weights = np.array(cells)
        value = self._tried(weights) if weights.sum() > 0 else math.nan
        for trace in np.eye(4)[weights == 0] * weights.sum() * _A_TRACE:
            if math.isnan(value) or not math.isclose(
                self._tried(weights + trace), value, rel_tol=0.01, abs_tol=0.01 * self._scale
            ):
                return math.nan
        return value

    def _tried(self, weights: Floats) -> float:
        try:
            value = float(
                self._function(Y_TRUE.copy(), Y_PRED.copy(), sample_weight=weights.copy())
            )
        except (ArithmeticError, ValueError, TypeError):  # as a function does for an empty class
            return math.nan
        return value if math.isfinite(value) else math.nan
