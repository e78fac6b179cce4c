"""What a strategy is fitted to. Shared steps are worked out once, when first asked for."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Floats
from ..metrics import rates
from ..metrics.cells import FN, FP, KNOWN, TN, TP
from ..settings.options import Options
from ..settings.values import OVERALL
from ..tally import Attribute, Scores, Tally
from ..words import CROSS, group_key
from . import candidates, shrinkage
from .calibration import Calibration
from .rounding import rounded
from .rule import CannotFit, Cut, Rule


@dataclass(frozen=True)
class Problem:
    tally: Tally
    settings: Options

    @property
    def groups(self) -> Attribute:
        """The attribute that thresholds vary by."""
        return self.tally.attributes[CROSS.join(self.settings.varying_columns)]

    def require_outcomes(self) -> None:
        if not self.tally.has_outcomes:
            raise CannotFit("needs outcomes, named with --outcome")

    @cached_property
    def current(self) -> Rule:
        stated = self.settings.stated_cutoff
        if stated:
            return Rule(Cut.stated(*stated))
        if self.tally.decision is None:
            raise CannotFit("needs the rule in use, given with --cutoff or --decision")
        return Rule(None)

    @cached_property
    def _sizes(self) -> Floats:
        return self.tally.sizes(self.groups)

    @cached_property
    def _stated(self) -> Floats:
        """The prevalence stated for each group, NaN where there is none."""
        stated = {group_key(group): share for group, share in self.settings.prevalence.items()}
        return np.array([stated.get(group_key(label), np.nan) for label in self.groups.labels])

    @cached_property
    def group_prevalences(self) -> Floats:
        """Stated, or else observed. NaN where a group has neither."""
        observed = rates.rate("prevalence", self._sizes[:-1])
        return np.where(np.isnan(self._stated), observed, self._stated)

    @cached_property
    def prevalence(self) -> float:
        if OVERALL in self.settings.prevalence:
            return self.settings.prevalence[OVERALL]
        known = ~np.isnan(self.group_prevalences)
        sizes = rates.total(self._sizes[:-1])
        if not np.isnan(self._stated).all() and sizes[known].any():
            if not (known.all() or self.tally.has_outcomes):
                raise CannotFit("needs a --prevalence for everyone, or one for every group")
            return float(np.average(self.group_prevalences[known], weights=sizes[known]))
        observed = float(rates.rate("prevalence", self._sizes.sum(axis=0)))
        if np.isnan(observed):
            raise CannotFit("needs outcomes (--outcome) or a stated --prevalence")
        return observed

    @cached_property
    def shrinkage(self) -> Floats:
        """Each group's weight on the overall prevalence."""
        if np.isnan(self.group_prevalences).all():
            raise CannotFit(
                "needs each group's outcomes (--outcome) or stated prevalence "
                "(--prevalence GROUP=SHARE)"
            )
        chosen = self.settings.shrinkage
        if not isinstance(chosen, str):
            return np.full(len(self.groups.labels), chosen)
        if not np.isnan(self._stated).all():
            raise CannotFit(
                f"cannot take --shrinkage {chosen} from stated prevalences; give a number"
            )
        sizes = rates.effective_size(self._sizes[:-1], KNOWN)
        seen = sizes > 0
        weights = np.ones(len(sizes))
        positives = (self.group_prevalences * sizes)[seen]
        weights[seen] = shrinkage.METHODS[chosen](positives, sizes[seen])
        return weights

    def shrunken(self, weights: Floats | float) -> dict[str, tuple[float, float]]:
        """Each group's shrunken prevalence and its weight. A group with none gets the overall."""
        own = self.group_prevalences
        weights = np.where(np.isnan(own), 1.0, weights)
        shares = (1 - weights) * np.nan_to_num(own) + weights * self.prevalence
        pairs = zip(shares.tolist(), weights.tolist(), strict=True)
        return dict(zip(self.groups.labels, pairs, strict=True))

    @property
    def calibrates(self) -> bool:
        return self.settings.calibrate or not self.tally.probabilities

    @cached_property
    def _calibration(self) -> Calibration:
        if not (self._sizes[:, KNOWN] > 0).any():
            raise CannotFit("needs outcomes (--outcome), as these scores are not probabilities")
        return Calibration.fit(self.tally)

    def rounded(self, cut: Cut, scores: Scores | None = None) -> Cut:
        """The same decisions, for these scores or for everyone's, at no one's own score."""
        everyone = self.tally.everyone
        return rounded(cut, scores or everyone, everyone) if self.tally.grid_digits is None else cut

    def above_chance(self, chance: float) -> Cut:
        """The cut that flags people whose chance of the outcome is above this one."""
        if self.calibrates:
            return self.rounded(self._calibration.above(chance))
        # A sum that should be 0.45 can come out a hair under, and would flag scores of 0.45.
        short = float(f"{chance:.8g}")
        return Cut(short if math.isclose(short, chance, rel_tol=1e-13) else chance)

    def prevalence_rule(self, weights: Floats | float) -> Rule:
        by_group = {
            label: replace(self.above_chance(share), shrinkage=weight)
            for label, (share, weight) in self.shrunken(weights).items()
        }
        return Rule(self.above_chance(self.prevalence), self.groups.name, by_group)

    @cached_property
    def sweep(self) -> candidates.Sweep:
        return candidates.sweep(self.tally, self.groups)

    @cached_property
    def own_candidates(self) -> tuple[dict[int, candidates.Candidates], bool]:
        return candidates.own_candidates(self.tally, self.groups)

    def cost(self, counts: Floats) -> Any:
        wrongly_flagged, missed = rates.total(counts, [FP]), rates.total(counts, [FN])
        return self.settings.cost_fp * wrongly_flagged + self.settings.cost_fn * missed

    def performance(self, counts: Floats) -> Any:
        """The share of the worst possible cost that is avoided: accuracy, at equal costs."""
        worst = self.settings.cost_fp * rates.total(counts, [TN, FP])
        worst += self.settings.cost_fn * rates.total(counts, [TP, FN])
        return 1 - rates.divide(self.cost(counts), worst)
