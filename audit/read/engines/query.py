"""Count a table where it lives, in one query that DuckDB and Spark both run.

Small queries first fetch each column's distinct values, which are cleaned here as any table's
are. The main query then turns values into their codes, combines each person's rows, and counts.
"""

from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import groupby
from operator import add
from typing import Any

import narwhals as nw
import numpy as np

from ...errors import AuditError
from ...settings.model import Settings
from ..cells import cell_texts
from ..roles import Role, check_unknown_codes
from ..values.by_kind import coding_of
from ..values.coding import Coding, Distinct, most_values, too_many_values
from ..values.groups import code_bands
from . import score_grid
from .entries import Coded, Entries
from .query_columns import collect, typed_columns
from .repeated_rows import summable_parts

MOST_ENTRIES = 3_000_000
MOST_PAIRED_SCORES = 40_000_000
_SPARK_BRANCHES = 32
_SUMS = ("rows", "count", "selected", "weight", "weight_squares", "unscored_rows")


def count_in_engine(
    frame: Any, roles: Sequence[Role], settings: Settings, keep: Sequence[float]
) -> Coded:
    """`frame` is a lazy Narwhals frame with a column for each role's key."""
    frame, rows, largest_scores = typed_columns(frame, roles, settings)
    codings, codes = {}, {}
    for role in roles:
        if role.is_coded:
            codings[role], codes[role.key] = _coding(frame, role, settings)
    check_unknown_codes(roles)
    frame = frame.with_columns(**codes) if codes else frame
    if settings.id is not None:
        frame = _by_person(frame, codings, settings, largest_scores)
    else:
        frame = frame.with_columns(rows=nw.lit(1))
    frame = _with_totals(frame, settings)
    scores = len(largest_scores)
    must_stay_exact = scores > 1 or (scores == 1 and settings.task is not None)
    if must_stay_exact and rows > MOST_ENTRIES:
        return Coded(_every_mix(frame, scores), codings)
    if settings.score is None or rows <= MOST_ENTRIES:
        return Coded(_entries(_counted(frame)), codings)
    oriented = frame.with_columns(score=nw.col("score") * float(settings.direction))
    entries, digits = _count_scores(oriented, keep)
    entries["score"] = entries["score"] * settings.direction + 0.0  # adding 0 turns −0 into 0
    return Coded(entries, codings, score_digits=digits)


def _coding(frame: Any, role: Role, settings: Settings) -> tuple[Coding, nw.Expr]:
    column = nw.col(role.key)
    if role.edges:
        coding = code_bands(role)
        edges = [float(np.nextafter(edge, -np.inf)) for edge in role.edges]
        code = score_grid.stepped(column, edges, range(len(edges) + 1))
    else:
        people = nw.len() if settings.count is None else nw.col("count").sum()
        most = most_values(role)
        distinct = frame.group_by(role.key).agg(people.alias("people"))
        # Only a descending sort states its direction. A connection's default may be either.
        found = collect(distinct.sort(role.key, descending=True).head(most + 1)).drop_null()[::-1]
        if len(found) >= most:
            raise too_many_values(role, f"over {most:,} different values")
        counts = found["people"].to_numpy().astype(float)
        coding = coding_of(role, Distinct(cell_texts(found[role.key]), counts), settings)
        pairs = list(zip(found[role.key].to_pylist(), coding.codes, strict=True))
        code = _looked_up(column, pairs, in_spark=not frame.implementation.is_duckdb())
    code = nw.when(column.is_null()).then(coding.blank).otherwise(code)
    return coding, code.cast(nw.Int8 if coding.dtype == np.int8 else nw.Int32)


def _looked_up(column: nw.Expr, pairs: list[tuple[Any, int]], *, in_spark: bool) -> nw.Expr:
    """The code of each value. The pairs come in the engine's own order of values."""
    # Neighbours with one code, such as the days of a month, need only one comparison.
    last = [list(run)[-1] for _, run in groupby(pairs, key=lambda pair: pair[1])]
    if not in_spark or len(last) <= _SPARK_BRANCHES:
        codes = [code for _, code in last] or [0]
        return score_grid.stepped(column, [value for value, _ in last[:-1]], codes)
    # Spark cannot compile a large search, but it hashes sets: one for each bit of the code.
    bits = [2**place for place in range(max(code for _, code in last).bit_length())]
    sets = {bit: [value for value, code in pairs if code & bit] for bit in bits}
    terms = [column.is_in(sets[bit]).cast(nw.Int32) * bit for bit in bits if sets[bit]]
    total: nw.Expr = reduce(add, terms)
    return total


def _by_person(
    frame: Any,
    codings: Mapping[Role, Coding],
    settings: Settings,
    largest_scores: Mapping[str, float],
) -> Any:
    """As `repeated_rows.by_person`, to the last bit."""
    beside: dict[str, nw.Expr] = {}
    combined = {"rows": nw.len()}
    after = {"no_id": nw.col("id").is_null()}
    person = ["id", *(role.key for role in codings if role.splits_people)]
    for role, coding in codings.items():
        code, highest = nw.col(role.key), f"{role.key}_highest"
        beside[highest] = nw.when(code == coding.blank).then(nw.lit(-1, nw.Int8)).otherwise(code)
        combined[highest] = nw.col(highest).max()
        if role.key not in person:
            combined[role.key] = code.min()
    if settings.weight is not None:
        combined |= {"weight": nw.col("weight").max(), "lightest": nw.col("weight").min()}
        after["weights_differ"] = (nw.col("lightest") < nw.col("weight")).fill_null(False)
    kept = {*combined, *person, *after, *largest_scores, "unscored_rows"} - {"id", "lightest"}
    for key, largest in largest_scores.items():
        frame, sums, after[key] = _person_score(frame, key, largest, person, settings.aggregate)
        combined |= sums
    if "score" in largest_scores:
        combined["scored"] = nw.col("score").count()
        after["unscored_rows"] = nw.col("rows") - nw.col("scored")
    frame = frame.with_columns(**beside) if beside else frame
    people = frame.group_by(person).agg(**combined).with_columns(**after)
    return people.select([name for name in people.columns if name in kept])


def _person_score(
    frame: Any, key: str, largest: float, person: list[str], aggregate: str
) -> tuple[Any, dict[str, nw.Expr], nw.Expr]:
    """The frame with working columns, what to take of each person's rows, and then the score."""
    score = nw.col(key)
    low, high, scored, rank = (f"{key}_{name}" for name in ("low", "high", "scored", "rank"))
    if aggregate == "median":  # the engines' own medians round differently
        ranks = {rank: score.rank("ordinal").over(person), scored: score.count().over(person)}
        middle = nw.when((2 * nw.col(rank) - nw.col(scored) - 1).abs() <= 1).then(score)
        frame = frame.with_columns(**ranks).with_columns(middle.alias(f"{key}_middle"))
        bounds = {low: nw.col(f"{key}_middle").min(), high: nw.col(f"{key}_middle").max()}
        return frame, bounds, nw.col(low) / 2.0 + nw.col(high) / 2.0
    bounds = {low: score.min(), high: score.max()}
    if aggregate != "mean":
        return frame, bounds, nw.col(high if aggregate == "max" else low)
    parts = {f"{key}_part_{n}": part for n, part in enumerate(summable_parts(score, largest))}
    sums = {name: nw.col(name).sum() for name in parts} | {scored: score.count()}
    mean = reduce(add, map(nw.col, parts)) / nw.col(scored).cast(nw.Float64)
    mean = nw.when(nw.col(scored) > 0).then(mean.clip(nw.col(low), nw.col(high)))
    return frame.with_columns(**parts), bounds | sums, mean


def _with_totals(frame: Any, settings: Settings) -> Any:
    """Entries with a blank or zero count or weight must not be summed with the others."""
    count, weight = nw.col("count"), nw.col("weight")
    if settings.selected is not None:  # nor may a sum hide a row with too many
        frame = frame.with_columns(has_selected=nw.col("selected") > count)
    if settings.count is None:
        frame = frame.with_columns(count=nw.lit(1))
    else:
        frame = frame.with_columns(has_count=count > 0)
    if settings.weight is None:
        return frame
    return frame.with_columns(
        has_weight=weight > 0, weight=count * weight, weight_squares=count * (weight * weight)
    )


def _keys(frame: Any) -> list[str]:
    return [name for name in frame.columns if name not in _SUMS]


def _counted(frame: Any, before: Any = None) -> Any:
    """Count by the columns that the frame had `before` the grid added its working ones."""
    names = (frame if before is None else before).columns
    sums = {name: nw.col(name).sum().cast(nw.Float64) for name in names if name in _SUMS}
    return frame.group_by([name for name in names if name not in _SUMS]).agg(**sums)


def _entries(counted: Any) -> Entries:
    table = collect(counted)
    entries = {
        name: table[name].to_numpy() for name in table.column_names if not name.startswith("has_")
    }
    for key in ("count", "selected", "weight"):
        if f"has_{key}" in table.column_names:
            entries[key] = np.where(table[f"has_{key}"].is_null().to_numpy(), np.nan, entries[key])
    return entries


def _every_mix(frame: Any, scores: int) -> Entries:
    """No grid: paired models need each person's scores together, and amounts must not move."""
    most = MOST_PAIRED_SCORES // scores
    entries = _entries(_counted(frame).head(most + 1))
    if len(entries["score"]) > most:
        raise AuditError(
            f"With {scores} scores or amounts that must stay exact, at most {most:,} people can "
            "differ in them. Round them, or audit a random sample."
        )
    return entries


def _count_scores(frame: Any, keep: Sequence[float]) -> tuple[Entries, int | None]:
    """Exact scores if they are few enough, or else the finest grid that is."""
    score = nw.col("score")
    buckets = collect(
        frame.with_columns(bucket=score_grid.bucket())
        .group_by(*(name for name in _keys(frame) if name != "score"), "bucket")
        .agg(low=score.min(), high=score.max(), entries=nw.len())
    )
    low, high, sizes = (buckets[name].to_numpy() for name in ("low", "high", "entries"))
    for digits in (None, *range(score_grid.MOST_DIGITS, score_grid.FEWEST_DIGITS - 1, -1)):
        if (expected := score_grid.most_points(low, high, sizes, digits)) <= MOST_ENTRIES:
            break
    if digits is None:
        return _entries(_counted(frame)), None
    entries = _entries(_counted(score_grid.raised(frame, digits, keep), frame))
    # A grid left mostly empty points to few distinct scores, such as a tree's or a scorecard's.
    if len(entries["score"]) < expected / 3:
        exact = _entries(_counted(frame).head(MOST_ENTRIES + 1))
        if len(exact["score"]) <= MOST_ENTRIES:
            return exact, None
    return entries, digits
