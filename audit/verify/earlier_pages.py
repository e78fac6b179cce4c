"""Check pages that an earlier version laid out, and that this one cannot make again."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from ..analyses.results.rows import MetricValue
from ..record import Record
from ..render.view import View
from ..words import points, printable, quoted, ratio, score, whole
from .marks import judge_marks, pages_named
from .outcome import Outcome
from .pdf import Pdf

_NUMBER = r"\d+\.\d+"
_ESTIMATE = re.compile(rf"(?<![\d.])({_NUMBER})[%*‡\s]+\(?({_NUMBER})–\s*({_NUMBER})")
_FOOTER = re.compile(r"Page (\d+) of (\d+)")
# Other scripts, and the punctuation after them, come out of a PDF in another order or form.
_NOT_LATIN = r"[^\x00-\u024f\u2010-\u22ff]"
_OTHER_SCRIPTS = re.compile(rf"(?:“[^”]*{_NOT_LATIN}[^”]*”|{_NOT_LATIN}+)\W*")


def check_earlier_pages(pdf: Pdf, record: Record, *, own_look: bool) -> Outcome:
    outcome, view = Outcome(), View(record)
    texts = [_plain(page.text) for page in pdf.pages]
    found = outcome.differences
    front = "".join(texts[:2])  # a long summary runs over
    for finding in view.page_one:
        texts_of = (finding.message, finding.brief or finding.message)
        if not (_holds(front, finding.headline) and any(_holds(front, text) for text in texts_of)):
            found.append(f"page 1 lacks the record's finding {quoted(finding.headline)}")
    everything = "".join(texts)
    found += [
        f"no page has {what}"
        for what, *forms in _needed(view)
        if not any(_holds(everything, form) for form in forms)
    ]

    known = set(_estimates(record.model_dump(exclude={"settings", "sweep", "shrinkage_path"})))
    names = " ".join(group.group or "" for group in record.groups)  # a band looks like an interval
    numbered = not (own_look or record.settings.templates)
    for number, page in enumerate(pdf.pages):
        where = pages_named([number])
        for value, low, high in _ESTIMATE.findall(page.text):
            if (value, low, high) not in known and f"{low}–{high}" not in names:
                found.append(f"{where} has {value} ({low}–{high}), which is not in the record")
        if numbered and (f"{number + 1}", f"{len(texts)}") not in _FOOTER.findall(page.text):
            found.append(f"{where} of {len(texts)} is not numbered so: pages were lost or moved")
        is_sign_off = number in pdf.sign_off
        judge_marks(number, page, outcome, is_sign_off=is_sign_off, painted=page.has_untagged_paint)

    outcome.checked.append(
        "that the pages hold the record's page-one findings, its data's SHA-256 and each group's "
        "rates under its first rule, and that each figure set with an interval is in the record"
    )
    outcome.checked.append(f"{'page numbers, ' * numbered}annotations and untagged overlays")
    outcome.unchecked.append(
        "the pages' other words and numbers, their drawings, and whether text is hidden, as this "
        "version lays pages out otherwise. `fairness-audit render` makes a copy that can be "
        "checked in full"
    )
    return outcome


def _plain(text: str) -> str:
    """Without spacing, or the marks and brackets around a figure."""
    return re.sub(r"[\s†‡*()\xad]", "", unicodedata.normalize("NFKC", text))


def _holds(text: str, wanted: str) -> bool:
    return all(piece in text for piece in _OTHER_SCRIPTS.split(_plain(printable(wanted))))


def _needed(view: View) -> Iterator[tuple[str, ...]]:
    """What every version's report prints, in each way that one does."""
    yield "the data's SHA-256", view.record.data.sha256
    metrics = view.metrics if view.scale.has_outcomes else ["positive_rate"]
    # Of a long list, versions may show different groups.
    shown = [group for each in view.shown.values() if not each.others for group in each.groups]
    for group in [view.group[None, None], *shown]:
        rows = [view.metric(view.lead, name, group.attribute, group.group) for name in metrics]
        name = "Everyone" if group.group is None else group.group
        opening = f"{'' if _OTHER_SCRIPTS.search(name) else name} {whole(group.people)}"
        decided = whole(sum(view.counts[view.lead, group.attribute, group.group].people[1::2]))
        yield (
            f"the record's rates for {quoted(name)}",
            f"{opening} {' '.join(map(_cell, rows))}",
            f"{opening} {decided} {_cell(rows[0], '%')}",
        )


def _cell(row: MetricValue, unit: str = "") -> str:
    if row.value is None or row.low is None or row.high is None:
        return "n/a"
    return f"{points(row.value)}{unit} {points(row.low)}–{points(row.high)}"


def _estimates(part: Any) -> Iterator[tuple[str, ...]]:
    """Each figure that has an interval, in every way that a page prints one."""
    for inner in part.values() if isinstance(part, dict) else part:
        if isinstance(inner, dict | list):
            yield from _estimates(inner)
    if not isinstance(part, dict):
        return
    for key in part:
        stem = key.removesuffix("low")
        low, high = part[key], part.get(f"{stem}high")
        if stem == key or not (isinstance(low, float) and isinstance(high, float)):
            continue
        for name in [stem.rstrip("_")] if stem else ["value", "ratio", "odds_ratio"]:
            if isinstance(value := part.get(name), float):
                yield points(value), points(low), points(high)
                yield score(value), score(low), score(high)
                for printed in (ratio(value), f"{value:.2f}", f"{value:.3f}"):
                    yield printed, f"{low:.2f}", f"{high:.2f}"
