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
    tables = [_parts(funnel, by, None) for by in (None, *funnel.groups.values())]
    if funnel.stratum:  # an intersection at one step of one job is a handful of people
        columns = (funnel.groups[name] for name in study.settings.group)
        tables += [_parts(funnel, by, funnel.stratum) for by in (None, *columns)]
    figures = compared(study, tables)
    return Rows(
        stages=[
            row for each in zip(tables, figures, strict=True) for row in _rows(study, funnel, *each)
        ]
    )


def _parts(funnel: Funnel, by: Grouping | None, stratum: Grouping | None) -> Parts:
    """A part is a step. Those of each stratum follow those of all together."""
    reached = funnel.results <= NO_RESULT
    if stratum:
        reached &= (stratum.codes < len(stratum.labels))[:, None]
    mix, step = np.nonzero(reached)
    results, mass = funnel.results[mix, step], funnel.mass[mix]
    return Parts.of(
        by.name if by else None,
        by.labels if by else [None],
        by.codes[mix] if by else np.zeros_like(mix),
        step + (1 + stratum.codes[mix]) * funnel.results.shape[1] if stratum else step,
        np.stack([mass * (results == own)[:, None] for own in (FAILED, PASSED)], axis=1),
        mass[:, PEOPLE] * (results >= WITHDREW),
    )


def _rows(
    study: Study, funnel: Funnel, table: Parts, figures: list[dict[str, object]]
) -> Iterator[StageRate]:
    stages = [*study.settings.stage, None]
    strata = [None, *(funnel.stratum.labels if funnel.stratum else ())]
    masses = table.mass.swapaxes(1, 2).tolist()
    for part, mass, left, own in zip(table.part, masses, table.summed, figures, strict=True):
        if study.tally.weighted:
            own |= {"weights": mass[WEIGHT], "weight_squares": mass[SQUARES]}
        stratum, stage = divmod(part, len(stages))
        counts = {"entered": sum(mass[PEOPLE]), "passed": mass[PEOPLE][1], "withdrew": left}
        yield StageRate.model_validate(
            own | counts | {"stage": stages[stage], "stratum": strata[stratum]}
        )
