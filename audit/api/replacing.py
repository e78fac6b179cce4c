"""Which earlier audit or history a new one may take the place of."""

import json
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..errors import AuditError
from ..files import SUPERSEDED, Earlier, Plan, write_folder
from ..files.content import sha256
from ..record import RECORD_NAME, Record, read_record, record_bytes
from ..record.files import TABLE_SUFFIXES
from ..record.over_time import History
from ..render.card.files import CARD_NAME
from ..render.card.replacing import drops_a_decision, own_card, present
from ..render.documents import FILE_PATTERNS
from ..render.history.documents import STEMS
from ..render.pdf import NoPango
from ..words import listed

Documents = Iterable[tuple[str, bytes]]
Stamp = Mapping[str, Any]  # what an audit's files were made from


def default_folder(record: Record) -> Path:
    name = Path((record.data.name or "audit").replace("*", "").replace("?", ""))
    while name.suffix.lower() in {*TABLE_SUFFIXES, ".json"}:
        name = name.with_suffix("")
    return Path("reports", name.name.strip(".") or "audit")


def _rendered(documents: Documents) -> tuple[dict[str, bytes], NoPango | None]:
    """The files that can be made, and why the PDF could not."""
    files = {}
    try:
        for name, content in documents:
            files[name] = content
    except NoPango as error:
        if not files:
            raise
        return files, NoPango(f"Wrote {listed(files)}, but no PDF. {error}")
    return files, None


def save_audit(
    record: Record,
    documents: Documents,
    folder: Path,
    *,
    force: bool,
    inputs: Collection[Path],
    spent: Collection[str] = (),
    stored: bool = False,
    copy: bool = False,
) -> list[Path]:
    """`stored`: the record was loaded, so may be the older. `copy`: it was withheld just now."""
    files, no_pdf = _rendered(documents)
    ours = _stamp(record, files.get(RECORD_NAME))
    written = [folder / name for name in files]
    if stored and _stamp_in(folder, {}) == ours:
        files.pop(RECORD_NAME, None)  # it stays as it is, in whichever format it was written

    def plan_for(earlier: Earlier) -> Plan:
        theirs: Stamp = _stamp_in(folder, earlier.stamp) or earlier.stamp
        by_name = {path.name for pattern in FILE_PATTERNS for path in folder.glob(pattern)}
        # Beside a record that no manifest lists, the usual names are taken for that audit's.
        presumed = by_name if theirs and theirs != earlier.stamp else set()
        presumed |= own_card(folder)  # the command `card` lists nothing
        is_other = bool(theirs) and theirs != ours
        fuller = record.withheld and theirs.get("withheld", 0) < record.withheld.below
        if fuller and (folder / SUPERSEDED).exists():
            raise _fuller_audit(folder, can_force=False)
        if fuller and by_name - {*spent} and (copy or not force):
            raise _fuller_audit(folder, can_force=not copy)
        if is_other and not force and (what := _in_the_way(theirs, ours, stored=stored)):
            raise AuditError(
                f"{folder} holds {what}. Write elsewhere with --out, or replace it with --force."
            )
        newer = stored or str(theirs.get("date", "")) > ours["date"]
        # The stamp tells of a decision under any template; the text, in a card that `card` wrote.
        decided = bool(is_other and theirs.get("decision") and not fuller)
        if spent and not decided:
            decided = drops_a_decision(present(folder / CARD_NAME), files.get(CARD_NAME))
        return Plan(
            stamp=ours,
            must_keep=spent if decided else (),
            outdated={*spent, *({*earlier.files, *presumed} if is_other else ())},
            presumed=presumed,
            spent=spent,
            precious=is_other and bool(theirs.get("decision") or newer),
            cannot_keep=_fuller_audit(folder, can_force=False) if fuller else None,
        )

    write_folder(folder, files, "audit", plan_for, inputs=inputs, force=force)
    if no_pdf:
        raise no_pdf
    return written


def _stamp(record: Record, as_json: bytes | None = None) -> dict[str, Any]:
    settings = record.settings
    return {
        "record": sha256(as_json or record_bytes(record)),
        "data": record.data.sha256,
        "date": record.date.isoformat(),
        "sheet": settings.sheet,
        "score": settings.score,
        "decision": bool(settings.review_decision or settings.review_reasons),
        "withheld": record.withheld.below if record.withheld else 0,
    }


def _stamp_in(folder: Path, likely: Stamp) -> Stamp:
    """Of the folder's record. Its digest is tried first, as a large record is slow to open."""
    with suppress(OSError):
        if sha256(folder / RECORD_NAME) == likely.get("record"):
            return likely
    with suppress(AuditError):
        return _stamp(read_record(folder / RECORD_NAME))
    return {}


def _in_the_way(theirs: Stamp, ours: Stamp, *, stored: bool) -> str | None:
    if theirs.get("data") != ours["data"]:
        return "an audit of different data"
    if theirs.get("sheet") != ours["sheet"]:
        return "an audit of another sheet"
    if theirs.get("score") not in (None, ours["score"]):
        return f'an audit of another score, "{theirs["score"]}"'
    if theirs.get("decision") and not ours["decision"]:
        return "an audit with a reviewer's decision"
    return "another audit, which may be newer than this record" if stored else None


def _fuller_audit(folder: Path, *, can_force: bool) -> AuditError:
    """A folder of withheld files gets published whole, so nothing in it may show more."""
    return AuditError(
        f"{folder} holds files that may show the groups that --suppress-below withholds. Name "
        f"another folder with --out{', or replace them with --force' if can_force else ''}."
    )


def save_history(
    history: History, documents: Documents, folder: Path, force: bool, inputs: Collection[Path]
) -> list[Path]:
    """A history may replace one that shares an audit with it, as next quarter's does."""
    files, no_pdf = _rendered(documents)
    stem, tables = STEMS[history.kind], sorted({period.sha256 for period in history.periods})
    names = [f"{stem}.{suffix}" for suffix in ("html", "pdf", "json")]
    ours: dict[str, Any] = {
        "record": sha256(record_bytes(history)),
        "tables": tables,
        "last": history.periods[-1].sha256,
        "withheld": history.withheld_below or 0,
    }

    def plan_for(earlier: Earlier) -> Plan:
        theirs: Stamp = earlier.stamp or {"tables": _tables_in(folder / f"{stem}.json")}
        known = set(theirs.get("tables") or ())
        follows_on = bool(known & set(tables)) if stem == "history" else known == set(tables)
        if stem == "history" and (folder / RECORD_NAME).exists() and not (force or earlier.files):
            raise AuditError(
                f"{folder} holds an audit, and a history there would be taken for its own. Write "
                "elsewhere with --out, or write here with --force."
            )
        if known and not (force or follows_on):
            raise AuditError(
                f"{folder} holds a {history.kind} of other audits. Write elsewhere with --out, or "
                "replace it with --force."
            )
        presumed = names if known and not earlier.stamp else []
        fuller = theirs.get("withheld", 0) < ours["withheld"]
        return Plan(
            stamp=ours,
            outdated=[*earlier.files, *presumed] if theirs != ours else (),
            presumed=presumed,
            # One that reaches further than the new one is the newer record.
            precious=follows_on and theirs.get("last", ours["last"]) not in tables,
            cannot_keep=_fuller_audit(folder, can_force=False) if fuller else None,
        )

    written = write_folder(folder, files, stem, plan_for, inputs=inputs, force=force)
    if no_pdf:
        raise no_pdf
    return written


def _tables_in(path: Path) -> list[str]:
    """The data behind a saved history; none where it cannot be read as one."""
    try:
        return [str(period["sha256"]) for period in json.loads(path.read_bytes())["periods"]]
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return []
