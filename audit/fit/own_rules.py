"""Fit a user's own strategy: arrays in, thresholds out."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..metrics.cells import NOT_KNOWN, PEOPLE, WEIGHT
from ..settings import values
from ..settings.own import OwnStrategy
from ..words import UNKNOWN, listed
from .problem import Problem
from .rule import CannotFit, Cut, Rule

MOST_ROWS = 20_000_000


def own_rule(own: OwnStrategy, problem: Problem) -> Rule:
    assert own.function
    if "outcome" in own.takes:
        problem.require_outcomes()
    arguments = _arguments(own, problem)
    try:
        found = own.function(**arguments)
    except Exception as error:
        raise CannotFit(f"failed with {error!r}") from error
    if not isinstance(found, Mapping):
        return Rule(_cut(found, problem))
    groups, cuts = problem.groups, {name: _cut(each, problem) for name, each in found.items()}
    overall = {cuts.pop(name) for name in (None, UNKNOWN) if name in cuts}
    if len(overall) != 1:
        raise CannotFit("must give one threshold for everyone else, under the key None")
    codes = {name: groups.code_of(str(name)) for name in cuts}
    if strays := [str(name) for name, code in codes.items() if code is None]:
        raise CannotFit(
            f'gave a threshold for "{strays[0]}", but the groups of "{groups.name}" are '
            f"{listed(groups.labels, 12)}"
        )
    by_group = {groups.labels[code or 0]: cuts[name] for name, code in codes.items()}
    return Rule(overall.pop(), groups.name if by_group else None, by_group)


def _arguments(own: OwnStrategy, problem: Problem) -> dict[str, Any]:
    """A row a person, so that an unweighted quantile is right too, while memory allows."""
    tally, groups = problem.tally, problem.groups
    used = np.flatnonzero((tally.outcome != NOT_KNOWN) | ("outcome" not in own.takes))
    parts = [tally.scores[segment].distinct() for segment in used]
    mass = np.concatenate([part.mass for part in parts if part.mass is not None])
    people = mass[:, PEOPLE].astype(int)
    repeats = people if people.sum() <= MOST_ROWS else np.ones_like(people)
    segments = np.repeat(used, [len(part.values) for part in parts])
    columns = {
        "score": np.concatenate([part.values for part in parts]) * tally.direction,
        "outcome": tally.outcome[segments].astype(int),
        "group": np.array([*groups.labels, UNKNOWN], object)[groups.codes[segments]],
        "sample_weight": mass[:, WEIGHT] / repeats,
    }
    return {name: columns[name].repeat(repeats) for name in own.takes}


def _cut(given: Any, problem: Problem) -> Cut:
    side = ">" if problem.tally.direction > 0 else "<"
    try:
        # Single precision would print as another number than the one that it compares as.
        stated = values.cutoff(given if isinstance(given, str) else float(given), f"{side}=")
    except (ValueError, TypeError):
        stated = None
    if stated is None or not stated.operator.startswith(side):
        raise CannotFit(
            f'must give a finite number, a rule such as "{side}0.5", or a dict of those by group, '
            f"but gave {given!r:.60}"
        )
    return Cut.stated(*stated)
