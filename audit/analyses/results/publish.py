"""The metrics of the groups shown, and the spreads among them."""

import numpy as np

from ...metrics import rates
from ...stats.allowance import Allowance
from ...stats.contrasts import pair_count
from ...verdicts.gaps import allowance_of
from ...withhold.shown import Shown
from .rows import Rows, Spread
from .spreads import SpreadTerms, describe_spread


def published(shown: Shown) -> Rows:
    return Rows(metrics=shown.kept(shown.audit.record.metrics), spreads=spreads(shown))


def spreads(shown: Shown) -> list[Spread]:
    """A spread and one of its ends give the other end, so each is taken again."""
    allowance = allowance_of(shown.audit)
    return [
        _among_shown(shown, allowance, spread) if spread.attribute in shown.partial else spread
        for spread in shown.audit.record.spreads
    ]


def _among_shown(shown: Shown, allowance: Allowance, spread: Spread) -> Spread:
    audit = shown.audit
    strategy, attribute, metric = spread.strategy, spread.attribute, spread.metric
    blank = Spread(strategy=strategy, attribute=attribute, metric=metric)
    known = audit.known_groups(attribute)
    labels = [group.group or "" for group in shown.kept(known)]
    if len(labels) < 2:
        return blank.model_copy(update={"reason": "fewer than two groups are shown"})
    values = np.array([audit.value(strategy, metric, attribute, label) for label in labels])
    # Each pair gets no more of the allowance than it had among all the groups.
    pairs = pair_count(max(int((~np.isnan(values)).sum()), 2)) / pair_count(len(known))
    claim_alpha = allowance.share(strategy, metric) * pairs
    terms = SpreadTerms(
        audit.definitions[metric],
        allowance.alpha,
        claim_alpha,
        audit.settings.min_group_size,
        audit.settings.seed,
    )
    counts = audit.cells([audit.counts[strategy, attribute, label] for label in labels])
    return describe_spread(blank, float(rates.spread(values)), counts, labels, terms)
