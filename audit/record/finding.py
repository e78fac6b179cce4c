"""What the figures show, in words and with a stable code."""

from typing import Literal

from ..rows import Many, Part

Status = Literal["pass", "fail", "inconclusive", "not_assessable", "note"]

# What kind of thing a finding is to its reader, the most pressing first.
Severity = Literal[
    "voiding",  # the other figures mean little until this is mended
    "primary",  # a clear gap in the metric that the user named
    "harm",  # a clear and material gap in how a named group fares
    "gap",  # any other clear gap
    "explained",  # a clear gap that others account for, as an intersection's parts can
    "doubt",  # below four-fifths, and significant on its own but not among all the comparisons
    "no_gap",
    "unproven",  # below four-fifths, but it could be chance
    "context",  # it changes how the first finding reads
    "limit",  # it limits what the audit can say
    "choice",  # what another rule would do
    "detail",  # it only fills a short page
]


class Finding(Part):
    code: str
    status: Status
    strategy: str | None = None
    attribute: str | None = None
    stratum: str | None = None  # the value of --within that it is about
    harmed: str | None = None  # the group that is worse off, where one can be named
    metric: str | None = None
    headline: str
    message: str
    section: str
    groups: Many[str] = []  # those whose figures the message gives
    below: Many[str] = []  # the sizeable groups that it finds below four-fifths
    not_judged: Many[str] = []  # of a check: the groups that a pass does not rest on
    check: bool = False  # --gate decides on it
    disparity: bool = False  # it claims that groups differ
    size: float | None = None  # of a gap: the least Cohen's h that the data vouches for
    severity: Severity | None = None  # None: never on page one
    priority: int = 0  # from its severity and size; the higher, the more pressing
    rank: int | None = None  # its place on page one
