"""Estimate each probable group's rates in both ways."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtri

from ...arrays import Codes, Floats
from ...metrics import rates
from ...metrics.cells import PEOPLE
from ...metrics.definitions import Metric
from ...metrics.tasks import FEWEST_WITH_AMOUNTS, MEAN_ERROR, cuts_of
from ...stats.two_estimates import TwoEstimates
from ...study.probable import METHODS, Probable
from ...study.study import Study
from ...verdicts.degenerate import HARDLY_ANY, unseen_sides
from ...words import UNKNOWN
from .rows import Joint, ProbableRate, Rows, Unknown


class _Sums(NamedTuple):
    """A metric as the ratio of two sums over the people."""

    metric: Metric
    top: Floats
    bottom: Floats

    def among(self, entries: Any) -> "_Sums":
        return (
            self if entries is None else _Sums(self.metric, self.top[entries], self.bottom[entries])
        )


def measure(study: Study) -> Rows:
    found: list[ProbableRate] = []
    joints = []
    for whole in study.probable.values():
        for strategy, cell, column, scored in _decided(study):
            probable = whole if scored is None else whole.among(scored)
            in_full = strategy in (study.lead, study.settings.gate)
            most = None if in_full or study.settings.tiers else 1
            sums = [own.among(scored) for own in islice(_sums(study, cell, column), most)]
            own = [_estimated(probable, each) for each in sums]
            joints += [
                _joint(probable, each, strategy, of.metric.name)
                for of, each in zip(sums, own, strict=True)
            ]
            if strategy == study.lead or strategy not in study.rules:
                found += _rate_rows(study, probable, own[0], strategy)
            if in_full:
                joints += _in_strata(study, probable, sums[0], scored, strategy)
    return Rows(probable=found, probable_joint=joints)


def _decided(study: Study) -> Iterator[tuple[str, Codes, str | None, Any]]:
    """The rule that leads, any that is gated and each challenger: with each person's cell, the
    model's column, and whom it scored."""
    settings = study.settings
    for name in study.rules:
        if name in (study.lead, settings.gate):
            column = (settings.decision or settings.score) if name == "current" else None
            yield name, study.cells_under(name), column, None
    for each in study.candidates[1:]:
        cell = study.cells_under(study.lead) // 2 * 2 + each.flags
        yield each.model.name, cell, each.model.decision or each.model.score, each.scored


def _sums(study: Study, cell: Codes, column: str | None) -> Iterator[_Sums]:
    """What a group gets comes first. Only a plain share or mean has a regression estimate."""
    settings = study.settings
    if settings.task:
        figure = study.figure_of_each(column)
        yield _Sums(study.main_metric, np.nan_to_num(figure), 1.0 - np.isnan(figure))
        if MEAN_ERROR in study.metrics and (rows := study.tally.rows):
            errors = rows.people.given[column or ""] - rows.people.actual
            yield _Sums(study.metrics[MEAN_ERROR], np.nan_to_num(errors), 1.0 - np.isnan(errors))
        return
    names = [name for name, metric in study.metrics.items() if metric.headline]
    names += [settings.primary or "", *(own.metric for own in settings.every_tolerance)]
    if unseen_sides(study.counts[study.lead, None][0], HARDLY_ANY).any():
        names = []
    for metric in filter(None, map(study.metrics.get, dict.fromkeys(["positive_rate", *names]))):
        for share in metric.shares if len(metric.shares) == 1 else ():
            cells = share.numerator, share.denominator
            yield _Sums(metric, *(np.isin(range(6), own).astype(float).take(cell) for own in cells))
    for cut, metric in enumerate(cuts_of(settings.tiers).values(), 2):
        if column and study.tally.rows:
            yield _Sums(
                metric, 1.0 * (study.tally.rows.people.given[column] < cut), np.ones(len(cell))
            )


def _estimated(probable: Probable, sums: _Sums) -> TwoEstimates:
    """With the unknown people last, where there are any."""
    by_method = [probable.estimates(sums.top, sums.bottom, method) for method in METHODS]
    values, covariances = map(np.array, zip(*by_method, strict=True))
    # As if one more person could go either way, so that no events at all is no certainty.
    counted = probable.chances @ (sums.bottom * probable.mass[:, PEOPLE])
    covariances += np.diag(rates.divide(sums.metric.two_deviations, counted + 1) ** 2)
    if sums.metric.average:
        values[:, counted < FEWEST_WITH_AMOUNTS] = np.nan
    labels = [*probable.attribute.labels, UNKNOWN][: len(counted)]
    return TwoEstimates(labels, probable.sizes[:, PEOPLE], values, covariances)


def _stored(figures: Floats) -> Any:
    return np.vectorize(lambda value: rates.defined(float(f"{value:.9g}")), otypes=[object])(
        figures
    ).tolist()


def _joint(
    probable: Probable, own: TwoEstimates, strategy: str, metric: str, stratum: str | None = None
) -> Joint:
    known, unknown = len(probable.attribute.labels), None
    if own.groups[known:] and np.isfinite(own.errors[0, -1] + own.values[0, -1]):
        people, value, error = _stored(np.array([own.people, own.values[0], own.errors[0]])[:, -1])
        unknown = Unknown(people=people, value=value, error=error)
    return Joint(
        strategy=strategy,
        attribute=probable.attribute.name,
        stratum=stratum,
        metric=metric,
        groups=own.groups[:known],
        people=_stored(own.people[:known]),
        values=_stored(own.values[:, :known]),
        covariances=_stored(own.covariances[:, :known, :known]),
        unknown=unknown,
    )


def _in_strata(
    study: Study, probable: Probable, sums: _Sums, scored: Any, strategy: str
) -> Iterator[Joint]:
    stratum, rows = study.tally.stratum, study.tally.rows
    if not (stratum and rows):
        return
    codes = stratum.codes[rows.among(scored).segment]
    order = np.argsort(codes, kind="stable")
    parts = np.split(order, codes[order].searchsorted(np.arange(1, len(stratum.labels) + 1)))
    for label, entries in zip(stratum.labels, parts, strict=False):
        own = probable.among(entries)
        if (own.sizes[:, PEOPLE] >= max(study.settings.min_group_size, 1)).sum() > 1:
            figures = _estimated(own, sums.among(entries))
            yield _joint(own, figures, strategy, sums.metric.name, label)


def _rate_rows(
    study: Study, probable: Probable, flagged: TwoEstimates, strategy: str
) -> Iterator[ProbableRate]:
    settings, name = study.settings, probable.attribute.name
    own = flagged.favourable(settings.favours)
    known = TwoEstimates.of(_joint(probable, own, strategy, ""))
    base = known.best(settings.named_reference(name), settings.min_group_size)
    if settings.task and not settings.named_reference(name):
        base = int(known.people.argmax())
    margins = -ndtri(study.alpha / 2) * own.errors
    for at, group in enumerate(own.groups):
        value, gap = own.values[:, at], own.gap(at, base)
        rate, low, high = np.clip(
            [value, value - margins[:, at], value + margins[:, at]], *study.main_metric.bounds
        )
        figures = {"rate": rate, "low": low, "high": high}
        if group != UNKNOWN and settings.favours:
            figures |= zip(
                ("ratio", "ratio_low", "ratio_high"), own.ratio(at, base, study.alpha), strict=True
            )
        if group != UNKNOWN and at != base:
            figures["p_value"] = gap.p_value
            if settings.favours:
                behind = own.values[:, base].clip(0, 1) - value.clip(0, 1)
                figures["shortfall"] = behind.clip(0) * own.people[at]
        for place, method in enumerate(METHODS):
            yield ProbableRate(
                strategy=strategy,
                attribute=name,
                group=group,
                method=method,
                people=round(own.people[at], 6),
                reference=None if group == UNKNOWN else own.groups[base],
                **{key: _stored(each)[place] for key, each in figures.items()},
            )
