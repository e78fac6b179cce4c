"""Measure a record's groups again from its counts, without some of the people."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..arrays import Codes, Floats
from ..fit import Problem, Rule
from ..metrics.cells import FURTHER, PEOPLE
from ..people import Grouping
from ..record import Lookup, Record
from ..record.counts import cells_of, with_further
from ..rows import Counts
from ..study.figures import brief_record
from ..study.study import Study
from ..tally import Scores, Tally
from ..tally.build import cross
from ..verdicts.standard import with_categories
from ..words import UNKNOWN
from .mixes import Mix, stored_counts


@dataclass(frozen=True)
class _Counted(Study):
    """There are no scores to apply the rules to, only what they decided."""

    were_flagged: dict[str, Floats] = field(default_factory=dict)

    @cached_property
    def flagged(self) -> dict[str, Floats]:
        return self.were_flagged


def recounted(audit: Lookup, without: Collection[Mix], strategies: Sequence[str]) -> Record:
    """Only what follows from counts by group."""
    whole = audit.record
    counts = {mix: own for mix, own in stored_counts(audit).items() if mix not in without}
    # A segment for each mix and outcome, not flagged and flagged.
    cells = {
        name: cells_of([own[name] for own in counts.values()]).reshape(-1, 2, 3)
        for name in strategies
    }
    mass = cells[audit.lead].sum(axis=1)
    present = np.flatnonzero(mass[:, PEOPLE])
    of_mix, outcome = np.divmod(present, 3)
    columns = {}
    for column, members in zip(audit.columns, zip(*counts, strict=True), strict=True):
        held = set(members)
        labels = [g.group or "" for g in audit.known_groups(column) if g.group in held]
        code = {label: place for place, label in enumerate([*labels, UNKNOWN])}
        codes = np.array([code[member] for member in members])
        columns[column] = Grouping(column, tuple(labels), codes[of_mix])
    tally = Tally(
        scores=tuple(Scores(np.zeros(1), own[None]) for own in mass[present]),
        outcome=outcome,
        decision=None,
        attributes={a.name: cross([columns[c] for c in a.columns]) for a in whole.attributes},
        stratum=None,
        direction=1,
        has_scores=False,
        probabilities=False,
        weighted=whole.scale.weighted,
        grid_digits=None,
        clustered=bool(whole.data.persons),
        further=_further(audit, [own[audit.lead] for own in counts.values()], of_mix),
    )
    study = _Counted(
        Problem(tally, whole.settings),
        dict.fromkeys(strategies, Rule(None)),
        whole.foremost_metric,
        among=list(audit.strategies),
        definitions=audit.definitions,
        were_flagged={name: own[present, 1] for name, own in cells.items()},
    )
    data = whole.data.less(whole.data.people - round(mass[:, PEOPLE].sum()))
    record = with_categories(brief_record(study, whole, data))
    partly_known = [row for row in whole.partly_known if tuple(row.members) not in without]
    return record.model_copy(update={"partly_known": partly_known})


def _further(audit: Lookup, rows: Sequence[Counts], of_mix: Codes) -> Floats | None:
    """They are stored by mix, so they go to the first of its segments."""
    if not audit.settings.has_further_cells:
        return None
    is_first = np.diff(of_mix, prepend=-1) > 0
    return np.asarray(with_further(rows)[of_mix, FURTHER:] * is_first[:, None, None])
