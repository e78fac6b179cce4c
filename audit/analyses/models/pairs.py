"""One challenger against the model in use: their joint counts, and the rows that follow."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ...arrays import Floats
from ...metrics import rates
from ...metrics.cells import NOT_KNOWN, PEOPLE
from ...metrics.definitions import METRICS, Metric
from ...stats.paired import Difference, PairedMeans, PairedShares, difference_in
from ...study.disparity import cost_is_known
from ...study.probable import METHODS, Probable
from ...study.selection import Selection
from ...study.study import Study
from ...tally.further import sums_by
from ...tally.rows import TalliedRows
from .ranks import Decided
from .rows import Paired


@dataclass(frozen=True)
class Pairing:
    study: Study
    model: str
    by_segment: Floats  # (segments, flagged before, flagged after, 3)
    probable: dict[str, list[Floats]]  # as `joint`, by the weighted and the regression estimate
    other_cuts: dict[int, "Pairing"] = field(default_factory=dict)  # with tiers
    signed: "Pairing | None" = None  # of predicted amounts: their errors, high or low
    by_class: dict[str, "Pairing"] = field(default_factory=dict)  # of those who truly have it
    differs_otherwise: bool = False  # someone gets another tier, class or amount

    @classmethod
    def of(
        cls, study: Study, rows: TalliedRows, model: str, before: Decided, after: Decided
    ) -> "Pairing":
        level = before.level * 3 + after.level
        one, other = (
            np.array([[1, 0], [1 - own.part, own.part], [0, 1]]) for own in (before, after)
        )

        def decided(sums: Floats) -> Floats:
            return np.asarray(np.einsum("sabm,ax,by->sxym", sums.reshape(-1, 3, 3, 3), one, other))

        probable = {}
        for name, own in Probable.each_of(rows, study.settings).items():
            kind = 9 * study.tally.outcome[rows.segment] + level
            known = (
                own.masses(kind, 27, method)[: len(own.attribute.labels)] for method in METHODS
            )
            probable[name] = [decided(sums).reshape(-1, 3, 2, 2, 3) for sums in known]
        return cls(study, model, decided(rows.sums(level, 9)), probable)

    @classmethod
    def of_amounts(
        cls, study: Study, rows: TalliedRows, model: str, before: Floats, after: Floats
    ) -> "Pairing":
        """Everyone is counted as not flagged, with the sums of `PairedMeans` after their masses."""
        terms = [np.nan_to_num(term) for term in PairedMeans.terms(before, after)]
        known = ~np.isnan(before)

        def placed(sums: Floats) -> Floats:
            joint = np.zeros((len(sums), 3, 2, 2, 8))
            joint[:, 0, 0, 0] = PairedMeans.of_terms(sums)
            return joint

        probable = {
            name: [
                placed(own.sums([known, *terms], method)[: len(own.attribute.labels)])
                for method in METHODS
            ]
            for name, own in Probable.each_of(rows, study.settings).items()
        }
        sums = sums_by(rows.segment.astype(np.intp), rows.segments, [known, *terms], rows.mass)
        return cls(study, model, placed(sums[:, 1:])[:, 0], probable)

    @property
    def is_of_amounts(self) -> bool:
        return bool(self.study.main_metric.average)

    @property
    def differs(self) -> bool:
        return self.differs_otherwise or bool(self.differing.any())

    @cached_property
    def joint(self) -> dict[str | None, Floats]:
        """By attribute: (known groups, outcome, flagged before, flagged after, 3)."""
        counted = {name: self.joint_among(slice(None), name) for name in self.study.labels}
        return counted | {name: weighted for name, (weighted, _) in self.probable.items()}

    def joint_among(self, segments: Any, attribute: str | None) -> Floats:
        tally = self.study.tally
        by, outcome = tally.attributes[attribute] if attribute else None, tally.outcome[segments]
        joint = np.zeros((len(by.labels) + 1 if by else 2, 3, *self.by_segment.shape[1:]))
        groups = by.codes[segments] if by else 0 * outcome
        np.add.at(joint, (groups, outcome), self.by_segment[segments])
        return joint[:-1]

    def favoured(self, attribute: str | None) -> PairedShares:
        share = rates.favourable(self.study.settings.flag_means)
        return PairedShares.of(share, self.joint[attribute])

    @cached_property
    def performance(self) -> PairedShares | Difference:
        """Higher is better."""
        if self.is_of_amounts:
            before, after, error = PairedMeans(self.joint[None][0], self.study.unit_size).change
            return Difference(-before, -after, error)
        costs = self.study.settings.cost_fp, self.study.settings.cost_fn, 1
        return PairedShares.of(METRICS["accuracy"].shares[0], self.joint[None][0], costs)

    @property
    def differing(self) -> Floats:
        """By outcome, the people whom the two decide differently."""
        joint = self.joint[None][0]
        return np.asarray(joint[:, 0, 1, PEOPLE] + joint[:, 1, 0, PEOPLE])

    @cached_property
    def knows_cost(self) -> bool:
        """Both for those who would be newly flagged, and for those who no longer would."""
        if self.study.settings.task:
            return bool(self.study.settings.outcome)
        people = self.joint[None][0, ..., PEOPLE]
        known, everyone = people[:NOT_KNOWN].sum(axis=0), people.sum(axis=0)
        enough = cost_is_known(known, everyone, known.sum() / everyone.sum())
        return bool(known.any() and enough[0, 1] and enough[1, 0])

    def rows(self, *, every_metric: bool) -> Iterator[Paired]:
        study = self.study
        metrics = [
            m for m in study.metrics.values() if m.depends_on_rule and (every_metric or m.headline)
        ]
        metrics = metrics[:1] if study.settings.task else metrics
        for attribute in (None, *study.settings.group):
            joint, labels = self.joint[attribute], study.labels[attribute]
            base = _reference(study, attribute)
            groups = np.arange(len(joint))
            others = groups[groups != base] if base is not None else groups[:0]
            named = [labels[code] for code in others], labels[base or 0] if len(others) else None
            for metric in metrics if len(joint) else ():
                if metric.average:
                    means = PairedMeans(joint, study.unit_size)
                    yield from self.rows_of(attribute, metric.name, means.change, labels)
                    if len(others):
                        yield from self.rows_of(
                            attribute,
                            f"{metric.name}_gap",
                            means.gap(others, np.full(len(others), base)),
                            *named,
                        )
                    continue
                if not _is_of_fixed_people(metric):
                    yield from self.rows_of(
                        attribute, metric.name, difference_in(metric, joint), labels
                    )
                    continue
                shares = PairedShares.of(metric.shares[0], joint)
                yield from self.rows_of(attribute, metric.name, shares, labels)
                if metric.headline and len(others):
                    gaps = shares.gap(others, base)
                    yield from self.rows_of(attribute, f"{metric.name}_gap", gaps, *named)
            if study.settings.favours and len(others):
                ratios = self.favoured(attribute).ratio(others, base)
                yield from self.rows_of(attribute, "impact_ratio", ratios, *named)

    def rows_of(
        self,
        attribute: str | None,
        metric: str,
        change: Difference | PairedShares,
        labels: list[Any],
        reference: str | None = None,
    ) -> Iterator[Paired]:
        interval = change.interval(self.study.alpha)
        p_value = np.where(np.isnan(change.value), np.nan, change.p_value)
        figures = np.column_stack([change.after, change.before, change.value, *interval, p_value])
        moved: list[dict[str, Any]] = [{}] * len(figures)
        if isinstance(change, PairedShares):
            both = np.column_stack([change.gained[:, PEOPLE], change.lost[:, PEOPLE]]).round()
            moved = [{"gained": gained, "lost": lost} for gained, lost in both.tolist()]
        names = ("value", "base", "difference", "low", "high", "p_value")
        for label, own, people in zip(labels, figures.round(12).tolist(), moved, strict=False):
            fields: dict[str, Any] = people | dict(zip(names, map(rates.stable, own), strict=True))
            yield Paired(
                model=self.model,
                against=self.study.candidates[0].model.name,
                attribute=attribute,
                group=label,
                metric=metric,
                reference=reference,
                **fields,
            )


def _is_of_fixed_people(metric: Metric) -> bool:
    """A share whose denominator is the same under any rule, as McNemar's test needs."""
    if metric.function or len(metric.shares) != 1:
        return False
    cells = set(metric.shares[0].denominator)
    return cells == {cell ^ 1 for cell in cells}


def _reference(study: Study, attribute: str | None) -> int | None:
    """That of the model in use, so that both models are held against the same group."""
    if attribute is None or len((own := study.tally.attributes[attribute]).labels) < 2:
        return None
    counts = study.counts[study.lead, attribute][: len(own.labels)]
    return Selection(study, study.lead, own, counts).reference
