"""The short summary that `history` and `compare` print."""

from ...periods.findings import steps_of
from ...record.over_time import History
from ...words import counted, printable
from ..terminal import advice, finding_lines

HYPOTHETICAL = "The rule is hypothetical, so this is no verdict on the system."


def summary(history: History) -> str:
    periods = history.periods
    if history.kind == "comparison":
        lines = [
            f"{p.label}: {counted(p.people, *p.units)}, {p.strategy}, {p.rule}" for p in periods
        ]
    else:
        span = " to ".join(dict.fromkeys(periods[end].label for end in (0, -1)))
        lines = [f"{counted(len(periods), 'period', 'periods')}, {span}: {history.strategy}."]
    lines += [HYPOTHETICAL] * history.hypothetical
    lines += ["", *finding_lines(finding for finding in history.findings if finding.rank)]
    lines += advice(steps_of(history), history.findings)
    return "\n".join(map(printable, lines))
