"""For `apply`: each row's score and groups, and the whole table that they came from."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Floats
from ..errors import AuditError
from ..people import Grouping
from ..settings.model import Settings
from ..settings.roles import ROLES
from .cells import Column, Table, shown
from .derived import with_ethnicity
from .engines.entries import Coded, no_rows
from .engines.memory import Gatherer, typed_batches
from .engines.repeated_rows import by_person, number_people, settle
from .formats.frames import is_remote, library_of, open_frame
from .formats.json_records import open_json
from .formats.paths import File, find_files, reading
from .ledger import grouping_of
from .prepare import Preparation
from .prepare.in_memory import prepared
from .reader import reading_frame
from .roles import roles_of
from .values.coding import tallied


def read_for_decisions(
    source: object, settings: Settings
) -> tuple[Any, Floats, tuple[Grouping, ...]]:
    """The table as a pandas frame, then what `scores_and_groups` gives."""
    score, groupings = scores_and_groups(source, settings)
    if library_of(source, "DataFrame") == "pandas":
        return source, score, groupings
    if isinstance(source, str | os.PathLike):
        file = one_file(Path(source))
        with reading(file.path):
            return _as_pandas(whole_table(file, settings)), score, groupings
    with reading_frame():
        return _as_pandas(open_frame(source)), score, groupings


def scores_and_groups(source: object, settings: Settings) -> tuple[Floats, tuple[Grouping, ...]]:
    """One entry a row, with NaN for no score. Under --id, each row has its person's values."""
    settings = _for_rules(settings)
    if settings.score is None:
        raise AuditError("A rule is applied to scores. Name their column with --score.")
    if is_remote(source):
        raise AuditError(
            "A rule is applied to a file, a pandas or Polars frame or an Arrow table. In DuckDB or "
            "Spark, compare the score with the rule's thresholds in the query."
        )
    if isinstance(source, str | os.PathLike):
        file = one_file(Path(source))
        with reading(file.path):
            return _by_row(file.open(settings, _wanted(settings)), settings)
    with reading_frame():
        return _by_row(open_frame(source), settings)


def one_file(path: Path) -> File:
    name, files = find_files(path)
    if len(files) > 1:
        raise AuditError(
            f"{shown(name)} holds {len(files):,} files. Apply the rule to one at a time."
        )
    return File(files[0].path, {})


def _for_rules(settings: Settings) -> Settings:
    """Without the columns that a rule does not need, and a new table may lack."""
    return settings.model_copy(
        update={
            option: type(settings).model_fields[option].default
            for option in (*ROLES, "challengers")
            if option not in ROLES or not ROLES[option].for_rules
        }
    )


def _wanted(settings: Settings) -> list[str]:
    return [role.column for role in roles_of(settings)]


def whole_table(file: File, settings: Settings) -> Table:
    settings = _for_rules(settings)
    if file.is_json:
        return open_json(file.path, settings, [], every_key=True)
    return file.open(settings, _wanted(settings))


def _by_row(table: Table, settings: Settings) -> tuple[Floats, tuple[Grouping, ...]]:
    roles = roles_of(settings)
    gatherer = Gatherer(roles, settings)
    table = prepared(table, Preparation(settings, roles, strict=False))
    for batch in typed_batches(table, roles, settings):
        gatherer.add(batch)
    if not gatherer.rows:
        raise no_rows()
    rows, codings = gatherer.by_row()
    if "id" in rows:
        person, people = number_people(rows.pop("id"))
        entries = by_person(rows, person, people, roles, codings, settings.aggregate)
        settle(entries, codings)
        # A row with no id stands for itself.
        rows = {key: np.where(person < people, entries[key][person], rows[key]) for key in rows}
    if settings.ethnicity:
        with_ethnicity(Coded(rows, codings), settings)
    groupings = []
    for role, coding in codings.items():
        if role.option != "group":
            continue
        present = tallied(rows[role.key], coding.blank + 1)[: len(coding.labels)] > 0
        groupings.append(grouping_of(role, coding, rows[role.key], present))
    return rows["score"], tuple(groupings)


def _as_pandas(table: Table) -> Any:
    import pandas as pd

    def series(column: Column) -> Any:
        return pd.Series(column) if isinstance(column, list) else column.to_pandas()

    frames = [
        pd.concat(map(series, batch.columns), axis=1, ignore_index=True)
        for batch in table.batches(range(len(table.names)))
        if len(batch.columns[0])
    ]
    return pd.concat(frames, ignore_index=True).set_axis(table.names, axis=1)
