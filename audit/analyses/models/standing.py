"""Is a challenger better than the model in use?"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...metrics import rates
from ...metrics.cells import PEOPLE
from ...stats.paired import Difference, margins_of
from ...study.disparity import UNCHANGED
from .apart import Apart
from .no_worse import Margin
from .pairs import Pairing
from .rows import NoWorse, Verdict

# Of the audit's level, for each kind of difference. A winner is named on one side alone, so on
# half of their sum.
_PERFORMANCE, _DISPARITY, _AUC = 1.0, 0.6, 0.4
_TOO_LITTLE = 0.002  # of accuracy or AUC, to call a model better or worse for it


@dataclass(frozen=True)
class Standing:
    own: Pairing  # each model under its own rule
    equal: Pairing | None  # at an equal share; None for another cut-off on the same scores
    attribute: str
    auc: Difference

    @property
    def _alpha(self) -> float:
        """Any of the challengers could have been picked as the best."""
        study = self.own.study
        return study.alpha / (len(study.candidates) - 1) / (len(self.own.other_cuts) + 1)

    @cached_property
    def apart(self) -> Apart:
        return Apart.of(self.own, self.attribute)

    @cached_property
    def apart_at_equal_share(self) -> Apart:
        return Apart.of(self.equal, self.attribute) if self.equal else self.apart

    @cached_property
    def performance_sign(self) -> int:
        change = self.own.performance
        clear = self.own.knows_cost and change.p_value < _PERFORMANCE * self._alpha
        return int(np.sign(change.value)) if clear else 0

    @cached_property
    def auc_sign(self) -> int:
        return int(np.sign(self.auc.value)) if self.auc.p_value < _AUC * self._alpha else 0

    @cached_property
    def disparity_sign(self) -> int:
        return self.apart.sign(_DISPARITY * self._alpha)

    @property
    def least_gain(self) -> float:
        low, _ = self.apart.of_worst(self.apart.strictly(_DISPARITY * self._alpha))
        return min(low, self.apart.gain)

    @cached_property
    def worse_by(self) -> list[str]:
        study = self.own.study
        others = [
            name for name in study.tally.attributes | study.probable if name != self.attribute
        ]
        return [by for by in others if Apart.of(self.own, by).sign(study.alpha / len(others)) < 0]

    @cached_property
    def losses(self) -> list[NoWorse]:
        return list(Margin(self.own).losses())

    @cached_property
    def verdict(self) -> Verdict:
        differs, study = self.own.differs, self.own.study
        sides = self.own.joint[None][0, ..., PEOPLE].sum(axis=(0, 1))
        if self.own.differing.any() and not (sides.all() or study.settings.task):
            return "tells no one apart"
        if self.disparity_sign > 0:
            return self._of_a_gain()
        signs = {
            self.disparity_sign * (abs(self.apart.gain) >= UNCHANGED * study.unit_size),
            self.performance_sign
            * (abs(self.own.performance.value) >= _TOO_LITTLE * study.unit_size),
            self.auc_sign * (abs(self.auc.value) >= _TOO_LITTLE),
            -bool(self.worse_by or self.losses),
        }
        if signs != {0}:
            return "mixed" if signs >= {1, -1} else "performs better" if 1 in signs else "worse"
        if self.disparity_sign or self.performance_sign or self.auc_sign:
            return "nearly the same"
        return "alike" if differs else "identical"

    def _of_a_gain(self) -> Verdict:
        equal, settings = self.apart_at_equal_share, self.own.study.settings
        holds = equal.is_material and equal.sign(_DISPARITY * self._alpha) > 0
        if any(loss.cut for loss in self.losses):  # it moves the disparity to another tier
            return "mixed"
        if not self.apart.is_material:
            return "slightly less" if equal.gain > 0 and self.performance_sign >= 0 else "mixed"
        if not holds or self.apart.is_more_lopsided:
            return "by share"
        if not self.own.knows_cost:
            return "cost unknown"
        if (
            min(self.own.performance.value, self._change_in_balance())
            < -settings.margin * self.own.study.unit_size - rates.SLACK
        ):
            return "at a cost"
        return "worse elsewhere" if self.worse_by or self.losses else "alternative"

    def _change_in_balance(self) -> float:
        """Where to flag no one, or everyone, is within the margin, that alone shows nothing."""
        study = self.own.study
        if study.settings.task:
            return 0.0
        before, after = margins_of(self.own.joint[None][0])
        nobody = study.tally.sizes()
        trivial = study.problem.performance(np.array([nobody, np.roll(nobody, 1, axis=0)])).max()
        if trivial < self.own.performance.before - study.settings.margin - rates.SLACK:
            return 0.0
        return float(np.subtract(*rates.rate("balanced_accuracy", np.array([after, before]))))
