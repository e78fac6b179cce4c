"""Is a challenger no worse than the model in use, within the margin?"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...arrays import Codes
from ...metrics import rates
from ...metrics.cells import EVERYONE, KNOWN, PEOPLE
from ...metrics.tasks import MEAN_ERROR
from ...stats.paired import Difference, PairedShares, margins_of
from ...study.disparity import measure_of
from .apart import Apart
from .pairs import Pairing
from .rows import NoWorse

_MOST_OF_A_GROUP = 0.1  # that a challenger may have no result for, and pass


@dataclass(frozen=True)
class Margin:
    """A check passes where no loss beyond the margin is plausible, and fails where one is seen and
    is more than chance."""

    own: Pairing

    @property
    def _alpha(self) -> float:
        study = self.own.study
        return study.alpha / (3 + len(study.tally.attributes))

    @cached_property
    def _is_identical(self) -> bool:
        return not self.own.differs

    def _is_beyond(self, change: Any) -> Any:
        return change < -self.own.study.settings.margin * self.own.study.unit_size - rates.SLACK

    def checks(self, auc: Difference) -> Iterator[NoWorse]:
        own = self.own
        is_of_prices = own.study.settings.kind_of_task == "amounts"
        if not is_of_prices and (self._is_identical or own.knows_cost):
            yield self._overall("performance", own.performance, identical=self._is_identical)
        elif not is_of_prices:
            yield NoWorse(model=own.model, measure="performance", status="not_assessable")
        if np.isfinite(auc.value):
            yield self._overall("auc", auc, identical=abs(auc.value) + auc.error < rates.SLACK)
        for attribute in own.study.tally.attributes | own.study.probable:
            apart = Apart.of(own, attribute)
            check = self._between(apart, apart.pairs, self._alpha)
            if regressed := apart.regressed:
                check = _of_both(check, self._between(regressed, regressed.pairs, self._alpha))
            yield check
        at_cuts = (self._between(each, each.pairs, self._alpha) for each in self._at_other_cuts)
        yield from (check for check in at_cuts if check.status != "fail")  # `losses` has those

    @cached_property
    def _at_other_cuts(self) -> list[Apart]:
        study = self.own.study
        return [
            replace(Apart.of(pairing, name), cut=cut)
            for cut, pairing in self.own.other_cuts.items()
            for name in (*study.settings.group, *study.probable)
            if pairing.differs
        ]

    def losses(self) -> Iterator[NoWorse]:
        """Where few people could ever show a pass, only a failure counts."""
        places = [] if self._is_identical else list(self._elsewhere())
        at_cuts = (self._between(each, each.pairs, self._alpha) for each in self._at_other_cuts)
        yield from (check for check in at_cuts if check.status == "fail")
        for apart, pairs in places:
            if (check := self._between(apart, pairs, self._alpha / len(places))).status == "fail":
                yield check

    def _elsewhere(self) -> Iterator[tuple[Apart, tuple[Codes, Codes]]]:
        own, study = self.own, self.own.study
        # Where a flag has no meaning, no one rate says who is worse off.
        other_rates = [
            name
            for name, metric in study.metrics.items()
            if metric.headline and metric.is_share and metric.searchable
            if not study.settings.flag_means and name != measure_of(study)
        ]
        stratum = study.tally.stratum
        for name in study.settings.group:
            whole = Apart.of(own, name)
            if len((small := whole.pairs_with_a_small_group)[0]):
                yield whole, small
            parts = [Apart.of(own, name, metric) for metric in other_rates]
            parts += [Apart.of(own.signed, name, MEAN_ERROR)] if own.signed else []
            subsets = [
                Apart(study, name, each.joint_among(slice(None), name), label=label)
                for label, each in own.by_class.items()
            ]
            for code, label in enumerate(stratum.labels) if stratum else ():
                assert stratum is not None
                subsets.append(
                    Apart(study, name, own.joint_among(stratum.codes == code, name), stratum=label)
                )
            for each in subsets:
                large = ~rates.is_small(margins_of(each.joint)[0], study.settings.min_group_size)
                if large.sum() > 1:
                    parts.append(each)
            yield from ((part, part.pairs) for part in parts)

    def _overall(
        self, measure: str, change: Difference | PairedShares, *, identical: bool
    ) -> NoWorse:
        fails = change.p_value < self._alpha and self._is_beyond(change.value)
        figures = change.value, *change.interval(self.own.study.alpha)
        return self._check(fails, figures, measure=measure, identical=identical)

    def _between(self, apart: Apart, pairs: tuple[Codes, Codes], alpha: float) -> NoWorse:
        """A pair may fall as far as the worst pair of the model in use, and then by the margin."""
        study = self.own.study
        subject = {
            "measure": apart.measure,
            "attribute": apart.attribute,
            "stratum": apart.stratum,
            "cut": apart.cut,
            "label": apart.label,
            "identical": self._is_identical,
        }
        if not apart.is_defined:
            status = "pass" if self._is_identical else "not_assessable"
            return NoWorse.model_validate({"model": self.own.model, "status": status} | subject)
        change = apart.change_of(*pairs)
        room = np.maximum(change.before - np.nanmin(apart.change.before), 0)
        value, low, high = (own + room for own in (change.value, *change.interval(study.alpha)))
        strict = alpha / max(int(np.count_nonzero(pairs[0] != pairs[1])), 1)
        failing = self._is_beyond(value) & (change.interval(strict)[1] + room < 0)
        sizeable = rates.is_sizeable(margins_of(apart.joint)[0])
        judged = sizeable[pairs[0]] & sizeable[pairs[1]] | (sizeable.sum() < 2)
        at = np.where(failing, high, np.inf) if failing.any() else np.where(judged, low, np.inf)
        worst = int(np.nan_to_num(at, nan=-np.inf).argmin())
        groups = [study.attribute(apart.attribute).labels[side[worst]] for side in pairs]
        figures = value[worst], low[worst], high[worst]
        return self._check(failing.any(), figures, groups=groups, **subject)

    @cached_property
    def _unscored(self) -> float:
        """The largest share of a group, where that is too many for a pass."""
        study = self.own.study

        def share(attribute: str | None) -> float:
            scored = self.own.joint[attribute][..., PEOPLE].sum(axis=(1, 2, 3))
            cells = KNOWN if self.own.is_of_amounts and study.settings.outcome else EVERYONE
            people = rates.total(study.counts[study.lead, attribute], cells, PEOPLE)[: len(scored)]
            return float(np.fmax.reduce(1 - rates.divide(scored, people), initial=0))

        overall, most = share(None), max(map(share, study.settings.group), default=0)
        too_many = overall > study.settings.margin + rates.SLACK or most > _MOST_OF_A_GROUP
        return max(overall, most) * too_many

    def _check(self, fails: Any, figures: tuple[Any, Any, Any], **fields: Any) -> NoWorse:
        least = figures[1]
        passes = fields["identical"] or not (np.isnan(least) or self._is_beyond(least))
        if passes and not fails and self._unscored:
            passes, fields["unscored"] = False, round(self._unscored, 12)
        stored = (rates.stable(round(float(figure), 12)) for figure in figures)
        fields |= zip(("change", "low", "high"), stored, strict=True)
        status = "fail" if fails else "pass" if passes else "inconclusive"
        return NoWorse.model_validate({"model": self.own.model, "status": status} | fields)


def _of_both(weighted: NoWorse, regression: NoWorse) -> NoWorse:
    """One check for a probable attribute. A verdict needs both estimates to agree."""
    both = (
        regression.model_copy(update={"method": "regression"}),
        weighted.model_copy(update={"method": "weighted"}),
    )
    lower, higher = sorted(both, key=lambda each: each.low or 0)
    if lower.status == higher.status:
        return lower
    doubtful = higher if lower.status == "pass" else lower
    return doubtful.model_copy(update={"status": "inconclusive"})
