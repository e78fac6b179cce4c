"""Measure a tally under its rules."""

import datetime
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from ..fit import Problem, find_strategy
from ..metrics.tolerances import IMPACT_RATIO
from ..people import Absent, missing_rows
from ..record import FORMAT_VERSION, Record
from ..record.data import Data
from ..record.record import AttributeColumns, Scale
from ..settings.stored import StoredSettings
from ..study.counts import partly_known_rows
from ..study.figures import figures_of
from ..study.printing import threshold_rows
from ..study.study import Study
from ..tally import Tally
from ..verdicts.standard import standards_of, with_categories
from .logo import embedded_logo
from .provenance import provenance
from .rules import RuleSet


def study_of(problem: Problem, chosen: RuleSet) -> Study:
    """A standard's pass mark on selection makes that matter most, if the user names no metric."""
    settings = problem.settings
    has_pass_mark = settings.flag_means and any(
        limit.metric == IMPACT_RATIO for each in standards_of(settings) for limit in each.limits
    )
    foremost = settings.primary or ("positive_rate" if has_pass_mark else None)
    rules = {name: chosen.rules[name] for name in chosen.in_order()}
    in_sample = (name for name in rules if chosen.strategies[name].basis == "in-sample")
    learned = [name for name in in_sample if find_strategy(name, settings).kind != "placed"]
    return Study(problem, rules, foremost, learned=learned)


def with_missing(data: Data, absent: Mapping[str, Sequence[Absent]], tally: Tally) -> Data:
    """The ledger counts who is missing by column. Checks also need that by intersection."""
    attributes = [attribute.columns for attribute in tally.attributes.values()]
    rows = {f"missing_{what}s": missing_rows(whom, attributes) for what, whom in absent.items()}
    return data.model_copy(update=rows)


def assemble(study: Study, chosen: RuleSet, data: Data, inputs: dict[str, str]) -> Record:
    """Every figure, and no finding yet."""
    problem, tally, settings = study.problem, study.tally, study.settings
    with ThreadPoolExecutor(1) as beside:
        sha256 = beside.submit(lambda: data.sha256 or tally.sha256())
        record = Record(
            format_version=FORMAT_VERSION,
            date=settings.date or datetime.date.today(),
            settings=StoredSettings.of(settings),
            words=settings.vocabulary,
            provenance=provenance(settings, data, inputs),
            logo=embedded_logo(settings.logo),
            scale=Scale(
                has_scores=tally.has_scores,
                has_outcomes=tally.has_outcomes,
                probabilities=tally.probabilities,
                calibrated=chosen.calibrated,
                lower_is_positive=tally.direction < 0,
                weighted=tally.weighted,
            ),
            attributes=[
                AttributeColumns(name=a.name, columns=list(a.columns))
                for a in tally.attributes.values()
            ],
            vary_by=problem.groups.name,
            foremost_metric=study.foremost,
            strategies=[chosen.strategies[name] for name in study.rules],
            not_run=chosen.not_run,
            rules=[
                row
                for name, rule in study.rules.items()
                for row in threshold_rows(name, rule, tally)
            ],
            partly_known=list(partly_known_rows(study)),
            **figures_of(study),
            data=data.model_copy(update={"sha256": sha256.result()}),
        )
    return with_categories(record)
