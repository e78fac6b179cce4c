"""Which thresholds a search may give a group."""

import math
from typing import Any

import numpy as np

from ..arrays import Bools, Floats
from ..metrics import rates
from ..metrics.tolerances import Tolerance
from .problem import Problem
from .rule import CannotFit, NoRule


class Constraints:
    def __init__(self, problem: Problem) -> None:
        problem.require_outcomes()
        self._settings = settings = problem.settings
        self._tolerances = settings.tolerances
        self._metrics = settings.definitions
        if slow := [
            name for name in settings.bounded_metrics if not self._metrics[name].searchable
        ]:
            raise CannotFit(
                f"cannot keep within a tolerance on {slow[0]}, as it would call that function at "
                "every threshold. Bound f1, mcc or a rate, or give the limit in a Standard, which "
                "checks it without searching"
            )
        # A bound on a ratio is one on the spread of the logarithms.
        self.widths = [-math.log(t.bound) if t.is_ratio else t.bound for t in self._tolerances]
        self._today = None
        if settings.no_worse_off:
            today = problem.tally.count(problem.current.flagged(problem.tally), problem.groups)
            self._today = self.values(today)

    def values(self, counts: Floats) -> Floats:
        """The constrained metrics, one a row."""
        rows = [self._on_its_scale(tolerance, counts) for tolerance in self._tolerances]
        return np.array(rows).reshape(len(rows), len(counts))

    def _on_its_scale(self, tolerance: Tolerance, counts: Floats) -> Any:
        if tolerance.on_favourable_rate:
            rate = rates.share_of(rates.favourable(self._settings.flag_means), counts)
        else:
            rate = rates.rate(self._metrics[tolerance.metric], counts)
        return np.log(np.maximum(rate, 1e-30)) if tolerance.is_ratio else rate

    def allowed(self, group: int, values: Floats) -> Bools:
        """A threshold may not escape a tolerance by making the group's metric undefined."""
        undefined = np.isnan(values)
        allowed = ~undefined | undefined.all(axis=1, keepdims=True)
        if self._today is not None:
            gains = (values - self._today[:, group, None]) * self._better_sides()[:, None]
            allowed &= ~(gains < -rates.SLACK)
        return np.asarray(allowed.all(axis=0))

    def _better_sides(self) -> Floats:
        def better(tolerance: Tolerance) -> str | None:
            if tolerance.metric != "positive_rate":
                return self._metrics[tolerance.metric].better
            return "higher" if tolerance.on_favourable_rate else self._settings.flag_means

        sides = {"higher": 1, "benefit": 1, "lower": -1, "harm": -1, None: 0}
        return np.array([sides[better(tolerance)] for tolerance in self._tolerances])

    def unmet(self, what: str, exact: bool) -> NoRule:
        also = " and leaves no group worse off" if self._today is not None else ""
        scope = "" if exact else ", among those searched,"
        return NoRule(f"No {what}{scope} meets the tolerances{also}.")
