"""Each stratum's verdict, to stand beside its figures."""

from typing import Any

from ...record import Lookup, Record
from ...verdicts.parts import verdicts_by_part


def strata(record: Record) -> list[dict[str, Any]]:
    verdicts = verdicts_by_part(Lookup(record))
    return [
        {"check": verdicts.get((row.strategy, row.attribute, row.stratum, None))}
        for row in record.strata
    ]


TABLES = {"strata": strata}
