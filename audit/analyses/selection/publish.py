"""Impact ratios that give no withheld group away."""

from ...withhold.shown import Shown
from ...words import CROSS, UNKNOWN
from .rows import Impact, Rows

_OWN_IMPACT = ("strategy", "attribute", "group", "rate", "rate_low", "rate_high", "selected")


def published(shown: Shown) -> Rows:
    return Rows(impact=impact(shown))


def impact(shown: Shown) -> list[Impact]:
    """Another reference would flatter the ratios, so they go with their own."""
    named = shown.audit.settings.reference
    lost = {
        attribute.name
        for attribute in shown.audit.record.attributes
        if set(attribute.columns) <= set(named)
        and not shown.has(attribute.name, CROSS.join(named[column] for column in attribute.columns))
        and attribute.name in shown.partial
    }

    def guarded(row: Impact) -> Impact:
        # Why there is no ratio can itself be a figure of the reference: a rate of zero.
        if (row.attribute, row.reference) in shown.hidden or (
            row.attribute in lost and row.reference is None
        ):
            own = {name: getattr(row, name) for name in _OWN_IMPACT}
            return Impact(**own, reason="the reference group is withheld")
        if (row.attribute, UNKNOWN) not in shown.visible:  # the range would give that row away
            return row.model_copy(update={"least": None, "most": None})
        return row

    return list(map(guarded, shown.kept(shown.audit.record.impact)))
