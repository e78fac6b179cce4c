"""From a table and settings to a record."""

import datetime
from collections.abc import Callable
from typing import Any

from ..errors import AuditError
from ..fit import Cut, Problem
from ..measure.study import Study
from ..people import People
from ..read import read
from ..record import Lookup, Record, read_record
from ..record.over_time import OverTime
from ..settings import Settings, require_columns
from ..verdicts import judge
from ..withhold import withhold
from .assemble import assemble, study_of, with_missing
from .attributes import attributes_of, tally_of, with_note_on
from .frozen import frozen_rules, inheriting
from .over_time import by_period, since, with_over_time
from .repeated_rows import row_counts, rows_are_uneven
from .rules import RuleSet, fit_rule, fit_rules, require_known_groups
from .scoring_rates import over_everyone_scored
from .split import Split

Progress = Callable[[str], None]


def run(
    source: object,
    settings: Settings,
    progress: Progress = lambda step: None,
    *,
    as_frame: bool = False,
) -> Record:
    """`as_frame` identifies a file by its tally, as a frame is, so that the two can be matched."""
    if settings.date is None:
        settings = settings.model_copy(update={"date": datetime.date.today()})
    chosen, inputs, cutoff = RuleSet(), {}, settings.cutoff
    if settings.rules:
        stored = read_record(settings.rules)
        settings = inheriting(settings, stored)
        chosen, inputs["rules"] = frozen_rules(stored, settings), stored.data.sha256
        cutoff = cutoff or Lookup(stored).settings.get("cutoff")
    require_columns(settings)
    previous = read_record(settings.previous) if settings.previous else None
    if previous:
        inputs["previous"] = previous.data.sha256
    if settings.fit_on is not None:
        progress("Fitting on the other table")
        chosen, inputs["fit_on"] = _fit_elsewhere(settings)

    progress("Reading the data")
    # The reader matches single-precision scores to the cut-off, a frozen one too.
    reading = settings.model_copy(update={"cutoff": cutoff})
    people = read(source, reading, keep=_fixed_bounds(settings, chosen))
    progress("Measuring")
    attributes = attributes_of(people, settings)
    people = with_note_on(attributes, people)
    problem = Problem(tally_of(people, settings, attributes), settings)
    data = with_missing(people.data, people.absent, problem.tally)
    data = data.model_copy(update={"sha256": ""}) if as_frame else data
    dated, uneven = people if settings.every else None, rows_are_uneven(people)
    del people  # only periods need the rows again, and they can be large
    if "fit_on" in inputs and inputs["fit_on"] == (data.sha256 or problem.tally.sha256()):
        chosen = RuleSet()  # it is the audited table, so nothing is held out
    require_known_groups(problem, chosen)
    chosen = fit_rules(problem, chosen)

    def read_again(*, by_period: bool = False, **changes: Any) -> People:
        keep = _fixed_bounds(settings, chosen)
        return read(source, reading.model_copy(update=changes), keep=keep, by_period=by_period)

    scored = None
    if "median" in chosen.rules and data.missing_decisions:
        undecided_too = tally_of(read_again(decision=None, flagged=[]), settings, attributes)
        scored = Problem(undecided_too, settings)
        chosen.add("median", fit_rule(scored, "median"), "in-sample")
    study = study_of(problem, chosen)
    figures = assemble(study, chosen, data, inputs)
    if scored:
        figures = over_everyone_scored(figures, Study(scored, {"median": chosen.rules["median"]}))
    if uneven:
        rows = row_counts(read_again(id=None), study, attributes)
        figures = figures.model_copy(update={"row_counts": rows})
    whole = judge(figures)
    _require_checks(whole, settings)
    below = settings.suppress_below
    record = withhold(whole, below) if below else whole
    if not (dated or previous):
        return record

    progress("Comparing over time")
    followed = settings.gate if settings.gate in chosen.rules else whole.strategies[0].name
    assert followed is not None
    split = dated and Split.of(dated, read_again, settings, whole, followed, chosen.rules[followed])
    over_time = OverTime(
        history=by_period(split) if split else None,
        since=since(previous, whole, settings.gate, below) if previous else None,
    )
    return with_over_time(record, over_time)


def _fit_elsewhere(settings: Settings) -> tuple[RuleSet, str]:
    unneeded: dict[str, Any] = dict.fromkeys(("within", "date_column", "every"))
    if not settings.no_worse_off:
        unneeded |= {"decision": None, "flagged": []}
    try:
        people = read(settings.fit_on, settings.model_copy(update=unneeded))
    except AuditError as error:
        raise AuditError(f"In the table of --fit-on: {error}") from None
    problem = Problem(tally_of(people, settings), settings)
    sha256 = people.data.sha256 or problem.tally.sha256()
    return fit_rules(problem, RuleSet(), elsewhere=True), sha256


def _fixed_bounds(settings: Settings, chosen: RuleSet) -> list[float]:
    """Thresholds that are known before reading, which a grid of scores must keep exact."""
    cuts = [cut for rule in chosen.rules.values() for cut in rule.cuts]
    if stated := settings.stated_cutoff:
        cuts.append(Cut.stated(*stated))
    return sorted({cut.bound for cut in cuts})


def _require_checks(record: Record, settings: Settings) -> None:
    over_time = settings.previous or settings.every
    if settings.gate and not over_time and not any(finding.check for finding in record.findings):
        raise AuditError(
            "--gate has no checks to decide on. Add --tolerance, or a standard with a pass mark, "
            "such as --standard uniform-guidelines."
        )
