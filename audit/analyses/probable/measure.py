"""Estimate each probable group's rates in both ways."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.special import ndtri

from ...arrays import Codes, Floats
from ...metrics import rates
from ...metrics.cells import PEOPLE
from ...metrics.definitions import Metric
from ...stats.two_estimates import TwoEstimates
from ...study.probable import METHODS, Probable
from ...study.study import Study
from ...verdicts.degenerate import HARDLY_ANY, unseen_sides
from ...words import UNKNOWN
from .rows import Joint, ProbableRate, Rows, Unknown


def measure(study: Study) -> Rows:
    found: list[ProbableRate] = []
    joints = []
    for whole in study.probable.values():
        for strategy, cell, scored in _decided(study):
            probable = whole if scored is None else whole.among(scored)
            in_full = strategy in (study.lead, study.settings.gate)
            metrics = _metrics(study) if in_full else [study.metrics["positive_rate"]]
            own = [_estimated(probable, cell, metric) for metric in metrics]
            joints += [
                _joint(probable, each, strategy, m.name)
                for m, each in zip(metrics, own, strict=True)
            ]
            if strategy == study.lead or strategy not in study.rules:
                found += _rate_rows(study, probable, own[0], strategy)
            if in_full:
                joints += _in_strata(study, probable, cell, scored, strategy)
    return Rows(probable=found, probable_joint=joints)


def _decided(study: Study) -> Iterator[tuple[str, Codes, Any]]:
    """The rule that leads, any that is gated and each challenger; with each person's cell."""
    for name in study.rules:
        if name in (study.lead, study.settings.gate):
            yield name, study.cells_under(name), None
    for each in study.candidates[1:]:
        cell = study.cells_under(study.lead) // 2 * 2 + each.flags
        yield each.model.name, cell if each.scored is None else cell[each.scored], each.scored


def _metrics(study: Study) -> list[Metric]:
    """The share flagged first. Only a plain share has a regression estimate."""
    settings = study.settings
    names = [name for name, metric in study.metrics.items() if metric.headline]
    names += [settings.primary or "", *(own.metric for own in settings.every_tolerance)]
    if unseen_sides(study.counts[study.lead, None][0], HARDLY_ANY).any():
        names = []
    metrics = filter(None, map(study.metrics.get, dict.fromkeys(["positive_rate", *names])))
    return [metric for metric in metrics if len(metric.shares) == 1]


def _estimated(probable: Probable, cell: Codes, metric: Metric) -> TwoEstimates:
    """With the unknown people last, where there are any."""
    (share,) = metric.shares
    top, bottom = (
        np.isin(range(6), own).astype(float).take(cell)
        for own in (share.numerator, share.denominator)
    )
    values, covariances = map(
        np.array, zip(*(probable.estimates(top, bottom, method) for method in METHODS), strict=True)
    )
    # As if one more person could go either way, so that no events at all is no certainty.
    counted = probable.chances @ (bottom * probable.mass[:, PEOPLE])
    covariances += np.diag(rates.divide(1, counted + 1) ** 2)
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
    if own.groups[known:] and np.isfinite(own.errors[0, -1]):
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
    study: Study, probable: Probable, cell: Codes, scored: Any, strategy: str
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
            figures = _estimated(own, cell[entries], study.metrics["positive_rate"])
            yield _joint(own, figures, strategy, "positive_rate", label)


def _rate_rows(
    study: Study, probable: Probable, flagged: TwoEstimates, strategy: str
) -> Iterator[ProbableRate]:
    settings, name = study.settings, probable.attribute.name
    own = flagged.favourable(settings.flag_means)
    known = TwoEstimates.of(_joint(probable, own, strategy, ""))
    base = known.best(settings.named_reference(name), settings.min_group_size)
    margins = -ndtri(study.alpha / 2) * own.errors
    for at, group in enumerate(own.groups):
        value, gap = own.values[:, at], own.gap(at, base)
        figures = dict(
            zip(
                ("rate", "low", "high"),
                np.clip([value, value - margins[:, at], value + margins[:, at]], 0, 1),
                strict=True,
            )
        )
        if group != UNKNOWN and settings.flag_means:
            figures |= zip(
                ("ratio", "ratio_low", "ratio_high"), own.ratio(at, base, study.alpha), strict=True
            )
        if group != UNKNOWN and at != base:
            figures["p_value"] = gap.p_value
            if settings.flag_means:
                figures["shortfall"] = (own.values[:, base].clip(0, 1) - value.clip(0, 1)).clip(
                    0
                ) * own.people[at]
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
