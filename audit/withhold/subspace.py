"""Linear spans of sparse vectors, without rounding."""

from collections.abc import Iterable

Vector = dict[int, int]

# Working modulo a prime keeps elimination exact and its numbers short.
_PRIME = 2**61 - 1


class Subspace:
    """Negative coordinates are never pivots, so they can trace what a vector was made from."""

    def __init__(self, vectors: Iterable[Vector] = ()) -> None:
        self._by_pivot: dict[int, Vector] = {}
        for vector in vectors:
            self.add(vector)

    def rest(self, vector: Vector) -> Vector:
        """What the span cannot account for. It is empty for a vector that lies in the span."""
        rest = dict(vector)
        while pivots := rest.keys() & self._by_pivot.keys():
            pivot = max(pivots)
            factor = rest[pivot]
            for place, value in self._by_pivot[pivot].items():
                if left := (rest.get(place, 0) - factor * value) % _PRIME:
                    rest[place] = left
                else:
                    del rest[place]
        return rest

    def add(self, vector: Vector) -> bool:
        """Whether the vector widened the span."""
        rest = self.rest(vector)
        pivot = max(rest, default=-1)
        if pivot < 0:
            return False
        inverse = pow(rest[pivot], -1, _PRIME)
        self._by_pivot[pivot] = {place: value * inverse % _PRIME for place, value in rest.items()}
        return True
