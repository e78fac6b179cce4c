"""An outcome that is an amount, made yes or no by a bound such as ">=1000"."""

import operator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..cells import Column, Place, decoded, is_text
from ..roles import Role
from .numbers import PATTERNS, NumberReader

COMPARISONS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}


def answers(role: Role) -> list[str]:
    """For the amounts that miss the bound, and those that meet it."""
    return [f"not {role.bound_as_typed}", role.bound_as_typed]


def against_bound(role: Role, column: Column, numbers: NumberReader, place: Place) -> Any:
    """A column of labels stays as it is, as one of them may be ">=1000" itself."""
    assert role.bound is not None
    cells = decoded(column)
    if is_text(cells):
        texts = pc.utf8_trim(pc.unique(cells), " $£€%")
        literal = pc.any(pc.equal(texts, role.bound_as_typed)).as_py()
        are_numbers = pc.match_substring_regex(texts, "|".join(PATTERNS.values()))
        if literal or not pc.any(are_numbers).as_py():
            return cells
    amounts = numbers.read(role, column, place)
    meets = COMPARISONS[role.bound.operator](amounts, role.bound.threshold).astype(np.int8)
    codes = pa.array(meets, mask=np.isnan(amounts))
    return pa.chunked_array([pa.DictionaryArray.from_arrays(codes, answers(role))])
