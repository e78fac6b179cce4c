"""Each model's score and decision for each person, which a comparison in pairs needs."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Bools, Floats
from ..errors import AuditError
from ..fit import Cut, Rule
from ..metrics.cells import NO, NOT_KNOWN, WEIGHT, YES
from ..settings.models import Model
from ..settings.options import Options
from ..tally import Scores, Tally
from ..words import SYMBOLS


@dataclass(frozen=True)
class Candidate:
    model: Model
    score: Floats | None  # oriented
    flags: Bools
    rule: str | None  # as printed; None for the lead rule, or where it only matches its share
    scored: Bools | None = None  # None: everyone

    def among(self, kept: Bools | None) -> "Candidate":
        if kept is None:
            return self
        score = None if self.score is None else self.score[kept]
        return Candidate(self.model, score, self.flags[kept], self.rule)


def flags_under(rule: Rule, tally: Tally) -> Bools:
    """For each of the people whom the tally keeps."""
    assert tally.rows is not None
    people = tally.rows.people
    if people.score is None or not rule.overall:
        assert people.decision is not None
        return people.decision
    return np.asarray(
        people.score * tally.direction > rule.segment_bounds(tally)[tally.rows.segment]
    )


def candidates_of(tally: Tally, settings: Options, lead: Rule) -> list[Candidate]:
    """The model in use first. A score with no cut-off flags as many people as that one does."""
    rows = tally.rows
    if rows is None or not settings.challengers:
        return []
    people = rows.people
    found: list[Candidate] = []
    recorded = (
        None if people.decision is None else np.where(people.decision, YES, NO).astype(np.int8)
    )
    columns: dict[Any, Any] = {settings.score: people.score, settings.decision: recorded}
    columns |= people.further
    for model in settings.models:
        stated = settings.cutoff_of(model)
        score: Any = columns[model.score] if model.score and not settings.task else None
        score = -score if score is not None and settings.direction_of(model) < 0 else score
        rule = None
        scored = _scored(model, columns) if found else None
        if not found:
            flags = flags_under(lead, tally)
        elif settings.task == "regression":
            flags = found[0].flags
        elif score is None or model.decision:
            flags, rule = columns[model.decision] == YES, "as recorded"
        elif stated:
            flags = score > Cut.stated(*stated).bound
            rule = f"score {SYMBOLS[stated.operator]} {stated.threshold:.15g}"
        else:
            own, today = rows.among(scored), found[0].among(scored).flags
            share = np.average(today, weights=None if own.mass is None else own.mass[:, WEIGHT])
            scores = Scores.of(score.copy() if scored is None else score[scored], own.mass)
            flags = score > Cut.flagging(share, scores).bound
        assert flags is not None
        found.append(Candidate(model, score, flags, rule, scored))
    return found


def _scored(model: Model, columns: dict[Any, Any]) -> Bools | None:
    blanks = [np.isnan(columns[model.score])] if model.score else []
    blanks += [columns[model.decision] == NOT_KNOWN] if model.decision else []
    blank = np.logical_or.reduce(blanks)
    if blank.all():
        raise AuditError(
            f'The challenger "{model.name}" has no result for anyone whom the first model has. '
            "To set audits of different people side by side, use compare."
        )
    return ~blank if blank.any() else None
