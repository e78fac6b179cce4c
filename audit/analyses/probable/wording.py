"""Two estimates in words."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from ...record import Lookup
from ...stats.paired import Difference
from ...stats.two_estimates import TwoEstimates
from ...words import quoted, ratio
from .rows import Joint

ASSUMPTIONS = (
    "The weighted estimate is right if only what the probabilities were made from, such as a "
    "surname or an area, bears on the result. The regression estimate is right if only the group "
    "itself does."
)


def both(values: Iterable[float], shown: Callable[[float], str]) -> str:
    weighted, regression = (shown(own) if math.isfinite(own) else "not known" for own in values)
    return f"{weighted} weighted, and {regression} by regression"


def pair_in_figures(audit: Lookup, own: TwoEstimates, metric: str, group: int, other: int) -> str:
    """`own` holds the metric as it is named."""
    unit = audit.definitions[metric]
    one, two = (both(own.values[:, at].clip(*unit.bounds), unit.shown) for at in (group, other))
    return (
        f"The {audit.words.metric(metric)} for {quoted(own.groups[group])} is {one}; for "
        f"{quoted(own.groups[other])}, {two}."
    )


def ratio_in_figures(audit: Lookup, favourable: TwoEstimates, group: int, other: int) -> str:
    return f"The impact ratio is {both(favourable.ratio(group, other, audit.alpha)[0], ratio)}."


def unknown_in_figures(audit: Lookup, joint: Joint, alpha: float) -> str | None:
    """Where those whom the probabilities leave over clearly fare unlike the rest."""
    if not (unknown := joint.unknown):
        return None
    own, unit = TwoEstimates.of(joint), audit.definitions[joint.metric]
    parts = own.people / own.people.sum()
    rest = np.nan_to_num(own.values[0]) @ parts
    variance = unknown.error**2 + parts @ np.nan_to_num(own.covariances[0]) @ parts
    if not Difference(rest, unknown.value, np.sqrt(variance)).p_value < alpha:
        return None
    return (
        f"The {audit.words.metric(joint.metric)} is {unit.shown(unknown.value)} for those "
        f"{audit.counted(unknown.people)}, against {unit.shown(rest)} for the rest."
    )
