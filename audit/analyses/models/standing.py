"""Is a challenger better than the model in use, and is it no worse?"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...metrics import rates
from ...metrics.cells import NOT_KNOWN, PEOPLE
from ...stats.paired import Difference, PairedShares, margins_of
from ...study.disparity import Disparity, cost_is_known, is_material, measure_of
from ...study.selection import named_reference
from .pairs import Pairing
from .rows import NoWorse, Verdict

# Of the audit's level, for each kind of difference. A winner is named on one side alone, so on
# half of their sum.
_PERFORMANCE, _DISPARITY, _AUC = 1.0, 0.6, 0.4


@dataclass(frozen=True)
class Apart:
    """Each pair of groups under two models, as a ratio or a gap in which higher is more even."""

    pairing: Pairing
    attribute: str

    @cached_property
    def _disparity(self) -> Disparity:
        study = self.pairing.study
        reference = named_reference(study.settings, study.tally.attributes[self.attribute])
        return Disparity(
            study, np.stack(margins_of(self.pairing.joint[self.attribute])[::-1], axis=1), reference
        )

    @cached_property
    def pairs(self) -> tuple[Any, Any]:
        return self._disparity.pairs

    @cached_property
    def change(self) -> Difference:
        study = self.pairing.study
        if study.settings.flag_means:
            return self.pairing.favoured(self.attribute).ratio(*self.pairs)
        share = study.metrics[measure_of(study)].shares[0]
        return PairedShares.of(share, self.pairing.joint[self.attribute]).gap(*self.pairs)

    @cached_property
    def is_defined(self) -> bool:
        return bool(np.isfinite(self.change.value[self.pairs[0] != self.pairs[1]]).any())

    @cached_property
    def gain(self) -> float:
        return float(self._disparity.gain[0]) if self.is_defined else np.nan

    @property
    def is_material(self) -> bool:
        return self.is_defined and bool(is_material(self._disparity)[0])

    @property
    def is_more_lopsided(self) -> bool:
        return bool(self._disparity.more_lopsided[0])

    def of_worst(self, alpha: float, *, after: bool = False) -> tuple[float, float]:
        """The interval of the change for the pair that is furthest apart, before or after."""
        if not self.is_defined:
            return np.nan, np.nan
        values = self.change.after if after else self.change.before
        worst = np.where(np.isfinite(self.change.value), values, np.inf).argmin()
        low, high = self.change.interval(alpha)
        return low[worst], high[worst]

    def strictly(self, alpha: float) -> float:
        """The worst pair was picked from the data, and any other could have been."""
        return alpha / max(int(np.count_nonzero(self.pairs[0] != self.pairs[1])), 1)

    def sign(self, alpha: float) -> int:
        if self.gain > 0 and self.of_worst(self.strictly(alpha))[0] > 0:
            return 1
        return -int(self.gain < 0 and self.of_worst(self.strictly(alpha), after=True)[1] < 0)


@dataclass(frozen=True)
class Standing:
    own: Pairing  # each model under its own rule
    equal: Pairing | None  # at an equal share; None for another cut-off on the same scores
    attribute: str
    auc: Difference

    @property
    def _alpha(self) -> float:
        """Any of the challengers could have been picked as the best."""
        return self.own.study.alpha / (len(self.own.study.candidates) - 1)

    @cached_property
    def apart(self) -> Apart:
        return Apart(self.own, self.attribute)

    @cached_property
    def apart_at_equal_share(self) -> Apart:
        return Apart(self.equal, self.attribute) if self.equal else self.apart

    @cached_property
    def _knows_cost(self) -> bool:
        """Both for those who would be newly flagged, and for those who no longer would."""
        people = self.own.joint[None][0, ..., PEOPLE]
        known, everyone = people[:NOT_KNOWN].sum(axis=0), people.sum(axis=0)
        enough = cost_is_known(known, everyone, known.sum() / everyone.sum())
        return bool(known.any() and enough[0, 1] and enough[1, 0])

    @cached_property
    def performance_sign(self) -> int:
        change = self.own.performance
        clear = self._knows_cost and change.p_value < _PERFORMANCE * self._alpha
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
        others = [name for name in study.tally.attributes if name != self.attribute]
        return [by for by in others if Apart(self.own, by).sign(study.alpha / len(others)) < 0]

    @cached_property
    def verdict(self) -> Verdict:
        if self.disparity_sign > 0:
            return self._of_a_gain()
        signs = {self.disparity_sign, self.performance_sign, self.auc_sign, -bool(self.worse_by)}
        if signs >= {1, -1}:
            return "mixed"
        return "performs better" if 1 in signs else "worse" if -1 in signs else "alike"

    def _of_a_gain(self) -> Verdict:
        equal, settings = self.apart_at_equal_share, self.own.study.settings
        holds = equal.is_material and equal.sign(_DISPARITY * self._alpha) > 0
        if not self.apart.is_material:
            return "slightly less" if equal.gain > 0 and self.performance_sign >= 0 else "mixed"
        if not holds or self.apart.is_more_lopsided:
            return "by share"
        if not self._knows_cost:
            return "cost unknown"
        if (
            min(self.own.performance.value, self._change_in_balance())
            < -settings.margin - rates.SLACK
        ):
            return "at a cost"
        return "worse elsewhere" if self.worse_by else "alternative"

    def _change_in_balance(self) -> float:
        """Where to flag no one, or everyone, is within the margin, that alone shows nothing."""
        study = self.own.study
        before, after = margins_of(self.own.joint[None][0])
        nobody = study.tally.sizes()
        trivial = study.problem.performance(np.array([nobody, np.roll(nobody, 1, axis=0)])).max()
        if trivial < self.own.performance.before - study.settings.margin - rates.SLACK:
            return 0.0
        return float(np.subtract(*rates.rate("balanced_accuracy", np.array([after, before]))))

    def checks(self) -> Iterator[NoWorse]:
        """It passes where no loss beyond the margin is plausible, and fails where one is seen and
        the loss is more than chance."""
        study, model = self.own.study, self.own.model
        identical = not self.own.differing.any()
        alpha = study.alpha / (2 + len(study.tally.attributes))
        overall: dict[str, Difference | PairedShares] = {}
        if study.settings.outcome:
            overall["performance"] = self.own.performance
        if np.isfinite(self.auc.value):
            overall["auc"] = self.auc
        for measure, change in overall.items():
            same = (
                identical
                if measure == "performance"
                else abs(change.value) + self.auc.error < rates.SLACK
            )
            if measure == "performance" and not (identical or self._knows_cost):
                yield NoWorse(model=model, measure=measure, status="not_assessable")
                continue
            low, high = change.interval(study.alpha)
            fails = change.p_value < alpha and self._is_beyond(change.value)
            yield self._check(measure, fails, [change.value, low, high], low, identical=same)
        for attribute in study.tally.attributes:
            yield from self._check_of(Apart(self.own, attribute), alpha, identical=identical)

    def _is_beyond(self, change: Any) -> Any:
        return change < -self.own.study.settings.margin - rates.SLACK

    def _check_of(self, apart: Apart, alpha: float, *, identical: bool) -> Iterator[NoWorse]:
        """A pair may fall as far as the worst pair of the model in use, and then by the margin."""
        study, name = self.own.study, apart.attribute
        measure = measure_of(study)
        if not apart.is_defined:
            status = "pass" if identical else "not_assessable"
            own = {"model": self.own.model, "measure": measure, "attribute": name, "status": status}
            yield NoWorse.model_validate(own | {"identical": identical})
            return
        room = apart.change.before - np.nanmin(apart.change.before)
        value, low, high = (
            own + room for own in (apart.change.value, *apart.change.interval(study.alpha))
        )
        failing = self._is_beyond(value) & (
            apart.change.interval(apart.strictly(alpha))[1] + room < 0
        )
        sizeable = rates.is_sizeable(margins_of(self.own.joint[name])[0])
        judged = sizeable[apart.pairs[0]] & sizeable[apart.pairs[1]] | (sizeable.sum() < 2)
        at = np.where(failing, high, np.inf) if failing.any() else np.where(judged, low, np.inf)
        worst = int(np.nan_to_num(at, nan=-np.inf).argmin())
        labels = study.tally.attributes[name].labels
        yield self._check(
            measure,
            failing.any(),
            [value[worst], low[worst], high[worst]],
            low[worst],
            identical=identical,
            attribute=name,
            groups=[labels[side[worst]] for side in apart.pairs],
        )

    def _check(
        self, measure: str, fails: Any, figures: list[Any], least: float, **fields: Any
    ) -> NoWorse:
        passes = fields["identical"] or not (np.isnan(least) or self._is_beyond(least))
        status = "fail" if fails else "pass" if passes else "inconclusive"
        fields |= zip(
            ("change", "low", "high"),
            (rates.stable(round(float(f), 12)) for f in figures),
            strict=True,
        )
        return NoWorse.model_validate(
            {"model": self.own.model, "measure": measure, "status": status} | fields
        )
