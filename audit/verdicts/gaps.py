"""Find the clear gaps in one table of groups, and say who is worse off in each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..arrays import Codes, Floats
from ..metrics.definitions import METRICS, distinct_metric
from ..metrics.tasks import MEAN_ERROR, OF_TASKS
from ..record import Lookup
from ..stats.allowance import Allowance, asked_of
from ..stats.contrasts import vouched_size
from ..stats.intervals import Estimates
from ..words import CROSS
from .gap import Gap, Pair, clear_pairs
from .intersections import adds_to_its_parts, parts_with_its_gap
from .table import GroupTable

HURTS = {"benefit": "false_negative_rate", "harm": "false_positive_rate"}
_FAVOURS = {"benefit": "false_positive_rate", "harm": "false_negative_rate"}


def allowance_of(audit: Lookup) -> Allowance:
    record = audit.record
    strategies = list(audit.strategies)
    attributes = len({*audit.attributes, *audit.settings.probable_group})
    metrics = [audit.definitions[name] for name in audit.measured]
    return Allowance(
        audit.alpha,
        metrics,
        strategies,
        attributes,
        record.foremost_metric,
        asked_of(audit.settings),
    )


class GapFinder:
    def __init__(self, table: GroupTable, coarser: Sequence[Gap] = ()) -> None:
        self.table, self.audit = table, table.audit
        self._metrics = table.audit.definitions
        self._coarser = coarser  # the gaps of the attributes that this one may be made of
        self.meaning = table.audit.settings.flag_means or ""

    def alpha(self, question: str) -> float:
        return allowance_of(self.audit).share(self.table.strategy, question)

    def in_strata(self) -> Iterator["GapFinder"]:
        tables = GroupTable.by_stratum(self.audit, self.table.strategy, self.table.attribute)
        return (GapFinder(table, self._coarser) for table in tables)

    def at_lower_cuts(self) -> Iterator[Gap]:
        """The cuts share an allowance. Half of it goes to any strata."""
        audit, place = self.audit, (self.table.strategy, self.table.attribute)
        cuts = range(2, len(audit.settings.tiers))
        for cut in cuts:
            alpha = self.alpha("tiers") / len(cuts) / (2 if audit.settings.within else 1)
            for table in (
                GroupTable.overall(audit, *place, cut),
                *GroupTable.by_stratum(audit, *place, cut),
            ):
                yield from GapFinder(table, self._coarser)._in_rate("positive_rate", alpha)

    def at_steps(self) -> Iterator["GapFinder"]:
        tables = GroupTable.by_stage(self.audit, self.table.attribute)
        return (GapFinder(table, self._coarser) for table in tables)

    def in_passes(self) -> Iterator[Gap]:
        """The steps of all strata together share the allowance with those of each one."""
        families = 3 if self.audit.settings.within else 1
        return self._in_rate("positive_rate", self.alpha("stages") / families)

    def in_rates(self) -> Iterator[Gap]:
        table, primary = self.table, self.audit.settings.primary
        # Of two metrics that mirror each other, the one that the user named speaks for both.
        named = {distinct_metric(m): m for m in self.audit.measured if not self._metrics[m].mirrors}
        named |= {distinct_metric(primary): primary} if primary in self.audit.measured else {}
        metrics = [name for name in named.values() if self._metrics[name].depends_on_rule]
        # Whether predictions run high is asked among people with the same prediction.
        metrics = [name for name in metrics if name != MEAN_ERROR or name == primary]
        if table.stratum is not None:
            metrics = [name for name in metrics if _is_headline(name) or name == primary]
        for metric in metrics:
            if table.stratum is not None:
                yield from self._in_rate(metric, self.alpha("strata") / 2 / len(metrics))
            elif self.audit.spread[table.strategy, table.attribute, metric].beyond_chance:
                yield from self._in_rate(metric, self.alpha(metric))

    def _in_rate(self, metric: str, alpha: float) -> Iterator[Gap]:
        adverse = self._adverse(metric)
        either_way = distinct_metric(metric) == _FAVOURS.get(self.meaning)
        pairs = self.table.pairs if self.table.of_a_part else None
        found: list[tuple[Gap, Estimates]] = []
        turned: list[tuple[Gap, Estimates]] = []
        for side in [adverse, adverse.complement()][: 1 + either_way]:
            for pair in self.pairs_apart(side, alpha, metric == "positive_rate", pairs=pairs):
                gap = self.between(metric, pair)
                shared = self.table.on_shared_classes(metric, pair[:2])
                if shared is not None and shared[1] - shared[0] < (gap.other - gap.value) / 2:
                    continue  # it comes from a class that one of them lacks
                sought = gap.group == self.table.labels[pair.worse]
                (found if sought else turned).append((gap, side))
        for gap, side in sorted(found or turned, key=lambda each: -each[0].size):
            yield self.beside_its_parts(gap, side)

    def _adverse(self, metric: str) -> Estimates:
        """The metric, or its complement, so that higher is worse."""
        if metric == "positive_rate":
            return self.table.favourable.complement()
        estimates = self.table.estimates(metric)
        return estimates if self._metrics[metric].better == "lower" else estimates.complement()

    def pairs_apart(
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
        adverse = self._adverse(metric).values
        worse, better = sorted(pair[:2], key=lambda group: -adverse[group])
        harms = bool(self.meaning if metric == "positive_rate" else self._metrics[metric].better)
        if self._metrics[metric].better and self._is_favoured(worse, better, pair.size):
            if distinct_metric(metric) == _FAVOURS[self.meaning]:
                worse, better = better, worse
            else:
                harms = distinct_metric(metric) == HURTS[self.meaning]
        gap = self.gap(metric, self.table.estimates(metric), Pair(worse, better, pair.size))
        return replace(gap, harms=harms, direct=gap.direct and harms and _is_headline(metric))

    def _is_favoured(self, group: int, against: int, size: float) -> bool:
        """It gets the favourable decision more often, and little more of the error that hurts."""
        if not self.meaning or self.audit.settings.task:
            return False

        def excess(estimates: Estimates) -> float:
            margins = estimates[[group, against]].margins(self.audit.alpha)
            return float(vouched_size(margins.take(0), margins.take(1)))

        return excess(self.table.favourable) > 0 and not excess(self._hurting_error) > size / 10

    @cached_property
    def _hurting_error(self) -> Estimates:
        return self.table.estimates(HURTS[self.meaning])

    def gap(self, metric: str, estimates: Estimates, pair: Pair) -> Gap:
        table = self.table
        return Gap(
            table.named(metric),
            table.attribute,
            table.labels[pair.worse],
            table.labels[pair.better],
            estimates[list(pair[:2])],
            pair.size,
            direct=bool(table.may_be_reference[pair.better] or pair.better == table.reference),
            stratum=table.stratum,
            stage=table.stage,
        )

    def beside_its_parts(self, gap: Gap, adverse: Estimates) -> Gap:
        if not (parts := parts_with_its_gap(self.audit, gap, self._coarser)):
            return gap
        cell, alpha = self.places[gap.group], self.audit.alpha
        adds = adds_to_its_parts(adverse.as_shares, self._members, cell, parts, alpha)
        return replace(gap, explained=not adds)

    @cached_property
    def places(self) -> dict[str, int]:
        return {label: place for place, label in enumerate(self.table.labels)}

    @cached_property
    def _members(self) -> Codes:
        # A step can hold a group of which no one reached a decision, and which has no row.
        rows = ((self.audit.group.get((self.table.attribute, g)), g) for g in self.table.labels)
        columns = len(self.audit.columns_of[self.table.attribute])
        names = [row.members if row else label.split(CROSS, columns - 1) for row, label in rows]
        return np.unique(names, return_inverse=True)[1].reshape(len(names), -1)


def _is_headline(metric: str) -> bool:
    usual = OF_TASKS | METRICS
    return metric in usual and usual[distinct_metric(metric)].headline
