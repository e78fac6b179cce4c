"""Where each row is a decision, allow for one person's rows being alike.

A large group's rates get their own cluster-robust variances (`tally.products`). All other intervals
and tests rest on the squared weights. A row's square is raised here by a part of what its weight
shares with its person's other rows: the least at which no figure has a smaller variance than its
cluster-robust one.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.optimize import linprog
from scipy.stats import rankdata

from ..arrays import Bools, Codes, Floats
from ..metrics import rates
from ..metrics.cells import NO, NOT_KNOWN, WEIGHT, YES
from ..metrics.tasks import terms_of
from ..people import People
from .candidates import flags_under
from .study import Study

_FEWEST_PERSONS = 30  # with fewer, a robust variance is too small, and a person counts only once

_Figure = tuple[Floats, Bools]  # a value for each row, and the rows whose mean it is


def with_measured_likeness(study: Study) -> People:
    rows = study.tally.rows
    assert rows is not None and rows.people.person is not None and rows.mass is not None
    people, person = rows.people, rows.people.person
    outcome = study.tally.outcome[rows.segment]
    cell = study.cells_under(study.lead)
    everyone = _Groups(
        person, rows.mass[:, WEIGHT], np.zeros(len(person), int), rows.clusters(None)
    )
    of_lead = [*_rates(study, cell, every=True), *_beyond_yes_or_no(study)]
    figures = [*of_lead, *_further(study, outcome)]
    parts = _least_parts(everyone, figures, cell)[cell]
    further = everyone.shortfall(figures, parts)
    for attribute in study.tally.attributes.values():
        groups = replace(
            everyone, codes=attribute.codes[rows.segment], clusters=rows.clusters(attribute)
        )
        further = np.maximum(further, groups.shortfall(of_lead, parts))
    squares = everyone.weight**2 + (parts + (1 - parts) * further) * everyone.shared
    return replace(people, weight_squares=squares)


def _rates(study: Study, cell: Codes, *, every: bool) -> Iterator[_Figure]:
    for metric in study.metrics.values():
        if len(metric.shares) == 1 and not metric.mirrors and (every or metric.headline):
            (share,) = metric.shares
            inside, among = (np.isin(range(6), own) for own in (share.numerator, share.denominator))
            yield inside.astype(float)[cell], among[cell]


def _beyond_yes_or_no(study: Study) -> Iterator[_Figure]:
    assert study.tally.rows is not None
    people, task = study.tally.rows.people, study.settings.kind_of_task
    for given in list(people.given.values())[:1]:
        if task in ("regression", "amounts"):
            terms = terms_of(task, given, people.actual)[:-1]
            yield from ((np.nan_to_num(term), ~np.isnan(term)) for term in terms)
        for cut in range(2, len(study.settings.tiers)):
            yield (given < cut).astype(float), np.ones(len(given), bool)


def _further(study: Study, outcome: Codes) -> Iterator[_Figure]:
    """The other rules, each challenger's change, and the figures of the scores."""
    assert study.tally.rows is not None
    lead, *others = (flags_under(rule, study.tally) for rule in study.rules.values())
    for flags in others:
        yield from _rates(study, 2 * outcome + flags, every=False)
    known = outcome != NOT_KNOWN
    for challenger in study.candidates[1:]:
        moved = challenger.flags - lead.astype(float)
        yield moved, np.ones(len(moved), bool)
        yield np.where(outcome == YES, moved, -moved), known
    if (score := study.tally.rows.people.score) is not None and known.any():
        ranks = rankdata(score) / len(score)
        yield from ((ranks, outcome == each) for each in (NO, YES))
        if study.tally.probabilities:
            yield outcome - score, known


@dataclass(frozen=True)
class _Groups:
    """Variances here are of a group's weighted sum of residuals."""

    person: Codes
    weight: Floats
    codes: Codes
    clusters: tuple[Codes, Codes]

    @cached_property
    def shared(self) -> Floats:
        return np.asarray(
            self.weight * (np.bincount(self.person, self.weight)[self.person] - self.weight)
        )

    def _sums(self, values: Any) -> Floats:
        return np.asarray(np.bincount(self.codes, values), float)

    def residuals(self, figure: _Figure) -> Floats:
        values, weight = figure[0], self.weight * figure[1]
        means = np.nan_to_num(rates.divide(self._sums(weight * values), self._sums(weight)))
        return np.asarray((values - means[self.codes]) * figure[1])

    def robust(self, residuals: Floats) -> Floats:
        cluster, group = self.clusters
        persons = np.bincount(group)
        squares = np.bincount(group, np.bincount(cluster, self.weight * residuals) ** 2)
        return np.asarray(squares * persons / np.maximum(persons - 1, 1))

    def _reported(self, residuals: Floats, among: Bools, squares: Floats) -> Floats:
        """As `rates.size_behind` will take it."""
        spread = rates.divide(
            self._sums(self.weight * residuals**2), self._sums(self.weight * among)
        )
        kish, linearised = spread * self._sums(squares * among), self._sums(squares * residuals**2)
        return np.where(kish < rates.CLEARLY_FEWER * linearised, linearised, kish)

    def shortfall(self, figures: list[_Figure], parts: Floats) -> Floats:
        """For each row, how much of the way to counting a person once its group must still go."""
        persons = np.bincount(self.clusters[1])
        needed = (persons < _FEWEST_PERSONS).astype(float)
        squares = [self.weight**2 + own * self.shared for own in (parts, 1)]
        for figure in figures:
            residuals = self.residuals(figure)
            now, most = (self._reported(residuals, figure[1], own) for own in squares)
            needed = np.fmax(needed, rates.divide(self.robust(residuals) - now, most - now))
        return needed.clip(0, 1).round(6)[self.codes]


def _least_parts(everyone: _Groups, figures: list[_Figure], cell: Codes) -> Floats:
    """One for each cell, as false alarms can cluster where misses do not."""
    gains, needs = [], []
    for residuals in map(everyone.residuals, figures):
        if robust := everyone.robust(residuals)[0]:
            gains.append(np.bincount(cell, everyone.shared * residuals**2, 6) / robust)
            needs.append(
                min(1 - np.sum((everyone.weight * residuals) ** 2) / robust, gains[-1].sum())
            )
    if not gains:
        return np.ones(6)
    best = linprog(np.sum(gains, axis=0) + 1e-9, -np.array(gains), -np.array(needs), bounds=(0, 1))
    return np.asarray(best.x.round(6)) if best.success else np.ones(6)
