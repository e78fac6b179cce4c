"""Net benefit: true positives, less false positives at what one costs beside the other."""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtri

from ...metrics import rates
from ...metrics.cells import FP, KNOWN, TP
from ...record import Lookup
from ...record.counts import cells_of
from ...stats.paired import Difference


class Benefit(NamedTuple):
    """Each is a share of the people whose outcome is known."""

    hits: Any
    false_alarms: Any
    prevalence: float
    size: float
    odds: Any  # a false positive's cost, in true positives

    @classmethod
    def under_the_rule(cls, audit: Lookup, attribute: str | None, group: str | None) -> "Benefit":
        (counts,) = cells_of([audit.counts[audit.lead, attribute, group]])
        known = rates.total(counts, KNOWN)
        hits, alarms = (rates.divide(rates.total(counts, [cell]), known) for cell in (TP, FP))
        size = float(rates.effective_size(counts, KNOWN))
        return cls(hits, alarms, float(rates.rate("prevalence", counts)), size, odds_in_use(audit))

    @property
    def value(self) -> Any:
        return self.hits - self.odds * self.false_alarms

    @property
    def of_treating_all(self) -> Any:
        return self.prevalence - self.odds * (1 - self.prevalence)

    @property
    def needed_to_evaluate(self) -> Any:
        """People flagged for each one who has the outcome."""
        return rates.divide(self.hits + self.false_alarms, self.hits)

    def _error(self, hits: Any, alarms: Any) -> Any:
        """Half a person is added to each side, so that no one at all is no certainty."""
        hits, alarms = hits + 0.5 / self.size, alarms + 0.5 / self.size
        variance = hits + self.odds**2 * alarms - (hits - self.odds * alarms) ** 2
        return np.sqrt(np.maximum(variance, 0) / self.size)

    def interval(self, alpha: float) -> tuple[Any, Any]:
        return Difference(0, self.value, self._error(self.hits, self.false_alarms)).interval(alpha)

    def beaten_by(self, alpha: float) -> str | None:
        """Whom it would clearly be better to flag."""
        spared = self.prevalence - self.hits, 1 - self.prevalence - self.false_alarms
        if self.value - ndtri(alpha) * self._error(*spared) < self.of_treating_all:
            return "everyone"
        return "no one" if self.interval(2 * alpha)[1] < 0 else None


def odds_in_use(audit: Lookup) -> float:
    """From the stated costs, or else from the chance at which the rule in use flags people."""
    settings, rules = audit.settings, audit.rules[audit.lead]
    if settings.cost_fp != settings.cost_fn:
        return settings.cost_fp / settings.cost_fn
    stated = audit.record.scale.probabilities and audit.has_one_threshold(audit.lead)
    threshold = rules[0].threshold if stated and audit.lead != "top" else np.nan
    return threshold / (1 - threshold) if 0 < threshold < 1 else np.nan
