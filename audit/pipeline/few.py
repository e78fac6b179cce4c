"""The few people whom a published audit leaves out, as rows of the table."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools
from ..people import People
from ..record import Lookup, Record
from ..withhold.handful import handful
from ..words import UNKNOWN


@dataclass(frozen=True)
class Few:
    kinds: list[dict[str, str]]  # a group in each column
    periods: list[str]

    @classmethod
    def of(cls, record: Record, dated: People | None, below: int) -> "Few":
        """Those of tiny groups, then any few who have no date or are in tiny periods."""
        audit, below = Lookup(record), record.data.rows_for(below)
        mixes = sorted(handful(audit, below))
        few = cls([dict(zip(audit.columns, mix, strict=True)) for mix in mixes], [])
        if dated is None or dated.recurs:
            return few
        rest = few.taken_from(dated)
        assert rest.period is not None
        labels = [*rest.period.labels, UNKNOWN]
        sizes = np.bincount(rest.period.codes, rest.count, len(labels))
        stray = (sizes > 0) & (sizes < below)
        if sizes[stray].sum() < below <= sizes[~stray].sum() and sizes[-1] < below:
            return replace(few, periods=[labels[code] for code in np.flatnonzero(stray)])
        return few

    def __bool__(self) -> bool:
        return bool(self.kinds or self.periods)

    def taken_from(self, people: People) -> People:
        gone: Bools = people.of_kinds(self.kinds)
        if people.period:
            gone |= np.isin([*people.period.labels, UNKNOWN], self.periods)[people.period.codes]
        count = gone.sum() if people.count is None else people.count[gone].sum()
        return replace(people.take(~gone), data=people.data.less(round(count)))
