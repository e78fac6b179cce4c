"""Several rows a person (--id): combine them so that their order cannot matter."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Codes, Floats
from ...errors import AuditError
from ...metrics.cells import YES
from ...people import Recurrence
from ...record.data import Note
from ...settings.roles import Kind
from ...words import counted, quoted
from ..cells import MISSING, decoded, is_text
from ..roles import Role, not_plain
from ..values.coding import Coding
from .entries import Entries

Number = TypeVar("Number", bound=Any)

_PART_BITS = 30


def summable_parts(values: Number, largest: float) -> list[Number]:
    """Split numbers into parts, smallest first, that add up with no rounding in any order.

    Each part is a whole multiple of its own power of two, with 23 bits to spare for the sum.
    Plain arithmetic gives the same parts in NumPy, DuckDB and Spark.
    """
    top = math.ceil(math.log2(max(largest, 1e-200)) / _PART_BITS)
    parts: list[Number] = []
    for level in range(top - 1, top - 5, -1):
        shift = 1.5 * 2.0 ** (52 + level * _PART_BITS)
        parts.insert(0, (values + shift) - shift)
        values = values - parts[0]
    return parts


def clean_ids(role: Role, column: Any) -> Any:
    """Ids as they are compared: without outer spaces, and null where there is none."""
    column = decoded(column)
    if pa.types.is_nested(column.type):
        raise not_plain(role)
    if pa.types.is_floating(column.type):
        return pc.if_else(pc.is_nan(column), None, column)
    if not is_text(column):
        return column
    column = pc.utf8_trim_whitespace(column)
    missing = pc.is_in(pc.ascii_lower(column), pa.array(sorted(MISSING)))
    return pc.if_else(missing, None, column) if pc.any(missing).as_py() else column


def number_people(ids: Any) -> tuple[Codes, int]:
    """Each row's person, and how many there are. Rows with no id get the number after the last."""
    if isinstance(ids.type, pa.BaseExtensionType):
        ids = ids.cast(ids.type.storage_type)
    if pa.types.is_integer(ids.type) and not ids.null_count:
        numbers = ids.to_numpy()
        if int(numbers.max()) - int(numbers.min()) < 4 * len(numbers):  # no need to hash
            offsets = numbers.astype(np.int64) - numbers.min().astype(np.int64)
            seen = np.cumsum(np.bincount(offsets) > 0, dtype=np.int32)
            return seen[offsets] - 1, int(seen[-1])
    encoded = ids.dictionary_encode().combine_chunks()
    people = len(encoded.dictionary)
    return encoded.indices.fill_null(people).to_numpy(), people


def split_people(person: Codes, people: int, codes: Codes) -> tuple[Codes, int]:
    """As `number_people`, with a number for each code that a person has."""
    kinds = int(codes.max()) + 1
    keys = person.astype(np.int64) * kinds + np.where(person < people, codes, 0)
    present, numbers = np.unique(keys, return_inverse=True)
    return numbers, int(present.searchsorted(people * kinds))


def by_person(
    rows: Entries,
    person: Codes,
    people: int,
    roles: Sequence[Role],
    codings: Mapping[Role, Coding],
    aggregate: str,
) -> Entries:
    """One entry a person, and a last one for any rows with no id."""
    counts = np.bincount(person)

    def reduced(how: np.ufunc, values: Any, start: float) -> Any:
        result = np.full(len(counts), start, values.dtype)
        with np.errstate(invalid="ignore"):
            how.at(result, person, values)
        return result

    entries: Entries = {"rows": counts, "no_id": np.arange(len(counts)) == people}
    for role, coding in codings.items():
        codes = rows[role.key]
        entries[role.key] = reduced(np.minimum, codes, coding.blank)
        stated = np.where(codes == coding.blank, -1, codes)
        entries[f"{role.key}_highest"] = reduced(np.maximum, stated, -1)
    if "weight" in rows:
        entries["weight"] = reduced(np.fmax, rows["weight"], np.nan)
        entries["weights_differ"] = reduced(np.fmin, rows["weight"], np.nan) < entries["weight"]
    how = {Kind.SCORE: aggregate, Kind.NUMBER: "mean"}
    for role in (role for role in roles if role.kind in how and role.key in rows):
        key, score, aggregate = role.key, rows[role.key], how[role.kind]
        scored = counts - np.bincount(person[np.isnan(score)], minlength=len(counts))
        if key == "score":
            entries["unscored_rows"] = counts - scored
        if aggregate == "median":
            entries[key] = _medians(score, person, counts, scored)
        elif aggregate == "mean":
            means = _sums(score, person) / np.maximum(scored, 1)
            # Three times 0.1, divided by three, is not 0.1.
            bounds = reduced(np.fmin, score, np.nan), reduced(np.fmax, score, np.nan)
            entries[key] = np.clip(means, *bounds)
        else:
            entries[key] = reduced(np.fmax if aggregate == "max" else np.fmin, score, np.nan)
    return entries


def _sums(score: Floats, person: Codes) -> Any:
    score = np.nan_to_num(score)
    parts = summable_parts(score, float(abs(score).max()))
    return sum(np.bincount(person, part) for part in parts)


def _medians(score: Floats, person: Codes, counts: Codes, scored: Codes) -> Any:
    order = np.argsort(score)  # blanks go last
    ranked = score[order[np.argsort(person[order], kind="stable")]]
    first = np.cumsum(counts) - counts
    return ranked[first + np.maximum(scored - 1, 0) // 2] / 2 + ranked[first + scored // 2] / 2


def recurrence(entries: Entries, codings: Mapping[Role, Coding]) -> Recurrence | None:
    """From each person's first and last period. Their other rows are spread evenly between."""
    role = next((role for role in codings if role.kind is Kind.DATE), None)
    if role is None or f"{role.key}_highest" not in entries:
        return None
    first, last = entries[role.key], entries[f"{role.key}_highest"]
    people = entries.get("count", np.ones(len(first))) * ~entries["no_id"] * (last >= 0)
    rows = np.minimum(entries["rows"] / entries.get("count", 1), 1000).round()
    spans = pd.DataFrame({"first": first, "last": last, "rows": rows, "people": people})
    alike = spans.groupby(["first", "last", "rows"], as_index=False).sum()
    first, last, rows, people = alike.to_numpy(float).T[..., None]
    periods = np.arange(len(codings[role].labels))
    between = 1 - (1 - 1 / np.maximum(last - first + 1, 1)) ** np.maximum(rows - 2, 0)
    present = np.where((periods > first) & (periods < last), between, 0)
    present += (periods == first) | (periods == last)
    shared = (present * people).T @ present
    np.fill_diagonal(shared, (present * people).sum(axis=0))
    return Recurrence(codings[role].labels, shared)


def settle(entries: Entries, codings: Mapping[Role, Coding]) -> dict[Role, Any]:
    """Give each person one code a column, and return whose rows disagreed."""
    disagree = {}
    for role, coding in codings.items():
        lowest, highest = entries[role.key], entries.pop(f"{role.key}_highest")
        disagree[role] = lowest < highest
        if role.kind is Kind.CLASS and (disagree[role] & ~entries["no_id"]).any():
            raise AuditError(
                f"{role.title} differs between one person's rows, and classes cannot be combined. "
                "Give --aggregate first, last or none."
            )
        if role.is_group:
            entries[role.key] = np.where(disagree[role], len(coding.labels), lowest)
        elif role.kind is Kind.YES_NO:
            entries[role.key] = np.where(disagree[role], YES, lowest)
    return disagree


def disagreement_note(role: Role, people: float) -> Note:
    rows = f"The rows of {counted(people)}"
    if role.is_group and not role.declared.mixed:
        message = f"{rows} disagree on {quoted(role.column)}, so it counts as not known for them."
        return Note(
            code="mixed_groups", message=message, attribute=None if role.part else role.column
        )
    if role.kind is Kind.TIER:
        return Note(code="mixed_decisions", message=f"{rows} have several tiers. The best counts.")
    code, message = role.declared.mixed or ("mixed_values", f"disagree on {quoted(role.column)}.")
    return Note(code=code, message=f"{rows} {message}")
