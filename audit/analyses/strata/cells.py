"""The counts of each group in each stratum."""

import numpy as np

from ...arrays import Codes, Floats
from ...metrics import rates
from ...metrics.cells import PEOPLE
from ...people import Grouping
from ...study.study import Study
from ...tally import Attribute


def cells_in(
    study: Study, strategy: str, attribute: Attribute, stratum: Grouping, *, of_any: bool = False
) -> tuple[Codes, Codes, Floats, Floats | None]:
    """The group, the stratum, the counts and any further cells of each known mix with people."""
    strata = len(stratum.labels) + 1
    present, codes = np.unique(attribute.codes * strata + stratum.codes, return_inverse=True)
    mixes = Grouping("", ("",) * len(present), codes)
    counts = study.count(strategy, mixes)[:-1]
    further = study.further(strategy, mixes, of_any=of_any)
    groups, places = np.divmod(present, strata)
    known = (groups < len(attribute.labels)) & (places < len(stratum.labels))
    known &= rates.total(counts, mass=PEOPLE) > 0
    return (
        groups[known],
        places[known],
        counts[known],
        None if further is None else further[:-1][known],
    )
