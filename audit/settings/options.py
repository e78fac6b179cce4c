"""Every option, declared once: the flags, the TOML keys and the Python keywords come from here."""

import datetime
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from .. import catalogue
from .. import vocabulary as own_words
from ..errors import flag
from ..metrics.definitions import METRICS, SCORE_METRICS, Metric
from ..metrics.further import FURTHER
from ..metrics.tasks import Task, metrics_of
from ..metrics.tolerances import Tolerance, tolerances
from ..vocabulary import Vocabulary
from ..words import folded
from . import functions, values
from .metric_names import Added, definitions_of, primary_metric, stated_tolerances
from .models import Model, name_of_model
from .own import OwnMetric, OwnStrategy, Standard, name_of
from .preparing import Recodes, values_by_column
from .probable import column_meant, probable_groups
from .roles import ROLES, named_in
from .tasks import kind_of, task_named, tiers_named
from .values import Cutoff

FORMATS = ("html", "pdf", "json", "xlsx", "csv", "card")
STRATEGIES = catalogue.names("strategies")
STATED_RULES = ("current", "top")  # the strategies that are a rule in use
COMBINING, BY_DATE = ("mean", "max", "min", "median"), ("first", "last")
ROW_BY_ROW = ("explore", "control", "probable_group")  # no sums by group serve these
STANDARDS = catalogue.names("standards")

FIRST = "a first audit"
TABLE = "reading the table"
PREPARE = "preparing the table"
RULES = "strategies"
NOISE = "uncertainty"
CHECKS = "checks"
TIME = "over time"
WORDS = "the report's words"
EVIDENCE = "details for the file"
OUTPUT = "output"


@dataclass(frozen=True)
class Option:
    """How a setting is shown in the help and the docs."""

    section: str
    metavar: str
    help: str


def _option(section: str, metavar: str, help: str, default: Any = None, **limits: Any) -> Any:
    field = Field(default, **limits)
    field.metadata.append(Option(section, metavar, help))
    return field


@dataclass(frozen=True)
class Parsed:
    """What turns a value as it was typed into the one that is kept."""

    parse: Callable[..., Any]
    with_metrics: bool = False  # it also takes the value of `metric`, and the task


def _choice(*valid: str) -> Parsed:
    return Parsed(lambda value: values.one_of(value, valid))


def _choices(valid: Collection[str]) -> Parsed:
    return Parsed(lambda value: values.texts(values.one_of(v, valid) for v in values.many(value)))


def _strategies(value: Any) -> list[str | OwnStrategy]:
    return functions.strategies(value, STRATEGIES)


def _gate(value: Any) -> str:
    return functions.strategy_named(value, STRATEGIES)


def _standards(value: Any, added: Added, task: Task | None) -> list[str | Standard]:
    def own(standard: Standard) -> Standard:
        if standard.name.lower() in STANDARDS or not (standard.tolerance or standard.requirements):
            raise ValueError(
                f'"{standard.name}" needs a name of its own, and a tolerance or a requirement'
            )
        limits = stated_tolerances(standard.tolerance, added, task)
        return standard.model_copy(update={"tolerance": limits})

    chosen: dict[str, str | Standard] = {}
    for item in [value] if isinstance(value, Standard | Mapping) else values.many(value):
        choice: str | Standard
        if isinstance(item, Standard | Mapping):
            choice = own(Standard.model_validate(item))
        else:
            choice = values.one_of(item, STANDARDS)
        if chosen.setdefault(name_of(choice), choice) != choice:
            raise ValueError(f'two are named "{name_of(choice)}"')
    return list(chosen.values())


Text = Annotated[str | None, Parsed(values.text)]
Texts = Annotated[list[str], Parsed(values.texts)]
Fraction = Annotated[float, Parsed(values.fraction)]
EarlierAudit = Annotated[Any, Parsed(values.earlier_audit)]  # a path, or a result
ValuesByColumn = Annotated[dict[str, list[str]], Parsed(values_by_column)]
Cost = Annotated[float, Parsed(values.number)]


class Options(BaseModel):
    """The options of one audit. `Settings` takes them as typed, and `StoredSettings` as kept."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    data: Path | None = _option(FIRST, "DATA", "the table: a file, a folder or a glob")
    score: Text = _option(FIRST, "COLUMN", "the model's score, then any challenger's")
    outcome: Text = _option(FIRST, "COLUMN", "what really happened, where it is known")
    group: Texts = _option(FIRST, "COLUMN", "a demographic attribute", [])
    cutoff: Annotated[str | None, Parsed(values.checked_cutoff)] = _option(
        FIRST, "RULE", 'the cut-off in use: 0.5 (at or above), ">0.5", "<620"'
    )
    decision: Text = _option(
        FIRST, "COLUMN", "the decisions made, in place of a cut-off; or a challenger's"
    )
    flag_means: Annotated[str | None, _choice("benefit", "harm")] = _option(
        FIRST, "benefit|harm", "whether being flagged is good for the person"
    )
    out: Path | None = _option(FIRST, "FOLDER", "where to write (default: reports/<data's name>)")

    task: Annotated[str | None, Parsed(task_named)] = _option(
        TABLE, "multiclass|regression", "classes in --decision, or amounts in --score"
    )
    tiers: Annotated[list[str], Parsed(tiers_named)] = _option(
        TABLE, "A,B,C", "the ranked values of --decision, the best first", []
    )
    positive: Texts = _option(
        TABLE, "LABEL", 'an outcome value that counts as positive, or a bound: ">=1000"', []
    )
    flagged: Texts = _option(
        TABLE, "LABEL", "a decision value that counts as flagged, or as a pass", []
    )
    lower_is_positive: bool = _option(TABLE, "", "a lower score points to the outcome", False)
    id: Text = _option(TABLE, "COLUMN", "the person, where several rows can be one person's")
    aggregate: Annotated[str, _choice(*COMBINING, *BY_DATE, "none")] = _option(
        TABLE,
        "HOW",
        "a person's rows: mean, max, min, median, first, last, or none to keep each",
        "mean",
    )
    count: Text = _option(TABLE, "COLUMN", "how many people a row stands for")
    selected: Text = _option(TABLE, "COLUMN", "how many of those were selected")
    stage: Texts = _option(TABLE, "COLUMN", "a step that people pass or fail, in their order", [])
    probable_group: Annotated[dict[str, list[str]], Parsed(probable_groups)] = _option(
        TABLE, "NAME=COLUMNS", "each group's probability, as from BISG: race=pr_white,pr_black", {}
    )
    weight: Text = _option(TABLE, "COLUMN", "survey weights")
    unknown: Annotated[list[str], Parsed(values.unknown_entries)] = _option(
        TABLE, "[COLUMN=]VALUE", "a further value that means not known: age=999", []
    )
    bins: Annotated[
        dict[str, list[float]],
        Parsed(lambda v: values.pairs(v, "age=25,40,65", values.edges, folded)),
    ] = _option(
        TABLE,
        "COLUMN=EDGES",
        "cut a number into bands: age=25,40,65; or take codes as labels: zip=each",
        {},
    )
    sheet: Text = _option(TABLE, "NAME", "the sheet of a workbook")
    encoding: str = _option(TABLE, "NAME", "the encoding of a text file", "utf-8")
    decimal: Annotated[str | None, _choice("point", "comma")] = _option(
        TABLE, "point|comma", "the decimal mark, where 1,234 could be read both ways"
    )

    join: Any = _option(PREPARE, "DATA", "a table with further columns, such as demographics")
    on: Text = _option(PREPARE, "COLUMN", "the key of both tables, or of each: applicant=id")
    recode: Recodes = _option(
        PREPARE, "COLUMN:FROM=TO", "name a code, or merge values: race:5=White", {}
    )
    only: ValuesByColumn = _option(PREPARE, "COLUMN=VALUE", "keep only rows with this value", {})
    drop: ValuesByColumn = _option(PREPARE, "COLUMN=VALUE", "leave out rows with this value", {})
    ethnicity: Text = _option(
        PREPARE, "COLUMN", "Hispanic or Latino here stands in place of race, as in EEO-1"
    )

    strategy: Annotated[list[str | OwnStrategy], Parsed(_strategies)] = _option(
        RULES, "NAME", f"{', '.join(STRATEGIES)} (default: single, varying, quantile)", []
    )
    vary_by: Texts = _option(
        RULES, "COLUMN", "a group column that thresholds vary by (default: the first)", []
    )
    shrinkage: Annotated[float | str, Parsed(values.shrinkage)] = _option(
        RULES, "0..1|hierarchical|cv", "how far group thresholds move to the overall one", 0.2
    )
    prevalence: Annotated[dict[str, float], Parsed(values.prevalences)] = _option(
        RULES, "[GROUP=]SHARE", "a known prevalence, in place of the observed one", {}
    )
    calibrate: bool = _option(RULES, "", "calibrate the scores although they lie in 0..1", False)
    capacity: Annotated[str | None, Parsed(values.capacity)] = _option(
        RULES, "N|N%", "the places that strategy top may fill"
    )
    cost_fp: Cost = _option(RULES, "COST", "the cost of a false positive", 1.0, gt=0)
    cost_fn: Cost = _option(RULES, "COST", "the cost of a false negative", 1.0, gt=0)
    no_worse_off: bool = _option(
        RULES, "", "a search may leave no group worse off than the current rule does", False
    )
    margin: Fraction = _option(
        RULES, "FRACTION", "what another cut-off, or a challenger, may give up", 0.01
    )
    fit_on: Any = _option(RULES, "DATA", "fit thresholds on this table, and judge them on DATA")
    rules: EarlierAudit = _option(RULES, "RECORD", "audit under the frozen rules of this record")

    confidence: Fraction = _option(NOISE, "LEVEL", "the level of intervals", 0.95, ge=0.5, lt=1)
    min_group_size: int = _option(NOISE, "N", "groups with fewer people are small", 30, ge=0)
    seed: int = _option(NOISE, "N", "the seed of folds and simulations", 0, ge=0)

    metric: Annotated[list[str | OwnMetric], Parsed(functions.metrics)] = _option(
        CHECKS, "NAME", "a further metric: f1, mcc, or scikit-learn's, such as jaccard_score", []
    )
    primary: Annotated[str | None, Parsed(primary_metric, with_metrics=True)] = _option(
        CHECKS, "METRIC", "the metric that matters most: a gap in it leads the report"
    )
    reference: Annotated[dict[str, str], Parsed(lambda v: values.pairs(v, "race=White", str))] = (
        _option(CHECKS, "COLUMN=GROUP", "the group that ratios are taken against", {})
    )
    within: Texts = _option(CHECKS, "COLUMN", "also audit each value on its own, as of a job", [])
    control: Texts = _option(CHECKS, "COLUMN", "a legitimate factor: also give gaps after it", [])
    explore: Texts = _option(
        CHECKS, "COLUMN", "search this and the groups for the people whom the rule serves worst", []
    )
    tolerance: Annotated[dict[str, float], Parsed(stated_tolerances, with_metrics=True)] = _option(
        CHECKS,
        "METRIC=LIMIT",
        "the widest spread or lowest ratio: accuracy=0.05, impact_ratio=0.9",
        {},
    )
    standard: Annotated[list[str | Standard], Parsed(_standards, with_metrics=True)] = _option(
        CHECKS, "NAME", ", ".join(STANDARDS), []
    )
    exclude_under_2_percent: Text = _option(
        CHECKS, "WHY", "nyc-ll144: leave categories under 2% out of the ratios, for this reason"
    )
    exclude_category: Texts = _option(
        CHECKS, "GROUP", "nyc-ll144: one of those to leave out (default: all of them)", []
    )
    gate: Annotated[str | None, Parsed(_gate)] = _option(
        CHECKS,
        "STRATEGY",
        "exit with 1 if a check of this strategy or challenger fails, 3 if undecided",
    )

    date_column: Text = _option(TIME, "COLUMN", "the date of each row")
    every: Annotated[str | None, _choice("month", "quarter", "year")] = _option(
        TIME, "month|quarter|year", "also audit each period, under one set of rules"
    )
    date_order: Annotated[str | None, _choice("day-first", "month-first")] = _option(
        TIME, "day-first|month-first", "how to read a date such as 01/02/2026"
    )
    previous: EarlierAudit = _option(TIME, "RECORD", "an earlier audit to compare this one with")

    decision_name: Annotated[str | None, Parsed(values.decision_name)] = _option(
        WORDS, "TEXT", 'the decision, as in "37% were …": hired (default: from the data)'
    )
    outcome_name: Annotated[str | None, Parsed(values.outcome_name)] = _option(
        WORDS, "TEXT", 'the outcome, as in "people who …": "repaid the loan"'
    )
    label: Annotated[
        dict[str, str], Parsed(lambda v: values.pairs(v, "race_cd=race", values.phrase, folded))
    ] = _option(WORDS, "COLUMN=TEXT", "what the report calls a column: race_cd=race", {})

    system: Text = _option(EVIDENCE, "TEXT", "the system's name")
    system_version: Text = _option(EVIDENCE, "TEXT", "its version")
    purpose: Text = _option(EVIDENCE, "TEXT", "what it is used for")
    period: Text = _option(EVIDENCE, "TEXT", "the period that the data covers: 2026 Q1")
    data_source: Text = _option(EVIDENCE, "TEXT", "where the data comes from, and why it was used")
    distribution_date: Text = _option(EVIDENCE, "TEXT", "when the system came into use")
    auditor: Text = _option(EVIDENCE, "TEXT", "who made the audit")
    review_decision: Text = _option(EVIDENCE, "TEXT", "what the reviewer decided")
    review_reasons: Text = _option(EVIDENCE, "TEXT", "and why")
    date: datetime.date | None = _option(
        EVIDENCE, "YYYY-MM-DD", "the audit's date (default: today)"
    )

    format: Annotated[list[str], _choices(FORMATS)] = _option(
        OUTPUT, "NAME", f"{', '.join(FORMATS)} (default: html, pdf, json)", []
    )
    force: bool = _option(OUTPUT, "", "replace an audit that was made from different data", False)
    paper: Annotated[str | None, _choice("a4", "letter")] = _option(
        OUTPUT, "a4|letter", "the PDF's page size (default: a4, or letter under a US standard)"
    )
    pdf_standard: Annotated[str, _choice("pdf/a", "pdf/ua")] = _option(
        OUTPUT, "pdf/a|pdf/ua", "tagged PDF/A-3 for archives, or PDF/UA for accessibility", "pdf/a"
    )
    templates: Path | None = _option(OUTPUT, "FOLDER", "files here replace the built-in templates")
    logo: Path | None = _option(OUTPUT, "IMAGE", "a PNG, JPEG or SVG for page one")
    suppress_below: int | None = _option(
        OUTPUT, "N", "withhold figures of groups under N people (default: only a card's, 11)", ge=0
    )

    # `score`, `decision` and `cutoff` hold the first model's values. These are the other models.
    challengers: list[Model] = []

    @property
    def models(self) -> list[Model]:
        first = Model(score=self.score, decision=self.decision, cutoff=self.cutoff)
        name = name_of_model(first, [first, *self.challengers]) or self.decision_column or ""
        return [first.model_copy(update={"name": name}), *self.challengers]

    @property
    def kind_of_task(self) -> Task | None:
        """None for yes or no, and for tiers."""
        return kind_of(self.task, self.outcome)

    @property
    def favours(self) -> str | None:
        """What a flag means, where there are impact ratios. A task has none."""
        return None if self.task else self.flag_means

    @property
    def has_further_cells(self) -> bool:
        return bool(self.task or self.tiers)

    @property
    def gated_challenger(self) -> str | None:
        return next((model.name for model in self.challengers if model.name == self.gate), None)

    def cutoff_of(self, model: Model) -> Cutoff | None:
        """A bare number flags itself and the scores on its positive side."""
        bare = "<=" if self.lower_is_positive else ">="
        return None if model.cutoff is None else values.cutoff(model.cutoff, bare)

    def direction_of(self, model: Model) -> int:
        """A challenger with no cut-off runs the way that the first score does."""
        stated = self.cutoff_of(model) or self.stated_cutoff
        return -1 if (stated.operator in ("<", "<=") if stated else self.lower_is_positive) else 1

    @property
    def stated_cutoff(self) -> Cutoff | None:
        return self.cutoff_of(Model(cutoff=self.cutoff))

    @property
    def direction(self) -> int:
        """1 where a higher score points to the outcome, else −1. Later stages use the product."""
        stated = self.stated_cutoff
        return -1 if self.lower_is_positive or (stated and stated.operator in ("<", "<=")) else 1

    @property
    def varying_columns(self) -> list[str]:
        """The group columns that thresholds vary by, in the order of `group`."""
        return [name for name in self.group if name in self.vary_by] or self.group_columns[:1]

    @property
    def tolerances(self) -> list[Tolerance]:
        """Those that a threshold can do something about."""
        return [each for each in self.limits_in(self.tolerance) if each.metric not in SCORE_METRICS]

    @property
    def every_tolerance(self) -> list[Tolerance]:
        """With those on the scores, and those of the user's own standards."""
        stated: list[Any] = [
            self.tolerance,
            *(each.tolerance for each in self.standard if isinstance(each, Standard)),
        ]
        return [limit for each in stated for limit in self.limits_in(each)]

    def limits_in(self, stated: Mapping[str, Any]) -> list[Tolerance]:
        return tolerances(stated, list(map(name_of, self.metric)))

    @property
    def bounded_metrics(self) -> list[str]:
        return list(dict.fromkeys(tolerance.metric for tolerance in self.tolerances))

    @property
    def added_metrics(self) -> list[str | OwnMetric]:
        """Those beyond the usual ones. To bound one, or to make it primary, also adds it."""
        if self.task:
            return []
        named = [*(limit.metric for limit in self.every_tolerance), self.primary or ""]
        added = {
            name_of(each): each for each in (*self.metric, *(n for n in named if n in FURTHER))
        }
        return [each for name, each in added.items() if name not in METRICS]

    @property
    def definitions(self) -> dict[str, Metric]:
        if self.task:
            return metrics_of(self.kind_of_task, self.flag_means)
        return definitions_of(self.added_metrics)

    def metric_named(self, name: str) -> Metric:
        return (SCORE_METRICS | self.definitions)[name]

    @property
    def own_functions(self) -> list[OwnMetric | OwnStrategy]:
        return [each for each in (*self.metric, *self.strategy) if not isinstance(each, str)]

    @property
    def columns(self) -> list[str]:
        """Every column that is read."""
        return columns_in(dict(self))

    @property
    def decision_column(self) -> str | None:
        """The one that tells who got the decision, where no cut-off does."""
        last_step = self.stage[-1] if self.stage and self.cutoff is None else None
        return self.decision or self.selected or last_step

    @property
    def has_own_decision(self) -> bool:
        """Apart from what the steps add up to."""
        return self.cutoff is not None or self.decision is not None

    @property
    def takes_highest_category(self) -> bool:
        """As the reference of impact ratios, however small it is."""
        return "nyc-ll144" in self.standard

    @property
    def keeps_each_row(self) -> bool:
        """As a decision of its own, although a person can have several."""
        return self.id is not None and self.aggregate == "none"

    @property
    def needs_every_row(self) -> str | None:
        """The option, if any, for which counts from a query engine are not enough."""
        if self.id is not None and self.aggregate not in COMBINING:
            return f"--aggregate {self.aggregate}"
        return next((flag(name) for name in ROW_BY_ROW if getattr(self, name)), None)

    @property
    def group_columns(self) -> list[str]:
        """With no such column, a probable attribute stands in, of which no one's group is known."""
        return self.group or list(self.probable_group)[:1]

    def probable_labels(self, name: str) -> dict[str, str]:
        return {column: self.vocabulary.label(column) for column in self.probable_group[name]}

    def named_reference(self, name: str) -> str | None:
        if name in self.probable_group and name in self.reference:
            labels = self.probable_labels(name)
            return labels[column_meant(self.reference[name], labels)]
        return self.reference.get(name)

    @property
    def is_of_health(self) -> bool:
        """Its report has the scores in full, and cites no law of hiring or credit."""
        return "section-1557" in self.standard

    @property
    def race_column(self) -> str | None:
        """The group column that --ethnicity bears on, where only one can be meant."""
        others = [name for name in self.group if folded(name) != folded(self.ethnicity or "")]
        label = self.vocabulary.label
        named = [name for name in others if re.search(r"rac(e|ial)", label(name), re.IGNORECASE)]
        return named[0] if len(named) == 1 else None

    @property
    def vocabulary(self) -> Vocabulary:
        labels = {folded(column): text for column, text in self.label.items()}
        flagged = [] if self.stage or self.decision == self.outcome else self.flagged
        outcome = labels.get(folded(self.outcome or ""), self.outcome)
        return Vocabulary(
            task=self.kind_of_task,
            tiers=self.tiers,
            amount=labels.get(folded(self.score or ""), self.score) if self.task else None,
            decision=self.decision_name
            or own_words.placed_in(self.tiers, 1)
            or own_words.decision_name(self.decision_column, flagged, self.flag_means),
            outcome=self.outcome_name or own_words.outcome_name(outcome, self.positive),
            labels={
                name: labels[folded(name)]
                for name in (*self.columns, *self.probable_group)
                if folded(name) in labels
            },
        )

    @property
    def has_current(self) -> bool:
        return self.cutoff is not None or bool(self.decision_column or self.task)


def columns_in(options: Mapping[str, Any]) -> list[str]:
    named = [name for option in ROLES for name in named_in(options, option)]
    return [*named, *(options.get("only") or ()), *(options.get("drop") or ())]


NO_DECISIONS: dict[str, Any] = {
    "explore": [],
    "control": [],
    "decision": None,
    "selected": None,
    "stage": [],
    "flagged": [],
    "tiers": [],
    "challengers": [],
}
OPTIONS = {
    name: next(item for item in field.metadata if isinstance(item, Option))
    for name, field in Options.model_fields.items()
    if name != "challengers"
}
PATHS = ("data", "out", "join", "fit_on", "rules", "previous", "templates", "logo")
