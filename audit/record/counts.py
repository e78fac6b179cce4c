"""Stored counts as arrays."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..rows import Counts


def cells_of(rows: Sequence[Counts]) -> Floats:
    """Stored counts as the array that they were made from."""
    masses = [[c.people, c.weights or c.people, c.weight_squares or c.people] for c in rows]
    return np.array(masses, float).reshape(-1, 3, 6).swapaxes(1, 2)
