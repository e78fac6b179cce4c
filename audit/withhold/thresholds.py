"""A threshold can be a prevalence, which is a figure of the people that it was learned from."""

import math

from ..record.record import Threshold
from ..words import SYMBOLS
from .shown import Shown

_AT_A_PREVALENCE = ("single", "varying")
_AT_ITS_QUANTILE = ("quantile", "group-quantile")  # it says how far they lie between two scores


def published(shown: Shown) -> list[Threshold]:
    """A shrinkage that was learned from withheld groups takes every group's threshold with it."""
    learned = isinstance(shown.whole.settings["shrinkage"], str)

    def may_stay(rule: Threshold) -> bool:
        from_others = rule.attribute in shown.incomplete or shown.left_out
        tells = learned and rule.shrinkage is not None and from_others
        return rule.group is None or (shown.has(rule.attribute, rule.group) and not tells)

    rules = filter(may_stay, shown.whole.record.rules)
    return [_blurred(shown, rule) if shown.left_out else rule for rule in rules]


def _blurred(shown: Shown, rule: Threshold) -> Threshold:
    """Beside the prevalence that is published, the exact one gives that of the people left out."""
    look = shown.look
    if look.strategies[rule.strategy].basis != "in-sample":
        return rule
    row = look.group.get((rule.attribute, rule.group), look.group[None, None])
    digits = max(math.floor(math.log10(max(row.known_outcomes, 1) / shown.below)), 1)
    update: dict[str, object] = {"target": rule.target and round(rule.target, digits)}
    text = repr(rule.threshold)
    if rule.strategy in _AT_A_PREVALENCE and not look.record.scale.calibrated:
        text = f"{rule.threshold:.{digits}f}"
    elif rule.strategy in _AT_ITS_QUANTILE:
        text = f"{float(f'{rule.threshold:.3g}'):g}"
    if float(text) != rule.threshold:
        printed = f"{SYMBOLS[rule.operator]} about {text.replace('-', '−')}"
        update |= {"threshold": float(text), "printed": printed}
    return rule.model_copy(update=update)
