"""Prepare a table in DuckDB or Spark. Its values are judged here, as those in memory are."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import narwhals as nw
import pyarrow.parquet

from ...errors import AuditError
from ..cells import cell_texts, sql_path
from ..roles import not_plain
from .joined import Joined, as_key
from .rules import ValueRules
from .steps import Preparation

KEY, _MATCHED = "own_key", "matched"
_MOST_VALUES = 20_000


def with_joined(frame: Any, joined: Joined, taken: dict[str, int], folder: Path) -> Any:
    """`taken` gives the new columns' names, and their places among the joined ones."""
    key = as_key(nw.col(KEY), frame.collect_schema()[KEY], loose=joined.loose)
    native = frame.with_columns(key.alias(KEY)).to_native()
    sources = {name: f"j{at}" for name, at in taken.items()} | {_MATCHED: "key"}
    if frame.implementation.is_duckdb():
        # A file needs no table or view on the user's connection.
        pyarrow.parquet.write_table(joined.in_text, path := folder / "joined.parquet")
        theirs = f"read_parquet({sql_path(path)}, hive_partitioning = false)"
        native = native.project(f"*, (SELECT j FROM {theirs} j WHERE j.key = {KEY}) AS found")
        picks = ", ".join(f'found.{source} AS "{name}"' for name, source in sources.items())
        return nw.from_native(native.project(f"* EXCLUDE (found), {picks}"))
    schema = ", ".join(f"{name} string" for name in joined.in_text.column_names)
    rows = list(zip(*joined.in_text.to_pydict().values(), strict=True))
    other = native.sparkSession.createDataFrame(rows, schema)
    both = native.join(other, native[KEY] == other["key"], "left")
    added = (other[source].alias(name) for name, source in sources.items())
    return nw.from_native(both.select(*native.columns, *added))


def prepared(frame: Any, steps: Preparation, copies: dict[str, list[str]]) -> Any:
    """`copies` gives, for the key of each column with rules, the roles that read it."""
    stays, schema = {}, frame.collect_schema()
    new_names: dict[str, nw.Expr] = {}
    for rules in steps.rules:
        key = rules.role.key
        if schema[key].is_nested():
            raise not_plain(rules.role)
        text = _as_text(nw.col(key), schema[key])
        stays[key], renamed = _judged(frame, rules, text)
        new_names |= dict.fromkeys(copies[key] if rules.new_names else [], renamed)
    flags = {f"stays_{rules.role.key}": stays[rules.role.key] for rules in steps.rules}
    flags[_MATCHED] = ~nw.col(_MATCHED).is_null() if steps.joined else nw.lit(True)
    frame = frame.with_columns(**flags)
    counted = frame.group_by(list(flags)).agg(rows=nw.len()).collect(backend="pyarrow")
    for *kept, matched, rows in counted.iter_rows():
        steps.matched |= matched
        if all(kept):
            steps.kept += rows
            steps.unmatched += rows * (not matched)
        else:
            steps.dropped[steps.rules[kept.index(False)].reason] += rows
    steps.check()
    if steps.rules:
        frame = frame.filter(*map(nw.col, list(flags)[:-1]))
    return frame.with_columns(**new_names) if new_names else frame


def _as_text(column: nw.Expr, dtype: Any) -> nw.Expr:
    """As `cell_text` spells a typed cell."""
    if dtype == nw.Boolean:
        return (
            column.cast(nw.String)
            .str.replace_all("true", "True")
            .str.replace_all("false", "False")
            .fill_null("")
        )
    if dtype.is_numeric():
        column = as_key(column, dtype, loose=False).str.replace_all(r"\.0+$", "")
    text = column.cast(nw.String)
    return (text.str.replace_all(" 00:00:00$", "") if dtype.is_temporal() else text).fill_null("")


def _judged(frame: Any, rules: ValueRules, text: nw.Expr) -> tuple[nw.Expr, nw.Expr]:
    """Whether a row stays, and its value under the new names."""
    found = frame.select(value=text).unique().head(_MOST_VALUES + 1).collect(backend="pyarrow")
    if len(found) > _MOST_VALUES:
        raise AuditError(
            f"{rules.role.title} has over {_MOST_VALUES:,} different values. Filter or recode it "
            "in the query."
        )
    by_verdict, by_name = defaultdict(list), defaultdict(list)
    for value in cell_texts(found.to_native()["value"]):
        new, stays = rules.judge(value, {})
        by_verdict[stays].append(value)
        if new is not None:
            by_name[new].append(value)
    fewer = min((True, False), key=lambda verdict: len(by_verdict[verdict]))
    among = text.is_in(by_verdict[fewer]) if by_verdict[fewer] else text.is_null()
    names = [nw.when(text.is_in(values)).then(nw.lit(new)) for new, values in by_name.items()]
    return among if fewer else ~among, nw.coalesce(*names, text) if names else text
