"""For `init`: what each column seems to hold, from the first rows."""

import textwrap
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..errors import AuditError
from ..settings.model import Settings
from ..words import folded, printable
from .cells import MISSING, Column, cell_text, cell_texts, shown
from .formats.paths import find_files, reading
from .roles import Role
from .values.dates import looks_like_dates
from .values.groups import natural_order
from .values.numbers import NumberReader

SAMPLE_ROWS = 5_000
_FEW_VALUES, _VALUES_SHOWN = 20, 6


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    kind: str  # in plain words: "numbers from 0 to 1", "two values", "dates"
    values: tuple[str, ...] = ()  # a few, and only where they repeat, so never names or ids
    distinct: int = 0

    @property
    def may_be_key(self) -> bool:
        return self.kind in ("whole numbers", "many different values")

    @property
    def is_chance(self) -> bool:
        return self.kind == "numbers from 0 to 1"


def describe_columns(path: Path | str, settings: Settings) -> list[ColumnSummary]:
    file = find_files(Path(path))[1][0]
    with reading(file.path):
        table = file.open(settings, [])
        positions = [position for position, name in enumerate(table.names) if name.strip()]
        batch = next(table.batches(positions), None) if positions else None
        if batch is None or not len(batch.columns[0]):
            raise AuditError(
                f"{shown(file.path.name)} has no rows under a header. Check the export."
            )
        rows = min([SAMPLE_ROWS, *batch.totals])
        numbers = NumberReader(settings, table.separator)
        return [
            _summary(table.names[position].strip(), column[:rows], numbers)
            for position, column in zip(positions, batch.columns, strict=True)
        ]


def _summary(name: str, column: Column, numbers: NumberReader) -> ColumnSummary:
    filled = [text.strip() for text in cell_texts(column) if folded(text) not in MISSING]
    values = sorted({folded(text): text for text in reversed(filled)}.values(), key=natural_order)
    return replace(_described(name, column, filled, values, numbers), distinct=len(values))


def _described(
    name: str, column: Column, filled: list[str], values: list[str], numbers: NumberReader
) -> ColumnSummary:
    if not values:
        return ColumnSummary(name, "blank")
    if looks_like_dates(values):
        return ColumnSummary(name, "dates")
    repeats = 2 * len(values) <= len(filled)
    if len(values) > 2 or not repeats:
        with suppress(AuditError):
            read = numbers.read(Role(name, "score", name), column, str)
            low, high = np.nanmin(read), np.nanmax(read)
            if low >= 0 and high <= 1:
                return ColumnSummary(name, "numbers from 0 to 1")
            if np.nansum(read % 1):
                return ColumnSummary(name, f"numbers from {_rough(low)} to {_rough(high)}")
            if repeats and high < 1000:  # longer whole numbers may be ids
                return ColumnSummary(name, f"whole numbers from {_rough(low)} to {_rough(high)}")
            return ColumnSummary(name, "whole numbers")
    if len(values) > _FEW_VALUES and 10 * len(values) > len(filled):
        return ColumnSummary(name, "many different values")
    kind = {1: "one value", 2: "two values"}.get(len(values), f"{len(values):,} values")
    examples = values[:_VALUES_SHOWN] if repeats and len(values) <= _FEW_VALUES else []
    shortened = [printable(textwrap.shorten(value, 60, placeholder="…")) for value in examples]
    return ColumnSummary(name, kind, (*shortened, *["…"] * (0 < len(examples) < len(values))))


def _rough(value: float) -> str:
    return cell_text(float(f"{value:.3g}"))
