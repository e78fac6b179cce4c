"""How sure each spread is, and what chance alone would give."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from ...arrays import Floats
from ...metrics import rates
from ...metrics.definitions import Metric
from ...stats.contrasts import pair_count
from ...stats.intervals import Estimates
from ...study.study import Study
from ...words import listed
from .rows import Spread

POWER = 0.8


@dataclass(frozen=True)
class SpreadTerms:
    """The terms on which groups are compared."""

    metric: Metric
    alpha: float
    claim_alpha: float  # this spread's part of the whole audit's allowance
    min_group_size: int
    seed: int


def spread_rows(study: Study) -> Iterator[Spread]:
    settings = study.settings
    known: dict[tuple[str, str, str], Spread] = {}
    for strategy, attribute, counts in study.panels():
        values = study.values[strategy, attribute.name][: len(counts)]
        spreads = dict(zip(study.metrics, rates.spread(values), strict=True))
        for metric in sorted(spreads, key=lambda name: bool(study.metrics[name].mirrors)):
            blank = Spread(strategy=strategy, attribute=attribute.name, metric=metric)
            if mirror := study.metrics[metric].mirrors:
                row = _mirrored(known[strategy, attribute.name, mirror], metric)
            elif not study.metrics[metric].depends_on_rule and strategy != study.lead:
                row = known[study.lead, attribute.name, metric].model_copy(
                    update={"strategy": strategy}
                )
            else:
                claim_alpha = study.allowance.share(strategy, metric)
                terms = SpreadTerms(
                    study.metrics[metric],
                    study.alpha,
                    claim_alpha,
                    settings.min_group_size,
                    settings.seed,
                )
                row = describe_spread(blank, spreads[metric], counts, attribute.labels, terms)
            known[strategy, attribute.name, metric] = row
        yield from (known[strategy, attribute.name, metric] for metric in study.metrics)


def _mirrored(spread: Spread, metric: str) -> Spread:
    turned = {"lowest": spread.highest, "highest": spread.lowest, "clearest": spread.clearest[::-1]}
    return spread.model_copy(update={"metric": metric, **turned})


def describe_spread(
    blank: Spread, value: float, counts: Floats, labels: Sequence[str], terms: SpreadTerms
) -> Spread:
    if np.isnan(value):
        return blank.model_copy(update={"reason": _why_undefined(terms.metric, counts)})
    kept = np.flatnonzero(~np.isnan(rates.rate(terms.metric, counts)))
    counts, labels = counts[kept], [labels[code] for code in kept.tolist()]
    estimates = Estimates.of(terms.metric, counts)
    low, high = estimates.spread_interval(terms.alpha)
    large = ~rates.is_small(counts, terms.min_group_size)
    among_large: tuple[float | None, ...] = (None, None, None)
    if large.all():
        among_large = (float(value), low, high)
    elif large.sum() > 1:
        others = estimates[large]
        among_large = (float(np.ptp(others.values)), *others.spread_interval(terms.alpha))
    detectable, detectable_smallest = _detectable(estimates, terms.claim_alpha)
    return Spread(
        strategy=blank.strategy,
        attribute=blank.attribute,
        metric=blank.metric,
        value=value,
        lowest=labels[int(estimates.values.argmin())],
        highest=labels[-1 - int(estimates.values[::-1].argmax())],
        low=low,
        high=high,
        by_chance=_by_chance(estimates, terms.seed),
        beyond_chance=low > 0 and estimates.spread_interval(terms.claim_alpha)[0] > 0,
        clearest=[labels[code] for code in _clearest_pair(estimates)] if value else [],
        without_small=among_large[0],
        without_small_low=among_large[1],
        without_small_high=among_large[2],
        detectable=detectable,
        detectable_smallest=detectable_smallest,
    )


def _why_undefined(metric: Metric, counts: Floats) -> str:
    if len(counts) < 2:
        return "fewer than two known groups"
    causes = [
        share.when_empty
        for share in metric.shares
        if (rates.total(counts, share.denominator) == 0).any()
    ] or ["it has no value for their counts"]
    return f"it is defined in fewer than two groups ({listed(causes, last='or')})"


def _by_chance(estimates: Estimates, seed: int) -> float:
    """The mean spread of simulated audits in which every group has the pooled rate."""
    draws = int(np.clip(6000 // estimates.sizes.shape[1], 20, 2000))
    return estimates.span * float(np.ptp(estimates.by_chance(draws, seed), axis=0).mean())


def _detectable(estimates: Estimates, claim_alpha: float) -> list[float]:
    variances = np.sort(estimates.chance_variances)
    critical = -ndtri(claim_alpha / pair_count(len(variances)) / 2)
    gaps = (critical + ndtri(POWER)) * np.sqrt(variances[0] + variances[[1, -1]])
    return [float(gap) for gap in (estimates.span * gaps).clip(max=estimates.widest)]


def _clearest_pair(estimates: Estimates) -> list[int]:
    """The lower and the higher of the two groups that are the most standard errors apart."""
    values, variances = estimates.as_shares.values, estimates.chance_variances.clip(1e-300)
    unusual = abs(values - estimates.pooled.mean()) / np.sqrt(variances)
    among = np.union1d(np.argsort(-unusual)[:100], np.argsort(variances)[:20])
    z = (values[among] - values[among, None]) / np.sqrt(variances[among] + variances[among, None])
    return [int(among[index]) for index in np.unravel_index(z.argmax(), z.shape)]
