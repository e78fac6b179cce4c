"""The groups that are compared with each other: one attribute's, under one rule."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..analyses.stages.rows import StageRate
from ..arrays import Bools, Floats
from ..metrics import classes, rates
from ..metrics.cells import FLAGGED, FLAGGED_NOT_KNOWN, FURTHER, PEOPLE, UNFLAGGED_NOT_KNOWN, WEIGHT
from ..metrics.definitions import SCORE_METRICS
from ..metrics.tasks import cut_name
from ..metrics.tolerances import IMPACT_RATIO
from ..record import Lookup
from ..record.counts import with_products
from ..record.lookup import gathered
from ..rows import Compared
from ..stats.contrasts import pair_count, two_by_two
from ..stats.intervals import Estimates
from ..words import CROSS, UNKNOWN, group_key
from .degenerate import HARDLY_ANY, sides_needed, unseen_sides
from .score_estimates import of_scores
from .withdrawals import by_steps

_PARTS_COST = 5  # they are a second look at the same people, so get a fifth of the allowance
THIN_STRATA = "(the smaller ones together)"
END_TO_END, BY_STEPS = "(end to end)", "(end to end, had no one withdrawn)"
MISSING = {"missing_score": "score", "missing_decision": "decision"}


@dataclass(frozen=True)
class GroupTable:
    audit: Lookup
    strategy: str
    attribute: str
    labels: list[str]
    counts: Floats
    pairs: int  # of groups, in this table and in the attribute's other strata
    stratum: str | None = None
    stage: str | None = None
    own_reference: str | None = None  # of a stratum, a step or a cut
    cut: int = 1  # with tiers, how many of the best ones count as the decision

    @classmethod
    def overall(cls, audit: Lookup, strategy: str, attribute: str, cut: int = 1) -> "GroupTable":
        labels = [group.group or "" for group in audit.known_groups(attribute)]
        rows = [audit.counts[strategy, attribute, label] for label in labels]
        counts = audit.cells(rows, cut) if cut > 1 or audit.settings.task else with_products(rows)
        reference = _reference_in(audit.tier_rates[attribute, None, cut]) if cut > 1 else None
        pairs = pair_count(len(labels))
        return cls(
            audit, strategy, attribute, labels, counts, pairs, own_reference=reference, cut=cut
        )

    @classmethod
    def by_stratum(
        cls, audit: Lookup, strategy: str, attribute: str, cut: int = 1
    ) -> list["GroupTable"]:
        def reference(stratum: str) -> str | None:
            if cut > 1:
                return _reference_in(audit.tier_rates[attribute, stratum, cut])
            return _reference_in(audit.stratum_rates[strategy, attribute, stratum])

        if (key := ("strata", strategy, attribute, cut)) not in audit.worked_out:
            tables = [
                cls(
                    audit,
                    strategy,
                    attribute,
                    [row.group or "" for row in rows],
                    audit.cells(rows, cut),
                    0,
                    stratum,
                    own_reference=reference(stratum),
                    cut=cut,
                )
                for stratum, rows in audit.strata(strategy, attribute).items()
                if len(rows) > 1
            ]
            tables = tables if audit.settings.task else _with_thin_together(tables)
            audit.worked_out[key] = _sharing_pairs(tables)
        return list(audit.worked_out[key])

    @classmethod
    def by_stage(cls, audit: Lookup, attribute: str) -> list["GroupTable"]:
        """Each step: over all strata, in each one, and like with like in the smaller ones."""
        if (key := ("stages", attribute)) not in audit.worked_out:
            found = [
                cls._of_step(audit, rows)
                for at, rows in audit.stages.items()
                if at[0] == attribute and rows
            ]
            # Unless the decision is another one, from end to end is the audit itself.
            twice = not audit.settings.has_own_decision or len(audit.settings.stage) < 2
            tables = [t for t in found if t.labels[1:] and not (twice and t.stage == END_TO_END)]
            in_strata = gathered((table for table in tables if table.stratum), "stage").values()
            thin = ([t for t in own if t.judged_in_its_part.sum() < 2] for own in in_strata)
            ends = (table for table in found if table.stage == END_TO_END)
            tables += filter(None, map(_by_steps, ends))
            audit.worked_out[key] = [
                *_sharing_pairs([table for table in tables if not table.stratum]),
                *_sharing_pairs([table for table in tables if table.stratum]),
                *_sharing_pairs([_together(own) for own in thin if own[1:]]),
            ]
        return list(audit.worked_out[key])

    @classmethod
    def _of_step(cls, audit: Lookup, rows: list[StageRate]) -> "GroupTable":
        known = [row for row in rows if row.group != UNKNOWN and row.entered]
        counts = np.zeros((len(known), 6, 3))
        for own, row in zip(counts, known, strict=True):
            people = [row.entered - row.passed, row.passed]
            masses = [people, row.weights or people, row.weight_squares or people]
            own[[UNFLAGGED_NOT_KNOWN, FLAGGED_NOT_KNOWN]] = np.transpose(masses)
        first, labels = rows[0], [row.group or "" for row in known]
        place = first.stratum, first.stage or END_TO_END, _reference_in(rows)
        return cls(audit, audit.lead, first.attribute or "", labels, counts, 0, *place)

    @property
    def of_a_part(self) -> bool:
        return self.stratum is not None or self.stage is not None

    @cached_property
    def missing(self) -> dict[str, Counter[str]]:
        """The people left out of each group, by what they lack."""
        if self.stage:  # those who lack a score or a decision count in the steps that they took
            return {}
        kinds = {
            name: self.audit.missing(self.attribute, what, self.stratum)
            for name, what in MISSING.items()
        }
        return {name: people for name, people in kinds.items() if people}

    @cached_property
    def judged_in_its_part(self) -> Bools:
        """The groups that hold 2% of all people there, with those who are missing."""
        absent = sum(self.missing.values(), Counter[str]())
        unknown = self.audit.group.get((self.attribute, UNKNOWN))
        everyone = self.audit.record.data.people - (unknown.people if unknown else 0)
        people = self.people + [absent[label] for label in self.labels]
        sizeable = people >= rates.SIZEABLE * everyone - 1e-9
        return np.asarray(sizeable & (self.stratum != THIN_STRATA or self.stage is not None))

    def unseen(self, metric: str) -> Bools:
        """The groups in which hardly any of the outcomes that this metric needs are known."""
        return np.asarray(self._unseen_sides[sides_needed(metric)].any(axis=0))

    @cached_property
    def _unseen_sides(self) -> Bools:
        return unseen_sides(self.counts, 0 if self.audit.settings.task else HARDLY_ANY)

    @property
    def is_trivial(self) -> bool:
        """Whether everyone in it gets the same decision."""
        return not self.audit.settings.task and bool(rates.is_trivial(self.counts.sum(axis=0)))

    def named(self, metric: str) -> str:
        """The share flagged has another name at each cut."""
        return cut_name(self.cut) if metric == "positive_rate" else metric

    @property
    def comparisons(self) -> int:
        """What a check divides its allowance by."""
        cuts = len(self.audit.settings.tiers) - 2 if self.cut > 1 else 1
        return self.pairs * cuts * (_PARTS_COST if self.of_a_part else 1)

    @cached_property
    def people(self) -> Floats:
        return np.asarray(rates.total(self.counts, mass=PEOPLE))

    @cached_property
    def sizeable(self) -> Bools:
        return np.asarray(rates.is_sizeable(self.counts))

    @cached_property
    def may_be_reference(self) -> Bools:
        return np.asarray(rates.may_be_reference(self.counts, self.audit.settings.min_group_size))

    @cached_property
    def reference(self) -> int | None:
        """The group that the report's impact ratios are taken against."""
        label = next((r.reference for r in self.audit.impact[self.strategy, self.attribute]), None)
        label = self.own_reference or label
        if self.audit.settings.task:
            columns, named = self.audit.columns_of[self.attribute], self.audit.settings.reference
            wanted = group_key(CROSS.join(named.get(column, "") for column in columns))
            label = next((own for own in self.labels if group_key(own) == wanted), None)
        return self.labels.index(label) if label in self.labels else None

    @cached_property
    def favourable(self) -> Estimates:
        return self.estimates(IMPACT_RATIO)

    @cached_property
    def best_treated(self) -> int:
        """Of the groups that can be a reference, whichever one the user named."""
        return int(np.lexsort((self.people, self.favourable.values, self.may_be_reference))[-1])

    def estimates(self, metric: str, counts: Floats | None = None) -> Estimates:
        """Of its groups, or of other counts. Undefined where the figure would say nothing."""
        if counts is not None:
            return self._estimated(metric, counts)
        if metric not in self._estimates:
            self._estimates[metric] = self._estimated(metric, None)
        return self._estimates[metric]

    @cached_property
    def _estimates(self) -> dict[str, Estimates]:
        return {}

    def _estimated(self, metric: str, counts: Floats | None) -> Estimates:
        own = self.counts if counts is None else counts
        if metric == IMPACT_RATIO:
            return Estimates.of([rates.favourable(self.audit.settings.flag_means)], own)
        if metric in SCORE_METRICS:
            rows = [self.audit.quality[self.attribute, label] for label in self.labels]
            return of_scores(metric, rows, own, self.audit.alpha).without(self.unseen(metric))
        estimates = Estimates.of(self.audit.definitions[metric], own)
        return estimates.without(self.unseen(metric)) if counts is None else estimates

    def on_shared_classes(self, metric: str, pair: Sequence[int]) -> Floats | None:
        """For an average over classes: two groups' mean recall in those that both have, where one
        lacks some. Precision would still count the errors in the others."""
        own = self.audit.definitions.get(metric)
        if not (own and own.of_further and self.audit.settings.task == "multiclass"):
            return None
        counts = self.counts[list(pair)]
        have = rates.total(classes.as_two_by_two(counts), classes.HAVE_AND_GIVEN[0]) > 0
        counts[:, FURTHER:][:, ~have.all(axis=0).repeat(len(classes.CELLS))] = 0
        shared = np.nan_to_num(classes.balanced_accuracy(counts[:, FURTHER:, WEIGHT]))
        return None if (have[0] == have[1]).all() else shared

    def p_values(self, group: int, against: int, scale: float = 1) -> tuple[float, float]:
        """Fisher's test of two favourable rates: on its own, and among all such comparisons."""
        if not self.of_a_part and scale == self.cut == 1:
            row = self.audit.impact_of.get((self.strategy, self.attribute, self.labels[group]))
            if row and row.reference == self.labels[against] and row.p_value is not None:
                return row.p_value, row.p_adjusted or 0
        pair = self.favourable[[group, against]].scaled(scale)
        _, alone = two_by_two((np.array([pair.values, 1 - pair.values]) * pair.sizes).T)
        return alone, min(alone * self.comparisons * len(self.audit.attributes), 1)


def _reference_in(rows: Sequence[Compared]) -> str | None:
    return next((row.reference for row in rows if row.reference), None)


def _by_steps(end: GroupTable) -> GroupTable | None:
    found = by_steps(end.audit, end.attribute, end.stratum)
    if len(found) < 2:
        return None
    shares, sizes = np.transpose(list(found.values()))
    counts = np.zeros((len(found), 6, 3))
    counts[:, UNFLAGGED_NOT_KNOWN] = (sizes * (1 - shares))[:, None]
    counts[:, FLAGGED_NOT_KNOWN] = (sizes * shares)[:, None]
    return replace(end, labels=list(found), counts=counts, stage=BY_STEPS, own_reference=None)


def _with_thin_together(tables: list[GroupTable]) -> list[GroupTable]:
    thin = [table for table in tables if table.judged_in_its_part.sum() < 2]
    return [*tables, _together(thin)] if 1 < len(thin) < len(tables) else tables


def _sharing_pairs(tables: list[GroupTable]) -> list[GroupTable]:
    pairs = sum(pair_count(len(table.labels)) for table in tables)
    return [replace(table, pairs=pairs) for table in tables]


def _together(strata: list[GroupTable]) -> GroupTable:
    """Strata too thin to show anything alone. Each group's share flagged is set against what its
    own mix of them would give, so that where people apply makes no gap.
    """
    labels = list(dict.fromkeys(label for table in strata for label in table.labels))
    places = {label: place for place, label in enumerate(labels)}
    counts, expected = np.zeros((len(labels), 6, 3)), np.zeros(len(labels))
    for table in strata:
        rows, usual = [places[label] for label in table.labels], table.counts.sum(axis=0)
        counts[rows] += table.counts
        expected[rows] += rates.rate("positive_rate", usual) * rates.total(table.counts)
    excess = (rates.total(counts, FLAGGED) - expected) / rates.total(counts)
    share = (rates.rate("positive_rate", counts.sum(axis=0)) + excess).clip(0, 1)
    standardised = np.zeros_like(counts)
    standardised[:, FLAGGED_NOT_KNOWN] = share[:, None] * counts.sum(axis=1)
    standardised[:, UNFLAGGED_NOT_KNOWN] = (1 - share)[:, None] * counts.sum(axis=1)
    return replace(
        strata[0], labels=labels, counts=standardised, stratum=THIN_STRATA, own_reference=None
    )
