"""Find figures in a record's flat lists."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any, TypeVar

from ..analyses.results.rows import MetricValue, Spread
from ..analyses.scores.rows import Quality
from ..analyses.selection.rows import Impact
from ..analyses.stages.rows import StageRate
from ..analyses.strata.rows import StratumCounts, StratumRate, Within
from ..analyses.tiers.rows import TierRate
from ..analyses.tradeoffs.rows import Change, HeldOut
from ..arrays import Floats
from ..errors import AuditError, suggestion
from ..metrics.cells import FLAGGED
from ..metrics.definitions import SCORE_METRICS, Metric
from ..metrics.tasks import cut_name, cuts_of, metrics_of
from ..rows import Counts, Group
from ..settings.models import Model
from ..settings.options import STATED_RULES
from ..words import CROSS, UNKNOWN, counted, listed
from .counts import at_cut, cells_of, with_further
from .data import Missing
from .record import Finding, Record, Threshold
from .remembered import definitions_in

Row = TypeVar("Row")


def keyed(rows: Iterable[Row], *fields: str) -> dict[Any, Row]:
    key = attrgetter(*fields)
    return {key(row): row for row in rows}


def gathered(rows: Iterable[Row], *fields: str) -> dict[Any, list[Row]]:
    """Rows by key. A key that has none gives an empty list."""
    key, found = attrgetter(*fields), defaultdict(list)
    for row in rows:
        found[key(row)].append(row)
    return found


class Lookup:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.settings = record.settings
        self.words = record.words
        self.label = record.words.label
        self.decision = record.words.decision
        self.strategies = keyed(record.strategies, "name")
        self.lead = record.strategies[0].name
        self.attributes = [attribute.name for attribute in record.attributes]
        self.columns_of = {attribute.name: attribute.columns for attribute in record.attributes}
        self.worked_out: dict[object, Any] = {}  # for later stages, what is costly to make again
        self.columns = [a.name for a in record.attributes if len(a.columns) == 1]

    @cached_property
    def groups(self) -> dict[str | None, list[Group]]:
        """By attribute, the unknown row last."""
        return gathered(self.record.groups, "attribute")

    @property
    def alpha(self) -> float:
        return float(1 - self.settings.confidence)

    def require_strategy(self, name: str) -> None:
        if name in self.challengers:
            raise AuditError(
                f'"{name}" is a challenger, which was only compared with the model in use. Audit '
                "it as the first model, and use that result."
            )
        if name not in self.strategies:
            raise AuditError(
                f'This audit has no strategy "{name}".{suggestion(name, self.strategies)} '
                f"It has {listed(self.strategies, 12)}."
            )

    def known_groups(self, attribute: str) -> list[Group]:
        return [group for group in self.groups[attribute] if group.group != UNKNOWN]

    @cached_property
    def group(self) -> dict[tuple[str | None, str | None], Group]:
        return keyed(self.record.groups, "attribute", "group")

    @cached_property
    def counts(self) -> dict[tuple[str, str | None, str | None], Counts]:
        return keyed(self.record.counts, "strategy", "attribute", "group")

    @cached_property
    def _metrics(self) -> dict[Any, MetricValue]:
        return keyed(self.record.metrics, "strategy", "metric", "attribute", "group")

    def metric(
        self, strategy: str, metric: str, attribute: str | None = None, group: str | None = None
    ) -> MetricValue:
        return self._metrics[strategy, metric, attribute, group]

    def value(
        self, strategy: str, metric: str, attribute: str | None = None, group: str | None = None
    ) -> float:
        """The metric's value, NaN where it is undefined or was not measured."""
        row = self._metrics.get((strategy, metric, attribute, group))
        return float("nan") if row is None or row.value is None else row.value

    @cached_property
    def spread(self) -> dict[tuple[str, str, str], Spread]:
        return keyed(self.record.spreads, "strategy", "attribute", "metric")

    def among_large(self, spread: Spread) -> Spread:
        """Without the small groups, whose rates widen it by chance, wherever two others remain."""
        if spread.without_small is None or spread.without_small == spread.value:
            return spread
        groups = (g.group for g in self.known_groups(spread.attribute) if not g.small)
        values = {
            g: self.value(spread.strategy, spread.metric, spread.attribute, g) for g in groups
        }
        rising = sorted((g for g in values if not math.isnan(values[g])), key=values.__getitem__)
        return spread.model_copy(
            update={
                "value": spread.without_small,
                "low": spread.without_small_low,
                "high": spread.without_small_high,
                "lowest": rising[0],
                "highest": rising[-1],
                "by_chance": None,
                "beyond_chance": spread.beyond_chance and bool(spread.without_small_low),
            }
        )

    @cached_property
    def impact(self) -> dict[tuple[str, str], list[Impact]]:
        return gathered(self.record.impact, "strategy", "attribute")

    @cached_property
    def impact_of(self) -> dict[tuple[str, str, str], Impact]:
        return keyed(self.record.impact, "strategy", "attribute", "group")

    def strata(self, strategy: str, attribute: str) -> dict[str, list[StratumCounts]]:
        return gathered(self._strata[strategy, attribute], "stratum")

    @property
    def strata_name(self) -> str:
        """What the report calls a stratum, such as "job". Empty where there are none."""
        return self.label(CROSS.join(self.settings.within))

    @cached_property
    def _strata(self) -> dict[tuple[str, str], list[StratumCounts]]:
        return gathered(self.record.stratum_counts, "strategy", "attribute")

    @cached_property
    def stratum_rates(self) -> dict[tuple[str, str | None, str], list[StratumRate]]:
        return gathered(self.record.strata, "strategy", "attribute", "stratum")

    @cached_property
    def stages(self) -> dict[tuple[str | None, str | None, str | None], list[StageRate]]:
        return gathered(self.record.stages, "attribute", "stratum", "stage")

    @cached_property
    def tier_rates(self) -> dict[tuple[str | None, str | None, int], list[TierRate]]:
        return gathered(self.record.tiers, "attribute", "stratum", "place")

    @cached_property
    def row_counts(self) -> dict[tuple[str, str], Counts]:
        return keyed(self.record.row_counts, "attribute", "group")

    def missing(self, attribute: str, what: str, stratum: str | None = None) -> Counter[str]:
        """The people left out of each group for want of a "score", or of a "decision"."""
        return Counter({row.group: row.people for row in self._missing[what][attribute, stratum]})

    @cached_property
    def _missing(self) -> dict[str, dict[tuple[str, str | None], list[Missing]]]:
        data = self.record.data
        lists = {"score": data.missing_scores, "decision": data.missing_decisions}
        return {what: gathered(rows, "attribute", "stratum") for what, rows in lists.items()}

    @cached_property
    def measured(self) -> list[str]:
        found = {spread.metric for spread in self.record.spreads}
        return [name for name in self.definitions if name in found]

    @cached_property
    def definitions(self) -> dict[str, Metric]:
        settings = self.settings
        if settings.task:
            return metrics_of(settings.kind_of_task, settings.flag_means, self.record.data.shapes)
        return definitions_in(settings.added_metrics, [self.record]) | cuts_of(settings.tiers)

    def cells(self, rows: Sequence[Counts], cut: int = 1) -> Floats:
        """Stored counts as an array that the audit's metrics can be taken of."""
        if cut > 1:
            return at_cut(with_further(rows), cut)
        return with_further(rows) if self.settings.task else cells_of(rows)

    @property
    def followed(self) -> str:
        """As `received`; with tiers, at the cut where controls and challengers are compared."""
        return self.received if self.settings.task else cut_name(self.record.followed_cut)

    @property
    def received(self) -> str:
        """The metric of what a group gets: the share flagged, or else the task's first."""
        return self.main_metric if self.settings.task else "positive_rate"

    @property
    def main_metric(self) -> str:
        if self.settings.task:
            return next(iter(self.definitions))
        return "accuracy" if self.record.scale.has_outcomes else "positive_rate"

    @cached_property
    def within(self) -> dict[tuple[str, str], list[Within]]:
        return gathered(self.record.within, "strategy", "attribute")

    @cached_property
    def rules(self) -> dict[str, list[Threshold]]:
        """By strategy, the overall threshold first."""
        return gathered(self.record.rules, "strategy")

    @cached_property
    def change(self) -> dict[tuple[str, str, str | None, str | None], Change]:
        return keyed(self.record.changes, "baseline", "strategy", "attribute", "group")

    @cached_property
    def held_out(self) -> dict[tuple[str, str | None, str], HeldOut]:
        return keyed(self.record.held_out, "strategy", "attribute", "metric")

    @cached_property
    def quality(self) -> dict[tuple[str | None, str | None], Quality]:
        return keyed(self.record.quality, "attribute", "group")

    @cached_property
    def page_one(self) -> list[Finding]:
        return sorted((f for f in self.record.findings if f.rank), key=attrgetter("rank"))

    @cached_property
    def status(self) -> Finding | None:
        """The tally of the checks. A record of format 1 has it among page one's findings."""
        return next((f for f in self.record.findings if f.code == "checks" and not f.rank), None)

    @cached_property
    def same_as_lead(self) -> list[str]:
        """The other strategies that flag exactly the people whom the lead one does."""
        changes = (self.change.get((self.lead, name, None, None)) for name in self.strategies)
        return [c.strategy for c in changes if c and not (c.newly_flagged or c.no_longer_flagged)]

    @cached_property
    def distinct(self) -> list[str]:
        return [name for name in self.strategies if name not in self.same_as_lead]

    @property
    def performance(self) -> str:
        """What searches and sweeps call the figure that they raise."""
        if self.settings.task:
            return self.words.metric(self.main_metric)
        equal = self.settings.cost_fp == self.settings.cost_fn
        return "accuracy" if equal else "cost-weighted accuracy"

    @property
    def favourable(self) -> str:
        """The decision that is good for a person, as in "the share …"."""
        return "not " * (self.settings.flag_means == "harm") + self.decision

    @property
    def in_use(self) -> str | None:
        """The rule that the user stated: a cut-off, decisions or a capacity."""
        return self.lead if self.lead in STATED_RULES else None

    @property
    def checked(self) -> str:
        """The strategy whose checks give the status: the gated one, else the lead one."""
        gate = self.settings.gate
        return gate if gate and gate in (*self.strategies, *self.challengers) else self.lead

    def flags_all_or_none(self, strategy: str) -> str | None:
        """Whom a rule flags, if it tells no one apart."""
        if self.settings.task:
            return None
        cells = self.counts[strategy, None, None].people
        flagged = sum(cells[cell] for cell in FLAGGED)
        return {0: "no one", sum(cells): "everyone"}.get(flagged)

    def rule_in_brief(self, strategy: str) -> str:
        rules = self.rules[strategy]
        if not rules:
            return "as recorded"
        return (
            f"by {self.label(rules[0].attribute)}"
            if rules[0].attribute
            else f"{self.words.labels.get(self.settings.score or '', 'score')} {rules[0].printed}"
        )

    def varies_by_group(self, strategy: str) -> bool:
        return any(rule.attribute for rule in self.rules[strategy][:1])

    def has_one_threshold(self, strategy: str) -> bool:
        return bool(self.rules[strategy]) and not self.varies_by_group(strategy)

    def under(self, strategy: str) -> str:
        """The strategy as a sentence names it, after "under"."""
        if strategy in self.challengers:
            return f"the challenger {self.model_named(strategy)}"
        return "the " + self.strategies[strategy].label.lower()

    @cached_property
    def challengers(self) -> dict[str, Model]:
        return keyed(self.settings.challengers, "name")

    def model_named(self, name: str) -> str:
        return self.words.column(name)

    def unscored_by(self, challenger: str) -> int:
        """The people of the audit for whom it has no result. Of two columns, the larger count."""
        model, lacking = self.challengers[challenger], self.record.data.unscored_by
        return max(lacking.get(name or "", 0) for name in (model.score, model.decision))

    def has_rows(self, strategy: str, attribute: str) -> bool:
        """A challenger may have scored no one in a group, or be withheld."""
        rows = ((strategy, attribute, group.group) for group in self.groups[attribute])
        return strategy in self.strategies or all(row in self.counts for row in rows)

    def unit(self, metric: str) -> Metric:
        """Of a rule or of the scores."""
        return self.definitions.get(metric) or SCORE_METRICS[metric]

    def counted(self, people: float) -> str:
        """As people or, where each row was kept, as decisions."""
        return counted(people, *self.record.data.units)

    @property
    def has_effective_sizes(self) -> bool:
        """Intervals rest on fewer than the people counted."""
        return self.record.scale.weighted or bool(self.record.data.persons)

    @cached_property
    def counted_attributes(self) -> list[str]:
        """Without a probable one that only stands in for want of any other."""
        return [name for name in self.attributes if name not in self.settings.probable_group]

    @cached_property
    def compared_by(self) -> list[str]:
        return list(dict.fromkeys([*self.columns, *self.settings.probable_group]))
