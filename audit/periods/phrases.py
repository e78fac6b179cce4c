"""A change, in words."""

from collections.abc import Sequence

from ..metrics.tasks import MEAN
from ..record.finding import Severity
from ..record.over_time import History, Shift
from ..verdicts.ranking import pressing, severity_of
from ..vocabulary import Vocabulary
from ..words import amount, lower_first, number, percent, points, quoted, ratio, score
from .measures import HEADLINES, opening

# The share flagged is told before an error rate that moved about as far, as it is plainer.
_POSITIVE_RATE_WEIGHT = 1.5


def whom(shift: Shift, words: Vocabulary) -> str:
    return (
        "everyone"
        if shift.group is None
        else f"{quoted(shift.group)} ({words.label(shift.attribute)})"
    )


def subject(shift: Shift, words: Vocabulary) -> str:
    figure, other = opening(shift.metric, words), quoted(shift.against or "")
    if shift.kind == "gap":
        return (
            f"The gap in {lower_first(figure)} between {quoted(shift.group or '')} and "
            f"{other} ({words.label(shift.attribute)})"
        )
    if shift.kind == "ratio":
        return f"{figure} of {whom(shift, words)} to {other}"
    if shift.group is None:
        return f"{figure}, over everyone,"
    return f"{figure} {'in' if shift.metric == 'share' else 'for'} {whom(shift, words)}"


def values(shift: Shift) -> tuple[str, str]:
    """Before and after. Scores get the digits that it takes to tell them apart."""
    both = shift.before, shift.after
    if shift.metric == "mean_score":
        digits = next((d for d in range(3, 12) if len({number(v, d) for v in both}) > 1), 3)
        before, after = (score(v) if digits == 3 else number(v, digits) for v in both)
    elif shift.own_units:
        before, after = map(amount, both)
    elif shift.kind == "gap":
        before, after = (f"{points(value)} points" for value in both)
    else:
        before, after = map(ratio if shift.kind == "ratio" else percent, both)
    return before, after


def describe(shift: Shift, history: History) -> str:
    words, (before, after) = history.words, values(shift)
    if shift.kind == "gap" and shift.before < 0:
        before = f"{before.removeprefix('−')} the other way"
    compared = (
        f"{after} in {history.called(shift.later)}, against {before} in "
        f"{history.called(shift.earlier)}"
    )
    among = {"false_negative_rate": words.outcome, "false_positive_rate": words.no_outcome}
    if shift.metric in among and shift.kind == "value":
        return (
            f"Of people who {among[shift.metric]}, the share "
            f"{lower_first(words.heading(shift.metric))} for {whom(shift, words)} is {compared}."
        )
    weighted = ", by the weighted estimate" * (shift.attribute in history.probable)
    return f"{subject(shift, words)} is {compared}{weighted}."


def severity(history: History, shift: Shift) -> Severity:
    metric = "positive_rate" if shift.kind == "ratio" else shift.metric
    direct = bool(shift.verdict) and metric in (*HEADLINES, *history.words.decisions, "auc")
    primary = history.primary if shift.kind != "gap" else None
    return severity_of(metric, shift.size or 0, primary, direct=direct)


def most_telling(history: History, shifts: Sequence[Shift]) -> list[Shift]:
    """As gaps are ranked. An intersection mostly repeats its parts, and a gap its two groups."""

    def key(shift: Shift) -> tuple[object, ...]:
        repeats = (
            shift.attribute not in (None, *history.columns),
            (shift.kind == "gap") != (shift.metric == MEAN),
        )
        weight = _POSITIVE_RATE_WEIGHT if shift.metric == "positive_rate" else 1
        return *repeats, *pressing(severity(history, shift), (shift.size or 0) * weight)

    return sorted(shifts, key=key)


def summarise(history: History, shifts: Sequence[Shift]) -> tuple[str, list[str]]:
    """The most telling change and a count of the rest, with the groups that are named."""
    first, *rest = most_telling(history, shifts)
    more = f", and so {'are' if rest[1:] else 'is'} {len(rest):,} more" if rest else ""
    named = [name for name in (first.group, first.against) if name]
    pooled = " Each side's periods are pooled." * first.pooled
    return f"{describe(first, history)}{pooled} That change is beyond noise{more}.", named
