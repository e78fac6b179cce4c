"""Each step's pass rate among those who reached it, and the rate from end to end."""

from collections.abc import Iterator

import numpy as np

from ...metrics.cells import PEOPLE, SQUARES, WEIGHT
from ...people import FAILED, NO_RESULT, PASSED, WITHDREW, Grouping
from ...study.parts import Parts, compared
from ...study.study import Study
from ...tally.funnel import Funnel
from .rows import Rows, StageRate


def measure(study: Study) -> Rows:
    funnel = study.tally.funnel
    if funnel is None or study.brief:
        return Rows()
    rows = _measured(study, funnel, [None, *funnel.groups.values()], None)
    if (apart := (study.by_stratum or study).tally.funnel) and apart.stratum:
        # An intersection at one step of one job is a handful of people.
        columns = (apart.groups[name] for name in study.settings.group)
        rows += _measured(study, apart, [None, *columns], apart.stratum)
    return Rows(stages=rows)


def _measured(
    study: Study, funnel: Funnel, attributes: list[Grouping | None], stratum: Grouping | None
) -> list[StageRate]:
    tables = [_parts(funnel, by, stratum) for by in attributes]
    figures = zip(tables, compared(study, tables), strict=True)
    return [row for table, own in figures for row in _rows(study, funnel, table, own)]


def _parts(funnel: Funnel, by: Grouping | None, stratum: Grouping | None) -> Parts:
    """A part is a step. Those of each stratum follow those of all together."""
    reached = funnel.results <= NO_RESULT
    if stratum:
        reached &= (stratum.codes < len(stratum.labels))[:, None]
    mix, step = np.nonzero(reached)
    results, mass = funnel.results[mix, step], funnel.mass[mix]
    stopped = np.isin(funnel.results[:, :-1], (FAILED, WITHDREW)).any(axis=1)
    excepted = (
        np.asarray(stopped)[mix] & (results == PASSED) & (step == funnel.results.shape[1] - 1)
    )
    return Parts.of(
        by.name if by else None,
        by.labels if by else [None],
        by.codes[mix] if by else np.zeros_like(mix),
        step + (1 + stratum.codes[mix]) * funnel.results.shape[1] if stratum else step,
        np.stack([mass * (results == own)[:, None] for own in (FAILED, PASSED)], axis=1),
        mass[:, [PEOPLE]] * np.column_stack([results >= WITHDREW, excepted]),
    )


def _rows(
    study: Study, funnel: Funnel, table: Parts, figures: list[dict[str, object]]
) -> Iterator[StageRate]:
    stages = [*study.settings.stage, None]
    strata = [None, *(funnel.stratum.labels if funnel.stratum else ())]
    masses = table.mass.swapaxes(1, 2).tolist()
    for part, mass, left, own in zip(table.part, masses, table.summed, figures, strict=True):
        if study.tally.weighted or study.tally.clustered:
            own |= {"weights": mass[WEIGHT], "weight_squares": mass[SQUARES]}
        stratum, stage = divmod(part, len(stages))
        counts = {
            "entered": sum(mass[PEOPLE]),
            "passed": mass[PEOPLE][1],
            "withdrew": left[0],
            "exceptions": left[1],
        }
        yield StageRate.model_validate(
            own | counts | {"stage": stages[stage], "stratum": strata[stratum]}
        )
