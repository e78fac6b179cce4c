"""What leads a comparison of two audits: the change in disparity, and what limits it."""

from collections.abc import Iterator

from ..record import Finding
from ..record.over_time import History, Shift
from ..words import listed, lower_first, points
from .entry import Audits, note
from .phrases import describe

_ON_OUTCOMES = ("selective_outcomes", "unknown_outcomes", "no_known_outcomes")


def _narrows(shift: Shift) -> bool:
    """A ratio is even at one, and a gap at zero."""
    if shift.kind == "ratio":
        before, after = (min(ratio, 1 / (ratio or 1e-9)) for ratio in (shift.before, shift.after))
        return after > before
    return abs(shift.after) < abs(shift.before)


def change_in_disparity(history: History) -> Iterator[Finding]:
    if not history.comparisons:
        return
    one, other = (history.called(period.label) for period in history.periods)
    moved = [s for s in history.changes if s.beyond_noise and s.kind != "value"]
    moved.sort(
        key=lambda shift: (
            shift.attribute not in history.columns,
            shift.metric not in ("positive_rate", "impact_ratio"),
            -(shift.size or 0),
        )
    )
    if not moved:
        headline = f"No gap between groups is clearly wider or narrower in {other} than in {one}"
        yield note(
            "disparity_unchanged", headline, "That does not show that they are alike.", "asked"
        )
        return
    first = moved[0]
    opposed = [shift for shift in moved if _narrows(shift) != _narrows(first)]
    ways = ["narrower", "wider"][:: 1 if _narrows(first) else -1]
    headline = (
        f"The gap by {history.words.label(first.attribute)} is {ways[0]} in {other} than in {one}"
    )
    brief = describe(first, history)
    ratios = [s for s in history.changes if s.kind == "ratio" and s.attribute == first.attribute]
    lowest = sorted(ratios, key=lambda s: min(s.before, s.after))[: first.kind != "ratio"]
    ratio = "".join(
        f" {describe(s, history)}{' That could be noise.' * (not s.beyond_noise)}" for s in lowest
    )
    yield note(
        "disparity_changed",
        headline + f", though another is {ways[1]}" * bool(opposed),
        f"{brief} That change is beyond noise.{ratio}"
        + "".join(f" {describe(s, history)}" for s in opposed[:1]),
        "asked",
        brief=brief + ratio,
        attribute=first.attribute,
        metric="positive_rate" if first.kind == "ratio" else first.metric,
        groups=[
            name
            for shift in (first, *lowest, *opposed[:1])
            for name in (shift.group, shift.against)
            if name
        ],
    )


def warnings_on_outcomes(history: History, audits: Audits) -> Iterator[Finding]:
    for code in _ON_OUTCOMES:
        found = [(e.label, f) for e in audits.entries for f in e.record.findings if f.code == code]
        if found:
            names, own = listed(history.called(label) for label, _ in found), found[0][1]
            headline = f"In {names}, {lower_first(own.headline or 'no outcome is known')}"
            if code == "unknown_outcomes" and found[1:]:
                headline = f"In {names}, some outcomes are not known"
            limits = any(finding.severity == "limit" for _, finding in found)
            message = f"In {history.called(found[0][0])}: {lower_first(own.message)}"
            yield note(code, headline, message, "context" if limits else None, brief=own.brief)


def could_be_missed(history: History) -> str:
    """For everyone, from the width of each difference's interval."""
    overall = {s.metric: s for s in history.changes if s.group is None and not s.beyond_noise}
    names = {
        "accuracy": "accuracy",
        "auc": "AUC",
        "positive_rate": f"the share {history.words.decision}",
    }
    sizes = [
        f"{points((own.high - own.low) / 2)} points in {name}"
        for metric, name in names.items()
        if (own := overall.get(metric))
    ]
    return f" They could not detect a difference under {listed(sizes, last='or')}." * bool(sizes)
