"""A column as its distinct values, and what cleaning makes of each. Rows are never cleaned."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Codes, Floats
from ...errors import AuditError
from ...record.data import Merge, Note
from ...settings.roles import Kind
from ...settings.shell import command_line
from ..cells import cell_texts
from ..roles import Role, not_plain

MOST_GROUPS = 1_000
_MOST_SPELLINGS = 20 * MOST_GROUPS
_MOST_DATES = 1_000_000
_SLICE_ROWS = 2**18


@dataclass(frozen=True)
class Distinct:
    values: list[str]
    people: Floats  # may be zero, as for a category that no row has
    ordered: bool = False  # the values come in an order that the user chose

    def present(self) -> list[str]:
        return [value for value, people in zip(self.values, self.people, strict=True) if people]


@dataclass(frozen=True)
class Coding:
    """The code of each distinct value. Codes index the labels; those beyond are not known."""

    labels: tuple[str, ...]
    codes: list[int]
    blank: int  # the highest code: the row says nothing, so cannot contradict another
    merges: list[Merge] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    named: frozenset[str] = frozenset()  # of a step: the values of --flagged that it holds

    @property
    def dtype(self) -> Any:
        return code_type(self.blank)


def code_type(highest: int) -> Any:
    return np.min_scalar_type(-highest - 1)


def recoded(codes: Codes, new: Any) -> Codes:
    """`new[codes]`, in the smallest type."""
    lookup = np.asarray(new, code_type(int(max(new, default=0))))
    if codes.dtype == lookup.dtype and np.array_equal(lookup, np.arange(len(lookup))):
        return codes
    result: Codes = pc.take(lookup, codes, boundscheck=False).to_numpy()  # twice NumPy's speed
    return result


def tallied(codes: Codes, size: int, people: Floats | None = None) -> Floats:
    """People by code. Slices keep NumPy from widening all the codes at once."""
    total = np.zeros(size)
    for start in range(0, len(codes), _SLICE_ROWS):
        rows = slice(start, start + _SLICE_ROWS)
        total += np.bincount(codes[rows], None if people is None else people[rows], size)
    return total


def most_values(role: Role) -> int:
    return _MOST_DATES if role.kind is Kind.DATE else _MOST_SPELLINGS


def too_many_values(role: Role, how_many: str) -> AuditError:
    """Never shows a value, as they may be names."""
    if not role.is_group:
        amounts = " For amounts, give --task regression." * (role.option in ("outcome", "decision"))
        return AuditError(
            f"{role.title} has {how_many}. Check that it is the right column.{amounts}"
        )
    return AuditError(
        f"{role.title} has {how_many}, so it looks like a name, an id or a measurement. Name a "
        f"column of at most {MOST_GROUPS:,} groups, or cut a number into bands with "
        f"{command_line(['--bins', f'{role.column}=25,40,65'])}."
    )


class Encoder:
    """Gathers a column's distinct values, a batch at a time, and keeps a small code a row."""

    def __init__(self, role: Role) -> None:
        self.role = role
        self.numbering: dict[str, int] = {"": 0}
        self.pieces: list[Codes] = []
        self.ordered = False

    def add(self, column: Any) -> None:
        if pa.types.is_nested(column.type):
            raise not_plain(self.role)
        if pa.types.is_dictionary(column.type):
            self.ordered |= column.type.ordered
            for chunk in column.chunks:
                self._add(chunk.dictionary, chunk.indices)
            return
        if column.type == pa.float16():
            column = column.cast(pa.float32())
        for start in range(0, len(column), _SLICE_ROWS):
            piece = column.slice(start, _SLICE_ROWS)
            if not self._add_small_integers(piece):
                encoded = piece.dictionary_encode().combine_chunks()
                self._add(encoded.dictionary, encoded.indices)

    def _add_small_integers(self, piece: Any) -> bool:
        """0/1 columns need no hashing."""
        if not pa.types.is_integer(piece.type) or piece.null_count:
            return False
        values = piece.to_numpy()
        if values.min() < 0 or (highest := values.max()) > 100:
            return False
        self._add(pa.array(range(highest + 1)), pa.array(values))
        return True

    def _add(self, values: Any, indices: Any) -> None:
        most = most_values(self.role)
        if len(values) > most and len(used := pc.unique(indices).drop_null().sort()) <= most:
            values, indices = values.take(used), pc.index_in(indices, used)  # a filtered frame
        if len(values) <= most:
            numbering = self.numbering
            new = [numbering.setdefault(text, len(numbering)) for text in cell_texts(values)]
        if max(len(values), len(self.numbering)) > most:
            raise too_many_values(self.role, f"over {most:,} different values")
        if indices.null_count:
            indices = indices.cast(pa.int32()).fill_null(len(new))
        self.pieces.append(recoded(indices.to_numpy(), [*new, 0]))

    def finish(self, people: Floats | None) -> tuple[Distinct, Codes]:
        codes = np.concatenate(self.pieces) if self.pieces else np.zeros(0, np.int8)
        self.pieces = []
        counts = tallied(codes, len(self.numbering), people)
        return Distinct(list(self.numbering), counts, self.ordered), codes
