"""From a table and settings to a record."""

import datetime
from dataclasses import replace
from typing import Any

from ..errors import AuditError
from ..fit import Problem
from ..people import People
from ..progress import tell
from ..read import read
from ..record import Record
from ..record.over_time import OverTime
from ..settings import Settings, require_columns
from ..settings.exclusions import names
from ..settings.options import NO_DECISIONS
from ..tally.further import shapes_of
from ..withhold import withhold
from ..words import listed, quoted
from .attributes import tally_of
from .few import Few
from .frozen import frozen_rules, inheriting, record_of
from .measuring import Measured, Reader, measured
from .over_time import by_period, since, with_over_time
from .rules import RuleSet, fit_rules


def run(source: object, settings: Settings, *, as_frame: bool = False) -> Record:
    """`as_frame` identifies a file by its tally, as a frame is, so that the two can be matched."""
    if settings.date is None:
        settings = settings.model_copy(update={"date": datetime.date.today()})
    chosen, inputs, cutoff = RuleSet(), {}, settings.cutoff
    if settings.rules:
        stored = record_of(settings.rules)
        settings = inheriting(settings, stored)
        chosen, inputs["rules"] = frozen_rules(stored, settings), stored.data.sha256
        cutoff = cutoff or stored.settings.cutoff
    require_columns(settings)
    previous = record_of(settings.previous) if settings.previous else None
    if previous:
        inputs["previous"] = previous.data.sha256
    if settings.fit_on is not None:
        tell("Fitting on the other table")
        chosen, inputs["fit_on"] = _fit_elsewhere(settings)

    # The reader matches single-precision scores to the cut-off, a frozen one too.
    reading = settings.model_copy(update={"cutoff": cutoff})

    def read_table(keep: list[float], *, apart: str | None = None, **changes: Any) -> People:
        people = read(source, reading.model_copy(update=changes), keep=keep, apart=apart)
        tell("Measuring")
        if settings.task == "regression" and settings.kind_of_task:
            shapes = shapes_of(people, settings.score or "", settings.kind_of_task)
            people = replace(people, data=people.data.model_copy(update={"shapes": shapes}))
        if as_frame:
            people = replace(people, data=people.data.model_copy(update={"sha256": ""}))
        return people

    tell("Reading the data")
    whole = shown = measured(read_table, settings, chosen, inputs)
    _require_checks(whole.record, settings)
    _require_exclusions(whole.record)
    record, below = whole.record, settings.suppress_below
    followed = settings.gate or ""
    followed = followed if followed in whole.rules.rules else record.strategies[0].name
    if below:
        if few := Few.of(record, whole.dated, below):
            rest = _without(few, read_table, whole, chosen)
            same_lead = rest.record.strategies[0].name == record.strategies[0].name
            shown = rest if same_lead and followed in rest.rules.rules else whole
        record = withhold(record, below, rest=shown.record)
    if not (settings.every or previous):
        return record

    tell("Comparing over time")
    history = None
    if settings.every:
        history = by_period(
            whole.split(followed), None if shown is whole else shown.split(followed)
        )
    compared = since(previous, whole.record, record, settings.gate) if previous else None
    return with_over_time(record, OverTime(history=history, since=compared))


def _without(few: Few, read_table: Reader, whole: Measured, given: RuleSet) -> Measured:
    """Rules are fitted again, as a share that they fill would tell how the few were decided."""
    record = whole.record

    def read_rest(keep: list[float], **changes: Any) -> People:
        people = few.taken_from(read_table(keep, **changes))
        return replace(people, data=people.data.model_copy(update={"sha256": record.data.sha256}))

    return measured(read_rest, whole.settings, given, record.provenance.inputs, record.attributes)


def _fit_elsewhere(settings: Settings) -> tuple[RuleSet, str]:
    unneeded: dict[str, Any] = {
        "within": [],
        "every": None,
        "challengers": [],
        "explore": [],
        "control": [],
    }
    if not settings.no_worse_off:
        unneeded |= NO_DECISIONS
    try:
        people = read(settings.fit_on, settings.model_copy(update=unneeded), strict=False)
    except AuditError as error:
        raise AuditError(f"In the table of --fit-on: {error}") from None
    problem = Problem(tally_of(people, settings), settings)
    sha256 = people.data.sha256 or problem.tally.sha256()
    return fit_rules(problem, RuleSet(), elsewhere=True), sha256


def _require_checks(record: Record, settings: Settings) -> None:
    over_time = settings.previous or settings.every
    if settings.gate and not over_time and not any(finding.check for finding in record.findings):
        raise AuditError(
            "--gate has no checks to decide on. Add --tolerance, or a standard with a pass mark, "
            "such as --standard uniform-guidelines."
        )


def _require_exclusions(record: Record) -> None:
    columns = {attribute.name: attribute.columns for attribute in record.attributes}
    groups = [group for group in record.groups if group.members]
    small = [group for group in groups if group.people * 50 < record.data.people]
    for typed in record.settings.exclude_category:
        named = [g for g in groups if names(typed, columns[g.attribute or ""], g.members)]
        if not any(group in small for group in named):
            cause = "holds 2% of the data or more" if named else "is no category here"
            choices = listed((quoted(group.group or "") for group in small), 12) or "none"
            raise AuditError(
                f'--exclude-category names "{typed}", which {cause}. Those under 2% are: {choices}.'
            )
