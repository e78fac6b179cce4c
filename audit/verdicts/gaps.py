"""Find every clear gap under the lead rule, and say who is worse off in each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..arrays import Codes, Floats
from ..metrics import rates
from ..metrics.cells import FN, FP, TN, TP
from ..metrics.definitions import METRICS, distinct_metric
from ..record import Lookup
from ..record.counts import cells_of
from ..stats.allowance import Allowance
from ..stats.contrasts import vouched_size
from ..stats.intervals import Estimates, auc_size
from ..words import UNKNOWN
from .gap import Gap, Pair, clear_pairs
from .intersections import adds_to_its_parts, parts_with_its_gap
from .table import GroupTable

EVERYONE_ELSE = "(everyone else)"
HURTS = {"benefit": "false_negative_rate", "harm": "false_positive_rate"}
_FAVOURS = {"benefit": "false_positive_rate", "harm": "false_negative_rate"}


def allowance_of(audit: Lookup) -> Allowance:
    record = audit.record
    strategies, attributes = list(audit.strategies), len(audit.attributes)
    return Allowance(audit.alpha, audit.measured, strategies, attributes, record.foremost_metric)


def clear_gaps(audit: Lookup) -> list[Gap]:
    found: list[Gap] = []
    for attribute in sorted(audit.attributes, key=lambda name: len(audit.columns_of[name])):
        coarser = list(found)
        finder = GapFinder(GroupTable.overall(audit, audit.lead, attribute), coarser)
        found += [*finder.in_rates(), *finder.in_scores(), *finder.in_who_is_missing()]
        found += finder.in_unknown_group()
        for table in GroupTable.by_stratum(audit, audit.lead, attribute):
            finder = GapFinder(table, coarser)
            found += [*finder.in_rates(), *finder.in_who_is_missing()]
    return found


class GapFinder:
    def __init__(self, table: GroupTable, coarser: Sequence[Gap] = ()) -> None:
        self.table, self.audit = table, table.audit
        self._coarser = coarser  # the gaps of the attributes that this one may be made of
        self._meaning = table.audit.settings.flag_means or ""

    def _alpha(self, question: str) -> float:
        return allowance_of(self.audit).share(self.table.strategy, question)

    def in_rates(self) -> Iterator[Gap]:
        table, primary = self.table, self.audit.settings.primary
        # Of two metrics that mirror each other, the one that the user named speaks for both.
        named = {distinct_metric(m): m for m in self.audit.measured if not METRICS[m].mirrors}
        named |= {distinct_metric(primary): primary} if primary in self.audit.measured else {}
        metrics = [name for name in named.values() if METRICS[name].depends_on_rule]
        if table.stratum is not None:
            metrics = [name for name in metrics if _is_headline(name) or name == primary]
        for metric in metrics:
            if table.stratum is not None:
                yield from self._in_rate(metric, self._alpha("strata") / 2 / len(metrics))
            elif self.audit.spread[table.strategy, table.attribute, metric].beyond_chance:
                yield from self._in_rate(metric, self._alpha(metric))

    def _in_rate(self, metric: str, alpha: float) -> Iterator[Gap]:
        adverse = self._adverse(metric)
        either_way = distinct_metric(metric) == _FAVOURS.get(self._meaning)
        pairs = self.table.pairs if self.table.stratum is not None else None
        found: list[tuple[Gap, Estimates]] = []
        turned: list[tuple[Gap, Estimates]] = []
        for side in [adverse, adverse.complement()][: 1 + either_way]:
            for pair in self._pairs(side, alpha, metric == "positive_rate", pairs=pairs):
                gap = self.between(metric, pair)
                sought = gap.group == self.table.labels[pair.worse]
                (found if sought else turned).append((gap, side))
        for gap, side in sorted(found or turned, key=lambda each: -each[0].size):
            yield self._beside_its_parts(gap, side)

    def _adverse(self, metric: str) -> Estimates:
        """The metric, or its complement, so that higher is worse."""
        if metric == "positive_rate":
            return self.table.favourable.complement()
        estimates = self.table.estimates(metric)
        return estimates if METRICS[metric].better == "lower" else estimates.complement()

    def _pairs(
        self,
        adverse: Estimates,
        alpha: float,
        to_reference: bool = False,
        *,
        pairs: int | None = None,
        expected: Floats | None = None,
    ) -> Iterator[Pair]:
        table = self.table
        preference, references = table.people.copy(), table.may_be_reference.copy()
        named = set(self.audit.columns_of[table.attribute]) <= set(self.audit.settings.reference)
        if table.reference is not None and (named or to_reference):
            preference[table.reference] = np.inf
            references[table.reference] |= named
        return clear_pairs(adverse, alpha, references, preference, pairs=pairs, expected=expected)

    def between(self, metric: str, pair: Pair) -> Gap:
        """The gap between two groups that clearly differ, given in either order.

        More errors count against a group, unless they are errors in its favour.
        """
        worse, better = sorted(pair[:2], key=lambda group: -self._adverse(metric).values[group])
        harms = bool(self._meaning if metric == "positive_rate" else METRICS[metric].better)
        if METRICS[metric].better and self._is_favoured(worse, better, pair.size):
            if distinct_metric(metric) == _FAVOURS[self._meaning]:
                worse, better = better, worse
            else:
                harms = distinct_metric(metric) == HURTS[self._meaning]
        gap = self._gap(metric, self.table.estimates(metric), Pair(worse, better, pair.size))
        return replace(gap, harms=harms, direct=gap.direct and harms and _is_headline(metric))

    def _is_favoured(self, group: int, against: int, size: float) -> bool:
        """It gets the favourable decision more often, and little more of the error that hurts."""
        if not self._meaning:
            return False

        def excess(estimates: Estimates) -> float:
            margins = estimates[[group, against]].margins(self.audit.alpha)
            return float(vouched_size(margins.take(0), margins.take(1)))

        return excess(self.table.favourable) > 0 and not excess(self._hurting_error) > size / 10

    @cached_property
    def _hurting_error(self) -> Estimates:
        return self.table.estimates(HURTS[self._meaning])

    def _gap(self, metric: str, estimates: Estimates, pair: Pair) -> Gap:
        table = self.table
        return Gap(
            metric,
            table.attribute,
            table.labels[pair.worse],
            table.labels[pair.better],
            estimates[list(pair[:2])],
            pair.size,
            direct=bool(table.may_be_reference[pair.better] or pair.better == table.reference),
            stratum=table.stratum,
        )

    def _beside_its_parts(self, gap: Gap, adverse: Estimates) -> Gap:
        if not (parts := parts_with_its_gap(self.audit, gap, self._coarser)):
            return gap
        cell, alpha = self._places[gap.group], self.audit.alpha
        adds = adds_to_its_parts(adverse, self._members, cell, parts, alpha)
        return replace(gap, explained=not adds)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {label: place for place, label in enumerate(self.table.labels)}

    @cached_property
    def _members(self) -> Codes:
        names = [self.audit.group[self.table.attribute, g].members for g in self.table.labels]
        return np.unique(names, return_inverse=True)[1].reshape(len(names), -1)

    def in_scores(self) -> Iterator[Gap]:
        audit, table = self.audit, self.table
        if not (audit.record.scale.has_scores and audit.record.scale.has_outcomes and table.labels):
            return
        rows = [audit.quality[table.attribute, label] for label in table.labels]
        rarer = np.minimum(*(rates.effective_size(table.counts, c) for c in ((TN, FP), (FN, TP))))
        sizes = [
            auc_size(row.auc, row.auc_low, least, 1 - audit.alpha)
            if row.auc is not None
            else np.nan
            for row, least in zip(rows, rarer, strict=True)
        ]
        ranking = Estimates.plain([row.auc for row in rows], sizes).without(table.unseen("auc"))
        for pair in self._pairs(ranking.complement(), self._alpha("auc")):
            yield self._beside_its_parts(self._gap("auc", ranking, pair), ranking.complement())
        usual = np.array([row.usual for row in rows], float)
        stated = np.array([row.expected for row in rows], float)
        yield from list(self._in_calibration(usual)) or self._where_scores_differ(stated)

    def _where_scores_differ(self, stated: Floats) -> Iterator[Gap]:
        """Groups that share few scores cannot be compared at like ones. But read as chances, the
        scores can be right for one and wrong for the other.
        """
        for gap in self._in_calibration(stated):
            pair = [self._places[gap.group], self._places[gap.against]]
            misses = np.sort(abs(gap.pair.values - stated[pair]))
            apart = abs(np.subtract(*stated[pair])) > 2 * self._score_deviation(pair)
            if apart and misses[0] < misses[1] / 4:
                yield gap

    def _score_deviation(self, groups: list[int]) -> float:
        rows = (self.audit.quality[self.table.attribute, self.table.labels[g]] for g in groups)
        return min(row.score_sd or 0 for row in rows)

    def _in_calibration(self, expected: Floats) -> Iterator[Gap]:
        """Scores that are too low hurt where a flag is a benefit; too high, where it is a harm."""
        observed = self.table.estimates("prevalence")
        if np.isfinite(observed.values + expected).sum() < 2:
            return
        miss = abs(observed.values - expected)
        sides = {"benefit": (observed, expected), "harm": (observed.complement(), 1 - expected)}
        found, turned = [], []
        for side, own in [sides[self._meaning]] if self._meaning else sides.values():
            # On a common footing, so that the parts of an intersection can be told apart.
            level = Estimates((side.shares - own + np.nanmean(own)).clip(0, 1), side.sizes)
            for pair in self._pairs(side, self._alpha("calibration"), expected=own):
                if self._meaning or miss[pair.worse] >= miss[pair.better]:
                    found.append((pair, level))
                else:
                    turned.append((Pair(pair.better, pair.worse, pair.size), level.complement()))
        for pair, level in found or turned:
            gap = self._gap("calibration", observed, pair)
            gap = replace(gap, expected=(expected[pair.worse], expected[pair.better]))
            yield self._beside_its_parts(gap, level)

    def in_who_is_missing(self) -> Iterator[Gap]:
        audit, table = self.audit, self.table
        kinds, inside = table.missing, table.stratum is not None
        for metric, missing in kinds.items():
            # A group can be missing altogether, and is then in no other table.
            labels = [*table.labels, *(g for g in missing if g not in {UNKNOWN, *self._places})]
            audited = dict(zip(table.labels, table.people, strict=True))
            everyone = np.array(
                [audited.get(g, 0) + sum(kind.get(g, 0) for kind in kinds.values()) for g in labels]
            )
            shares = Estimates.plain([missing.get(g, 0) for g in labels] / everyone, everyone)
            sizeable = everyone >= rates.SIZEABLE * everyone.sum()
            alpha = self._alpha("missing") / len(kinds) / (2 if audit.settings.within else 1)
            pairs = table.pairs if inside else None
            for worse, better, size in clear_pairs(shares, alpha, sizeable, everyone, pairs=pairs):
                pair = shares[[worse, better]]
                gap = Gap(metric, table.attribute, labels[worse], labels[better], pair, size)
                direct = bool(sizeable[better] or not sizeable.any())
                gap = replace(gap, direct=direct, stratum=table.stratum)
                if labels[worse] in self._places:
                    yield self._beside_its_parts(gap, shares[: len(table.labels)])
                else:
                    yield replace(gap, explained=table.attribute not in audit.columns)

    def in_unknown_group(self) -> Iterator[Gap]:
        """People of unknown group who fare unlike the rest may belong mostly to one group."""
        audit, table = self.audit, self.table
        unknown = audit.counts.get((table.strategy, table.attribute, UNKNOWN))
        if not (unknown and table.labels and table.attribute in audit.columns):
            return
        counts = np.array([cells_of([unknown])[0], table.counts.sum(axis=0)])
        flagged = Estimates.of("positive_rate", counts)
        for pair in clear_pairs(flagged, self._alpha("unknown"), np.ones(2, bool), np.ones(2)):
            harms = self._meaning == ("harm" if pair.worse == 0 else "benefit")
            names = table.attribute, UNKNOWN, EVERYONE_ELSE
            yield Gap("positive_rate", *names, flagged, pair.size, harms=harms)


def _is_headline(metric: str) -> bool:
    return METRICS[distinct_metric(metric)].headline
