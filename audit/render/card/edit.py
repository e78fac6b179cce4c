"""Put our section and our metrics into a card, and leave every other byte as it is."""

import re
from pathlib import Path
from typing import Any

from ...errors import AuditError
from .front import with_result

START = "<!-- fairness-audit:start -->"
END = "<!-- fairness-audit:end -->"

_BOM = "\ufeff"
_OPENING = re.compile(r"\s*---[ \t]*\r?\n")
_CLOSING = re.compile(r"^---[ \t]*(\r?\n|\Z)", re.MULTILINE)
_MARKER = re.compile(r"\s*<!--\s*fairness-audit:(start|end)\s*-->\s*")
_FENCE = re.compile(r" {0,3}(`{3,}(?=[^`]*$)|~{3,})(.*)", re.DOTALL)
_FIGURE = re.compile(r"^!\[.*\]\((model-card-[a-z0-9-]+\.svg)\)", re.MULTILINE)
_REVIEW = re.compile(r"^[-* ]*(?:Review decision|Its reasons)\b[^\r\n]*", re.MULTILINE)
_WITHHELD = re.compile(r"^(?:Groups of f|F)ewer than ([\d,]+)", re.MULTILINE)


def with_section(
    existing: bytes | None, section: str, model: str, result: dict[str, Any], path: Path
) -> bytes:
    try:
        text = _decoded(b"# Model card\n" if existing is None else existing)
        bom = _BOM * text.startswith(_BOM)
        newline = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
        opening, front, closing, body = _parts(text.removeprefix(_BOM), newline)
        front = with_result(front, model, result, newline)
        body = _with_text(body, section.replace("\n", newline), newline)
    except AuditError as error:
        raise AuditError(f"Cannot update {path}, which is unchanged: {error}") from None
    return (bom + opening + front + closing + body).encode()


def figures_of(card: bytes) -> set[str]:
    """The figures that our section shows."""
    return set(_FIGURE.findall(_our_text(card)))


def review_of(card: bytes) -> set[str]:
    """The lines of our section that record a reviewer's decision."""
    return set(_REVIEW.findall(_our_text(card)))


def withheld_below(card: bytes) -> int:
    found = _WITHHELD.search(_our_text(card))
    return int(found[1].replace(",", "")) if found else 0


def _our_text(card: bytes) -> str:
    body = _parts(_decoded(card).removeprefix(_BOM), "\n")[-1]
    start, end = _section(body) or (0, 0)
    return body[start:end]


def _decoded(content: bytes) -> str:
    try:
        if b"\0" not in content:
            return content.decode()
    except UnicodeDecodeError:
        pass
    raise AuditError("it is not UTF-8 text. Name a Markdown file, saved as UTF-8.")


def _parts(text: str, newline: str) -> tuple[str, str, str, str]:
    """The front matter between its two lines of dashes, and the rest."""
    opening = _OPENING.match(text)
    if not opening:
        return f"---{newline}", "", f"---{newline}{newline}", text
    closing = _CLOSING.search(text, opening.end())
    if not closing:
        raise AuditError('its front matter never ends. Close it with a line of "---".')
    front, dashes = text[opening.end() : closing.start()], closing[0]
    return opening[0], front, dashes if closing[1] else dashes + newline, text[closing.end() :]


def _with_text(body: str, section: str, newline: str) -> str:
    if span := _section(body):
        return body[: span[0]] + section + body[span[1] :]
    ends = 2 if not body or body.endswith(newline * 2) else int(body.endswith("\n"))
    return body + newline * (2 - ends) + section + newline


def _section(body: str) -> tuple[int, int] | None:
    """From our first marker to the end of our second. One in a block of code is only quoted."""
    markers, fence, position = [], "", 0
    for line in body.split("\n"):
        if mark := _FENCE.fullmatch(line):
            if not fence:
                fence = mark[1]
            elif mark[1].startswith(fence) and not mark[2].strip():
                fence = ""
        elif not fence and (marker := _MARKER.fullmatch(line)):
            markers.append((marker[1], position, position + len(line.rstrip())))
        position += len(line) + 1
    if [kind for kind, _, _ in markers] == ["start", "end"]:
        return markers[0][1], markers[1][2]
    if fence:
        raise AuditError(f"a block of code never ends. Close it with a line of {fence}.")
    if markers:
        raise AuditError(
            f"it needs one line {START} and then one line {END}, but has "
            f"{', '.join(kind for kind, _, _ in markers)}. Mend the markers, or remove them with "
            "the text between."
        )
    return None
