"""The rules of one audit, applied to everyone and counted on every attribute."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import itemgetter

import numpy as np

from ..arrays import Codes, Floats
from ..fit import Problem, Rule
from ..fit.rounding import FEWEST_WITH_SCORE_FIGURES
from ..metrics.cells import FURTHER, NOT_KNOWN, PEOPLE
from ..metrics.definitions import Metric
from ..metrics.frames import metric_tables
from ..metrics.tasks import FEWEST_WITH_AMOUNTS, ONES, metrics_of, terms_of
from ..people import Grouping
from ..settings.options import Options
from ..stats.allowance import Allowance, asked_of
from ..tally import Attribute, Scores, Tally
from ..tally.further import further_cells
from ..tally.products import products_of
from ..tally.rows import TalliedRows
from ..words import UNKNOWN
from .candidates import Candidate, candidates_of, flags_under
from .held_out import cross_fitted
from .probable import Probable
from .steps import FEWEST_A_STEP


@dataclass(frozen=True)
class Study:
    problem: Problem
    rules: dict[str, Rule]  # the first leads the report
    foremost: str | None = None  # the metric that gets most of the error allowance
    among: list[str] | None = None  # the audit's strategies, where these rules are only some
    learned: Sequence[str] = ()  # the strategies that learned from these people's outcomes
    definitions: dict[str, Metric] | None = None  # where the settings lack a user's function
    by_stratum: "Study | None" = None  # under --id, where a person counts in each of several
    brief: bool = False  # figures by group are enough, without curves, searches or folds
    any_reference: bool = False  # as in format 1, a group under 2% of people may be the reference

    @property
    def tally(self) -> Tally:
        return self.problem.tally

    @property
    def settings(self) -> Options:
        return self.problem.settings

    @property
    def lead(self) -> str:
        return next(iter(self.rules))

    @property
    def main_metric(self) -> Metric:
        """What a group is said to get: the share flagged, or else the task's first metric."""
        metrics = self.metrics
        return next(iter(metrics.values())) if self.settings.task else metrics["positive_rate"]

    @cached_property
    def unit_size(self) -> float:
        """What a margin is a part of: 1 for a share, or else the usual size of the amount."""
        shape = self.main_metric.average and self.main_metric.average.shape
        if not shape:
            return 1
        return (
            shape.mean if self.settings.outcome else math.hypot(shape.mean, shape.deviation)
        ) or 1

    def figure_of_each(self, column: str | None = None, rows: TalliedRows | None = None) -> Floats:
        """Under a task, what `main_metric` is the mean of. NaN for someone who has none."""
        rows = rows or self.tally.rows
        assert rows is not None
        people = rows.people
        given, actual = people.given[column or next(iter(people.given))], people.actual
        if self.settings.task == "regression":
            return np.asarray(given if actual is None else abs(given - actual))
        known = (given < len(people.data.classes)) & (actual < len(people.data.classes))
        return np.where(known, given == actual, np.nan)

    @property
    def alpha(self) -> float:
        return 1 - self.settings.confidence

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        defined = self.definitions or self.settings.definitions
        if task := self.settings.kind_of_task:
            shapes = self.tally.rows.people.data.shapes if self.tally.rows else None
            return metrics_of(task, self.settings.flag_means, shapes)
        return {n: m for n, m in defined.items() if self.tally.has_outcomes or not m.needs_outcomes}

    @cached_property
    def allowance(self) -> Allowance:
        strategies = self.among or list(self.rules)
        attributes = len({*self.tally.attributes, *self.settings.probable_group})
        return Allowance(
            self.alpha,
            self.metrics.values(),
            strategies,
            attributes,
            self.foremost,
            asked_of(self.settings),
        )

    @cached_property
    def drawn(self) -> Tally:
        """The people of the curves. Everyone's curve less the groups' would give a few away."""
        tally, groups = self.tally, self.problem.groups
        sizes = np.bincount(groups.codes, tally.mass[:, PEOPLE])[groups.codes]
        tiny = sizes < FEWEST_WITH_SCORE_FIGURES
        if not 0 < tally.mass[tiny, PEOPLE].sum() < FEWEST_A_STEP or tiny.all():
            return tally
        kept = zip(tally.scores, tiny, strict=True)
        return replace(tally, scores=tuple(Scores(np.empty(0)) if t else own for own, t in kept))

    @cached_property
    def flagged(self) -> dict[str, Floats]:
        """By strategy, and then by challenger."""
        flagged = {name: rule.flagged(self.tally) for name, rule in self.rules.items()}
        return flagged | {name: own[:, 1] for name, own in self._of_challengers.items()}

    @cached_property
    def _of_challengers(self) -> dict[str, Floats]:
        """Each segment's mass that is not flagged, and that is."""
        rows = self.tally.rows
        return {
            each.model.name: rows.among(each.scored).sums(
                each.among(each.scored).flags.view(np.uint8), 2
            )
            for each in self.candidates[1:]
            if rows
        }

    def decided(self, strategy: str) -> Floats:
        """Each segment's mass, less those for whom a challenger has no result."""
        lacks_some = any(c.model.name == strategy and c.scored is not None for c in self.candidates)
        return self._of_challengers[strategy].sum(axis=1) if lacks_some else self.tally.mass

    def count(self, strategy: str, by: Grouping | None) -> Floats:
        """Under a task, with its further cells."""
        counts = self.tally.count(self.flagged[strategy], by, self.decided(strategy))
        further = self.further(strategy, by) if self.settings.task else None
        return counts if further is None else np.concatenate([counts, further], axis=-2)

    @cached_property
    def further_by_segment(self) -> dict[str, Floats]:
        """Of the rule in use and the challengers. No other rule has tiers."""
        rows, settings = self.tally.rows, self.settings
        if self.tally.further is None:
            return {}
        return {"current": self.tally.further} | {
            model.name: further_cells(
                rows,
                model.decision or model.score or "",
                settings.kind_of_task,
                len(settings.tiers),
            )
            for model in settings.challengers
            if rows
        }

    def further(self, strategy: str, by: Grouping | None, *, of_any: bool = False) -> Floats | None:
        """As `count`. Unless `of_any`, the amounts of a few people are left at zero."""
        if (own := self.further_by_segment.get(strategy)) is None:
            return None
        sums = np.zeros((len(by.labels) + 1 if by else 1, *own.shape[1:]))
        np.add.at(sums, by.codes if by else np.zeros(len(own), int), own)
        if self.settings.task == "regression" and not of_any:
            sums[sums[:, ONES - FURTHER, PEOPLE] < FEWEST_WITH_AMOUNTS] = 0
        return sums if by else sums[0]

    @cached_property
    def probable(self) -> dict[str, Probable]:
        return Probable.each_of(self.tally.rows, self.settings) if self.tally.rows else {}

    def attribute(self, name: str) -> Attribute:
        return (
            self.probable[name].attribute if name in self.probable else self.tally.attributes[name]
        )

    def cells_under(self, strategy: str) -> Codes:
        """For each of the people whom the tally keeps."""
        assert self.tally.rows is not None
        flags = flags_under(self.rules[strategy], self.tally)
        return np.asarray(2 * self.tally.outcome.astype(np.int8)[self.tally.rows.segment] + flags)

    def of_known_groups(self, strategy: str, name: str, cut: int = 1) -> Floats:
        """Counts by group. Those of a probable attribute are weighted."""
        groups = len(self.attribute(name).labels)
        if cut > 1 and (rows := self.tally.rows):
            placed = (rows.people.given[self.settings.decision or ""] < cut).view(np.uint8)
            if name in self.probable:
                return self.probable[name].masses(2 * NOT_KNOWN + placed, 6)[:groups]
            return self.tally.count(rows.sums(placed, 2)[:, 1], self.attribute(name))[:groups]
        if name in self.probable:
            own, task = self.probable[name], self.settings.kind_of_task
            counts = own.masses(self.cells_under(strategy), 6)
            if self.tally.rows and task in ("regression", "amounts"):
                people = self.tally.rows.people
                terms = terms_of(task, people.given[self.settings.score or ""], people.actual)
                counts = np.hstack([counts, own.sums([~np.isnan(terms[0]), *terms])])
            return counts[:groups]
        return self.counts[strategy, name][:groups]

    @cached_property
    def candidates(self) -> list[Candidate]:
        return candidates_of(self.tally, self.settings, self.rules[self.lead])

    @cached_property
    def counts(self) -> dict[tuple[str, str | None], Floats]:
        """By strategy and attribute, with a row for each of `labels`. A challenger has none for an
        attribute in one of whose groups it scored no one."""
        counts = {
            (strategy, name): self._in_rows(strategy, name)
            for strategy in self.flagged
            for name in self.labels
            if self.is_in_full(strategy) or name in (None, *self.settings.group)
        }
        return {key: own for key, own in counts.items() if own[..., PEOPLE].any(axis=1).all()}

    def _in_rows(self, strategy: str, attribute: str | None) -> Floats:
        if attribute is None:
            return self.count(strategy, None)[None]
        return self.count(strategy, self.tally.attributes[attribute])[: len(self.labels[attribute])]

    @cached_property
    def counts_for_intervals(self) -> dict[tuple[str, str | None], Floats]:
        if self.brief or self.settings.task or not (self.tally.clustered and self.tally.rows):
            return self.counts
        return {key: self._with_products(*key, own) for key, own in self.counts.items()}

    def _with_products(self, strategy: str, attribute: str | None, counts: Floats) -> Floats:
        products = np.zeros((len(counts), 6, 6))
        if strategy in self.rules:
            flags = flags_under(self.rules[strategy], self.tally)
            products = products_of(self.tally, flags, attribute, len(counts))
        return np.concatenate([counts, products], axis=-1)

    def is_in_full(self, strategy: str) -> bool:
        """Intersections and strata are left out for a challenger, unless it is gated."""
        return strategy in self.rules or strategy == self.settings.gate

    @cached_property
    def held_out(self) -> dict[tuple[str, str | None], Floats]:
        """As `counts`, where each person is judged by a rule that was fitted without them."""
        if self.brief or not (self.learned and self.tally.has_outcomes):
            return {}
        return {
            (strategy, name): self.rows(flagged, name, mass)
            for strategy, (flagged, mass) in cross_fitted(
                self.problem, self.rules, self.learned
            ).items()
            for name in self.labels
        }

    @cached_property
    def _of_one_frame(self) -> dict[tuple[str, str | None, bool], Floats]:
        tables = {(*key, False): own for key, own in self.counts.items()}
        tables |= {(*key, True): own for key, own in self.held_out.items()}
        return metric_tables(tables, list(self.metrics.values()), itemgetter(1))

    @cached_property
    def values(self) -> dict[tuple[str, str | None], Floats]:
        """As `counts`, with a column for each of `metrics`."""
        return {key: self._of_one_frame[*key, False] for key in self.counts}

    @cached_property
    def held_out_values(self) -> dict[tuple[str, str | None], Floats]:
        return {key: self._of_one_frame[*key, True] for key in self.held_out}

    @cached_property
    def labels(self) -> dict[str | None, list[str | None]]:
        """The rows of each attribute's table. The attribute None has one, for everyone."""
        labels: dict[str | None, list[str | None]] = {None: [None]}
        for name, attribute in self.tally.attributes.items():
            has_unknown = self.tally.sizes(attribute)[-1, :, PEOPLE].any()
            labels[name] = [*attribute.labels, *[UNKNOWN] * int(has_unknown)]
        return labels

    def rows(self, flagged: Floats, attribute: str | None, mass: Floats | None = None) -> Floats:
        if attribute is None:
            return self.tally.count(flagged, None, mass)[None]
        counts = self.tally.count(flagged, self.tally.attributes[attribute], mass)
        return counts[: len(self.labels[attribute])]

    def panels(self) -> Iterator[tuple[str, Attribute, Floats]]:
        """Each strategy and attribute, with the counts of the known groups."""
        for strategy, name in self.counts:
            if name is not None:
                attribute = self.tally.attributes[name]
                yield (
                    strategy,
                    attribute,
                    self.counts_for_intervals[strategy, name][: len(attribute.labels)],
                )
