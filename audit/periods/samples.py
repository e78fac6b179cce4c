"""The records' counts as arrays, with an axis for the periods and one for the groups."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Codes, Floats
from ..metrics import rates
from ..metrics.cells import EVERYONE, FN, FP, FURTHER, TN, TP, WEIGHT
from ..metrics.classes import CELLS
from ..metrics.definitions import Metric
from ..metrics.tasks import ONES
from ..record.counts import with_further
from ..stats.intervals import Estimates, auc_size
from ..words import UNKNOWN, folded
from .entry import Entry, GroupKey, key_of


@dataclass(frozen=True)
class Rows:
    """Everyone, then each group that any audit has, under its latest spelling."""

    names: list[GroupKey]

    @classmethod
    def of(cls, entries: Sequence[Entry], withheld: Collection[GroupKey]) -> "Rows":
        names: dict[GroupKey, GroupKey] = {(None, None): (None, None)}
        for entry in reversed(entries):
            for row in entry.record.groups:
                if row.attribute not in entry.record.settings.probable_group:
                    names.setdefault(key_of(row.attribute, row.group), (row.attribute, row.group))
        attributes = list(dict.fromkeys(attribute for attribute, _ in names))
        kept = (name for key, name in names.items() if key not in withheld)
        return cls(sorted(kept, key=lambda name: (attributes.index(name[0]), name[1] == UNKNOWN)))

    @cached_property
    def index(self) -> dict[GroupKey, int]:
        return {key_of(*name): row for row, name in enumerate(self.names)}

    @cached_property
    def known(self) -> dict[str, Codes]:
        """The rows of each attribute's known groups."""
        rows: dict[str, list[int]] = {}
        for row, (attribute, group) in enumerate(self.names):
            if attribute is not None and group != UNKNOWN:
                rows.setdefault(attribute, []).append(row)
        return {attribute: np.array(found) for attribute, found in rows.items()}


@dataclass(frozen=True)
class Samples:
    """Sums alone, so that periods are pooled by adding them."""

    cells: Floats  # (periods, rows, 6 cells, 3 masses)
    everyone: Floats  # the masses that a group is a share of; zero where that is not known
    scores: Floats  # weight, and its products with the mean score and the mean square
    # The AUC and added metrics are no sums, so they are averaged. Each has its effective size,
    # and that times its value as a share.
    averaged: dict[str, Floats]

    def of_periods(self, periods: Sequence[int]) -> "Samples":
        at = list(periods)
        averaged = {name: sums[at] for name, sums in self.averaged.items()}
        return Samples(self.cells[at], self.everyone[at], self.scores[at], averaged)

    def mass(self, cells: Sequence[int] = EVERYONE) -> Floats:
        return rates.mass_of(self.cells, cells)

    def masses(self, measure: str, metric: Metric | None = None) -> list[tuple[Floats, Floats]]:
        """The top and the bottom of each share that the measure is the mean of."""
        if measure == "share":
            return [(self.mass(), self.everyone)]
        if measure in self.averaged:
            size, ranked = np.moveaxis(self.averaged[measure], -1, 0)[..., None].repeat(3, axis=-1)
            return [(ranked, size)]
        assert metric is not None
        if average := metric.average:  # as for `scores`
            sums = self.cells[..., [ONES, average.total, average.squares], :]
            return [(sums[..., WEIGHT], sums[..., 0, :])]
        return [(self.mass(s.numerator), self.mass(s.denominator)) for s in metric.shares]


def classes_of(entries: Sequence[Entry]) -> dict[str, str]:
    """Each class that any audit has, under its latest spelling."""
    return {folded(label): label for entry in entries for label in entry.record.data.classes}


def samples_of(
    entries: Sequence[Entry],
    strategies: Sequence[str],
    rows: Rows,
    definitions: Mapping[str, Metric],
) -> Samples:
    shape = len(entries), len(rows.names)
    totals = (
        entry.audit.counts[name, None, None]
        for entry, name in zip(entries, strategies, strict=True)
    )
    width = max(
        len(entries[-1].audit.settings.tiers), with_further(list(totals)).shape[1] - FURTHER
    )
    codes = {key: code for code, key in enumerate(classes_of(entries))}
    width = max(width, len(CELLS) * len(codes))
    cells, everyone = np.zeros((*shape, FURTHER + width, 3)), np.zeros((*shape, 3))
    ranking, scores = np.zeros((*shape, 2)), np.zeros((*shape, 3))
    for period, (entry, strategy) in enumerate(zip(entries, strategies, strict=True)):
        audit = entry.audit
        groups = [g for g in entry.record.groups if key_of(g.attribute, g.group) in rows.index]
        present = [rows.index[key_of(g.attribute, g.group)] for g in groups]
        own = with_further([audit.counts[strategy, g.attribute, g.group] for g in groups], width)
        if codes:  # each audit numbers its own classes
            own_codes = [codes[folded(label)] for label in entry.record.data.classes]
            places = FURTHER + np.add.outer(len(CELLS) * np.array(own_codes), CELLS).ravel()
            stored, own[:, FURTHER:] = own[:, FURTHER : FURTHER + len(places)].copy(), 0
            own[:, places] = stored
        cells[period, present] = own
        # A group that an audit lacks had no people, unless that audit withholds groups.
        counted = [row for row, name in enumerate(rows.names) if name[0] in audit.attributes]
        everyone[period, present if entry.record.withheld else counted] = rates.mass_of(
            cells[period, 0]
        )
        everyone[period, 0] = 0
        classes = (rates.effective_size(own, outcome) for outcome in ((TN, FP), (FN, TP)))
        rarer = np.minimum(*classes)
        for row, group, least in zip(present, groups, rarer, strict=True):
            quality = audit.quality.get((group.attribute, group.group))
            if quality and quality.auc is not None:
                size = auc_size(quality.auc, quality.auc_low, least, audit.settings.confidence)
                ranking[period, row] = size, size * quality.auc
            if quality and quality.mean_score is not None and quality.score_sd is not None:
                mean, weight = quality.mean_score, rates.total(cells[period, row])
                scores[period, row] = weight * np.array([1, mean, mean**2 + quality.score_sd**2])
    averaged = {"auc": ranking}
    for metric in definitions.values():
        if metric.shares or metric.average:
            continue
        each = Estimates.of(metric, cells)
        averaged[metric.name] = np.nan_to_num(
            np.stack([each.sizes[0], (each.sizes * each.shares)[0]], axis=-1)
        )
    return Samples(cells, everyone, scores, averaged)
