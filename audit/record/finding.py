"""What the figures show, in words and with a stable code."""

from typing import Literal

from ..rows import Many, Part

Status = Literal["pass", "fail", "inconclusive", "not_assessable", "note"]

# What kind of thing a finding is to its reader, the most pressing first.
Severity = Literal[
    "voiding",  # the other figures mean little until this is mended
    "asked",  # the answer to a question that the user put, such as which model to use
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


TERMINAL = "terminal"  # the section of a finding that is for the auditor, and in no document
_VERDICT = (
    "code", "status", "strategy", "attribute", "stratum", "stage", "metric", "headline", "section",
    "check", "disparity", "severity",
)  # fmt: skip


class Side(Part):
    """One of the two groups of a gap."""

    group: str
    value: float
    low: float
    high: float
    people: int | None  # whom the value is a share of, where it is a plain one


class PartVerdict(Part):
    """What a finding on many strata or steps says of one of them."""

    stratum: str | None = None
    stage: str | None = None
    group: str | None = None  # the one that is worst off there
    status: Status


class Finding(Part):
    code: str
    status: Status
    strategy: str | None = None
    attribute: str | None = None
    stratum: str | None = None  # the value of --within that it is about
    stage: str | None = None  # and the column of --stage
    harmed: str | None = None  # the group that is worse off, where one can be named
    metric: str | None = None
    headline: str
    message: str
    brief: str | None = None  # for page one, in place of the message
    step: str | None = None  # what to do about it
    hint: str | None = None  # the options to give; documents name none
    pair: Many[Side] = []  # of a gap: the group that it is about, then the other
    parts: Many[PartVerdict] = []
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

    @property
    def of_a_part(self) -> bool:
        return self.stratum is not None or self.stage is not None

    def without_figures(self, message: str, **changes: object) -> "Finding":
        """Its verdict alone. Whatever is not named here is left behind."""
        return Finding(
            message=message, **{name: getattr(self, name) for name in _VERDICT}
        ).model_copy(update=changes)
