"""An impact ratio in words."""

import numpy as np

from ..metrics import rates
from ..stats.intervals import ratio_interval
from ..words import ratio
from .gap import Gap
from .phrases import ratio_bounds
from .table import GroupTable
from .wording import rates_of


def impact_ratio(table: GroupTable, group: int, against: int) -> tuple[float, float, float]:
    favourable = table.favourable[[group, against]]
    own, base = np.column_stack([favourable.values, *favourable.interval(table.audit.alpha)])
    return own[0] / base[0], *ratio_interval(*own, *base)


def has_ratios_to(table: GroupTable, group: int) -> bool:
    """Where a law lays down the reference, a ratio to another group would be a second set."""
    return group == table.reference or not table.audit.settings.takes_highest_category


def selection_figures(table: GroupTable, gap: Gap) -> str:
    """The two shares flagged, and their impact ratio with its interval."""
    audit, pair = table.audit, [table.labels.index(name) for name in (gap.group, gap.against)]
    shares = rates_of(audit, gap)
    if not has_ratios_to(table, pair[1]):
        return f"{shares}."
    value, low, high = impact_ratio(table, *pair)
    figure = f"{ratio(value)} ({ratio_bounds(audit, low, high)})"
    if value < rates.FOUR_FIFTHS - rates.SLACK:
        figure += f", which is below four-fifths{', if not clearly' * (high >= rates.FOUR_FIFTHS)}"
    if audit.settings.flag_means != "harm":
        return f"{shares}: an impact ratio of {figure}."
    # A rare harm leaves the ratio of those spared near one, however unevenly it falls.
    times = f", or {gap.value / gap.other:.1f} times as often" if gap.other else ""
    times *= gap.value >= 1.1 * gap.other
    return (
        f"{shares}{times}. The impact ratio, which compares the shares {audit.favourable}, is "
        f"{figure}."
    )
