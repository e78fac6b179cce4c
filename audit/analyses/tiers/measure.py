"""Shares and impact ratios at each cut between tiers: overall, and in each stratum."""

from collections.abc import Iterator

import numpy as np

from ...metrics import rates
from ...metrics.cells import PEOPLE, WEIGHT
from ...people import Grouping
from ...study.disparity import most_uneven_cut
from ...study.parts import Parts, compared
from ...study.study import Study
from .rows import Rows, TierRate


def measure(study: Study) -> Rows:
    if not study.settings.tiers or study.lead != "current" or study.tally.further is None:
        return Rows()
    rows, apart = list(_rows(study, None)), study.by_stratum or study
    if apart.tally.stratum:
        rows += _rows(apart, apart.tally.stratum)
    return Rows(tiers=rows, followed_cut=1 if study.brief else most_uneven_cut(study))


def _rows(study: Study, stratum: Grouping | None) -> Iterator[TierRate]:
    tally, tiers = study.tally, study.settings.tiers
    assert tally.further is not None
    strata = stratum.codes.astype(int) if stratum else np.zeros(len(tally.scores), int)
    known = strata < (len(stratum.labels) if stratum else 1)
    own = tally.further[known]
    above = own.cumsum(axis=1)
    # A row for each segment and tier.
    mass = np.stack([above[:, -1:] - above, above], axis=2).reshape(-1, 2, 3).clip(0)
    parts = (strata[known, None] * len(tiers) + np.arange(len(tiers))).ravel()
    columns = [tally.attributes[name] for name in study.settings.group]
    tables = [Parts.of(None, [None], 0 * parts, parts, mass, own.reshape(-1, 3))] + [
        Parts.of(
            by.name, by.labels, by.codes[known].repeat(len(tiers)), parts, mass, own.reshape(-1, 3)
        )
        for by in (columns if stratum else tally.attributes.values())
    ]
    for table, found in zip(tables, compared(study, tables), strict=True):
        everyone = table.mass.sum(axis=1)
        shares = rates.divide(table.summed[:, WEIGHT], everyone[:, WEIGHT])
        for at, fields in enumerate(found):
            code, tier = divmod(int(table.part[at]), len(tiers))
            yield TierRate(
                stratum=stratum.labels[code] if stratum else None,
                tier=tiers[tier],
                place=tier + 1,
                people=round(everyone[at, PEOPLE]),
                in_tier=round(table.summed[at, PEOPLE]),
                share=rates.stable(shares[at]),
                **fields,
            )
