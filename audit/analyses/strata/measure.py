"""Strata, such as jobs: each one's counts, and the Mantel–Haenszel comparison across them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.stats import chi2
from statsmodels.stats.contingency_tables import StratifiedTable

from ...arrays import Codes, Floats
from ...metrics import rates
from ...metrics.cells import PEOPLE, PRODUCTS
from ...people import Grouping
from ...record.counts import at_cut
from ...stats.contrasts import cohens_h, pair_count
from ...study.counts import stored_cells
from ...study.parts import Parts, compared
from ...study.selection import Selection, selections
from ...study.study import Study
from . import means
from .cells import cells_in
from .rows import Pattern, Rows, StratumCounts, StratumRate, Within

_MATERIAL_ODDS = 1.5  # beside four-fifths, which says little where nearly everyone is favoured


class _Odds(NamedTuple):
    """The reference's odds of the favourable decision over the group's, common to the strata."""

    ratio: float = np.nan
    low: float = np.nan
    high: float = np.nan
    p_value: float = np.nan


def measure(study: Study) -> Rows:
    study = study.by_stratum or study
    if (stratum := study.tally.stratum) is None:
        return Rows()
    strategies = [s for s in study.flagged if s in (study.lead, study.settings.gate, "median")]
    rate_rows, within_rows = (
        (means.rate_rows, means.within_rows) if study.settings.task else (_rate_rows, _within_rows)
    )
    return Rows(
        stratum_counts=list(_count_rows(study, stratum, strategies)),
        strata=[row for name in strategies for row in rate_rows(study, stratum, name)],
        within=list(within_rows(study, stratum)),
    )


def _count_rows(study: Study, stratum: Grouping, strategies: list[str]) -> Iterator[StratumCounts]:
    for strategy in strategies:
        for name, attribute in study.tally.attributes.items():
            groups, strata, counts, further = cells_in(study, strategy, attribute, stratum)
            for group, at, cells in zip(
                groups, strata, stored_cells(study, counts, further), strict=True
            ):
                labels = {"group": attribute.labels[group], "stratum": stratum.labels[at]}
                yield StratumCounts(strategy=strategy, attribute=name, **labels, **cells)


def _rate_rows(study: Study, stratum: Grouping, strategy: str) -> Iterator[StratumRate]:
    known, flagged = stratum.codes < len(stratum.labels), study.flagged[strategy]
    mass = np.stack([study.decided(strategy) - flagged, flagged], axis=1)[known].clip(0)
    if study.settings.flag_means == "harm":  # the favourable decision comes last
        mass = mass[:, ::-1]
    strata = stratum.codes[known]
    tables = [Parts.of(None, [None], np.zeros_like(strata), strata, mass)]
    tables += [
        Parts.of(name, each.labels, each.codes[known], strata, mass)
        for name, each in study.tally.attributes.items()
    ]
    for table, rows in zip(tables, compared(study, tables), strict=True):
        people = table.mass[..., PEOPLE].round().astype(int).tolist()
        for part, (others, selected), own in zip(table.part, people, rows, strict=True):
            counts = {"people": others + selected, "selected": selected}
            yield StratumRate(strategy=strategy, stratum=stratum.labels[part], **counts, **own)


def _within_rows(study: Study, stratum: Grouping) -> Iterator[Within]:
    for selection in (own for own in selections(study) if study.is_in_full(own.strategy)):
        strategy, attribute = selection.strategy, selection.attribute
        groups, strata, counts, tiers = cells_in(study, strategy, attribute, stratum)
        yield from _at_one_cut(selection, stratum, (groups, strata), counts, 1)
        if tiers is not None and (overall := study.further(strategy, attribute)) is not None:
            whole = np.hstack([selection.counts[..., :PRODUCTS], overall[:-1]])
            for cut in range(2, len(study.settings.tiers)):
                own = replace(selection, counts=at_cut(whole, cut))
                cells = at_cut(np.hstack([counts, tiers]), cut)
                yield from _at_one_cut(own, stratum, (groups, strata), cells, cut)


def _at_one_cut(
    selection: Selection, stratum: Grouping, places: tuple[Codes, Codes], counts: Floats, cut: int
) -> Iterator[Within]:
    labels, base = selection.attribute.labels, selection.usual_reference
    groups, strata = places
    tables = np.zeros((len(labels), 2, len(stratum.labels)))  # group, favoured or not, stratum
    tables[groups, :, strata] = selection.effective(counts)
    people = np.zeros((len(labels), len(stratum.labels)))
    people[groups, strata] = rates.total(counts, mass=PEOPLE)
    shares = rates.divide(tables[:, 0], tables.sum(axis=1))
    shortfalls = np.nansum((shares[base] - shares) * people, axis=1)
    for code in range(len(labels)):
        if code != base:
            yield _compared(selection, code, tables[[base, code]], shortfalls[code], cut)


def _compared(selection: Selection, code: int, pair: Floats, shortfall: float, cut: int) -> Within:
    study, labels = selection.study, selection.attribute.labels
    # The other half of the allowance for strata goes to each stratum on its own.
    claim_alpha = study.allowance.share(selection.strategy, "strata") / 2 / pair_count(len(labels))
    claim_alpha /= max(len(study.settings.tiers) - 1, 1)
    shared = pair[..., pair.sum(axis=1).all(axis=0)]
    overall = _odds(selection.table[[selection.usual_reference, code], :, None], study.alpha)
    within, agreement = _odds(shared, study.alpha), _agreement(shared)
    strict = _odds(shared, claim_alpha)
    own, base = _rates_at(within.ratio, shared)
    vouched = _rates_at(float(np.clip(1, *np.nan_to_num(strict[1:3], nan=1))), shared)
    reading = _reading(overall, within, shared, agreement, study.alpha, claim_alpha)
    # The totals have more of the allowance, and hide no gap that they show at their own level.
    own_level = study.allowance.share(selection.strategy, "positive_rate") / pair_count(len(labels))
    plain_overall = overall.p_value < own_level / 2 and (overall.ratio > 1) == (within.ratio > 1)
    reading = "persists" if reading == "appears" and plain_overall else reading
    return Within(
        strategy=selection.strategy,
        attribute=selection.attribute.name,
        group=labels[code],
        reference=labels[selection.usual_reference],
        cut=cut,
        strata=shared.shape[2],
        pooled_odds_ratio=rates.defined(overall.ratio),
        odds_ratio=rates.defined(within.ratio),
        low=rates.defined(within.low),
        high=rates.defined(within.high),
        p_value=rates.defined(within.p_value),
        ratio=rates.stable(rates.divide(own, base)),
        ratio_low=rates.stable(rates.divide(*_rates_at(within.high, shared))),
        ratio_high=rates.stable(rates.divide(*_rates_at(within.low, shared))),
        shortfall=rates.stable(shortfall) if shared.size else None,
        size=rates.stable(abs(cohens_h(*vouched))),
        p_agreement=rates.stable(agreement),
        reading="varies" if reading == "persists" and agreement < study.alpha else reading,
    )


def _informative(tables: Floats) -> Floats:
    """A stratum in which everyone gets the same decision says nothing."""
    return tables[..., tables.sum(axis=0).all(axis=0)]


def _odds(tables: Floats, alpha: float) -> _Odds:
    tables = _informative(tables)
    if not tables.size or not tables.sum(axis=1).all():
        return _Odds()
    with np.errstate(all="ignore"):  # an empty cell makes the ratio 0 or infinite
        table = StratifiedTable(tables)
        # The continuity correction must not push a gap of under half a person past zero.
        statistic = min(table.test_null_odds(correction=c).statistic for c in (True, False))
        low, high = table.oddsratio_pooled_confint(alpha)
        return _Odds(table.oddsratio_pooled, low, high, chi2.sf(statistic, 1))


def _agreement(tables: Floats) -> float:
    """The test's p, over the strata that are full enough for its approximation."""
    tables = _informative(tables)
    least = tables.sum(axis=0).min(axis=0) * tables.sum(axis=1).min(axis=0)
    tables = tables[..., least >= 3 * tables.sum(axis=(0, 1))]
    if tables.shape[2] < 2:
        return np.nan
    with np.errstate(all="ignore"):
        if np.isclose(StratifiedTable(tables).oddsratio_pooled, 1, rtol=1e-6):
            tables = tables * [[[1 + 1e-5], [1]], [[1], [1]]]  # or statsmodels divides by zero
        table = StratifiedTable(tables, shift_zeros=True)
        return float(table.test_equal_odds(adjust=True).pvalue)


def _rates_at(odds_ratio: float, tables: Floats) -> tuple[float, float]:
    """The group's and the reference's favourable rates at this odds ratio, in like strata."""
    sizes = tables.sum(axis=1)
    favoured, others = tables.sum(axis=0)
    weights = sizes.prod(axis=0) / sizes.sum(axis=0)
    tilt = np.sqrt(np.clip(odds_ratio, 1e-12, 1e12))
    own, base = (
        rates.divide(weights @ (favoured / (favoured + others * factor)), weights.sum())
        for factor in (tilt, 1 / tilt)
    )
    return float(own), float(base)


def _reading(
    overall: _Odds, within: _Odds, tables: Floats, agreement: float, alpha: float, claim: float
) -> Pattern:
    gap_overall, gap_within = overall.p_value < claim, within.p_value < claim
    if gap_overall and gap_within:
        return "persists" if (overall.ratio > 1) == (within.ratio > 1) else "reverses"
    if gap_within:
        return "appears"
    if agreement < (alpha if gap_overall else claim):
        return "varies"
    if not gap_overall:
        return "unclear" if np.isnan(within.p_value) else "no gap"
    # Thin strata also lose a real gap, so it vanishes only where they rule one out.
    widest = max(within.high, 1 / within.low) if within.low > 0 else np.inf
    own, base = _rates_at(widest, tables)
    immaterial = widest < _MATERIAL_ODDS and own >= rates.FOUR_FIFTHS * base
    gone = within.p_value >= alpha and not within.low <= overall.ratio <= within.high
    return "vanishes" if immaterial and gone else "unclear"
