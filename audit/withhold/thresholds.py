"""A threshold can be a prevalence, which is a figure of the people that it was learned from."""

import math

from ..record import Lookup
from ..record.record import Threshold
from ..settings.options import STRATEGIES
from ..words import SYMBOLS
from .shown import Shown

_AT_A_PREVALENCE = ("single", "varying")


def fills_a_share(audit: Lookup, strategy: str) -> bool:
    """Whether the rule was set to flag a known share of these very people."""
    is_own = strategy not in STRATEGIES  # so it may do anything
    targeted = (
        is_own or strategy == "median" or any(r.target is not None for r in audit.rules[strategy])
    )
    return targeted and audit.strategies[strategy].basis == "in-sample"


def published(shown: Shown) -> list[Threshold]:
    """A shrinkage that was learned from withheld groups takes every group's threshold with it."""
    learned = isinstance(shown.whole.settings.shrinkage, str)

    def may_stay(rule: Threshold) -> bool:
        from_others = rule.attribute in shown.partial or shown.recounted
        tells = learned and rule.shrinkage is not None and from_others
        return rule.group is None or (shown.has(rule.attribute, rule.group) and not tells)

    rules = (
        r for r in shown.source.record.rules if r.strategy in shown.audit.strategies and may_stay(r)
    )
    return [_blurred(shown, rule) if shown.recounted else rule for rule in rules]


def _blurred(shown: Shown, rule: Threshold) -> Threshold:
    """Beside the prevalence that is published, the exact one gives that of the people left out."""
    audit = shown.audit
    learned = audit.strategies[rule.strategy].basis == "in-sample"
    if not learned or rule.strategy not in _AT_A_PREVALENCE or audit.record.scale.calibrated:
        return rule
    row = audit.group.get((rule.attribute, rule.group), audit.group[None, None])
    digits = max(math.floor(math.log10(max(row.known_outcomes, 1) / shown.below)), 1)
    if (value := round(rule.threshold, digits)) == rule.threshold:
        return rule
    printed = f"{SYMBOLS[rule.operator]} about {value:.{digits}f}"
    return rule.model_copy(update={"threshold": value, "printed": printed})
