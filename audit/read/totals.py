"""Recognise totals by their sums, whatever they are called. They would count people twice."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats
from ..errors import AuditError
from ..settings.roles import Kind
from ..words import UNKNOWN, counted, number
from .cells import all_shown, shown
from .engines.entries import Entries
from .roles import Role
from .total_words import NOT_A_TOTAL, about_the_sum, reads_like_total
from .values.coding import Coding, tallied

_MOST_PARTS = 12  # among more groups than this, only all of them together are tried
_IMPLAUSIBLE = 0.01  # the chance of sums that agree by coincidence
_FEWEST_SUMMED = 3  # two scores add up to a third too easily
_ROUNDING = 0.005  # of a sum that was saved as it was displayed


def check_counted_groups(entries: Entries, codings: Mapping[Role, Coding]) -> None:
    """Refuse a group of a counted table that is the sum of other groups."""
    for role, coding in codings.items():
        if role.kind in (Kind.YES_NO, Kind.STAGE) or role.part:
            continue
        column = _CountedColumn(entries, codings, role)
        for code in np.flatnonzero(column.people).tolist():
            if parts := column.parts_of(code):
                raise _counted_twice(role, coding, code, parts, column.people)


class _CountedColumn:
    """One column's groups. A cell is a mix of values in all the other columns that are read."""

    def __init__(self, entries: Entries, codings: Mapping[Role, Coding], role: Role) -> None:
        self.entries, self.codings, self.role = entries, codings, role
        self.coding, self.codes = codings[role], entries[role.key]
        self.count = np.nan_to_num(entries["count"])
        self.people = tallied(self.codes, self.coding.blank + 1, self.count)

    @cached_property
    def cells(self) -> Any:
        keys = [other.key for other in self.codings if other != self.role]
        return self._cells([*keys, "score"] if "score" in self.entries else keys)

    @cached_property
    def fingerprints(self) -> Any:
        return self._fingerprints(self.cells)

    def parts_of(self, code: int) -> list[int]:
        """The groups that this one is the total of, or none."""
        label = _label(self.coding, code)
        is_blank, is_named = code == self.coding.blank, reads_like_total(label)
        smaller = np.flatnonzero((self.people > 0) & (self.people < self.people[code]))
        if len(smaller) < 2 or label.endswith(NOT_A_TOTAL):
            return []
        if (is_blank or is_named) and (parts := self._all_the_rest(code)):
            return parts
        # Bands and periods are our own labels, so only their blanks can be totals.
        if not is_blank and (self.role.edges or not self.role.is_group):
            return []
        for parts, tries in self._as_many_people(code, smaller):
            if self.fingerprints[parts].sum() != self.fingerprints[code]:
                continue
            # Round sizes were chosen, and add up too easily to count as a coincidence.
            are_round = tries > 1 and not (self.people[parts] % 10).any()
            tries *= np.sqrt(2 * np.pi * self.people[code]) if are_round else 1
            is_implausible = tries * self._chance_of(code) < _IMPLAUSIBLE
            if is_named or (is_implausible and (is_blank or not self._in_proportion(parts))):
                return parts
        return self._about_all_the_rest(code) if is_named else []

    def _about_all_the_rest(self, code: int) -> list[int]:
        """Where the label says that it is a total, the sums need not agree exactly."""
        others = np.setdiff1d(np.flatnonzero(self.people), [code])
        for parts in (others, others[others < len(self.coding.labels)]):
            if len(parts) > 1 and about_the_sum(self.people[code], self.people[parts].sum()):
                return list(map(int, parts))
        return []

    def _all_the_rest(self, code: int) -> list[int]:
        """By outcome and decision alone: a total may have a mean score, and blanks elsewhere."""
        for parts in self._all_together(code, np.setdiff1d(np.flatnonzero(self.people), [code])):
            stated = [
                role.key
                for role, coding in self.codings.items()
                if role.kind in (Kind.YES_NO, Kind.STAGE)
                and (self.entries[role.key][self.codes == code] != coding.blank).any()
            ]
            fingerprints = self._fingerprints(self._cells(stated))
            if fingerprints[parts].sum() == fingerprints[code]:
                return parts
        return []

    def _as_many_people(self, code: int, smaller: Any) -> Iterator[tuple[list[int], int]]:
        """Sets of groups that are as large as this one, each with how many sets were tried."""
        for parts in self._all_together(code, smaller):
            yield parts, 1
        if len(smaller) <= _MOST_PARTS:
            chosen = (np.arange(2 ** len(smaller))[:, None] >> np.arange(len(smaller))) % 2 == 1
            for members in chosen[chosen @ self.people[smaller] == self.people[code]]:
                yield smaller[members].tolist(), len(chosen)

    def _all_together(self, code: int, others: Any) -> Iterator[list[int]]:
        """The others, with or without those not known, if they are as many people as this group."""
        for parts in (others, others[others < len(self.coding.labels)]):
            if len(parts) > 1 and self.people[parts].sum() == self.people[code]:
                yield parts.tolist()

    def _cells(self, keys: Sequence[str]) -> Any:
        """A hash for each entry, which entries share if they are alike in these columns."""
        if not keys:
            return np.ones(len(self.codes), np.uint64)
        columns = pd.DataFrame({key: self.entries[key] for key in keys}).fillna(np.inf)
        return pd.util.hash_pandas_object(columns, index=False).to_numpy() | np.uint64(1)

    def _fingerprints(self, cells: Any) -> Any:
        """A number for each group. They add up just where the groups' counts do in every cell."""
        fingerprints = np.zeros(len(self.people), np.uint64)
        np.add.at(fingerprints, self.codes, cells * self.count.astype(np.uint64))
        return fingerprints

    def _by_cell(self, codes: list[int]) -> Floats:
        """People, with a row for each of these groups and a column for each cell."""
        own = np.isin(self.codes, codes) & (self.count > 0)
        people = pd.Series(self.count[own]).groupby([self.codes[own], self.cells[own]]).sum()
        table: Floats = people.unstack(fill_value=0).to_numpy()
        return table

    def _chance_of(self, code: int) -> float:
        """About the chance that Poisson counts of the group's sizes come out just as they are."""
        return float(np.prod(1 / np.sqrt(2 * np.pi * self._by_cell([code]))))

    def _in_proportion(self, parts: list[int]) -> bool:
        """Then a real group of their joint size and the same rates would be their sum too."""
        table = self._by_cell(parts)
        shares = table / table.sum(axis=1, keepdims=True)
        return bool(np.allclose(shares, shares[0], rtol=1e-9, atol=0))


def _label(coding: Coding, code: int) -> str:
    return "" if code == coding.blank else (*coding.labels, UNKNOWN)[code]


def _counted_twice(
    role: Role, coding: Coding, code: int, parts: list[int], people: Floats
) -> AuditError:
    label = _label(coding, code)
    way_through = "give the table a row for each person, without --count"
    if role.is_group and not role.edges and code < len(coding.labels):
        way_through = f'add "{NOT_A_TOTAL}" to the end of its name'
    nearly = "just" if people[parts].sum() == people[code] else "about"
    return AuditError(
        f"In {role}, the {counted(people[code])} of the rows "
        f"{f'for {shown(label)}' if label else 'with no label'} are {nearly} those of "
        f"{all_shown(_label(coding, part) for part in parts)} together, so those rows look like "
        "totals and would count people twice. Remove them or, if it is a real group, "
        f"{way_through}."
    )


def check_summed_score(
    entries: Entries, codings: Mapping[Role, Coding], score_digits: int | None
) -> None:
    """Refuse a row of no group whose score is the sum of all the others.

    It is found by its size and not by its place, as a query engine keeps no order of rows.
    """
    groups = [role for role in codings if role.option == "group"]
    if "score" not in entries or not groups:
        return
    score = entries["score"]
    farthest = max(np.fmin.reduce(score), np.fmax.reduce(score), key=abs)
    is_farthest: Bools = score == farthest
    at = int(is_farthest.argmax())
    if not all(_names_no_group(codings[role], int(entries[role.key][at])) for role in groups):
        return
    rows = entries.get("rows", np.ones(len(score)))
    others = ~is_farthest & (np.nan_to_num(score) != 0)
    if rows[is_farthest].sum() != 1 or rows[others].sum() < _FEWEST_SUMMED:
        return
    rounding = max(_ROUNDING, 10.0 ** (1 - score_digits) if score_digits else 0)
    if abs(score[others] @ rows[others] - farthest) <= rounding * abs(farthest):
        raise AuditError(
            f"One row names no group, and its score, {number(farthest, 6)}, is the sum of all the "
            "others, so it looks like a totals row. Remove it or, if it is a person, give its "
            'group as "Unknown".'
        )


def _names_no_group(coding: Coding, code: int) -> bool:
    return code == coding.blank or reads_like_total(_label(coding, code))
