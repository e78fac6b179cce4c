"""Each model's score and decision for each person, which a comparison in pairs needs."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Bools, Floats
from ..fit import Cut, Rule
from ..metrics.cells import WEIGHT
from ..settings.models import Model
from ..settings.options import Options
from ..tally import Scores, Tally
from ..words import SYMBOLS


@dataclass(frozen=True)
class Candidate:
    model: Model
    score: Floats | None  # oriented
    flags: Bools
    rule: (
        str | None
    )  # as printed; None for the lead rule, or where it only matches that one's share


def candidates_of(tally: Tally, settings: Options, lead: Rule) -> list[Candidate]:
    """The model in use first. A score with no cut-off flags as many people as that one does."""
    rows = tally.rows
    if rows is None or not settings.challengers:
        return []
    people = rows.people
    found: list[Candidate] = []
    columns: dict[Any, Any] = {settings.score: people.score, settings.decision: people.decision}
    columns |= people.further
    for model in settings.models:
        stated = settings.cutoff_of(model)
        score: Any = columns[model.score] if model.score else None
        score = -score if score is not None and settings.direction_of(model) < 0 else score
        rule = None
        if not found:
            by_cut = score is not None and lead.overall
            flags = score > lead.segment_bounds(tally)[rows.segment] if by_cut else people.decision
        elif score is None or model.decision:
            flags, rule = columns[model.decision], "as recorded"
        elif stated:
            flags = score > Cut.stated(*stated).bound
            rule = f"score {SYMBOLS[stated.operator]} {stated.threshold:.15g}"
        else:
            share = np.divide(lead.flagged(tally)[:, WEIGHT].sum(), tally.mass[:, WEIGHT].sum())
            flags = score > Cut.flagging(share, Scores.of(score.copy(), rows.mass)).bound
        assert flags is not None
        found.append(Candidate(model, score, flags, rule))
    return found
