"""A column of numbers, of words, or of both, as a debt ratio of 43 beside "50%-60%"."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ...errors import AuditError
from ..cells import Column, as_arrow, is_text
from ..roles import Role

_LIKE_A_NUMBER = (
    r"^\s*[-+−]?[$£€]?\s?(\p{Nd}[\p{Nd}.,'’ \x{a0}\x{202f}\x{ff0c}\x{ff0e}]*|[.,]\d+)"
    r"([eE][-+]?\d+)?\s?[%$£€]?\s*$"
)


def part_of(role: Role, column: Column) -> Column:
    """The cells that this role reads, with the others blank."""
    wants_numbers = role.part == "numbers"
    if isinstance(column, list):
        numeric = _are_numbers(as_arrow(column)).to_pylist()
        return [
            cell if own == wants_numbers else None
            for cell, own in zip(column, numeric, strict=True)
        ]
    cells = as_arrow(column)
    if pa.types.is_temporal(cells.type):
        raise holds_dates(role)
    if is_text(cells):
        numeric = _are_numbers(cells)
        return pc.if_else(numeric if wants_numbers else pc.invert(numeric), cells, None)
    # Categories are words, even where they are written as numbers.
    is_words = pa.types.is_dictionary(cells.type) or cells.type == pa.bool_()
    return (
        cells if is_words != wants_numbers else pa.chunked_array([pa.nulls(len(cells), pa.int8())])
    )


def holds_dates(role: Role) -> AuditError:
    return AuditError(
        f"{role.title} holds dates. Give a number or a label, such as the year. To compare "
        "periods, use --date-column and --every."
    )


def _are_numbers(text: Any) -> Any:
    """A leading zero marks a code, such as a postcode."""
    is_code = pc.match_substring_regex(text, r"^\s*0\d")
    return pc.and_not(pc.match_substring_regex(text, _LIKE_A_NUMBER), is_code).fill_null(False)
