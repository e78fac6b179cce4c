"""The record: everything that a report says, and no rows or ids."""

import datetime
from typing import TYPE_CHECKING, Annotated, Final, Literal

from pydantic import Field, create_model

from .. import catalogue
from ..analyses.amounts import rows as amounts
from ..analyses.benefit import rows as benefit
from ..analyses.categories import rows as categories
from ..analyses.checks import rows as checks
from ..analyses.classes import rows as classes
from ..analyses.controls import rows as controls
from ..analyses.models import rows as models
from ..analyses.probable import rows as probable
from ..analyses.results import rows as results
from ..analyses.scores import rows as scores
from ..analyses.selection import rows as selection
from ..analyses.stages import rows as stages
from ..analyses.strata import rows as strata
from ..analyses.subgroups import rows as subgroups
from ..analyses.tiers import rows as tiers
from ..analyses.tradeoffs import rows as tradeoffs
from ..rows import Counts, Group, Many, MixCounts, Part
from ..settings.stored import StoredSettings
from ..vocabulary import Vocabulary
from .data import Data
from .finding import Finding as Finding
from .finding import Status as Status
from .over_time import OverTime
from .withheld import Withheld

FORMAT_VERSION: Final = 2


class Scale(Part):
    """What kind of table was audited."""

    has_scores: bool
    has_outcomes: bool
    probabilities: bool
    calibrated: bool  # thresholds at a prevalence went through a calibration
    lower_is_positive: bool
    weighted: bool


class AttributeColumns(Part):
    name: str
    columns: Many[str]


class StrategyRun(Part):
    name: str
    label: str
    summary: str
    searched: bool
    basis: Literal["stated", "in-sample", "fitted elsewhere", "frozen"]


class NotRun(Part):
    strategy: str
    reason: str
    searched: bool  # it ran, and found no rule


class Threshold(Part):
    strategy: str
    attribute: str | None
    group: str | None  # None: everyone who has no threshold of their own
    operator: Literal[">", ">=", "<", "<="]
    threshold: float  # on the user's own scale
    printed: str  # with enough digits to give the same decisions on this data
    target: float | None = None
    shrinkage: float | None = None


class Provenance(Part):
    versions: dict[str, str]
    command: str
    inputs: dict[str, str] = {}  # the SHA-256 of each further input, by its option


class _Opening(Part):
    format_version: Literal[2]
    made_in_format: Literal[1, 2] = 2  # an earlier one's verdicts came from an earlier method
    date: datetime.date
    settings: StoredSettings
    words: Vocabulary = Vocabulary()
    provenance: Provenance
    logo: Annotated[str, Field(pattern=r"^data:image/[a-z+]+;base64,[\w+/=]+$")] | None = None
    data: Data
    scale: Scale
    attributes: Many[AttributeColumns]
    vary_by: str
    foremost_metric: str | None = None  # the one that got most of the error allowance
    groups: Many[Group]
    strategies: Annotated[Many[StrategyRun], Field(min_length=1)]  # the first leads the report
    not_run: Many[NotRun] = []
    rules: Many[Threshold]
    counts: Many[Counts]
    partly_known: Many[MixCounts] = []  # they make up the full intersection's unknown row
    row_counts: Many[Counts] = []  # under --id, the lead rule on each row, where that can differ


if TYPE_CHECKING:  # so that editors know the rows of the built-in analyses

    class _Analyses(
        amounts.Rows,
        benefit.Rows,
        classes.Rows,
        tiers.Rows,
        categories.Rows,
        checks.Rows,
        controls.Rows,
        models.Rows,
        probable.Rows,
        selection.Rows,
        stages.Rows,
        strata.Rows,
        subgroups.Rows,
        results.Rows,
        scores.Rows,
        tradeoffs.Rows,
    ): ...

else:
    _ROWS = [module.Rows for module in catalogue.analyses("rows").values()]
    _Analyses = create_model("Analyses", __base__=tuple(reversed(_ROWS)))


class Record(_Analyses, _Opening):
    """What was audited and counted, then the `Rows` of every analysis, then the findings."""

    over_time: OverTime | None = Field(default=None, title="the figures over time")
    withheld: Withheld | None = None
    findings: Many[Finding] = []

    def is_of_same_rows(self, other: "Record") -> bool:
        """One file can give two audits of different people."""
        own, theirs = ((r.data.sha256, r.settings.only, r.settings.drop) for r in (self, other))
        return own == theirs

    def __repr_args__(self) -> list[tuple[str, object]]:
        """Every field would fill hundreds of screens."""
        return [
            ("date", str(self.date)),
            ("people", self.data.people),
            ("attributes", [attribute.name for attribute in self.attributes]),
            ("strategies", [strategy.name for strategy in self.strategies]),
        ]
