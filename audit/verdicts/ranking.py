"""The one order of all findings, and the choice of those for page one."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import get_args

from ..metrics.definitions import distinct_metric
from ..record import Finding
from ..record.finding import Severity
from ..vocabulary import Vocabulary
from ..words import listed, quoted

PAGE_ONE = 4
_FILLED_TO = 3  # details only fill page one this far
_MATERIAL = 0.05  # of Cohen's h: about 2.5 points in mid-range, and half a point at 1%

_SEVERITIES: tuple[Severity, ...] = get_args(Severity)
GAPS = ("primary", "harm", "gap", "explained")
_NAMED = ("voiding", "asked", *GAPS, "doubt", "unproven")  # page one may not be silent on these
_QUALIFIERS = ("no_gap", "context", "limit")
_LAST = ("explained", "detail")
_MORE = "more_gaps"
# These answer one question, so one of them a group is enough for page one.
_ON_ERRORS = (
    "accuracy_spread",
    "error_rate_gap",
    "even_accuracy_uneven_errors",
    "metric_gap",
    "mean_absolute_error_spread",
    "class_gap",
)


def severity_of(metric: str, size: float, primary: str | None, *, direct: bool) -> Severity:
    """Of a clear gap, in an audit or over time."""
    if primary and distinct_metric(metric) == distinct_metric(primary):
        return "primary"
    return "harm" if direct and size >= _MATERIAL else "gap"


def pressing(severity: Severity | None, size: float | None) -> tuple[int, float]:
    """A sort key: by kind, and within a kind by the size that the data vouches for."""
    return _SEVERITIES.index(severity) if severity else len(_SEVERITIES), -(size or 0)


def ranked(findings: Iterable[Finding], words: Vocabulary) -> list[Finding]:
    """The same findings, with their priorities and their places on page one."""
    findings = [finding for finding in findings if finding.code != _MORE]
    order = sorted(
        (index for index, finding in enumerate(findings) if finding.severity),
        key=lambda index: _place(findings[index]),
    )
    page, left_off = _page_one([findings[index] for index in order])
    told = {finding.harmed for finding in page}
    left_off = [f for f in left_off if f.severity != "explained" or f.below or f.harmed not in told]
    if left_off:
        findings.append(_more(left_off, words))
        after = max(place for place, f in enumerate(page) if f.severity in _NAMED)
        after += sum(f.severity == "context" for f in page[after + 1 : after + 2])
        page.insert(after + 1, findings[-1])
    priorities = {index: len(order) - place for place, index in enumerate(order)}
    ranks = {id(finding): rank for rank, finding in enumerate(page, 1)}
    return [
        f.model_copy(update={"priority": priorities.get(index, 0), "rank": ranks.get(id(f))})
        for index, f in enumerate(findings)
    ]


def _place(finding: Finding) -> tuple[object, ...]:
    """Of two limits, that of the data comes first, as every other figure rests on the data."""
    on_the_data = (finding.severity, finding.section) == ("limit", "data")
    return *pressing(finding.severity, finding.size), not on_the_data


def question(finding: Finding) -> tuple[object, ...]:
    """What a finding answers. Page one answers each question once."""
    if finding.section == "over_time":
        return finding.code, finding.headline
    if finding.severity not in _NAMED:
        return (finding.code,)
    if finding.code in ("prediction_bias", "mean_error_gap"):
        return finding.metric, finding.attribute
    if finding.code in _ON_ERRORS:
        return "errors", finding.attribute, finding.harmed, finding.severity == "primary"
    whom = finding.harmed if finding.section == "probable" and finding.stratum else None
    return finding.code, finding.attribute, finding.stage, whom


def _page_one(ordered: list[Finding]) -> tuple[list[Finding], list[Finding]]:
    """Those on the page, and the gaps that it only has room to name."""
    answers: dict[object, Finding] = {}
    for finding in ordered:
        answers.setdefault(question(finding), finding)
    named = _to_be_named(answers.values())
    others = [f for f in answers.values() if f not in named and f.severity not in _LAST]
    others.sort(key=lambda finding: finding.severity == "gap")  # its attribute is named already
    # An intersection that only repeats its parts is named, and takes no place of its own.
    in_full = _each_attribute_first([f for f in named if f.severity != "explained"] or named)
    # A qualifier keeps its place from further gaps. So does a second, beside a few of them.
    qualifiers = [f for f in others if f.severity in _QUALIFIERS][: 2 if len(named) < 3 else 1]
    room = PAGE_ONE - len(qualifiers)
    if len(named) > min(room, len(in_full)):
        in_full = in_full[: room - 1]
    left_off = [finding for finding in named if finding not in in_full]
    chosen = [*in_full, *qualifiers, *(f for f in others if f not in qualifiers)]
    del chosen[PAGE_ONE - bool(left_off) :]
    details = [finding for finding in answers.values() if finding.severity == "detail"]
    chosen += details[: max(_FILLED_TO - len(chosen) - bool(left_off), 0)]
    page = [finding for finding in answers.values() if finding in chosen]
    for finding in reversed([f for f in page[1:] if f.severity == "context"]):
        # It follows at once the finding whose reading it changes: its attribute's, or the first.
        page.remove(finding)
        about = (
            at for at, f in enumerate(page) if f.disparity and f.attribute == finding.attribute
        )
        first = min(sum(f.severity == "asked" for f in page), len(page) - 1)
        of_a_gap = finding.section in ("strata", "stages", "controls", "classes")
        page.insert((next(about, first) if of_a_gap else first) + 1, finding)
    return page, left_off


def _to_be_named(ordered: Iterable[Finding]) -> list[Finding]:
    """A lesser gap must be there only if it is the first of its attribute, or below four-fifths."""
    named, subjects = [], set()
    for finding in (f for f in ordered if f.severity in _NAMED):
        lesser = finding.severity in ("gap", "explained") and _subject(finding) in subjects
        if finding.below or not lesser:
            named.append(finding)
        subjects.add(_subject(finding))
    return named


def _subject(finding: Finding) -> tuple[object, ...]:
    return (
        finding.attribute,
        finding.stratum is None,
        finding.stage,
        finding.section == "over_time",
        finding.code == "unknown_group_gap",
    )


def _each_attribute_first(findings: Sequence[Finding]) -> list[Finding]:
    """The worst gap of every attribute and of its strata, then the second worst, and so on."""
    seen: Counter[object] = Counter()

    def turn(finding: Finding) -> tuple[bool, int]:
        seen[_subject(finding)] += 1
        return finding.severity == "unproven", seen[_subject(finding)]

    return sorted(findings, key=turn)


def _more(findings: Sequence[Finding], words: Vocabulary) -> Finding:
    """Each one's headline, and every sizeable group that it finds below four-fifths."""
    lines = []
    for finding in findings:
        lines.append(f"{finding.headline}.")
        in_its_headline = [] if finding.disparity else [finding.harmed]
        if finding.below and finding.below != in_its_headline:
            names = listed(map(quoted, finding.below), len(finding.below))
            lines.append(f"Below four-fifths in this sample: {names}.")
    clear = [finding for finding in findings if finding.disparity]
    return Finding(
        code=_MORE,
        status="note",
        strategy=findings[0].strategy,
        headline="Further gaps" if clear else "Further groups are below four-fifths",
        message=" ".join(lines),
        brief=_in_brief(findings, words),
        section="summary",
        groups=list(dict.fromkeys(name for f in findings for name in (*f.groups[:2], *f.below))),
        disparity=bool(clear),
    )


def _in_brief(findings: Sequence[Finding], words: Vocabulary) -> str:
    """A gap that only repeats others gives just the name of its group."""
    repeats = [f for f in findings if f.severity == "explained" and f.harmed]
    lines = [f"{finding.headline}." for finding in findings if finding not in repeats]
    worse = {
        f"{quoted(f.harmed or '')} ({words.label(f.attribute)})": None
        for f in repeats
        if not any(f.harmed in other.below for other in findings)
    }
    if worse:
        lines.append(f"Also worse off: {listed(worse, len(worse))}.")
    below = {name: None for f in findings for name in f.below}
    if below and [*below] != [f.harmed for f in findings if f.below and not f.disparity]:
        lines.append(
            f"{listed(map(quoted, below), len(below))} {'are' if len(below) > 1 else 'is'} below "
            "four-fifths."
        )
    return " ".join(lines)
