"""Measure a tally under its rules."""

import datetime
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from ..errors import AuditError
from ..fit import Problem, find_strategy
from ..measure import alternatives, groups, paths
from ..measure.changes import change_rows
from ..measure.frontier import frontier
from ..measure.held_out import held_out_rows
from ..measure.histogram import histogram
from ..measure.impact import impact_rows
from ..measure.quality import quality_rows
from ..measure.spreads import spread_rows
from ..measure.within import stratum_rows, within_rows
from ..people import Absent, missing_rows
from ..record import FORMAT_VERSION, Record
from ..record.data import Data
from ..record.figures import Quality
from ..record.record import AttributeColumns, Scale
from ..settings.stored import StoredSettings
from ..study.printing import threshold_rows
from ..study.study import Study
from ..tally import Tally
from ..verdicts.standard import find_standard, with_categories
from .logo import embedded_logo
from .provenance import provenance
from .rules import RuleSet

_BACKWARDS_AUC = 0.45


def study_of(problem: Problem, chosen: RuleSet) -> Study:
    """A standard's pass mark on selection makes that matter most, if the user names no metric."""
    settings = problem.settings
    has_pass_mark = settings.flag_means and any(find_standard(s).limits for s in settings.standard)
    foremost = settings.primary or ("positive_rate" if has_pass_mark else None)
    return Study(problem, {name: chosen.rules[name] for name in chosen.in_order()}, foremost)


def with_missing(data: Data, absent: Mapping[str, Sequence[Absent]], tally: Tally) -> Data:
    """The ledger counts who is missing by column. Checks also need that by intersection."""
    attributes = [attribute.columns for attribute in tally.attributes.values()]
    rows = {f"missing_{what}s": missing_rows(whom, attributes) for what, whom in absent.items()}
    return data.model_copy(update=rows)


def assemble(study: Study, chosen: RuleSet, data: Data, inputs: dict[str, str]) -> Record:
    """Every figure, and no finding yet."""
    problem, tally, settings = study.problem, study.tally, study.settings
    in_sample = [name for name in study.rules if chosen.strategies[name].basis == "in-sample"]
    learned = [name for name in in_sample if find_strategy(name).kind != "placed"]
    explores = tally.has_scores and len(problem.groups.labels) > 0

    with ThreadPoolExecutor(1) as beside:  # NumPy's passes over every score leave Python free
        sha256 = beside.submit(lambda: data.sha256 or tally.sha256())
        quality = beside.submit(lambda: list(quality_rows(study)))
        record = Record(
            format_version=FORMAT_VERSION,
            date=settings.date or datetime.date.today(),
            settings=StoredSettings.of(settings),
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
            groups=list(groups.group_rows(study)),
            strategies=[chosen.strategies[name] for name in study.rules],
            not_run=chosen.not_run,
            rules=[
                row
                for name, rule in study.rules.items()
                for row in threshold_rows(name, rule, tally)
            ],
            counts=list(groups.count_rows(study)),
            partly_known=list(groups.partly_known_rows(study)),
            stratum_counts=list(stratum_rows(study)),
            metrics=list(groups.metric_rows(study)),
            spreads=list(spread_rows(study)),
            impact=list(impact_rows(study)),
            within=list(within_rows(study)),
            changes=list(change_rows(study)),
            held_out=list(held_out_rows(study, learned)),
            off_the_curves=tally.has_scores and study.drawn is not tally,
            histogram=histogram(study),
            sweep=paths.sweep_path(study) if explores else None,
            shrinkage_path=paths.shrinkage_path(study)
            if explores and "varying" in in_sample
            else None,
            frontier=frontier(study) if explores and tally.has_outcomes else [],
            alternatives=alternatives.less_discriminatory(study) if explores else None,
            quality=quality.result(),
            data=data.model_copy(update={"sha256": sha256.result()}),
        )
    if record.quality:
        _refuse_backwards_scores(record.quality[0], problem)
    return with_categories(record)


def _refuse_backwards_scores(overall: Quality, problem: Problem) -> None:
    """Stop only where the score clearly runs against the outcome: noise is no cause."""
    if overall.auc is None or overall.auc >= _BACKWARDS_AUC or (overall.auc_high or 1) >= 0.5:
        return
    settings = problem.settings
    if settings.direction > 0:
        side, fix = "low", 'give --lower-is-positive, or a cut-off such as "<620"'
    else:
        side, fix = "high", 'drop --lower-is-positive, and use ">" in a cut-off'
    raise AuditError(
        f'Column "{settings.score}" runs against column "{settings.outcome}": its AUC is '
        f"{overall.auc:.2f}, where chance gives 0.50. Either a {side} score points to the "
        f"outcome ({fix}), or the other outcome value is the positive one (name it with "
        "--positive)."
    )
