"""Read a stored record, from its JSON, its folder, or the PDF that carries it."""

import io
import json
import logging
from pathlib import Path

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from ..errors import AuditError
from ..files import recover
from ..rows import Part
from ..words import quoted
from .consistency import first_gap
from .migration import migrated, migrated_history
from .over_time import History
from .record import FORMAT_VERSION, Record

TABLE_SUFFIXES = {
    ".csv", ".tsv", ".txt", ".parquet", ".feather", ".arrow", ".jsonl", ".ndjson",
    ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".dta", ".sav", ".zsav", ".sas7bdat", ".xpt",
    ".gz", ".bz2", ".xz", ".zip", ".zst",
}  # fmt: skip
RECORD_NAME = "audit.json"
LARGEST_RECORD = 500_000_000  # bytes; 10,000 intersections under every strategy take about half


def record_bytes(record: Part) -> bytes:
    """JSON with a line for each row, which keeps it short and fit for `diff` and `grep`."""

    def encoded(value: object) -> bytes:
        return value.model_dump_json().encode() if isinstance(value, BaseModel) else to_json(value)

    def lines(value: object) -> bytes:
        if isinstance(value, list) and value:
            return b"[\n    " + b",\n    ".join(map(encoded, value)) + b"\n  ]"
        return encoded(value)

    parts = (b'  "%b": %b' % (key.encode(), lines(value)) for key, value in record)
    return b"{\n" + b",\n".join(parts) + b"\n}\n"


def record_file(path: Path) -> Path:
    return path / RECORD_NAME if path.is_dir() else path


def read_record(path: Path | str) -> Record:
    """Any write to its folder that was cut short is undone first."""
    path = Path(path)
    try:
        path = record_file(path)
        recover(path.parent)
        if (size := path.stat().st_size) > LARGEST_RECORD:
            raise AuditError(
                f"{path} has {size // 10**6:,} MB, and no audit's record or PDF has over "
                f"{LARGEST_RECORD // 10**6} MB. Check that it is the right file."
            )
        content = path.read_bytes()
    except OSError as error:
        raise AuditError(
            f"Cannot read {path}: {error.strerror}. Name an {RECORD_NAME}, its folder or its PDF."
        ) from None
    if path.suffix.lower() in TABLE_SUFFIXES:
        raise AuditError(
            f"{path} is a table, where an audit's {RECORD_NAME}, folder or PDF is expected. Check "
            "the order of the arguments, or audit it first with fairness-audit run."
        )
    return parse_record(_attached(content, path) if content.startswith(b"%PDF") else content, path)


def parse_record(content: bytes, path: Path) -> Record:
    def damaged(what: str) -> AuditError:
        return AuditError(
            f"{path} is damaged, or is not an audit record: {what}. Restore it from a copy or "
            "from its PDF, or run the audit again."
        )

    try:
        fields = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise damaged(f"it is not valid JSON ({error})") from None
    version = fields.get("format_version") if isinstance(fields, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise AuditError(
            f"{path} has format version {version}, and this release reads up to version "
            f"{FORMAT_VERSION}. Upgrade fairness-audit."
        )
    if _is_history(fields):
        raise AuditError(
            f"{path} is a {fields['kind']}, and not one audit. `fairness-audit render` writes its "
            "pages again, and history() opens it in Python."
        )
    try:
        record = Record.model_validate(migrated(fields) if isinstance(fields, dict) else fields)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"])) or "the file"
        if problem["type"] == "extra_forbidden" and len(problem["loc"]) == 1:
            raise AuditError(
                f"{path} has a part, {quoted(where)}, that this release does not know. Open it "
                "with the release or the analysis that made it."
            ) from None
        raise damaged(f"{where}: {problem['msg'].lower()}") from None
    if gap := first_gap(record):
        raise damaged(gap)
    return record


def _is_history(fields: object) -> bool:
    return isinstance(fields, dict) and fields.get("kind") in ("history", "comparison")


def stored_history(path: Path) -> History | None:
    """None unless this is a history.json or a compare.json."""
    try:
        fits = (
            path.suffix == ".json"
            and path.name != RECORD_NAME
            and path.stat().st_size <= LARGEST_RECORD
        )
        fields = json.loads(path.read_bytes()) if fits else None
    except (OSError, ValueError, RecursionError):
        return None
    try:
        return History.model_validate(migrated_history(fields)) if _is_history(fields) else None
    except ValidationError:
        raise AuditError(
            f"{path} is damaged, or is from a later release. Make it again from its audits."
        ) from None


def _attached(pdf: bytes, path: Path) -> bytes:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        return pypdf.PdfReader(io.BytesIO(pdf)).attachments[RECORD_NAME][0]
    except Exception:  # a damaged PDF fails in many ways, and all mean the same here
        raise AuditError(
            f"{path} carries no readable audit record. Of the PDFs that an audit writes, only "
            f"report.pdf carries one, and printing or editing it can remove that. Name the "
            f"audit's own report.pdf, or its {RECORD_NAME}."
        ) from None
