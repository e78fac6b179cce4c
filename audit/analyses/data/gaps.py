"""Groups that are left out more often, and people of unknown group who fare otherwise."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...metrics import rates
from ...metrics.cells import PRODUCTS
from ...stats.intervals import Estimates
from ...verdicts.gap import Gap, clear_pairs
from ...verdicts.gaps import GapFinder
from ...words import UNKNOWN

EVERYONE_ELSE = "(everyone else)"


def in_who_is_missing(finder: GapFinder) -> Iterator[Gap]:
    audit, table = finder.audit, finder.table
    kinds, inside = table.missing, table.stratum is not None
    for metric, missing in kinds.items():
        # A group can be missing altogether, and is then in no other table.
        labels = [*table.labels, *(g for g in missing if g not in {UNKNOWN, *finder.places})]
        audited = dict(zip(table.labels, table.people, strict=True))
        everyone = np.array(
            [audited.get(g, 0) + sum(kind.get(g, 0) for kind in kinds.values()) for g in labels]
        )
        shares = Estimates.plain([missing.get(g, 0) for g in labels] / everyone, everyone)
        sizeable = everyone >= rates.SIZEABLE * everyone.sum()
        alpha = finder.alpha("missing") / len(kinds) / (2 if audit.settings.within else 1)
        pairs = table.pairs if inside else None
        for worse, better, size in clear_pairs(shares, alpha, sizeable, everyone, pairs=pairs):
            pair = shares[[worse, better]]
            gap = Gap(metric, table.attribute, labels[worse], labels[better], pair, size)
            direct = bool(sizeable[better] or not sizeable.any())
            gap = replace(gap, direct=direct, stratum=table.stratum)
            if labels[worse] in finder.places:
                yield finder.beside_its_parts(gap, shares[: len(table.labels)])
            else:
                yield replace(gap, explained=table.attribute not in audit.columns)


def in_unknown_group(finder: GapFinder) -> Iterator[Gap]:
    """People of unknown group who fare unlike the rest may belong mostly to one group."""
    audit, table = finder.audit, finder.table
    unknown = audit.counts.get((table.strategy, table.attribute, UNKNOWN))
    if not (unknown and table.labels and table.attribute in audit.columns):
        return
    counts = np.array([audit.cells([unknown])[0], table.counts[..., :PRODUCTS].sum(axis=0)])
    flagged = Estimates.of(audit.definitions[audit.received], counts)
    for pair in clear_pairs(flagged, finder.alpha("unknown"), np.ones(2, bool), np.ones(2)):
        harms = finder.meaning == ("harm" if pair.worse == 0 else "benefit")
        if better := audit.definitions[audit.received].better:
            harms = (better == "lower") == (pair.worse == 0)
        names = table.attribute, UNKNOWN, EVERYONE_ELSE
        yield Gap(audit.received, *names, flagged, pair.size, harms=harms)
