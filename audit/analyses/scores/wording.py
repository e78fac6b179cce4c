"""A gap in the scores, in words."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...record import Finding, Lookup
from ...verdicts.gap import Gap
from ...verdicts.wording import about_all, named, overall_gaps, who
from ...words import percent, quoted


def between_groups(audit: Lookup, gaps: Sequence[Gap]) -> Iterator[Finding]:
    kinds = {"auc": _ranked_less_well, "calibration": _scored_otherwise, "slope": _off_in_slope}
    for metric, in_words in kinds.items():
        for alike in overall_gaps(audit, gaps, [metric]).values():
            gap, code = alike[0], f"{metric}_gap"
            headline, brief, ending = in_words(audit, gap)
            step = f"Ask the model's owner why its scores serve {quoted(gap.group)} less well."
            message = f"{brief} {ending}"
            yield about_all(
                audit, alike, code, "scores", message, headline=headline, brief=brief, step=step
            )


def _ranked_less_well(audit: Lookup, gap: Gap) -> tuple[str, str, str]:
    subject = who(audit, gap.attribute, gap.group)
    own, other = (named(audit, gap, group) for group in (gap.group, gap.against))
    return (
        f"{subject} is ranked less well by the scores than {quoted(gap.against)}",
        f"The scores' power to rank people (AUC) is {gap.value:.2f} for {own}, against "
        f"{gap.other:.2f} for {other}.",
        "A coin toss gives 0.50. The difference is more than chance, and no threshold can mend it.",
    )


def slope_means(slope: float) -> str:
    return f"{'understate' if slope > 1 else 'overstate'} how far people's chances differ"


def _off_in_slope(audit: Lookup, gap: Gap) -> tuple[str, str, str]:
    own, other = (named(audit, gap, group) for group in (gap.group, gap.against))
    return (
        f"In {who(audit, gap.attribute, gap.group)}, the scores {slope_means(gap.value)}",
        f"The calibration slope is {gap.value:.2f} for {own}, against {gap.other:.2f} for {other}, "
        "where 1 is right.",
        "The difference is more than chance.",
    )


def _scored_otherwise(audit: Lookup, gap: Gap) -> tuple[str, str, str]:
    assert gap.expected
    often = "more" if gap.value > gap.expected[0] else "less"
    what = f"{audit.words.outcome.replace('were ', 'was ', 1)} {often} often than its scores imply"
    if audit.settings.flag_means:
        what = f"is scored less favourably than {quoted(gap.against)}, given their outcomes"
    figures = _calibration(audit, gap, *gap.expected)
    return (
        f"{who(audit, gap.attribute, gap.group)} {what}",
        figures,
        "The difference is more than chance.",
    )


def _calibration(audit: Lookup, gap: Gap, own: float, other: float) -> str:
    group, against = (named(audit, gap, name) for name in (gap.group, gap.against))
    rows = [audit.quality[gap.attribute, name] for name in (gap.group, gap.against)]
    imply, stated = "their scores imply", [r.expected for r in rows]
    # The scores' own figures are the plainer, where they tell the same story.
    if stated[0] is not None and stated[1] is not None:
        misses = gap.value - stated[0], gap.other - stated[1]
        agree = np.subtract(*misses) / (gap.value - own - gap.other + other) > 0.5
        if agree and min(map(abs, misses)) < max(map(abs, misses)) / 2:
            imply, own, other = "the scores predict", stated[0], stated[1]
    return (
        f"In {group}, {percent(gap.value)} {audit.words.outcome}, where {imply} {percent(own)}. "
        f"In {against}, that is {percent(gap.other)} against {percent(other)}."
    )
